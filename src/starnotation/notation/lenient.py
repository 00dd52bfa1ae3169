"""What is read although the grammar does not allow it: loose tags, quoted cells and prose.

*Prose* is text outside the moves that is no tag or comment, such as a title. A mistyped move must
not be taken for prose, and prose must not be taken for a result. *Typed* text is as in the file,
and *folded* text is the same with its wide characters made ASCII.
"""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem
from starnotation.record.game import MAX_BYTES
from starnotation.record.tags import canonical
from starnotation.rules import board, results
from starnotation.spelling import (
    ANY_QUOTE,
    BEFORE_TAG_VALUE,
    BLANK_LINES,
    COMMENT_START,
    DRAW,
    FIRST_ROUND_LINE,
    GAP,
    MOVE,
    TAG_LINE,
    TAG_START,
    lazy,
    read_tag_value,
    tag_in,
    written_result,
)
from starnotation.terminals import (
    BLANK,
    COMMENT,
    LINE_COMMENT,
    LINK,
    MARK,
    PASS,
    RESULT,
    ROUND,
    ROUTE,
    TAG,
)

# Tags

_CLOSING = rf"{BLANK}*\]"
_STRICT = lazy(TAG)
_CURLY = lazy(rf'{TAG_START}((?:\\.|[^"\\\n]){{0,4096}}?){ANY_QUOTE}{_CLOSING}')
_DOUBLED = lazy(rf'{BEFORE_TAG_VALUE}""((?:\\""|\\[^"\n]|[^\\\n]){{0,4096}}?)""{_CLOSING}')
_WHOLE_LINE = lazy(rf"{TAG_START}(.*){ANY_QUOTE}{_CLOSING}(?=[ \t,;]*$)", re.MULTILINE)
_ANOTHER_TAG = lazy(rf'["”\]][ \t,;]*{TAG_START}')
_BETWEEN = lazy(r'[ \t,;"]*')


class FoundTag(NamedTuple):
    name: str
    value: str
    end: int


def find_tag(
    typed: str, folded: str, start: int, *, opens_line: bool, in_cell: bool = False
) -> FoundTag | None:
    """The tag at `start`. Its value may have unescaped quotes only if it is alone on its line."""
    found = _DOUBLED.match(folded, start) if in_cell else None
    if found:
        value = typed[slice(*found.span(2))].replace('""', '"')
        return FoundTag(found[1], read_tag_value(value), found.end())
    found = _STRICT.match(typed, start)
    if found:
        return FoundTag(*tag_in(found[0]), found.end())
    found = _CURLY.match(folded, start) or (opens_line and _WHOLE_LINE.match(folded, start)) or None
    if not found or _ANOTHER_TAG.search(found[2]):
        return None
    return FoundTag(found[1], read_tag_value(typed[slice(*found.span(2))]), found.end())


def tags_on_line(typed: str, folded: str, start: int) -> tuple[list[FoundTag], bool]:
    """The tags at the start of the line at `start`, and whether the line holds nothing else."""
    tags: list[FoundTag] = []
    while True:
        gap = _BETWEEN.match(folded, start)
        assert gap
        start = gap.end()
        tag = find_tag(typed, folded, start, opens_line=not tags, in_cell='"' in gap[0])
        if not tag:
            break
        tags.append(tag)
        start = tag.end
    return tags, bool(tags) and folded[start : start + 1] in ("", "\n")


def names_in_tag_block(window: Window, start: int) -> set[str]:
    """Return the names of the tags on the lines from `start` on, for as long as each has a tag."""
    names: set[str] = set()
    offset = start
    while offset - start <= MAX_BYTES and window.reaches(offset):
        end = window.line_end(offset)
        if not TAG_LINE.match(window.folded, offset):
            break
        tags, _ = tags_on_line(window.text, window.folded, offset)
        names.update(canonical(tag.name, tag.value) for tag in tags)
        offset = end + 1
    return names


# Comments

_COMMENT = lazy(COMMENT)
_BRACE = lazy(r"(?<!\\)[{}]")
_BEFORE_TAG_OR_ROUND = lazy(rf"\n(?={GAP}*[\[01])")
_BEFORE_BRACKET_LINE = lazy(rf"\n(?={GAP}*\[)")


