"""What is read although the grammar does not allow it.

Loosely quoted tags, quoted spreadsheet cells and prose are turned into strict text of the same
length, so that every place stays true. `boundaries.py` meets them, and `Normaliser` collects them.

*Prose* is text outside the moves that is no tag or comment, such as a title. A mistyped move must
not be taken for prose, and prose must not be taken for a result. *Typed* text is as in the file,
and *folded* text is the same with its wide characters made ASCII.
"""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from starnotation.notation.source import GameText, Places, Window
from starnotation.problems.problem import Problem
from starnotation.record.game import MAX_BYTES, Source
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
    read_comment,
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
    SEPARATOR,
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
    is_strict: bool  # whether the grammar reads the folded text as it stands

    def blanked(self, length: int) -> str:
        """A strict tag of this name and that length, with an empty value."""
        return f'[{self.name}""'.ljust(length - 1) + "]"


def find_tag(
    typed: str, folded: str, start: int, *, opens_line: bool, in_cell: bool = False
) -> FoundTag | None:
    """The tag at `start`. Its value may have unescaped quotes only if it is alone on its line."""
    if in_cell and (found := _DOUBLED.match(folded, start)):
        value = typed[slice(*found.span(2))].replace('""', '"')
        return FoundTag(found[1], read_tag_value(value), found.end(), False)
    if found := _STRICT.match(typed, start):
        return FoundTag(*tag_in(found[0]), found.end(), folded.startswith(found[0], start))
    found = _CURLY.match(folded, start) or (opens_line and _WHOLE_LINE.match(folded, start)) or None
    if not found or _ANOTHER_TAG.search(found[2]):
        return None
    return FoundTag(found[1], read_tag_value(typed[slice(*found.span(2))]), found.end(), False)


def tags_on_line(typed: str, folded: str, start: int) -> tuple[list[FoundTag], bool]:
    """The tags at the start of the line at `start`, and whether the line holds nothing else."""
    tags: list[FoundTag] = []
    while gap := _BETWEEN.match(folded, start):
        start = gap.end()
        tag = find_tag(typed, folded, start, opens_line=not tags, in_cell='"' in gap[0])
        if not tag:
            break
        tags.append(tag)
        start = tag.end
    return tags, bool(tags) and folded[start : start + 1] in ("", "\n")


# Comments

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
RESULT_AS_A_DATE = lazy(
    r"""(?: (?P<win> 0?1[-.][ ]?jan\.? | jan[-. ]+00                 # 1-0
                   | 0?1[-./]0?1[-./](?:20)?00 | 2000-01-01 )
          | 0?1[-.][ ]?feb\.? | 0?2[-.][ ]?jan\.?                    # 1/2
        ) (?=[ ]*(?:[,;\t"\n]|\Z))""",
    re.IGNORECASE | re.VERBOSE,
)
_GAPS = lazy(f"{GAP}*")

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
_TAGS = lazy(rf"(?:{TAG}\s?)*")
_SURE_NUMBER = rf"(?:{ROUND}|[0-9]{{1,3}}{SEPARATOR}){SEPARATOR}*"
_SURE_OPENING = rf"{_SURE_NUMBER}{MOVE}|{ROUTE}|{RESULT}|{COMMENT_START}|\n|\Z"
_DOUBTFUL_LINE = lazy(rf"\n(?!{SEPARATOR}*(?:{_SURE_OPENING}))")


def has_doubtful_line(game: str) -> bool:
    """Whether a game that the grammar accepts has a line that could also be prose or a loose tag.

    For example, "2026" alone on a line is a round number to the grammar.
    """
    tags = _TAGS.match(game)
    return bool(tags and _DOUBTFUL_LINE.search("\n" + game[tags.end() :]))


