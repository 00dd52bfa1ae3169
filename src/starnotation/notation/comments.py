"""Where a comment in braces ends, and where reading resumes when it does not."""

import re

from starnotation.notation.patterns import FIRST_ROUND_LINE, GAP
from starnotation.notation.source import Window
from starnotation.notation.tag_lines import tags_on_line
from starnotation.record.game import MOST_BYTES

_STOP = re.compile(rf"\\[\\{{}}]|[{{}}]|\n(?={GAP}*\[)")
_MAY_RESUME = re.compile(rf"\n(?={GAP}*[\[01])")


def comment_end(window: Window, opening: int) -> int | None:
    """The offset after the `}` that closes the comment at `opening`, or None if none does."""
    offset = opening + 1
    while offset - opening <= MOST_BYTES:
        # Full-width braces are text, unless one opened the comment.
        text = window.text if window.text[opening] == "{" else window.folded
        if stop := _STOP.search(text, offset):
            offset = stop.end()
            if stop[0] == "}":
                return offset
            if stop[0] == "{" or (stop[0] == "\n" and tags_on_line(text, text, offset)[1]):
                return None
        else:
            offset = max(offset, len(text) - 1)
            if not window.more():
                return None
    return None


def resume_after(window: Window, opening: int) -> tuple[int, bool]:
    """The next line that is a whole tag or a first round, else the end; and whether it is a tag."""
    offset = opening
    while offset - opening <= MOST_BYTES:
        if found := _MAY_RESUME.search(window.folded, offset):
            offset = found.end()
            if tags_on_line(window.text, window.folded, offset)[1]:
                return offset, True
            if FIRST_ROUND_LINE.match(window.folded, offset):
                return offset, False
        else:
            offset = max(offset, len(window.text) - 1)
            if not window.more():
                break
    return len(window.text), False