def comment_end(window: Window, opening: int) -> int | None:
    """The offset after the `}` of the comment at `opening`, or None if it is not closed."""
    while True:
        # Wide braces are text, unless one opened the comment.
        text = window.text if window.text[opening] == "{" else window.folded
        found = _COMMENT.match(text, opening)
        if found:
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
        _, is_whole_line = tags_on_line(text, text, line.end())
        if is_whole_line:
            return True
    return False


def resume_after(window: Window, opening: int) -> tuple[int, bool]:
    """Return where reading goes on after an unclosed comment, and whether a tag is there."""
    offset = opening
    while offset - opening <= MAX_BYTES:
        found = _BEFORE_TAG_OR_ROUND.search(window.folded, offset)
        if found:
            offset = found.end()
            _, is_at_tag = tags_on_line(window.text, window.folded, offset)
            if is_at_tag or FIRST_ROUND_LINE.match(window.folded, offset):
                return offset, is_at_tag
        else:
            offset = max(offset, len(window.text) - 1)
            if not window.more():
                break
    return len(window.text), False


# Prose

# The grammar's signs between holes, less those that would fit inside a word or across a space.
_SIGN = rf"(?![\w ])(?-x:{LINK})(?<![ ])"
_SHORT_WORD = r"[^\W_]{1,3}"
_HOLE = r"([a-z][0-9]{1,2})(?![0-9])"
_DOTS = "[.)…]{1,8}"
# A line that opens like this is a tag or a move, however mistyped.
_NO_PROSE = lazy(
    rf"""{GAP}*
    (?: \[
      | [0-9]+ (?:{_DOTS}{GAP}*|{GAP}+) (?:[.…]{{1,8}}{GAP}*)?    # a round number, then
        (?: [^\W\d_][0-9]                                         # a letter and a digit,
          | (?![0-9]+-[0-9]+[-./])                                # or, unless it is a date,
            {_SHORT_WORD}{_SIGN}{_SHORT_WORD}\b )                 # two short words joined
      | [0-9]+{_DOTS}{GAP}*                                       # a number with its dot, then
        (?i: (?:{_SHORT_WORD}[\W_]+){{1,2}}{_HOLE}                # short words and a hole,
           | [a-y][ ][0-9]{{1,2}}[ ]?-[ ]?[a-y][ ]?[0-9]          # a move with spaces in it,
           | pas+\b )                                             # or a misspelt pass
      | [^\W\x00-\x7f][0-9]{{1,2}}-[^\W\d][0-9]                   # a move in another script
    )""",
    re.VERBOSE,
)
_TWO_HOLES = lazy(rf"(?<![^\W_])(?={_HOLE}(?:[\W_]*(?:to|x)[\W_]*|[\W_]*){_HOLE})", re.IGNORECASE)
_HALF_A_MOVE = lazy(
    rf"{GAP}*(?:{_HOLE}-(?:{_SHORT_WORD})?|{_SHORT_WORD}-{_HOLE})(?!\w)", re.IGNORECASE
)
_TWO_NUMBERS = lazy(r"[^\w\n]*[0-9]+(?:[^\w\n]+| *(?:x|to) *)[0-9]+[^\w\n]*")
_LEAST_LINES_OF_A_LIST = 4
# What a spreadsheet makes of a result, as a cell of its own.
_DATE = r"""(?: (?P<win> 0?1[-.][ ]?jan\.? | jan[-. ]+00                 # 1-0
                       | 0?1[-./]0?1[-./](?:20)?00 | 2000-01-01 )
              | 0?1[-.][ ]?feb\.? | 0?2[-.][ ]?jan\.?                    # 1/2
            ) (?=[ ]*(?:[,;\t"\n]|\Z))"""
RESULT_AS_A_DATE = lazy(_DATE, re.IGNORECASE | re.VERBOSE)
# Such a date, or words between a round number and a result, as in "3. resigns 0-1".
_MISTYPED_RESULT = lazy(
    rf"{GAP}*(?:(?ix:{_DATE})|[0-9]{{1,3}}[.)… \t,;].*[ \t,;](?=[01½]){RESULT}{GAP}*$)",
    re.MULTILINE,
)

