"""Judge how each seat finished, from the move at which it had passed the others.

A finish assumes that the other seats' pieces stand still.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from starnotation.checking.replay import PlayedMove
from starnotation.engine.hints import engine_for
from starnotation.engine.limits import Limit
from starnotation.engine.race import Line
from starnotation.rules import board
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

# Runs searches and yields their results in order, perhaps in parallel.
RunSearches = Callable[[Sequence[Callable[[], Any]]], Iterable[Any]]


# A long finish is seldom proved. So before a move is blamed for one, the search for a shorter
# finish after that move gets this many times the limit.
BEFORE_BLAME = 2


class Finish(NamedTuple):
    """One seat's moves to the end. `is_exact` means that no shorter finish exists."""

    line: Line
    is_exact: bool = False


def finish_from(position: Position, place: int, limit: Limit) -> Finish | None:
    """Return the shortest finish found for a seat, which is empty if it has won."""
    if position.outcome and position.outcome.winner == position.rules.seats[place]:
        return Finish([], True)
    with engine_for(position.rules) as engine:
        line, is_exact = engine.solve_finish(position, place, limit)
    return Finish(line, is_exact) if line else None


def has_passed(position: Position, place: int, stragglers: int = 0) -> bool:
    with engine_for(position.rules) as engine:
        return engine.is_race(position, place, stragglers)


def ends_of(move: Move) -> Line:
    """Return a move as a line of one move. A pass is an empty line."""
    return [(move.numbers[0], move.numbers[-1])] if move.numbers else []


def _play_solo(position: Position, place: int, line: Line) -> tuple[list[Move], Position]:
    """Play one seat's line while the others stand still, up to its first illegal move."""
    moves = []
    for start, end in line:
        route = position.cells[start] == place + 1 and position.routes_from(start).get(end)
        if not route:
            break
        moves.append(move_of(position.rules.seats[place], bytes(route)))
        cells = bytearray(position.cells)
        cells[start], cells[end] = 0, place + 1
        position = replace(position, cells=bytes(cells))
    return moves, position


def solo_moves(position: Position, place: int, line: Line) -> list[Move]:
    """Return the legal start of one seat's line, if the others stand still."""
    return _play_solo(position, place, line)[0]


def _is_finish(position: Position, place: int, line: Line) -> bool:
    moves, end = _play_solo(position, place, line)
    winner = end.outcome and end.outcome.winner
    return len(moves) == len(line) and winner == position.rules.seats[place]


@dataclass
class Finishing:
    """One seat's moves since it passed the others, and their `numbers` in the game.

    `positions` has the position before each move, and then the last one. `finishes` has the
    shortest finish known from each. `finishes_after_own_move` has, for some indexes, a finish from
    the position after that move and before any reply.
    """

    place: int
    numbers: list[int]
    moves: list[PlayedMove]
    positions: list[Position]
    finishes: list[Finish]
    finishes_after_own_move: dict[int, Finish] = field(default_factory=dict)

    @property
    def still_needed(self) -> int:
        return len(self.finishes[-1].line)

    @property
    def shortest(self) -> Finish:
        return self.finishes[0]

    def finish_after(self, index: int) -> Finish:
        """Return the shortest finish known after the seat's move at this index.

        Another seat's reply can shorten or spoil a finish, and the mover is blamed for neither.
        """
        later = Finish(self.finishes[index + 1].line)
        return min(
            self.finishes_after_own_move.get(index, later), later, key=lambda one: len(one.line)
        )

    def wasted_by(self, index: int) -> int:
        """Return how many moves the seat's move at this index added to its finish."""
        return max(0, 1 + len(self.finish_after(index).line) - len(self.finishes[index].line))

    @property
    def wasted(self) -> dict[int, int]:
        """The moves wasted, by the number of the move that wasted them."""
        wasted = map(self.wasted_by, range(len(self.moves)))
        return {number: count for number, count in zip(self.numbers, wasted, strict=True) if count}

    @property
    def fill_order(self) -> list[str]:
        """The target's holes, in the order in which the shortest finish fills them for good."""
        target = self.moves[0].before.rules.targets[self.place]
        filled: list[int] = []
        for start, end in self.shortest.line:
            filled = [*(hole for hole in filled if hole != start), end]
        return [board.NAMES[hole] for hole in filled if hole in target]

    def propagate_finishes(self) -> None:
        """Give each position its neighbours' finishes, where those work there and are no longer."""
        for index, played in enumerate(self.moves):
            rest = [*self.finishes[index].line]
            if (ends := ends_of(played.move)) and ends[0] in rest:
                rest.remove(ends[0])
                if _is_finish(played.after, self.place, rest):
                    self.finishes_after_own_move[index] = Finish(
                        rest, self.finishes[index].is_exact
                    )
            self.keep_unless_longer(index + 1, Finish(self.finish_after(index).line))
        for index, played in reversed([*enumerate(self.moves)]):
            self.keep_unless_longer(
                index, Finish(ends_of(played.move) + self.finish_after(index).line)
            )

    def keep_unless_longer(self, index: int, finish: Finish) -> None:
        """Take a finish for the position at this index, if it works and is no longer."""
        known = self.finishes[index]
        is_equal = len(finish.line) == len(known.line)
        if len(finish.line) <= len(known.line) and _is_finish(
            self.positions[index], self.place, finish.line
        ):
            is_exact = finish.is_exact or (is_equal and known.is_exact)
            self.finishes[index] = Finish(finish.line, is_exact)

    def to_json(self) -> dict[str, Any]:
        return {
            "from": self.numbers[0],
            "took": len(self.moves),
            "needed": self.still_needed,
            "shortest": len(self.shortest.line),
            "exact": self.shortest.is_exact,
            "wasted": [{"move": number, "wasted": count} for number, count in self.wasted.items()],
            "order": self.fill_order,
            "line": [[board.NAMES[hole] for hole in ends] for ends in self.shortest.line],
        }