def paragraphs(folded: str, lines: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join the lines of prose that have only blank text between them."""
    joined: list[tuple[int, int]] = []
    for start, end in lines:
        if joined and not folded[joined[-1][1] : start].strip(' \t\n,;"'):
            start = joined.pop()[0]
        joined.append((start, end))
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
    alike = (len([*takewhile(_TWO_NUMBERS.fullmatch, lines)]) for lines in (before, after))
    return sum(alike) >= _LEAST_LINES_OF_A_LIST


def lines_of_a_move_list(folded: str, lines: list[tuple[int, int]]) -> set[int]:
    """The starts of those lines that are among several in a row of just two numbers each."""
    runs: list[list[int]] = []
    next_start = None
    for start, end in lines:
        if _TWO_NUMBERS.fullmatch(folded, start, end):
            if start != next_start:
                runs.append([])
            runs[-1].append(start)
            next_start = end + 1
    return {start for run in runs if len(run) >= _LEAST_LINES_OF_A_LIST for start in run}


class Context(NamedTuple):
    """What stands before a line in its game."""

    after_moves: bool = False
    directly_after_move: bool = False
    may_pass: bool = False


def _is_movetext(folded: str, start: int, context: Context) -> bool:
    """Whether the line at `start` holds moves, marks, brackets or a result, in this context."""
    if _OPENS_WITH_MOVE.match(folded, start):
        return True
    if context.may_pass and (passes := _MARKED_PASSES.match(folded, start)):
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


@dataclass(slots=True)
class LookAhead:
    """The blank lines, comments and prose up to `end`, and what comes `next`."""

    end: int
    next: Literal["tag", "first round", "movetext", "end"] = "movetext"
    prose: list[tuple[int, int]] = field(default_factory=list)
    after_blank: int | None = None  # the first line after the first blank ones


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
        if blank := BLANK_LINES.match(folded, start):
            ahead.end = blank.end()
            if ahead.after_blank in (None, start):
                ahead.after_blank = blank.end()
        elif FIRST_ROUND_LINE.match(folded, start):
            ahead.next = "first round"
            break
        elif _is_movetext(folded, start, context):
            break
        elif start == offset and context.after_moves and _opens_with_a_date(folded, start):
            break  # it stands in the result's place, so it is an error and not a heading
        elif TAG_LINE.match(folded, start):
            ahead.next = "tag"
            break
        elif _BEFORE_COMMENT.match(folded, start):
            if (end := _end_of_comment_lines(window, start)) is None:
                break
            ahead.end = end
        elif may_be_prose(folded[start:line_end]):
            ahead.prose.append((start, line_end))
            context = context._replace(directly_after_move=False)
            ahead.end = min(line_end + 1, len(folded))
        else:
            break
    return ahead


def _opens_with_a_date(folded: str, start: int) -> bool:
    gaps = _GAPS.match(folded, start)
    return bool(gaps and RESULT_AS_A_DATE.match(folded, gaps.end()))


def _end_of_comment_lines(window: Window, start: int) -> int | None:
    """The next line's start, if only whole comments stand between `start` and it."""
    offset: int | None = start
    while offset is not None and offset - start <= MAX_BYTES:
        found = _BEFORE_COMMENT.match(window.folded, offset)
        if not found or not found[1]:
            return found.end() if found else None
        offset = comment_end(window, found.start(1))
    return None


# Strict text

_CELL = lazy(r'"[^"]*(?:""[^"]*)*"(?= *(?:[,;\t\n]|\Z))')
_LONGEST_CELL = 1 << 16
_NO_CELL = -1


class Normaliser:
    """Collects replacements for parts of `window.folded`, each with the same length and line ends.

    `cell_end` is the offset of the quote that closes the current spreadsheet cell. `prose_ends`
    has the end of each piece of prose by its start, and may run ahead of the scanner.
    """

    def __init__(self, window: Window) -> None:
        self._window, self._origin = window, window.start
        self._replacements: dict[int, str] = {}
        self._originals: dict[int, str] = {}
        self.prose_ends: dict[int, int] = {}
        self.cell_end = _NO_CELL

    def add_tag(self, start: int, tag: FoundTag) -> None:
        if not tag.is_strict:
            self._originals[start] = tag.value
            self._replacements[start] = tag.blanked(tag.end - start)

    def add_quote(self, start: int, line_start: int) -> bool:
        """Enter or leave a quoted cell. Returns False if the quote does not belong to one."""
        if start == self.cell_end:
            self.cell_end = _NO_CELL
        else:
            window = self._window
            before = window.folded[max(line_start, start - 8) : start].rstrip(" ")
            window.reaches(start + _LONGEST_CELL)
            cell = _CELL.match(window.folded, start)
            if start < self.cell_end or before[-1:] not in ",;\t" or not cell:
                return False
            if "\n" in cell[0] and "{" not in cell[0]:  # only a comment can span lines
                return False
            self.cell_end = cell.end() - 1
        self._replacements[start] = " "
        return True

    def add_rows(self, start: int, end: int) -> None:
        """Whole lines in which every quote opens or closes a cell."""
        self._replacements[start] = self._window.folded[start:end].replace('"', " ")

    def add_braced_comment(self, start: int, end: int) -> None:
        if (text := self._original(start, end)) is not None:
            self._originals[start] = read_comment(text[1:-1])
            self._replacements[start] = f"{{{self._blanked(start + 1, end - 1)}}}"

    def add_line_comment(self, start: int, line_end: int) -> int:
        """Returns where the comment ends, which in a quoted cell is at the end of the cell."""
        ends_with_cell = start < self.cell_end < line_end
        end = self.cell_end if ends_with_cell else line_end
        if (text := self._original(start, end)) is not None:
            self._originals[start] = text[1:].strip()
            # A CR in place of the closing quote ends the comment without starting a line.
            self._replacements[start] = "#".ljust(end - start) + "\r" * ends_with_cell
        return end + ends_with_cell

    def _original(self, start: int, end: int) -> str | None:
        """The text of a comment, if it differs from the folded text."""
        typed = self._window.text[start:end]
        if start < self.cell_end:
            return typed.replace('""', '"')
        return None if self._window.folded.startswith(typed, start) else typed

    def _blanked(self, start: int, end: int) -> str:
        return "\n".join(" " * len(line) for line in self._window.text[start:end].split("\n"))

    def add_prose(self, start: int, end: int) -> None:
        self.prose_ends[start] = end
        self._replacements[start] = " " * (end - start)

    def skip_lines(self, start: int, end: int) -> None:
        self._replacements[start] = self._blanked(start, end)
        self.cell_end = _NO_CELL

    def restore_move_lists(self, end: int) -> bool:
        """Take back prose that looks like another program's moves, so that it is an error."""
        listed = lines_of_a_move_list(self._window.folded, self.prose_before(end))
        for start in listed:
            del self.prose_ends[start]
            self._replacements.pop(start, None)
        return bool(listed)

    def prose_before(self, end: int) -> list[tuple[int, int]]:
        return sorted(line for line in self.prose_ends.items() if line[0] < end)

    def game_text(self, source: Source) -> GameText:
        origin, folded = self._origin, self._window.folded
        end = origin + len(source.text)
        pieces, done = [], origin
        for start, replacement in self._replacements.items():
            if start < end:
                pieces += [folded[done:start], replacement]
                done = start + len(replacement)
        text = GameText(source, "".join([*pieces, folded[done:end]]))
        text.originals = {start - origin: real for start, real in self._originals.items()}
        lines = [(first - origin, last - origin) for first, last in self.prose_before(end)]
        text.prose = paragraphs(folded[origin:end], lines)
        return text