_AFTER_PASSES = rf"(?:(?=\n|\Z)|{COMMENT_START}|\(|{RESULT})"
# Passes with no round number. When other words follow, "pass" is an ordinary word.
PASSES = rf"(?:{PASS}[!?]*{GAP}*)+{_AFTER_PASSES}"
_NUMBERED = rf'{ROUND}[\s,;"]*(?:{MOVE}|{COMMENT_START})|[0-9]{{1,3}}[\s,;"]*{MOVE}'
_OPENS_WITH_MOVE = lazy(rf"{GAP}*(?:{_NUMBERED}|{ROUTE}|{PASSES})")
_BRACKETS_AND_MARKS = rf"[!?()](?:{GAP}|[!?()]|{ROUND}|{PASS})*"
_END_OF_MOVES = rf"(?:(?=\n|\Z)|{COMMENT_START}|{RESULT})"
_CONTINUES_MOVES = lazy(rf"{GAP}*(?:{_BRACKETS_AND_MARKS}{_END_OF_MOVES}|{RESULT})")
# Lines such as "$5" and "Pass !" are part of the game only where a mark or a pass could stand.
_MARK_LINE = lazy(rf"{GAP}*{MARK}(?:{GAP}|[!?()]|\$[1-6]|{ROUND}|{PASS})*{_END_OF_MOVES}")
_FILLER = rf"(?:{GAP}|[()]|{ROUND})*"
_MARKED_PASSES = lazy(rf"{_FILLER}(?:{PASS}{GAP}*(?:{MARK})?{_FILLER})+{_END_OF_MOVES}")
_RESULT_ALONE = lazy(rf"{GAP}*({RESULT}){GAP}*(?:$|\[|{COMMENT_START})", re.MULTILINE)
_NEXT_GAME = lazy(rf"{GAP}*(?:{TAG_START}|{ROUND}{GAP}*{MOVE}|{ROUTE}|{PASSES})")
_END_OF_PROSE = lazy(rf"\n|{COMMENT_START}|{TAG_START}|(?<![\w.])1[.)] *{MOVE}")


class Prose(NamedTuple):
    """A range of prose, and the index in a list of the game's `comments` where it belongs."""

    start: int
    end: int
    comments: list[str]
    comment_index: int


def paragraphs(folded: str, lines: list[Prose], left_out: set[int]) -> list[Prose]:
    """Join the lines of prose that have only blank text between them."""
    joined: list[Prose] = []
    for line in lines:
        if line.start in left_out:
            continue
        if joined and not folded[joined[-1].end : line.start].strip(' \t\n,;"'):
            joined[-1] = joined[-1]._replace(end=line.end)
        else:
            joined.append(line)
    return joined


def as_comment(paragraph: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in paragraph.split("\n")).strip()


def warning(typed: str, places: Places, start: int, end: int) -> Problem:
    span = places.span(end - len(typed[start:end].lstrip()), end)
    message = "this text is no tag, move or comment; it is kept as a comment"
    return Problem("loose-text", message, span, help="put it in braces, or start its line with #")


def may_be_prose(text: str) -> bool:
    """False for text that looks like a tag or a move, however mistyped."""
    if _NO_PROSE.match(text):
        return False
    suspects = [*_TWO_HOLES.finditer(text), *filter(None, [_HALF_A_MOVE.match(text)])]
    names = (name for found in suspects for name in found.groups() if name)
    return not any(name.lower() in board.NUMBERS for name in names)


def is_in_a_move_list(folded: str, start: int) -> bool:
    """Whether the line at `start` is one of several in a row that each hold just two numbers."""
    if not _TWO_NUMBERS.fullmatch(folded[start : start + _MARGIN].partition("\n")[0]):
        return False
    before = folded[max(0, start - _MARGIN) : start].split("\n")[-2::-1]
    after = folded[start : start + _MARGIN].split("\n")
    alike: list[str] = []
    for lines in (before, after):
        alike += takewhile(_TWO_NUMBERS.fullmatch, lines[:_LEAST_LINES_OF_A_LIST])
    return len(alike) >= _LEAST_LINES_OF_A_LIST


class Context(NamedTuple):
    """What stands before a line in its game."""

    after_moves: bool = False
    directly_after_move: bool = False
    may_pass: bool = False


def _is_movetext(folded: str, start: int, context: Context) -> bool:
    """Whether the line at `start` holds moves, marks, brackets or a result, in this context."""
    if _OPENS_WITH_MOVE.match(folded, start):
        return True
    passes = context.may_pass and _MARKED_PASSES.match(folded, start)
    if passes:
        blank = BLANK_LINES.match(folded, passes.end())
        following = blank.end() if blank else passes.end()
        is_title = TAG_LINE.match(folded, following) or FIRST_ROUND_LINE.match(folded, following)
        if context.after_moves or not is_title:
            return True
    if context.directly_after_move and context.after_moves and _MARK_LINE.match(folded, start):
        return True
    if context.after_moves:
        return bool(_CONTINUES_MOVES.match(folded, start))
    return is_result_line(folded, start)