def _moves_since_passing(moves: dict[int, PlayedMove], place: int, stragglers: int) -> list[int]:
    own = (number for number in reversed(moves) if moves[number].before.place == place)
    return sorted(takewhile(lambda one: has_passed(moves[one].before, place, stragglers), own))


def judge_finishing(
    moves: dict[int, PlayedMove], place: int, limits: tuple[Limit, Limit], run: RunSearches
) -> Finishing | None:
    """Judge a seat's last moves, of those given by number, or return None if it has not passed.

    Every position is solved with the first limit, and those that matter again with the second.
    """
    numbers = _moves_since_passing(moves, place, stragglers=0)
    outcome = moves[max(moves)].after.outcome
    if not numbers and outcome and outcome.winner:
        # Beginners often leave a piece so far behind that the game ends before it is passed.
        numbers = _moves_since_passing(moves, place, stragglers=1)
    if not numbers:
        return None
    positions = [*(moves[number].before for number in numbers), moves[max(moves)].after]

    def solve(starts: Iterable[Position], limit: Limit) -> list[Finish | None]:
        return [*run([partial(finish_from, start, place, limit) for start in starts])]

    quick, deep = limits
    found = solve(positions, quick)
    # Another seat's piece can bar every finish. Start after the last position where one does.
    first = max((index + 1 for index, finish in enumerate(found) if not finish), default=0)
    if not (numbers := numbers[first:]):
        return None
    own = [moves[number] for number in numbers]
    report = Finishing(place, numbers, own, positions[first:], [*filter(None, found[first:])])
    _check_wasted_moves(report, solve, deep)
    return report


def _check_wasted_moves(
    report: Finishing,
    solve: Callable[[Iterable[Position], Limit], list[Finish | None]],
    limit: Limit,
) -> None:
    """Solve the start again, and the positions before and after each move that seems wasted."""
    checked: set[int] = set()
    while True:
        report.propagate_finishes()
        wasteful = {*filter(report.wasted_by, range(len(report.moves)))}
        if not (indexes := sorted({0, *wasteful} - checked)):
            return
        checked.update(indexes)
        inexact = [index for index in indexes if not report.finishes[index].is_exact]
        for index, finish in zip(
            inexact, solve([report.positions[one] for one in inexact], limit), strict=True
        ):
            if finish:
                report.keep_unless_longer(index, finish)
        report.propagate_finishes()
        indexes = [*filter(report.wasted_by, indexes)]
        for index, finish in zip(
            indexes,
            solve([report.moves[one].after for one in indexes], limit.scaled(BEFORE_BLAME)),
            strict=True,
        ):
            if finish:
                report.finishes_after_own_move[index] = finish
