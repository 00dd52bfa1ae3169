"""The fields of the printed score sheet, which are read as tags.

A *field* is a label and its value in a line of prose, such as `Blue: Ann` or `Result;1-0`. A
*block* is lines of prose with no blank line among them. A sheet's fields stand in its *heading*,
above the moves, or at its *foot*. This module finds the fields in a line, says which of two games
the blocks between them belong to, and turns a game's fields into tags.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from starnotation.notation import errors, lenient
from starnotation.notation.source import Places, Window
from starnotation.record import tags as tag_names
from starnotation.record.game import Game, Tag
from starnotation.rules import results
from starnotation.rules.board import COLOURS
from starnotation.spelling import BLANK_LINES, DRAW, GAP, fold, lazy, written_result
from starnotation.terminals import RESULT

Range = tuple[int, int]

# The tags that say how a game ended, with what their fields can hold.
_ENDING = {
    "Result": "a Result such as 1-0, 0-1 or 1/2-1/2",
    "Termination": "an ending such as resignation, time, forfeit or agreement",
}
_LONGEST_LINE = 500

_ENDED_BY = "ended[ _-]?by"
_NAMES = "|".join(["event", "date", "result", _ENDED_BY, *COLOURS])
_ANY_NAME = lazy(rf"(?:{_NAMES})(?![^\W_])", re.IGNORECASE)
_ONLY_A_NAME = lazy(rf"(?:{_NAMES})[\W\d]*", re.IGNORECASE)
_LABEL = lazy(
    rf"""(?<![^\s,;/])
    (?: (?P<colon>{_NAMES}) [ .]* [:=] \s*
      # These need no sign, since their values tell them from a sentence.
      | (?P<known> result(?=[\s_,]+(?-x:{RESULT})) | {_ENDED_BY}\b | date(?=,?[ ]\d+[-./ ])
        ) [\s,]*
      # The end of a cell, a wide gap, a dash, or the printed line.
      | (?P<bare>{_NAMES}) (?: [ ]*(?:\t|$) | [ ]{{2}} | [ ]-[ ] | ;[ ] | (?=[ ]?__) )
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_COLOUR = f"(?:{'|'.join(COLOURS)})"
# Two colours in neighbouring cells. Other headings, such as "Notes", may follow.
_COLOUR_COLUMNS = lazy(rf"(?i)\s*{_COLOUR}(?: *\t *|  +| - ){_COLOUR}(?: *\t|  | - |:|$)")
_LINE_START = lazy(r"[\s,;*•-]*")
_CELL_START = lazy(r"(?:\t *|  )\Z")
_QUOTED_CELL = r'(?<![^,;\t]) *"(?:[^"]|"")*"(?= *(?:[,;\t]|$))'
_SEPARATOR = r";(?! )|(?<!\S)\|(?!\S)"
# A comma parts cells only where it stands as a spreadsheet puts it, since names hold commas too.
_HAS_COMMA_CELLS = lazy(rf'^,|(?:(?:{_NAMES}):?|") *,(?! )|^(?:{_NAMES}),.*, *$', re.IGNORECASE)
_PRINTED_LINE = r"(?:[ …]|_(?=_)|(?<=_)_(?!_)|\.(?=\.)|(?<=\.)\.(?!\.))"
_VALUE = lazy(
    rf"""{_PRINTED_LINE}* (?P<value>.*?)
    (?: {_PRINTED_LINE} | [,;/] | (?<=[ ])(?:-|v\.?|(?i:vs\.?|versus))(?=[ ]) )*
    (?= $ | \t | \{{ | [ ]\#[ ]             # the end of its cell, or a comment
      | (?:,[ ]*|[ ]{{2}}) [^\W\d_]+ [ ]?[:=]  # a field that our sheet lacks
    )""",
    re.VERBOSE,
)
_OTHER_LABEL = lazy(r" [^\W\d_]+:(?:\s|$)")
_NOTHING_LEFT = ' \t,;"|/*•-'
_BLANK_LINE = lazy(rf"\n{GAP}*\n")


class Field(NamedTuple):
    """`name` and `value` are the tag's. The value is "" if `typed` is empty or cannot be one."""

    name: str
    value: str
    typed: str
    start: int
    end: int


def _fields_in(text: str, start: int, end: int) -> list[Field]:
    """The fields of the line of prose between these offsets."""
    line = text[start:end]
    if len(line) > _LONGEST_LINE or not _ANY_NAME.search(fold(line)):
        return []
    cells = _with_tabs_between_cells(fold(line))
    labels = _labels(cells)
    fields = []
    limits = [*(label.start() for label in labels[1:]), len(line)]
    for label, limit in zip(labels, limits, strict=False):
        word = label[label.lastgroup or 0].title()
        name = "Termination" if word.startswith("Ended") else word
        # An event's name may hold a colon.
        other = name != "Event" and _OTHER_LABEL.search(cells, label.end(), limit)
        stop = other.start() if other else limit
        found = _VALUE.match(cells, label.end(), stop)
        assert found
        typed = line[found.start("value") : found.end("value")]
        last = found.end()
        if name in _ENDING:
            value, length = _ending(name, found["value"], cells[last:stop])
            if length < len(typed) or not value:
                last = found.start("value") + length
        elif label["bare"] and _ONLY_A_NAME.fullmatch(typed):  # a header, as in "Blue - Coral"
            value = ""
        else:
            value = _free_text(name, typed, is_in_quotes=cells.count('"') < line.count('"'))
        fields.append(Field(name, value, typed, start + label.start(), start + last))
    return [] if _are_column_headings(cells, fields) else fields


def _are_column_headings(cells: str, fields: list[Field]) -> bool:
    """Whether a line's colours head the columns of moves, instead of labelling players."""
    are_empty_colours = all(one.name in COLOURS and not one.value for one in fields)
    return bool(_COLOUR_COLUMNS.match(cells)) or (len(fields) > 1 and are_empty_colours)


def _with_tabs_between_cells(line: str) -> str:
    """A line of the same length, with a tab for each separator and no quotes around a cell."""

    def replacement(found: re.Match[str]) -> str:
        if not found["quoted"]:
            return "\t"
        return found[0][:-1].replace('"', " ", 1) + " "

    comma = "|," if _HAS_COMMA_CELLS.search(line) else ""
    return re.sub(f"(?P<quoted>{_QUOTED_CELL})|{_SEPARATOR}{comma}", replacement, line)


def _labels(cells: str) -> list[re.Match[str]]:
    """The labels in a line, without the same words in a sentence, a name or a header row."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(cells):
        before = cells[: label.start()]
        opens_cell = _CELL_START.search(before)
        if label["colon"]:
            may_follow = bool(opens_cell or labels or ":" in before)
        elif label["known"]:
            may_follow = bool(opens_cell or (labels and label["known"].lower() != "date"))
        else:
            is_in_a_list = opens_cell or (before.endswith(", ") and label[0].endswith(" - "))
            may_follow = bool(is_in_a_list and labels and not labels[-1]["colon"])
        if may_follow or _LINE_START.fullmatch(before):
            labels.append(label)
    return labels


def _free_text(name: str, typed: str, *, is_in_quotes: bool) -> str:
    """The value of an event, a date or a player, or "" if this is a blank or something else."""
    value = typed.replace('""', '"') if is_in_quotes else typed
    value = re.sub(r'^"([^"]*)"$', r"\1", value)
    is_cut_cell = value.startswith('"') and value.count('"') == 1
    if is_cut_cell or value.endswith(":") or not any(map(str.isalnum, value)):
        return ""
    # "Blue: 12:30" and "Blue: resigned" name nobody.
    is_remark = value[0].islower() and tag_names.ending_mentioned_in(value)
    if name in COLOURS and (is_remark or not any(map(str.isalpha, value))):
        return ""
    return value


def _ending(name: str, text: str, later_cells: str) -> tuple[str, int]:
    """The result or ending that the text opens with, and its length. A remark may follow it."""
    for start in (text, re.split("[(,]", text)[0], text.partition(" ")[0]):
        value = _written(name, start)
        # Several of them are the printed choices, with none picked.
        others = text[len(start) :].split() + later_cells.split("\t")
        if value and all(_written(name, other) in ("", value) for other in others):
            return value, len(start)
    return "", len(text)


def _written(name: str, text: str) -> str:
    text = text.strip(" .,")
    if name == "Result":
        result = written_result(text)
        return result if result == DRAW or results.is_possible(result) else ""
    ending = tag_names.written_termination(text).replace(" ", "-")
    endings = (*tag_names.ON_BOARD, *tag_names.OFF_BOARD, *tag_names.UNSPECIFIED_ENDINGS)
    return ending if ending in endings else ""


# Which game a field belongs to


@dataclass(slots=True)
class Block:
    """`values` has the first value of each name among its `fields`."""

    start: int
    end: int
    fields: list[Field] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)

    def is_another_sheet(self, given: Mapping[str, str]) -> bool:
        """Whether it labels again what a sheet names once, and with some other value."""
        differs = any(given.get(name, value) != value for name, value in self.values.items())
        return differs and _repeats(self.values.keys() - _ENDING, given)


def _filled(blocks: list[Block]) -> dict[str, str]:
    return {name: value for block in blocks for name, value in block.values.items() if value}


def states_an_ending(values: Mapping[str, str]) -> bool:
    return any(map(values.get, _ENDING))


def _repeats(names: Iterable[str], given: Mapping[str, str]) -> bool:
    """An empty `Result` in a heading does not count, as it may be filled in at the foot."""
    return any(given.get(name) if name in _ENDING else name in given for name in names)


def blocks_in(text: str, lines: Iterable[Range]) -> list[Block]:
    """Group lines of prose. A heading that follows a whole one starts a block of its own."""
    blocks: list[Block] = []
    for start, end in lines:
        fields = _fields_in(text, start, end)
        values = blocks[-1].values if blocks else {}
        names = {one.name for one in fields} - _ENDING.keys()
        starts_again = states_an_ending(values) and _repeats(names, values)
        if not blocks or starts_again or _has_blank_line(text, blocks[-1].end, start):
            blocks.append(Block(start, end))
        block = blocks[-1]
        block.end = end
        block.fields += fields
        for one in fields:
            block.values[one.name] = block.values.get(one.name) or one.value
    return blocks


def _has_blank_line(text: str, start: int, end: int) -> bool:
    return bool(_BLANK_LINE.search(fold(text[start:end])))


def _after_blank_lines(window: Window, line_end: int) -> int:
    blank = BLANK_LINES.match(window.folded, line_end)
    return blank.end() if blank else line_end


def end_of_unplayed_sheet(window: Window, blocks: list[Block], tags: Collection[str]) -> int | None:
    """Where a sheet with an ending and no moves ends, if another game's heading follows it.

    `blocks` stand before any move, and `tags` are the names of the tags that come after them.
    """
    given: dict[str, str] = {}
    end = 0
    for block in (block for block in blocks if block.values):
        if _repeats(block.values.keys() - _ENDING, given):
            if states_an_ending(given):
                return _after_blank_lines(window, end)
            given = {}
        given |= block.values
        end = block.end
    if tag_names.ended_off_board(given) and _repeats({*tags} & {*COLOURS}, given):
        return _after_blank_lines(window, end)
    return None


@dataclass
class Gap:
    """The prose from `start`, the line after a game's moves or result, up to the next game.

    `tags` and `result` are those of the game above. A block is *ambiguous* if nothing near it says
    which game it belongs to.
    """

    window: Window
    start: int
    ahead: lenient.LookAhead
    tags: Mapping[str, str]
    result: str | None
    ambiguous: Block | None = None

    def next_game(self, heading: list[Block], blocks: list[Block], usual: int) -> int | None:
        """Where the next game starts: after the foot of this one, or else at `usual`.

        Returns None if all the rest of the file belongs to this game.
        """
        given = {name: value for block in heading for name, value in block.values.items()}
        end = None
        for block in blocks:
            is_foot = self._is_foot(block, given)
            if not is_foot:
                end = self._end_of_foot_within(block, given | dict(self.tags)) or end
                break
            given |= block.values
            end = block.end if block.values else end
        if is_foot and self.ahead.next == "end":
            # A heading below the last result suggests that each was the foot of a game.
            first, second = _filled(heading), _filled([block])
            if self.result and first.keys() == second.keys() and block.is_another_sheet(first):
                self.ambiguous = block
            return None
        return usual if end is None else _after_blank_lines(self.window, end)

    def _touches_above(self, block: Block) -> bool:
        return not _has_blank_line(self.window.text, self.start - 1, block.start)

    def _touches_below(self, block: Block) -> bool:
        return not _has_blank_line(self.window.text, block.end, self.ahead.end)

    def _is_foot(self, block: Block, given: dict[str, str]) -> bool:
        """Whether the whole block plainly belongs to the game above."""
        values = block.values
        if self.ahead.next == "end":
            return not (states_an_ending(values) and block.is_another_sheet(given))
        if not values:
            return self._touches_above(block)
        if self._touches_below(block):
            return False
        if self.ahead.next != "tag":
            given = given | dict(self.tags)
        if self._touches_above(block):  # the foot may state the heading's result again
            restated = {name for name in _ENDING if values.get(name) == given.get(name)}
            return not _repeats(values.keys() - restated, given)
        is_sheet_before_tags = self.ahead.next == "tag" and not self.tags
        is_ending = values.keys() <= _ENDING.keys()
        return (is_ending or is_sheet_before_tags) and not _repeats(values, given)

    def _end_of_foot_within(self, block: Block, given: dict[str, str]) -> int | None:
        """Take the lines that tell the ending from a block that is otherwise the next heading."""
        parts = [block]
        if self._touches_above(block):
            lines = (line for line in self.ahead.prose if block.start <= line[0] < block.end)
            parts = [blocks_in(self.window.text, [line])[0] for line in lines]
        elif self._touches_below(block):
            return None
        # Text below a result opens the next game, unless it may be stating that result.
        is_closed = self.result and self.result != block.values.get("Result")
        end = None
        for part in parts:
            if _repeats(part.values, given):
                break
            if part.values.keys() - _ENDING:
                if is_closed or not _filled([part]):
                    break
                self.ambiguous = self.ambiguous or part
            given = given | part.values
            end = part.end if part.values else end
        return end


# Fields to tags


def read_fields(game: Game, prose: list[Range]) -> None:
    """Give a game the tags that its prose states, and take those fields out of its comments."""
    typed, places = game.source.text, Places(game.source)
    paragraphs = {paragraph: blocks_in(typed, _lines(typed, *paragraph)) for paragraph in prose}
    own: list[Block] = []
    for (start, end), blocks in paragraphs.items():
        for block in blocks:
            if not block.is_another_sheet(_filled(own)):
                own.append(block)
            elif lenient.as_comment(typed[start:end]) in game.comments:
                own = [block]  # the heading nearest to the moves is theirs
    # Two different results or endings both become tags, so that the checker refuses the game.
    first: dict[tuple[str, str], Field] = {}
    for one in _fields_of(own):
        if one.value and not game.tag(one.name):
            first.setdefault((one.name, one.value if one.name in _ENDING else ""), one)
    read = first.values()
    for paragraph, blocks in paragraphs.items():
        if _fields_of(blocks):
            _take_out(game, places, paragraph, _fields_of(blocks), read)
    game.tag_list += [Tag(one.name, one.value, places.span(one.start, one.end)) for one in read]
    game.tag_list.sort(key=lambda tag: tag.span)
    for one in _fields_of(own):
        if one.name == "Result" and game.whole and not game.tag("Result"):
            fault = errors.result_as_a_date(fold(typed), one.end - len(one.typed))
            if fault:
                game.problems.append(fault.problem(typed, places))
                game.whole = False


def _lines(text: str, start: int, end: int) -> Iterator[Range]:
    for line in text[start:end].split("\n"):
        if fold(line).strip(' \t,;"'):
            yield start, start + len(line)
        start += len(line) + 1


def _fields_of(blocks: list[Block]) -> list[Field]:
    return [one for block in blocks for one in block.fields]


def _take_out(
    game: Game, places: Places, paragraph: Range, fields: list[Field], read: Collection[Field]
) -> None:
    """Leave in a paragraph's comment and warning only what has not been `read` as a tag."""
    typed = game.source.text
    start, end = paragraph
    # Mark what was read with a character that no line holds, so that every offset stays true.
    marked = typed[start:end]
    for one in fields:
        if one in read:
            marked = marked[: one.start - start].ljust(one.end - start, "\r") + typed[one.end : end]
    kept = []
    for line in marked.split("\n"):
        if "\r" not in line:
            kept.append(line)
        elif fold(line).strip(_NOTHING_LEFT + "\r"):
            kept.append(re.sub(r'"?\r+"?[ \t,;]*', "", line).strip(" \t,;"))
    rest = lenient.as_comment("\n".join(kept)) if fold("".join(kept)).strip(' \t,;"') else ""
    comment = lenient.as_comment(typed[start:end])
    comments = game.comments if comment in game.comments else game.closing_comments
    index = comments.index(comment)
    comments[index : index + 1] = [rest] if rest else []

    index = game.problems.index(lenient.warning(typed, places, start, end))
    if not rest:
        del game.problems[index]
        return
    first = start + len(marked) - len(marked.lstrip(' \t\n\r,;"'))
    warning = lenient.warning(typed, places, first, start + len(marked.rstrip(" \t\n\r")))
    for one in fields:
        if one.name in _ENDING and not one.value and any(map(str.isalnum, one.typed)):
            warning = replace(warning, help=f"to be read, this field needs {_ENDING[one.name]}")
    game.problems[index] = warning
