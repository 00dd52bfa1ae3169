"""Judge attempts at a record that has a `Puzzle` tag.

The solver has the seat that moves first, and the other seats reply as in the main line.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from starnotation.analysis.engine import Ends
from starnotation.analysis.finish_search import FinishSearch
from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game
from starnotation.problems.wording import counted
from starnotation.record.game import Game
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

PUZZLE_TAG = "Puzzle"
BEST_MOVE = "best move"
_FINISH_IN = re.compile(r"finish in ([1-9][0-9]?)\b")
_GOOD_MARKS = ("!", "!!")
# Limits for `accepted_moves`. A puzzle that allows more moves than it needs can have too many
# solutions to list.
_MAX_LISTED_STEPS = 2000
_MAX_LISTING_NODES = 5_000_000


class Step(NamedTuple):
    """A point in a correct attempt.

    `moves` are all the moves made so far, replies included. `rest` is one way to complete the
    solution, and starts with the solver's next move. The solver may make `moves_left` more moves.
    """

    position: Position
    moves: tuple[Move, ...]
    rest: tuple[Move, ...]
    moves_left: int = 0

    @property
    def is_solved(self) -> bool:
        return not self.rest

    @property
    def replies(self) -> list[Move]:
        """The other seats' moves since the solver's last one, without passes."""
        seats = len(self.position.rules.seats)
        since = self.moves[(len(self.moves) - 1) // seats * seats + 1 :]
        return [move for move in since if move.numbers]


class Puzzle:
    """A valid record with a `Puzzle` tag. `puzzle_of` makes one.

    If `is_finish`, the task is to win on the board in `length` moves, by any moves. Otherwise it is
    to find the main line's moves. `first` is the step at which every attempt starts.
    """

    def __init__(self, verdict: Verdict, task: str) -> None:
        self.verdict, self.task = verdict, task
        self.start = verdict.line.start
        self.seat = self.start.seat
        self._seats = len(self.start.rules.seats)
        self._recorded = solution = tuple(played.move for played in verdict.moves)
        self.is_finish = self._has_won(verdict.line.position(len(solution)))
        if task.lower() == BEST_MOVE:
            solution, self.is_finish = solution[:1], False
        elif not self.is_finish and (finish := self._stated_finish()):
            # The author left the solution out, or stopped before its end.
            solution, self.is_finish = finish, True
        self.length = len(solution[:: self._seats])
        self.first = Step(self.start, (), solution, self.length)

    @property
    def question(self) -> str:
        if self.is_finish:
            return f"{self.seat} to play and finish in {counted(self.length, 'move')}."
        if self.task.lower() in (BEST_MOVE, ""):
            return f"{self.seat} to play: find the best move."
        return f"{self.seat} to play: {self.task}"

    @cached_property
    def unsolved(self) -> Verdict:
        """The record without anything that gives the solution away: only its start is left."""
        game = self.verdict.game
        tags = [tag for tag in game.tag_list if tag.name not in ("Result", "Termination")]
        return check(Game(tags, [*game.comments], source=game.source))

    def attempt(self, step: Step, move: Move) -> Step | None:
        """Return the step after a legal move and the replies to it, or None if it is wrong."""
        after = step.position.after(move)
        if self._has_won(after):
            return Step(after, (*step.moves, move), ())
        if move.ends == step.rest[0].ends:
            return self._after_one_round(step, step.rest)
        if self.is_finish:
            line = self._finish(step.position, step.moves_left, move)
            return self._after_one_round(step, line) if line else None
        alternative = self.alternative(step, move)
        is_good = alternative is not None and alternative.mark in _GOOD_MARKS
        return Step(after, (*step.moves, move), ()) if is_good else None

    def alternative(self, step: Step, move: Move) -> PlayedMove | None:
        """Return this move as the record gives it in a variation, with the author's comments."""
        made = len(step.moves)
        if made >= len(self._recorded) or self.verdict.moves[made].before != step.position:
            return None
        first_moves = (line.moves[0] for line in self.verdict.moves[made].variations if line.moves)
        return next((played for played in first_moves if played.move.ends == move.ends), None)

    def record(self, moves: Sequence[Move]) -> Verdict:
        """Return the record with these moves as its only line."""
        game = self.unsolved.game
        attempt = replace(game, tag_list=[*map(replace, game.tag_list)])
        attempt.moves = new_game(moves, start=self.start).moves
        if not all(move.numbers for move in moves):
            attempt.set_tag("Passes", "free")
        return check(attempt)

    def accepted_moves(self) -> tuple[list[Step], list[dict[Move, int]]]:
        """List every step, starting with `first`, and the moves that are accepted at each.

        A move maps to the index of the step that it leads to. Different orders of the same moves
        share a step. If there are too many to list, each later step gets only one solution.
        """
        steps, accepted = [self.first], []
        indexes: dict[Position, int] = {}
        node_limit = self._search.nodes + _MAX_LISTING_NODES if self.is_finish else 0
        for step in steps:  # The list grows as it is read.
            is_too_large = self.is_finish and (
                len(steps) > _MAX_LISTED_STEPS or self._search.nodes > node_limit
            )
            keeps_one_solution = step.is_solved or is_too_large
            moves: dict[Move, int] = {}
            for move in step.rest[:1] if keeps_one_solution else step.position.legal_moves():
                if following := self.attempt(step, move):
                    moves[move] = indexes.setdefault(following.position, len(steps))
                    if moves[move] == len(steps):
                        steps.append(following)
            accepted.append(moves)
        return steps, accepted

    def _after_one_round(self, step: Step, line: tuple[Move, ...]) -> Step:
        """Play the solver's move and the replies that start `line`, and keep the rest for later."""
        position = step.position
        for move in line[: self._seats]:
            position = position.after(move)
        moves, rest = step.moves + line[: self._seats], line[self._seats :]
        return Step(position, moves, rest, step.moves_left - 1)

    def _stated_finish(self) -> tuple[Move, ...] | None:
        """Search for the finish that a tag of "finish in N" promises."""
        stated = _FINISH_IN.match(self.task.lower())
        return self._finish(self.start, int(stated[1])) if stated else None

    def _has_won(self, position: Position) -> bool:
        outcome = position.outcome
        return outcome is not None and outcome.winner == self.seat

    @cached_property
    def _search(self) -> FinishSearch:
        return FinishSearch(self.start.rules)

    def _finish(
        self, position: Position, length: int, first: Move | None = None
    ) -> tuple[Move, ...] | None:
        """Return a winning line, replies included, with at most `length` moves by the solver.

        If `first` is given, the line starts with that move, which counts towards `length`.
        """
        opening = [first.numbers[:1] + first.numbers[-1:]] if first else []
        after = position.after(first) if first else position
        if after.outcome:
            return None
        for solver_moves in self._candidates(after, length - len(opening)):
            if line := self._with_replies(position, [*opening, *solver_moves]):
                return line
        return None

    def _candidates(self, position: Position, length: int) -> Iterator[Sequence[Ends]]:
        """Yield finishes that may work against the replies.

        The search cannot move the other seats' pieces. So the solver passes while the recorded
        replies are played, and the search is run on each new position that they lead to. If the
        other seats only pass, there is just one such position, and no finish can be missed.
        """
        searched = set()
        while True:
            if position.place == self.start.place and position.cells not in searched:
                searched.add(position.cells)
                if line := self._search.within(position, self.start.place, length):
                    yield line
            if position.played > self.start.played + len(self._recorded) and searched:
                return
            is_own_turn = position.place == self.start.place
            position = position.after_route(b"" if is_own_turn else self._reply(position))

    def _reply(self, position: Position) -> bytes:
        """Return the route of the recorded reply, or a pass if there is no legal one."""
        made, board = position.played - self.start.played, position.board()
        route = self._recorded[made].numbers if made < len(self._recorded) else ()
        is_legal = route and not board.judge(bytes((route[0], route[-1])))
        return board.canonical if is_legal else b""

    def _with_replies(
        self, position: Position, solver_moves: Sequence[Sequence[int]]
    ) -> tuple[Move, ...] | None:
        """Play the solver's moves and the replies, and return them all if the solver wins."""
        line, remaining = [], [*solver_moves]
        while remaining and not position.outcome:
            if position.place != self.start.place:
                route = self._reply(position)
            elif (board := position.board()).judge(bytes(remaining.pop(0))):
                return None
            else:
                route = board.canonical
            line.append(move_of(position.seat, route))
            position = position.after_route(route)
        return tuple(line) if self._has_won(position) else None


def puzzle_of(verdict: Verdict) -> Puzzle | None:
    """Return None if the record has no `Puzzle` tag, is invalid, or has no solution."""
    tags = verdict.game.tag_list
    task = next((tag.value for tag in tags if tag.name.lower() == PUZZLE_TAG.lower()), None)
    if task is None or not verdict.valid or verdict.line.start.outcome:
        return None
    puzzle = Puzzle(verdict, " ".join(task.split()))
    return None if puzzle.first.is_solved else puzzle
