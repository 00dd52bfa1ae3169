"""Where a comment in braces ends, in text that may have wide braces and loose tags."""

from starnotation.notation.lenient.tags import tags_on_line
from starnotation.notation.patterns import GAP, lazy
from starnotation.notation.source import Window
from starnotation.notation.terminals import COMMENT
from starnotation.record.game import MAX_BYTES

_COMMENT = lazy(COMMENT)
_BRACE = lazy(r"(?<!\\)[{}]")
_BEFORE_BRACKET_LINE = lazy(rf"\n(?={GAP}*\[)")


def comment_end(window: Window, opening: int) -> int | None:
    """The offset after the `}` of the comment at `opening`, or None if it is not closed."""
    while True:
        # Wide braces are text, unless one opened the comment.
        text = window.text if window.text[opening] == "{" else window.folded
        if found := _COMMENT.match(text, opening):
            return None if _holds_a_loose_tag_line(text, *found.span()) else found.end()
        size = len(text) - opening
        if size > MAX_BYTES or not _may_close_later(text, opening) or not window.more(size):
            return None


def _may_close_later(text: str, opening: int) -> bool:
    """False if a brace or a line of tags already rules it out, so that no more need be read."""
    whole_lines = text[opening + 1 : text.rfind("\n") + 1]
    return not _BRACE.search(text, opening + 1) and bool(_COMMENT.match(f"{{{whole_lines}}}"))


def _holds_a_loose_tag_line(text: str, start: int, end: int) -> bool:
    """Whether a line of the comment is all tags, which suggests that its `}` is missing.

    The grammar has this rule for strict tags. This applies it to loosely quoted ones too.
    """
    for line in _BEFORE_BRACKET_LINE.finditer(text, start, end):
        tags, is_whole_line = tags_on_line(text, text, line.end())
        if is_whole_line and not _COMMENT.match(f"{{\n{tags[0].blanked(0)}\n}}"):
            return True
    return False
