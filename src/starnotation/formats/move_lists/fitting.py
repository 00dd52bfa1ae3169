"""Working out the seats and rules under which a list of moves replays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

from starnotation.checking.rule_tags import RULE_TAGS, read_rules
from starnotation.checking.tag_values import check_tags
from starnotation.formats.move_lists.candidates import Item
from starnotation.formats.move_lists.schemes import Scheme
from starnotation.record.game import Tag
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.legality import Fault, judge
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

Names = tuple[str, ...]
_LOOSER: dict[str, Any] = {
    "TargetLock": False,
    "AntiBlocking": False,
    "MoveLimit": None,
    "Jumps": "long",
}
# A slip can look like a move under looser rules, so they must explain much more than one move.
_LEAST_GAIN = 20
# So can a lost line look like one chain logged hop by hop.
_LEAST_JOINED = 3
_CORNERS = {
    pieces: [[c for c in board.COLOURS if h in board.corner(c, pieces)] for h in board.HOLES]
    for pieces in (10, 15)
}


@dataclass
class Reading:
    """`moves` has each move's route and first item; `read` counts the items that replayed."""

    rules: Rules
    moves: list[tuple[Names, int]]
    read: int
    is_over: bool = False
    joined: int = 0


def route_of(item: Item, scheme: Scheme) -> Names | None:
    """The item's holes by name, or None if they are not two or more holes."""
    size, numbers = scheme.size, item.numbers
    holes = [scheme.holes.get(numbers[at : at + size]) for at in range(0, len(numbers), size)]
    if len(holes) < 2 or None in holes:
        return None
    return tuple(board.NAMES[hole] for hole in holes if hole is not None)


def best_reading(routes: Sequence[Names | None], tags: Mapping[str, str]) -> Reading:
    """The reading that gets furthest, with no more departures from the defaults than it needs."""
    best = None
    for start in _starts(routes, tags):
        reading = _replayed(start, routes, join=False)
        if reading.read < len(routes):
            hop_by_hop = _replayed(start, routes, join=True)
            if hop_by_hop.joined >= _LEAST_JOINED and hop_by_hop.read > reading.read:
                reading = hop_by_hop
        if reading.read < len(routes):
            reading = _loosened(start, routes, reading, [n for n in _LOOSER if n not in tags])
        if best is None or reading.read > best.read:
            best = reading
        if best.read == len(routes):
            break
    return best or Reading(DEFAULT_RULES, [], 0)


def _loosened(
    start: Position, routes: Sequence[Names | None], strict: Reading, free: list[str]
) -> Reading:
    """The reading under the fewest looser rules that explain the most."""

    def under(names: Sequence[str]) -> Reading:
        rules = replace(start.rules, **{RULE_TAGS[name].field: _LOOSER[name] for name in names})
        return _replayed(replace(start, rules=rules), routes, join=strict.joined > 0)

    best, furthest = strict, under(free).read
    for names in (names for count in range(1, 5) for names in combinations(free, count)):
        if best.read >= furthest:
            break
        other = under(names)
        is_whole = other.read == len(routes) or (other.is_over and not best.is_over)
        if other.read > best.read and (is_whole or other.read >= best.read + _LEAST_GAIN):
            best = other
    return best


def _starts(routes: Sequence[Names | None], tags: Mapping[str, str]) -> Iterator[Position]:
    """The tables at which the first round could have been played."""
    given = [Tag(name, value) for name, value in tags.items()]
    if "Setup" in tags:
        yield from filter(None, check_tags(given)[:1])
        return
    rules = read_rules(given)[0] or DEFAULT_RULES
    for pieces in [rules.pieces] if "Pieces" in tags else [10, 15]:
        for seats in [rules.seats] if "Seats" in tags else _tables(routes, pieces):
            try:
                yield Position.start(replace(rules, seats=seats, pieces=pieces))
            except ValueError:
                continue


def _tables(routes: Sequence[Names | None], pieces: int) -> Iterator[tuple[Seat, ...]]:
    corners: list[list[Seat]] = []
    last = None
    for route in routes[:24]:
        if not route or len(corners) == 6:
            break
        if route[0] != last:  # else the same piece goes on
            corners.append(_CORNERS[pieces][board.NUMBERS[route[0]]])
        last = route[-1]
    for count in range(2, len(corners) + 1):
        yield from (seats for seats in product(*corners[:count]) if len(set(seats)) == count)
    if corners:
        yield from ((colour, board.opposite(colour)) for colour in corners[0])


def _replayed(position: Position, routes: Sequence[Names | None], *, join: bool) -> Reading:
    reading = Reading(position.rules, [], 0)
    while reading.read < len(routes) and (route := routes[reading.read]):
        end = reading.read + 1
        while join and end < len(routes) and (more := routes[end]) and more[0] == route[-1]:
            route, end = route + more[1:], end + 1
        move = judge(position, route)
        if isinstance(move, Fault):
            # Few programs log the pass of a seat that cannot move.
            move, route, end = judge(position, ()), (), reading.read
            is_stalled = all(not r for r, _ in reading.moves[-6:]) and len(reading.moves) >= 6
            if isinstance(move, Fault) or is_stalled:
                break
        reading.moves.append((route, reading.read))
        reading.joined += end > reading.read + 1
        position, reading.read = position.after(move), end
    reading.is_over = position.outcome is not None
    return reading
