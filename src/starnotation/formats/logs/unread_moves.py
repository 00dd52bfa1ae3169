"""Find moves that the chosen reading omits, so that part of a log never passes for the whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from starnotation.formats.logs.coordinates import SCHEMES, Scheme
from starnotation.formats.logs.extractors import WORD
from starnotation.formats.logs.ranking import (
    MIN_MOVES,
    Candidate,
    MoveList,
    could_be_a_move,
    looks_like_play,
)
from starnotation.formats.logs.rows import Extractor, Log, LoggedMove, Offsets, Shape, Table
from starnotation.formats.logs.rule_inference import RuleFitter
from starnotation.formats.logs.split_games import GameSegment
from starnotation.rules.position import Position

_ROWS_COMPARED = 40
_MAX_NUMBERS_TRIED = 200
_MAX_BY_CHANCE = 2
_MAX_HOLES_IN_A_ROW = 6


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


class UnreadMoves:
    """Finds what could be further moves of the games in one table.

    A move that is missed in the middle of a game breaks the replay, but one at the end does not.
    """

    def __init__(self, log: Log, extractor: Extractor, table: Table, scheme: Scheme) -> None:
        self._log, self._extractor, self._table, self._scheme = log, extractor, table, scheme

    def after(self, move_list: MoveList, part: GameSegment) -> list[LoggedMove]:
        """Look in the last move's row, and then in the rows up to the next game."""
        items = move_list.items[part.reading.first : part.stop]
        following = move_list.items[part.stop : part.stop + 1]
        rows = range(items[-1].row + 1, following[0].row if following else len(self._table.rows))
        if part.is_broken or part.reading.outcome or rows.stop < rows.start:
            return []
        if len(move_list.items) <= _MAX_BY_CHANCE and (found := self._in_similar_rows(items)):
            return found
        return self._in_last_row(items) or self._next_move(part.reading.final, rows)

    def _in_similar_rows(self, items: list[LoggedMove]) -> list[LoggedMove]:
        """Look for more moves in nearby rows with the same words, under any coordinate scheme.

        A reading of only one or two moves may be a chance match inside a longer list.
        """
        rows, row = self._table.rows, items[-1].row
        words = _words_in(rows[row][1])
        nearby = range(max(0, row - _ROWS_COMPARED), min(len(rows), row + _ROWS_COMPARED))
        similar = (at for at in nearby if _words_in(rows[at][1]) == words)
        numbers = [place for at in similar for place in self._unread_numbers(at)]
        schemes = [self._scheme] if self._log.naming.is_by_name else SCHEMES
        windows = [*self._windows(numbers, row)]
        found = max((_possible_moves(windows, scheme) for scheme in schemes), key=len)
        return found if len(found) > len(items) else []

    def _in_last_row(self, items: list[LoggedMove]) -> list[LoggedMove]:
        starts = {item.row: item.start for item in items[-_ROWS_COMPARED:]}
        *others, last = (
            [place for place in self._unread_numbers(row) if place[0] > start]
            for row, start in starts.items()
        )
        # The numbers that follow a move in every row, such as a time or a score, are no moves.
        numbers = last[min(map(len, others), default=0) :]
        return _possible_moves([*self._windows(numbers, items[-1].row)], self._scheme)

    def _next_move(self, final: Position, rows: range) -> list[LoggedMove]:
        board = final.board()
        for row in rows[:_ROWS_COMPARED]:
            numbers = self._unread_numbers(row)
            if len(numbers) > _MAX_HOLES_IN_A_ROW * self._scheme.size:
                # With so many numbers, as in a dump of the board, some would fit by chance.
                continue
            for item in self._windows(numbers, row):
                if (route := self._scheme[item.numbers]) and not board.judge(route):
                    return [item]
        return []

    def _unread_numbers(self, row: int) -> list[Offsets]:
        at, shape = self._table.rows[row]
        read = {place for places, _, _ in self._extractor[shape] for place in places}
        return [(at + start, at + end) for start, end in shape.numbers if (start, end) not in read]

    def _windows(self, numbers: list[Offsets], row: int) -> Iterator[LoggedMove]:
        """Yield each run of consecutive numbers that is as long as a start and a destination."""
        size, text, values = 2 * self._scheme.size, self._log.text, self._log.naming.values
        for first in range(min(len(numbers), _MAX_NUMBERS_TRIED) - size + 1):
            places = numbers[first : first + size]
            found = tuple([values[text[start:end]] for start, end in places])
            yield LoggedMove(found, places[0][0], places[-1][1], row)


def _words_in(shape: Shape) -> set[str]:
    return {*WORD.findall(shape.text, 0, 400)}


def _possible_moves(windows: list[LoggedMove], scheme: Scheme) -> list[LoggedMove]:
    """Return non-overlapping windows that could be moves. `1-0` and `0-1` count as results."""
    found: list[LoggedMove] = []
    for item in windows:
        is_move = len(item.numbers) == 2 * scheme.size and could_be_a_move(scheme[item.numbers])
        if is_move and {*item.numbers} != {0, 1} and (not found or item.start >= found[-1].end):
            found.append(item)
    return found
