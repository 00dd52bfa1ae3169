"""Judge how each seat finished, from the move at which it had passed the others.

A finish assumes that the other seats' pieces stand still. A move is *wasted* if the shortest finish
known after it is no shorter than the one before it. Moves are keyed by their number in the game.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from itertools import takewhile
from typing import Any

from starnotation.checking.replay import PlayedMove
from starnotation.engine.evaluation import has_passed
from starnotation.engine.hints import ends_of, finish_from
from starnotation.engine.limits import Limit
from starnotation.engine.race import Finish, Line
from starnotation.rules import board
from starnotation.rules.distance import gain
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

Search = Callable[[], Any]
# Runs searches, perhaps in parallel. It returns their results by the same keys, except any None.
RunSearches = Callable[[Mapping[int, Search]], dict[int, Any]]
# A long finish is seldom proved. So before a move is blamed for one, the search for a shorter
# finish after that move gets this many times the limit.
BEFORE_BLAME = 2


def move_on(position: Position, seat: board.Seat, route: Sequence[int]) -> Move | None:
    """Return the seat's move between the route's ends on this board, whoever is to move."""
    if not route or position.owner(route[0]) != seat:
        return None
    found = position.routes_from(route[0]).get(route[-1])
    return move_of(seat, bytes(found)) if found else None


def can_play(position: Position, move: Move) -> bool:
    """Whether the move takes exactly its route on this board, whoever is to move."""
    return move_on(position, move.seat, move.numbers) == move


def solo_moves(position: Position, place: int, line: Line) -> list[Move]:
    """Return one seat's line up to its first illegal move, if the others stand still."""
    moves = []
    for ends in line:
        move = move_on(position, position.rules.seats[place], ends)
        if not move:
            break
        moves.append(move)
        position = position.after(move)
    return moves


def _works(position: Position, place: int, line: Line) -> bool:
    moves = solo_moves(position, place, line)
    end = reduce(Position.after, moves, position)
    return len(moves) == len(line) and end.board().winner == place


def replayable(position: Position, finish: Sequence[Move]) -> tuple[Move, ...]:
    """Return the mover's finish as a legal line, or none if another seat has to spoil it.

    Between its moves, each other seat makes its longest move that keeps out of the way.
    """
    place, moves = position.place, []
    rest = [ends for move in finish for ends in ends_of(move)]

    def is_harmless(move: Move) -> bool:
        after = position.after(move)
        return not after.outcome and _works(after, place, rest)

    while rest:
        if position.place == place:
            move = move_on(position, position.seat, rest.pop(0))
        else:
            choices = sorted(position.legal_moves(), key=lambda one: -gain(one.seat, one.numbers))
            move = next(filter(is_harmless, choices), None)
        if not move or position.outcome:
            return ()
        moves.append(move)
        position = position.after(move)
    return tuple(moves)


