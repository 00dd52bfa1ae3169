"""Judge attempts at puzzles.

A *puzzle* is a record with a `Puzzle` tag, which gives the *task*. The *solver* has the seat that
moves first, and the other seats *reply* as in the main line. A move is refused only if it is known
to be wrong.
"""

from collections.abc import Sequence
from functools import cached_property, reduce
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.tags import FINISH_TASK, puzzle_tag
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game
from starnotation.engine.evaluation import has_passed
from starnotation.engine.hints import engine_for
from starnotation.engine.limits import Limit, SearchBudget
from starnotation.engine.race import ANY_LENGTH, PROVED_LENGTH
from starnotation.problems.wording import counted
from starnotation.record.game import Game
from starnotation.reviewing.finishing import move_on, solo_moves
from starnotation.rules.legality import judge
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

BEST_MOVE = "best move"
_GOOD_MARKS = ("!", "!!")
# Limits for a `Listing`. A long finish, or one with moves to spare, can have too many solutions.
_MAX_LISTED_STEPS = 2000
_MAX_LISTING_NODES = 5_000_000
# A search for a finish of up to `PROVED_LENGTH` moves ignores this limit, so finding nothing proves
# that there is none. A longer search can miss one.
FINISH_LIMIT = Limit(nodes=50_000)


