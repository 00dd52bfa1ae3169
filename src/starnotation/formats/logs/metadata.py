"""What a table's rows say beside one game's moves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from starnotation.formats.logs.ranking import Guesswork, Listing
from starnotation.formats.logs.rows import Item, Row, Shape, Table, Way, words_of
from starnotation.formats.logs.split_games import Part

# The replay gives these again, so nothing is lost with them.
_OF_THE_REPLAY = re.compile(
    r"(?i)(?:type|event|kind|action|ply|turn|move|n|no|#|round|index|step|seat|side|colou?r|player"
    r"|hops|from|to|cells)(?:[ _-]?(?:id|no|number|index|[0-9]+))*"
)
# If only some rows have one, it is about those moves.
_OF_ONE_MOVE = re.compile(r"(?i)mark|comments?|notes?")
_UNDO = re.compile(r"(?i)\bundo(?:es|ne)?\b|\bt(?:akes?|aken|ook) ?back\b|\brejected\b")
_MOVES_COMPARED = 40
_PLAYER = re.compile(r"(?i)player(?:[ _-]?name)?|name")
_LOST_TURN = re.compile(
    r"(?i)(?:los(?:es|t)|miss(?:es|ed)|skip(?:s|ped)?) (?:\w+ )?turn|turn (?:\w+ )?(?:lost|skipped)"
    r"|\b(?:player|seat|turn|move|blue|coral|green|yellow|purple|white|red)\b.{0,30}"
    r"\b(?:pass(?:es|ed)?|skip(?:s|ped)?)\W*$"
)


class Beside(NamedTuple):
    """`lost_turns` has the start of each row that tells of one.

    `doubt` is the start of a row that casts doubt on the last move.
    """

    facts: dict[str, object]
    lost_turns: Sequence[int] = ()
    doubt: int | None = None


def beside_each(log: Guesswork, way: Way, table: Table, listing: Listing) -> Iterator[Beside]:
    """For each game of the listing. A value that holds all through a game is a fact of it."""
    bounds = [0, *_first_rows(table.rows, listing), len(table.rows)]
    for part, (first, stop) in zip(listing.parts, pairwise(bounds), strict=True):
        starts: dict[Shape, list[int]] = defaultdict(list)
        for start, shape in table.rows[first:stop]:
            starts[shape].append(start)
        facts = dict(table.facts)
        for name, words in _words(log, way, starts).items():
            cells = {log.value(word) for word in words}
            values = cells - {None, ""}
            if _PLAYER.fullmatch(name) and (players := _players(log, name, table, listing, part)):
                facts |= players
            elif values and _OF_ONE_MOVE.fullmatch(name) and cells != values:
                log.left_out[name] = None
            elif len(values) == 1 and not (_OF_THE_REPLAY.fullmatch(name) and _says_move(values)):
                facts[name] = values.pop()
            elif values and not _OF_THE_REPLAY.fullmatch(name):
                log.left_out[name] = None
        lost = (shape for shape in starts if not way[shape] and _tells_of_a_lost_turn(shape))
        lost_at = sorted(start for shape in lost for start in starts[shape])
        yield Beside(facts, lost_at, _doubt(table, listing, part, stop))


def _doubt(table: Table, listing: Listing, part: Part, stop: int) -> int | None:
    """No later move bears the last one out, so it may be a hint, a refused move or chance."""
    *others, last = listing.items[max(part.reading.first, part.stop - _MOVES_COMPARED) : part.stop]
    if part.reading.outcome:
        return None

    def opening(item: Item) -> str:
        start, shape = table.rows[item.row]
        return words_of(shape.text[: item.start - start])

    usual = {*map(opening, others)}
    is_in_its_own_row = others and others[-1].row != last.row
    if is_in_its_own_row and 3 * len(usual) <= len(others) and opening(last) not in usual:
        return table.rows[last.row][0]
    after = table.rows[last.row + 1 : stop][:_MOVES_COMPARED]
    return next((start for start, shape in after if _UNDO.search(shape.text, 0, 400)), None)


def _first_rows(rows: list[Row], listing: Listing) -> Iterator[int]:
    """Of each game but the first. Rows like those before the first game go with the next."""
    headings = {(*shape.named,) for _, shape in rows[: listing.items[0].row] if shape.named}
    for part in listing.parts[:-1]:
        last, first = (listing.items[at].row for at in (part.stop - 1, part.stop))
        yield next(
            (at for at in range(last + 1, first) if (*rows[at][1].named,) in headings), first
        )


def _words(log: Guesswork, way: Way, starts: dict[Shape, list[int]]) -> dict[str, set[str]]:
    words: dict[str, set[str]] = defaultdict(set)
    for shape, rows in starts.items():
        if "unpicked" not in shape.found:
            picked = (
                [start for places, _, _ in way[shape] for start, _ in places] if shape.named else []
            )
            named = shape.named.items()
            shape.found["unpicked"] = [
                (n, a, b) for n, (a, b) in named if not any(a <= p < b for p in picked)
            ]
        for name, first, last in shape.found["unpicked"]:  # type: ignore[attr-defined]
            if len(words[name]) < 4:
                words[name].update([log.text[row + first : row + last] for row in rows])
    return words


def _says_move(values: set[object]) -> bool:
    return bool(re.search(r"(?i)^[0-9]*$|move|step|hop", str(*values)))


def _players(
    log: Guesswork, name: str, table: Table, listing: Listing, part: Part
) -> dict[str, object]:
    """The name that each seat's rows have, if each has one."""
    reading, names = part.reading, defaultdict(set)
    seats, played = reading.rules.seats, reading.final.played - len(reading.routes)
    for turn, (route, entry) in enumerate(
        zip(reading.routes, reading.entries, strict=True), played
    ):
        start, shape = table.rows[listing.items[entry].row]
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


def _tells_of_a_lost_turn(shape: Shape) -> bool:
    if "lost" not in shape.found:
        shape.found["lost"] = bool(_LOST_TURN.search(shape.text, 0, 400))
    return bool(shape.found["lost"])