class Finishing:
    """One seat's `moves` since it passed the others. There are none if it has not.

    `finishes` has the shortest finish known before each move, and from the last position, which
    has the number of the seat's next turn.
    """

    def __init__(
        self, game: dict[int, PlayedMove], place: int, run: RunSearches, quick: Limit, deep: Limit
    ) -> None:
        """Solve every position with the `quick` limit, and those that matter with the `deep`."""
        final = game[max(game)].after
        self._place, self._run, self._seats = place, run, len(final.rules.seats)
        own = [number for number in reversed(game) if game[number].before.place == place]
        numbers = [*takewhile(lambda one: has_passed(game[one].before, place), own)]
        if not numbers and final.board().winner >= 0:
            # Beginners often leave a piece so far behind that the game ends before it is passed.
            numbers = [*takewhile(lambda one: has_passed(game[one].before, place, 1), own)]
        self._positions = {number + self._seats: final for number in numbers[:1]}
        self._positions |= {number: game[number].before for number in numbers}
        found = self._solve(self._positions, quick)
        # Another seat's piece can bar every finish. Start after the last position where one does.
        solved = sorted(takewhile(found.__contains__, self._positions))
        self.moves = {number: game[number] for number in solved[:-1]}
        self.finishes = {number: found[number] for number in solved if self.moves}
        # For some moves, a finish from the position after it and before any reply.
        self._before_reply: dict[int, Finish] = {}
        self._check_wasted_moves(deep)

    def finish_after(self, number: int) -> Finish:
        """Return the shortest finish known after a move.

        Another seat's reply can shorten or spoil a finish, and the mover is blamed for neither.
        """
        later = Finish(self.finishes[number + self._seats].line)
        return min(self._before_reply.get(number, later), later, key=lambda one: len(one.line))

    def _wasted_by(self, number: int) -> int:
        return max(0, 1 + len(self.finish_after(number).line) - len(self.finishes[number].line))

    def _solve(self, starts: dict[int, Position], limit: Limit) -> dict[int, Finish]:
        solve = partial(finish_from, place=self._place, limit=limit)
        return self._run({number: partial(solve, start) for number, start in starts.items()})

    def _check_wasted_moves(self, limit: Limit) -> None:
        """Solve the start again, and the positions before and after each move that seems wasted."""
        unchecked = [*self.moves]
        while True:
            self._propagate()
            suspects = [n for n in unchecked if n == min(self.moves) or self._wasted_by(n)]
            if not suspects:
                return
            unchecked = [number for number in unchecked if number not in suspects]
            before = {n: self._positions[n] for n in suspects if not self.finishes[n].is_exact}
            for number, finish in self._solve(before, limit).items():
                self._keep_unless_longer(number, finish)
            self._propagate()
            after = {n: self.moves[n].after for n in suspects if self._wasted_by(n)}
            self._before_reply |= self._solve(after, limit.scaled(BEFORE_BLAME))

    def _propagate(self) -> None:
        """Give each position its neighbours' finishes, where those work there and are no longer."""
        for number, played in self.moves.items():
            line, is_exact = self.finishes[number]
            ends, rest = ends_of(played.move), [*line]
            if ends and ends[0] in rest:
                rest.remove(ends[0])
                if _works(played.after, self._place, rest):
                    self._before_reply[number] = Finish(rest, is_exact)
            self._keep_unless_longer(number + self._seats, Finish(self.finish_after(number).line))
        for number, played in reversed(self.moves.items()):
            line = ends_of(played.move) + self.finish_after(number).line
            self._keep_unless_longer(number, Finish(line))

    def _keep_unless_longer(self, number: int, finish: Finish) -> None:
        known = self.finishes[number]
        saved = len(known.line) - len(finish.line)
        if saved >= 0 and _works(self._positions[number], self._place, finish.line):
            is_exact = finish.is_exact or (known.is_exact and not saved)
            self.finishes[number] = Finish(finish.line, is_exact)

    def replay(self) -> dict[int, tuple[Move, ...]]:
        """Return the rest of the shortest finish, by the first move that leaves it, if one does."""
        for number, played in self.moves.items():
            line = self.finishes[number].line
            if line[:1] != ends_of(played.move):
                moves = replayable(played.before, solo_moves(played.before, self._place, line))
                return {number: moves} if moves else {}
        return {}

    def to_json(self) -> dict[str, Any]:
        first = min(self.moves)
        line, is_exact = self.finishes[first]
        target = self._positions[first].rules.targets[self._place]
        # The holes in the order in which the shortest finish fills them for good.
        filled: list[int] = []
        for start, end in line:
            filled = [*(hole for hole in filled if hole != start), end]
        wasteful = filter(self._wasted_by, self.moves)
        return {
            "from": first,
            "took": len(self.moves),
            "needed": len(self.finishes[max(self.finishes)].line),
            "shortest": len(line),
            "exact": is_exact,
            "wasted": [{"move": number, "wasted": self._wasted_by(number)} for number in wasteful],
            "order": [board.NAMES[hole] for hole in filled if hole in target],
            "line": [[board.NAMES[hole] for hole in ends] for ends in line],
        }