def is_result_line(folded: str, start: int) -> bool:
    """Whether the line at `start` is a possible result, with no words after it."""
    found = _RESULT_ALONE.match(folded, start)
    result = written_result(found[1]) if found else ""
    return result == DRAW or results.is_possible(result)


_MARGIN = 256  # a round number's move may stand on a later line
_BEFORE_COMMENT = lazy(rf"{GAP}*(?:(\{{)|{LINE_COMMENT}(?:\n|\Z)|\n|\Z)")


# What a line opens with.
Opening = Literal["tag", "first round", "movetext", "end"]


@dataclass(slots=True)
class LookAhead:
    """The blank lines, comments and prose up to `end`, and what comes `next`."""

    end: int
    next: Opening = "movetext"
    prose: list[tuple[int, int]] = field(default_factory=list)
    after_blank: int | None = None  # the first line after the first blank ones

    @property
    def first_text(self) -> int:
        """The start of the first line of prose, or else of what comes next."""
        return self.prose[0][0] if self.prose else self.end


def look_ahead(window: Window, offset: int, context: Context) -> LookAhead:
    """Look past prose. What follows it decides which game it belongs to, if any."""
    ahead = LookAhead(offset)
    while ahead.end - offset <= MAX_BYTES:
        start = ahead.end
        if not window.reaches(start):
            ahead.next = "end"
            break
        line_end = window.line_end(start)
        window.reaches(line_end + _MARGIN)
        folded = window.folded
        blank = BLANK_LINES.match(folded, start)
        if blank:
            ahead.end = blank.end()
            if ahead.after_blank in (None, start):
                ahead.after_blank = blank.end()
        elif FIRST_ROUND_LINE.match(folded, start):
            ahead.next = "first round"
            break
        elif _is_movetext(folded, start, context):
            break
        elif start == offset and context.after_moves and _MISTYPED_RESULT.match(folded, start):
            break  # it stands in the result's place, so it is an error and not a heading
        elif TAG_LINE.match(folded, start):
            ahead.next = "tag"
            break
        elif _BEFORE_COMMENT.match(folded, start):
            end = _end_of_comment_lines(window, start)
            if end is None:
                break
            ahead.end = end
        elif may_be_prose(folded[start:line_end]):
            ahead.prose.append((start, line_end))
            context = context._replace(directly_after_move=False)
            ahead.end = min(line_end + 1, len(folded))
        else:
            break
    return ahead


def _end_of_comment_lines(window: Window, start: int) -> int | None:
    """The next line's start, if only whole comments stand between `start` and it."""
    offset: int | None = start
    while offset is not None and offset - start <= MAX_BYTES:
        found = _BEFORE_COMMENT.match(window.folded, offset)
        if not found or not found[1]:
            return found.end() if found else None
        offset = comment_end(window, found.start(1))
    return None


def starts_a_game(folded: str, start: int) -> bool:
    """Whether the text that follows a result on its line is the next game."""
    return bool(_NEXT_GAME.match(folded, start))


def end_of_prose(folded: str, start: int, limit: int) -> int:
    """Return where the words that follow a result on its line end."""
    stop = _END_OF_PROSE.search(folded, start + 1, limit)
    return stop.start() if stop else limit


# Spreadsheet cells

_CELL = lazy(r'"[^"]*(?:""[^"]*)*"(?= *(?:[,;\t\n]|\Z))')
# Most cells are like this, and matching them first makes a quoted sheet quicker to read.
_PLAIN_CELL = lazy(r'(?<=[,;\t\n])"[^"\n]*"(?=[,;\t\n])')
_LONGEST_CELL = 1 << 16


def cell_end(window: Window, opening: int, line_start: int) -> int | None:
    """Return the offset of the quote that closes the cell at `opening`, or None if it is none."""
    plain = _PLAIN_CELL.match(window.folded, opening)
    if plain:
        return plain.end() - 1
    window.reaches(opening + _LONGEST_CELL)
    before = window.folded[max(line_start, opening - 8) : opening].rstrip(" ")
    cell = _CELL.match(window.folded, opening)
    if not cell or before[-1:] not in ",;\t":
        return None
    if "\n" in cell[0] and "{" not in cell[0]:  # only a comment can span lines
        return None
    return cell.end() - 1
