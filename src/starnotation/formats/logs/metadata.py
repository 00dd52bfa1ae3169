"""Collect a game's metadata from the rows around its moves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from starnotation.formats.logs.ranking import MoveList, SearchableLog
from starnotation.formats.logs.rows import Extractor, LoggedMove, Row, Shape, Table, letters_of
from starnotation.formats.logs.split_games import GameSegment

# The replay reproduces these values, so dropping them loses nothing.
_REDUNDANT_KEY = re.compile(
    r"(?i)(?:type|event|kind|action|ply|turn|move|n|no|#|round|index|step|seat|side|colou?r|player"
    r"|hops|from|to|cells)(?:[ _-]?(?:id|no|number|index|[0-9]+))*"
)
# If only some rows have such a value, it annotates those moves and not the game.
_ANNOTATION_KEY = re.compile(r"(?i)mark|comments?|notes?")
_UNDO = re.compile(r"(?i)\bundo(?:es|ne)?\b|\bt(?:akes?|aken|ook) ?back\b|\brejected\b")
_MOVES_COMPARED = 40
_PLAYER = re.compile(r"(?i)player(?:[ _-]?name)?|name")
_LOST_TURN = re.compile(
    r"(?i)(?:los(?:es|t)|miss(?:es|ed)|skip(?:s|ped)?) (?:\w+ )?turn|turn (?:\w+ )?(?:lost|skipped)"
    r"|\b(?:player|seat|turn|move|blue|coral|green|yellow|purple|white|red)\b.{0,30}"
    r"\b(?:pass(?:es|ed)?|skip(?:s|ped)?)\W*$"
)


class Metadata(NamedTuple):
    """`facts` become tags. `lost_turns` has the offset of each row that mentions a lost turn.

    `doubtful_row` is the offset of a row that suggests that the last move was not played.
    """

    facts: dict[str, object]
    lost_turns: Sequence[int] = ()
    doubtful_row: int | None = None


def metadata_per_game(
    log: SearchableLog, extractor: Extractor, table: Table, move_list: MoveList
) -> Iterator[Metadata]:
    """Yield each game's metadata. A value that is constant through a game is a fact of it."""
    bounds = [0, *_first_rows(table.rows, move_list), len(table.rows)]
    for part, (first, stop) in zip(move_list.parts, pairwise(bounds), strict=True):
        starts: dict[Shape, list[int]] = defaultdict(list)
        for start, shape in table.rows[first:stop]:
            starts[shape].append(start)
        facts = dict(table.facts)
        for name, words in _named_values(log, extractor, starts).items():
            cells = {log.value(word) for word in words}
            values = cells - {None, ""}
            if _PLAYER.fullmatch(name) and (players := _players(log, name, table, move_list, part)):
                facts |= players
            elif values and _ANNOTATION_KEY.fullmatch(name) and cells != values:
                log.left_out[name] = None
            elif len(values) == 1 and not (
                _REDUNDANT_KEY.fullmatch(name) and _describes_move(values)
            ):
                facts[name] = values.pop()
            elif values and not _REDUNDANT_KEY.fullmatch(name):
                log.left_out[name] = None
        lost = (shape for shape in starts if not extractor[shape] and _mentions_lost_turn(shape))
        lost_at = sorted(start for shape in lost for start in starts[shape])
        yield Metadata(facts, lost_at, _doubtful_row(table, move_list, part, stop))


def _doubtful_row(table: Table, move_list: MoveList, part: GameSegment, stop: int) -> int | None:
    """Look for signs that the last move was only a hint, was refused, or matched by chance.

    No later move confirms that it was played.
    """
    *others, last = move_list.items[
        max(part.reading.first, part.stop - _MOVES_COMPARED) : part.stop
    ]
    if part.reading.outcome:
        return None

    def opening(item: LoggedMove) -> str:
        start, shape = table.rows[item.row]
        return letters_of(shape.text[: item.start - start])

    usual = {*map(opening, others)}
    is_in_its_own_row = others and others[-1].row != last.row
    if is_in_its_own_row and 3 * len(usual) <= len(others) and opening(last) not in usual:
        return table.rows[last.row][0]
    after = table.rows[last.row + 1 : stop][:_MOVES_COMPARED]
    return next((start for start, shape in after if _UNDO.search(shape.text, 0, 400)), None)


def _first_rows(rows: list[Row], move_list: MoveList) -> Iterator[int]:
    """Yield the first row of each game after the first, counting its header rows."""
    headings = {(*shape.named,) for _, shape in rows[: move_list.items[0].row] if shape.named}
    for part in move_list.parts[:-1]:
        last, first = (move_list.items[at].row for at in (part.stop - 1, part.stop))
        yield next(
            (at for at in range(last + 1, first) if (*rows[at][1].named,) in headings), first
        )


def _named_values(
    log: SearchableLog, extractor: Extractor, starts: dict[Shape, list[int]]
) -> dict[str, set[str]]:
    words: dict[str, set[str]] = defaultdict(set)
    for shape, rows in starts.items():
        if "unpicked" not in shape.found:
            picked = (
                [start for places, _, _ in extractor[shape] for start, _ in places]
                if shape.named
                else []
            )
            named = shape.named.items()
            shape.found["unpicked"] = [
                (n, a, b) for n, (a, b) in named if not any(a <= p < b for p in picked)
            ]
        for name, first, last in shape.found["unpicked"]:  # type: ignore[attr-defined]
            if len(words[name]) < 4:
                words[name].update([log.text[row + first : row + last] for row in rows])
    return words


def _describes_move(values: set[object]) -> bool:
    return bool(re.search(r"(?i)^[0-9]*$|move|step|hop", str(*values)))


def _players(
    log: SearchableLog, name: str, table: Table, move_list: MoveList, part: GameSegment
) -> dict[str, object]:
    """Return each seat's player, if all of a seat's rows have the same name."""
    reading, names = part.reading, defaultdict(set)
    seats, played = reading.rules.seats, reading.final.played - len(reading.routes)
    for turn, (route, entry) in enumerate(
        zip(reading.routes, reading.entries, strict=True), played
    ):
        start, shape = table.rows[move_list.items[entry].row]
        if route and (place := shape.named.get(name)):
            names[seats[turn % len(seats)]].add(log.text[start + place[0] : start + place[1]])
    if any(len(words) > 1 for words in names.values()):
        return {}
    players = {seat: log.value(words.pop()) for seat, words in names.items()}
    return {
        seat: name
        for seat, name in players.items()
        if not re.fullmatch(f"(?i)[0-9]*|{seat}", str(name))
    }


def _mentions_lost_turn(shape: Shape) -> bool:
    if "lost" not in shape.found:
        shape.found["lost"] = bool(_LOST_TURN.search(shape.text, 0, 400))
    return bool(shape.found["lost"])
