"""Find moves that the chosen reading omits, so that part of a log never passes for the whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from starnotation.formats.logs.coordinates import SCHEMES, Scheme
from starnotation.formats.logs.ranking import (
    MIN_MOVES,
    Candidate,
    MoveList,
    could_be_a_move,
    looks_like_play,
)
from starnotation.formats.logs.rows import Log, LoggedMove, Offsets, Table
from starnotation.formats.logs.rule_inference import RuleFitter
from starnotation.formats.logs.split_games import GameSegment

_ROWS_COMPARED = 40
_MAX_BY_CHANCE = 2
_MAX_FACTS = 6  # numbers beside a move, such as its turn, player and time


class UnreadList(NamedTuple):
    """A list of moves that was not read. `is_a_game` if it replays from the opening."""

    is_a_game: bool
    size: int
    first: LoggedMove


def unread_list(
    candidates: Iterable[Candidate],
    schemes: Sequence[Scheme],
    tags: Mapping[str, str],
    covered: list[range],
    known: set[bytes],
) -> UnreadList | None:
    """Find the longest list outside `covered` that looks like play and is not already `known`."""
    explained, suspects = covered.copy(), []
    for candidate in candidates:
        head = candidate.head()
        if len(head) < MIN_MOVES or any(
            head[0].start in part or head[-1].start in part for part in covered
        ):
            continue
        for scheme in (scheme for scheme in schemes if scheme.size in candidate.extractor.sizes):
            if not any(scheme[item.numbers] for item in head[:2]):
                continue
            routes = [scheme[item.numbers] for item in head]
            is_a_game = RuleFitter(routes, tags).likeliest(0).read >= MIN_MOVES
            if is_a_game or looks_like_play(routes):
                longest = max(candidate.tables, key=lambda table: len(table.rows))
                items = [*candidate.log.items(candidate.extractor, longest)]
                if known.issuperset(route[:1] + route[-1:] for route in routes if route):
                    explained.append(range(items[0].start, items[-1].end))
                else:
                    suspects.append(
                        (UnreadList(is_a_game, len(items), items[0]), items[len(items) // 2])
                    )
    # Ignore other readings of text that only repeats known moves.
    apart = (one for one, middle in suspects if not any(middle.start in part for part in explained))
    return max(apart, key=lambda one: one[:2], default=None)


def unread_moves(
    log: Log, table: Table, move_list: MoveList, part: GameSegment, scheme: Scheme
) -> list[LoggedMove]:
    """Find what could be further moves of a game that replays whole.

    A move that is missed in the middle breaks the replay, but one at the end does not. So look
    in the rest of the last move's row, and then in the rows that follow it.
    """
    reading, items = part.reading, move_list.items[part.reading.first : part.stop]
    if part.is_broken or reading.outcome:
        return []
    following = move_list.items[part.stop : part.stop + 1]
    if following and following[0].row == items[-1].row:
        return []
    ends = {item.row: item.end for item in items[-_ROWS_COMPARED:]}
    *others, unread = ([p for p in _numbers(table, row) if p[0] >= ends[row]] for row in ends)
    # The numbers that follow a move in every row, such as a time or a score, are no moves.
    unread = unread[min(map(len, others), default=0) :]
    schemes = [scheme]
    if len(items) <= _MAX_BY_CHANCE:
        # So few moves can be picked from anywhere in a longer list, in the wrong scheme too.
        rest = [
            place
            for row in ends
            for place in _numbers(table, row)
            if not any(item.start <= place[0] < item.end for item in items)
        ]
        if len(rest) > _MAX_FACTS * len(ends):
            unread = rest
            schemes += [] if log.naming.is_by_name else SCHEMES
    windows = [*_windows(log, unread, scheme, items[-1].row)]
    if found := max((_possible_moves(windows, one) for one in schemes), key=len):
        return found
    board, stop = reading.final.board(), following[0].row if following else len(table.rows)
    for row in range(items[-1].row + 1, stop)[:_ROWS_COMPARED]:
        numbers = _numbers(table, row)
        # Among more numbers, as in a dump of the board, some would fit by chance.
        for item in _windows(log, numbers, scheme, row) if len(numbers) <= 6 * scheme.size else ():
            if (route := scheme[item.numbers]) and not board.judge(route):
                return [item]
    return []


def _possible_moves(windows: list[LoggedMove], scheme: Scheme) -> list[LoggedMove]:
    """Return non-overlapping windows that could be moves. `1-0` and `0-1` count as results."""
    found: list[LoggedMove] = []
    for item in windows:
        is_move = len(item.numbers) == 2 * scheme.size and could_be_a_move(scheme[item.numbers])
        if is_move and {*item.numbers} != {0, 1} and (not found or item.start >= found[-1].end):
            found.append(item)
    return found


def _numbers(table: Table, row: int) -> list[Offsets]:
    at, shape = table.rows[row]
    return [(at + start, at + end) for start, end in shape.numbers]


def _windows(log: Log, numbers: list[Offsets], scheme: Scheme, row: int) -> Iterator[LoggedMove]:
    """Yield each run of consecutive numbers that is as long as a start and a destination."""
    size = 2 * scheme.size
    for first in range(min(len(numbers), 200) - size + 1):
        places = numbers[first : first + size]
        values = tuple([log.naming.values[log.text[start:end]] for start, end in places])
        yield LoggedMove(values, places[0][0], places[-1][1], row)