class Step(NamedTuple):
    """A point in a correct attempt.

    `moves` are all the moves made so far, replies included. `rest` is one way to complete the
    solution, and starts with the solver's next move. The solver may make `moves_left` more moves.
    If the step `is_open`, no way is known, though there may be one.
    """

    position: Position
    moves: tuple[Move, ...]
    rest: tuple[Move, ...]
    moves_left: int = 0
    is_open: bool = False

    @property
    def is_solved(self) -> bool:
        return not self.rest and not self.is_open

    @property
    def replies(self) -> list[Move]:
        """The other seats' moves since the solver's last one, without passes."""
        seats = len(self.position.rules.seats)
        since = self.moves[(len(self.moves) - 1) // seats * seats + 1 :]
        return [move for move in since if move.numbers]


class Listing(NamedTuple):
    """The steps of a puzzle, and for each the moves that are right and those that may be.

    An accepted move maps to the index of the step that it leads to.
    """

    steps: list[Step]
    accepted: list[dict[Move, int]]
    unjudged: list[set[Move]]


class Puzzle:
    """A valid record with a `Puzzle` tag. `puzzle_of` makes one.

    If `is_finish`, the task is to win on the board in `length` moves, by any moves. Otherwise it is
    to find the main line's moves. `first` is the step at which every attempt starts.
    """

    def __init__(self, verdict: Verdict, task: str) -> None:
        self.verdict, self.task = verdict, task
        self.start = verdict.line.start
        self.seat = self.start.seat
        self._seats, self._nodes = len(self.start.rules.seats), 0
        self._recorded = solution = tuple(played.move for played in verdict.moves)
        self.is_finish = self._has_won(verdict.line.position(len(solution)))
        self.length = len(solution[:: self._seats])
        stated = FINISH_TASK.match(task)
        if task.lower() == BEST_MOVE:
            solution, self.is_finish, self.length = solution[:1], False, 1
        elif stated:
            allowed = int(stated["length"] or 0)
            if not (self.is_finish and self.length <= allowed):
                # The author's solution is missing, or stops early, or may be too long.
                shorter = self.length - 1 if self.is_finish else ANY_LENGTH
                finish, _ = self._finish(self.start, allowed or shorter, [])
                solution = finish or (solution if self.is_finish else ())
            self.is_finish, self.length = True, max(allowed, len(solution[:: self._seats]))
        self.first = Step(self.start, (), solution, self.length)

    @property
    def question(self) -> str:
        if self.task.lower() in (BEST_MOVE, "") and not self.is_finish:
            return f"{self.seat} to play: find the best move."
        finish = f" and finish in {counted(self.length, 'move')}" if self.is_finish else ""
        is_said = not self.task or FINISH_TASK.fullmatch(self.task)
        return f"{self.seat} to play{finish}" + ("." if is_said else f": {self.task}")

    @cached_property
    def unsolved(self) -> Verdict:
        """The record without anything that gives the solution away: only its start is left."""
        game = self.verdict.game
        tags = [tag for tag in game.tag_list if tag.name not in ("Result", "Termination")]
        return check(Game(tags, [*game.comments], source=game.source))

    def attempt(self, step: Step, move: Move) -> Step | None:
        """Return the step after a legal move and the replies to it, or None if it is wrong."""
        position, moves = step.position.after(move), (*step.moves, move)
        solved, line = Step(position, moves, ()), step.rest
        if self._has_won(position):
            return solved
        if not line or move.ends != line[0].ends:
            if not self.is_finish:
                other = self.alternative(step, move)
                return solved if other and other.mark in _GOOD_MARKS else None
            line, is_sure = self._finish(step.position, step.moves_left - 1, [move])
            if not line and is_sure:
                return None
            if not line:
                while position.seat != self.seat and not position.outcome:
                    moves += (self._reply(position),)
                    position = position.after(moves[-1])
                return Step(position, moves, (), step.moves_left - 1, is_open=True)
        made, rest = line[: self._seats], line[self._seats :]
        position = reduce(Position.after, made, step.position)
        return Step(position, step.moves + made, rest, step.moves_left - 1)

    def alternative(self, step: Step, move: Move) -> PlayedMove | None:
        """Return this move as the record gives it in a variation, with the author's comments."""
        made = len(step.moves)
        if made >= len(self._recorded) or self.verdict.moves[made].before != step.position:
            return None
        first_moves = (line.moves[0] for line in self.verdict.moves[made].variations if line.moves)
        return next((played for played in first_moves if played.move.ends == move.ends), None)

    def record(self, moves: Sequence[Move]) -> Verdict:
        """Return the record with these moves as its only line."""
        attempt = self.unsolved.game.copy()
        attempt.moves = new_game(moves, start=self.start).moves
        if not all(move.numbers for move in moves):
            attempt.set_tag("Passes", "free")
        return check(attempt)

    @cached_property
    def listing(self) -> Listing:
        """List the steps, starting with `first`. Different orders of the same moves share one.

        Shorter solutions come first. Past the limits, a step gets only its one known solution.
        """
        listing, indexes, order = Listing([], [], []), dict[Position, int](), count()
        waiting: list[tuple[int, int, int, Move, Step]] = []

        def has_room() -> bool:
            is_full = len(indexes) > _MAX_LISTED_STEPS or self._nodes > _MAX_LISTING_NODES
            return not (is_full and self.is_finish)

        def add(step: Step) -> None:
            index = indexes[step.position] = len(indexes)
            unjudged = set() if step.is_solved else {*step.position.legal_moves()}
            for move in step.position.legal_moves() if unjudged and has_room() else step.rest[:1]:
                following = self.attempt(step, move)
                if not following:
                    unjudged.remove(move)
                elif not following.is_open:
                    length = 0 if move in step.rest[:1] else len(following.moves + following.rest)
                    heappush(waiting, (length, next(order), index, move, following))
            listing.steps.append(step)
            listing.accepted.append({})
            listing.unjudged.append(unjudged)

        add(self.first)
        while waiting:
            length, _, index, move, following = heappop(waiting)
            if following.position not in indexes and (not length or has_room()):
                add(following)
            if following.position in indexes:
                listing.accepted[index][move] = indexes[following.position]
                listing.unjudged[index].discard(move)
        return listing

    def _has_won(self, position: Position) -> bool:
        return position.board().winner == self.start.place

    def _finish(
        self, start: Position, length: int, opening: list[Move]
    ) -> tuple[tuple[Move, ...], bool]:
        """Return a winning line with its replies or an empty one, and whether that is sure.

        The solver makes the `opening` move, if there is one, and then at most `length` moves.

        The search cannot move the other seats' pieces. So the solver passes while the recorded
        replies are played, and the search is run on each new position that they lead to. That can
        miss a finish which needs two of those positions, unless the solver has passed the others.
        """
        position, place = reduce(Position.after, opening, start), self.start.place
        is_clear = length < 2 or has_passed(position, place)
        longest = length if length <= PROVED_LENGTH else ANY_LENGTH
        searched: set[bytes] = set()
        is_sure, last = True, self.start.played + len(self._recorded)
        while not position.outcome and (position.played <= last + self._seats or not searched):
            if position.place == place and position.cells not in searched:
                searched.add(position.cells)
                budget = SearchBudget(FINISH_LIMIT)
                finish = engine_for(start.rules, budget).finish(position, place, longest=longest)
                self._nodes += budget.nodes
                if finish and len(finish.line) <= length:
                    own = opening + solo_moves(position, place, finish.line)
                    line = self._with_replies(start, own)
                    if line:
                        return line, True
                if longest > length and not (finish and finish.is_exact):
                    is_sure = False
            position = position.after(self._reply(position))
        return (), is_sure and (is_clear or len(searched) < 2)

    def _reply(self, position: Position) -> Move:
        """Return the recorded reply, or a pass if it is not legal or if it is the solver's turn."""
        made, reply = position.played - self.start.played, None
        if made < len(self._recorded) and position.seat != self.seat:
            reply = move_on(position, position.seat, self._recorded[made].numbers)
        return reply or move_of(position.seat, b"")

    def _with_replies(self, position: Position, own: list[Move]) -> tuple[Move, ...]:
        """Play the solver's moves and the replies, and return them all if the solver wins."""
        line = []
        while own and not position.outcome:
            move = self._reply(position)
            if position.seat == self.seat:
                legal = judge(position, own.pop(0).ends)
                if not isinstance(legal, Move):
                    return ()
                move = legal
            line.append(move)
            position = position.after(move)
        return tuple(line) if self._has_won(position) else ()


def puzzle_of(verdict: Verdict) -> Puzzle | None:
    """Return None if the record has no `Puzzle` tag, is invalid, or has no solution."""
    tag = puzzle_tag(verdict.game.tag_list)
    if not tag or not verdict.valid or verdict.line.start.outcome:
        return None
    puzzle = Puzzle(verdict, " ".join(tag.value.split()))
    return None if puzzle.first.is_solved else puzzle


def solution_warnings(verdict: Verdict) -> list[str]:
    return [problem.message for problem in verdict.found if problem.code == "wrong-solution"]
