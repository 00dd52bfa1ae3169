"""Puzzles: making them from a game's mistakes, and judging attempts at them.

A *puzzle* is a record with a `Puzzle` tag, which gives the *task*. The *solver* has the seat that
moves first, and the other seats *reply* as in the main line.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from pathlib import PurePath
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, new_game
from starnotation.editing.tidy import tidy
from starnotation.engine.evaluation import has_passed
from starnotation.engine.hints import engine_for, finish_from, hints_for
from starnotation.engine.limits import Limit, SearchBudget
from starnotation.engine.race import PROVED_LENGTH
from starnotation.problems.wording import counted, one_line
from starnotation.record.game import Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.reviewing.finishing import move_on, solo_moves
from starnotation.rules.board import Seat
from starnotation.rules.legality import judge
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

PUZZLE_TAG = "Puzzle"
BEST_MOVE = "best move"
_FINISH_IN = re.compile(r"finish in ([1-9][0-9]?)\b", re.IGNORECASE)
_GOOD_MARKS = ("!", "!!")
# Limits for `accepted_moves`. A puzzle that allows more moves than it needs can have too many
# solutions to list.
_MAX_LISTED_STEPS = 2000
_MAX_LISTING_NODES = 5_000_000
# A search for a finish of up to `PROVED_LENGTH` moves ignores this limit, so finding nothing proves
# that there is none. A longer search can miss one.
_FINISH_LIMIT = Limit(nodes=50_000)
_SHORTEST_FINISH = 2
# Each entry is a search's limit, and the holes by which the best move must beat the second best;
# 1.2 is about half a move. The quick search can reject a position before the slow one has to run.
_SEARCHES = ((Limit(nodes=40_000), 0.6), (Limit(nodes=400_000), 1.2))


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
        self._seats, self._nodes = len(self.start.rules.seats), 0
        self._recorded = solution = tuple(played.move for played in verdict.moves)
        self.is_finish = self._has_won(verdict.line.position(len(solution)))
        stated = _FINISH_IN.match(task)
        if task.lower() == BEST_MOVE:
            solution, self.is_finish = solution[:1], False
        elif stated and not self.is_finish:
            # The author left the solution out, or stopped before its end.
            finish = self._finish(self.start, int(stated[1]), [])
            solution, self.is_finish = finish or solution, bool(finish)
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
        solved = Step(step.position.after(move), (*step.moves, move), ())
        if self._has_won(solved.position):
            return solved
        line = step.rest
        if move.ends != line[0].ends:
            if not self.is_finish:
                other = self.alternative(step, move)
                return solved if other and other.mark in _GOOD_MARKS else None
            line = self._finish(step.position, step.moves_left - 1, [move])
            if not line:
                return None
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

    def accepted_moves(self) -> tuple[list[Step], list[dict[Move, int]]]:
        """List every step, starting with `first`, and the moves that are accepted at each.

        A move maps to the index of the step that it leads to. Different orders of the same moves
        share a step. If there are too many to list, each later step gets only one solution.
        """
        steps, accepted = [self.first], []
        indexes: dict[Position, int] = {}
        self._nodes = 0
        for step in steps:  # The list grows as it is read.
            is_too_large = len(steps) > _MAX_LISTED_STEPS or self._nodes > _MAX_LISTING_NODES
            keeps_one_solution = step.is_solved or (self.is_finish and is_too_large)
            moves: dict[Move, int] = {}
            for move in step.rest[:1] if keeps_one_solution else step.position.legal_moves():
                following = self.attempt(step, move)
                if following:
                    moves[move] = indexes.setdefault(following.position, len(steps))
                    if moves[move] == len(steps):
                        steps.append(following)
            accepted.append(moves)
        return steps, accepted

    def _has_won(self, position: Position) -> bool:
        return position.board().winner == self.start.place

    def _finish(self, start: Position, length: int, opening: list[Move]) -> tuple[Move, ...]:
        """Return a winning line with its replies, or an empty one if none is found.

        The solver makes the `opening` move, if there is one, and then at most `length` moves.

        The search cannot move the other seats' pieces. So the solver passes while the recorded
        replies are played, and the search is run on each new position that they lead to. If the
        other seats only pass, there is just one such position, and no finish can be missed.
        """
        position, place = reduce(Position.after, opening, start), self.start.place
        if position.outcome:
            return ()
        searched: set[bytes] = set()
        while True:
            if position.place == place and position.cells not in searched:
                searched.add(position.cells)
                budget = SearchBudget(_FINISH_LIMIT)
                finish = engine_for(start.rules, budget).finish(position, place, longest=length)
                self._nodes += budget.nodes
                own = finish and opening + solo_moves(position, place, finish.line)
                line = own and self._with_replies(start, own)
                if line:
                    return line
            if position.played > self.start.played + len(self._recorded) and searched:
                return ()
            position = position.after(self._reply(position))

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
    tags = verdict.game.tag_list
    task = next((tag.value for tag in tags if tag.name.lower() == PUZZLE_TAG.lower()), None)
    if task is None or not verdict.valid or verdict.line.start.outcome:
        return None
    puzzle = Puzzle(verdict, " ".join(task.split()))
    return None if puzzle.first.is_solved else puzzle


def puzzles_in(verdict: Verdict, seats: Collection[Seat]) -> Iterator[Game]:
    """Yield puzzles from these seats' mistakes, in the order of play. The game must be valid.

    The searches are limited in nodes, so a game gives the same puzzles on every run.
    """
    # Solving a puzzle needs none of the review, so the viewer starts without it.
    from starnotation.reviewing.review import review_game

    for reviewed in review_game(verdict).moves:
        played = reviewed.played
        if played.move.seat not in seats or not played.move.numbers:
            continue
        is_race = has_passed(played.before, reviewed.place)
        # While the others can interfere, a slower finish is a mistake only if the review says so.
        puzzle = _finish_puzzle(played) if is_race or reviewed.mark else None
        # A race gives a best-move puzzle only for a missed win. If the finish is further off, no
        # search proves that the other moves are slower.
        reason = reviewed.reason
        if not puzzle and reason and (not is_race or reason.kind == "win-missed"):
            puzzle = _best_move_puzzle(played, reviewed.better, reason.text)
        if puzzle:
            puzzle.set_tag("Source", _source(verdict, played.before))
            add_result_reached(puzzle)
            yield tidy(check(puzzle))


def _finish_puzzle(played: PlayedMove) -> Game | None:
    """Make a puzzle if the move is not the start of any shortest finish."""
    start, place = played.before, played.before.place
    finish = finish_from(start, place, _FINISH_LIMIT, PROVED_LENGTH)
    own = solo_moves(start, place, finish.line) if finish else []
    length, seats = len(own), len(start.rules.seats)
    if length < _SHORTEST_FINISH or finish_from(played.after, place, _FINISH_LIMIT, length - 1):
        return None
    # The other seats pass between the solver's moves.
    solution: list[Move | str] = ["pass"] * ((length - 1) * seats + 1)
    solution[::seats] = own
    start = replace(start, rules=replace(start.rules, passes="free"))
    why = f"After it there is no finish in {length}."
    puzzle = _record(f"finish in {length}", start, solution, played.move, why)
    # The move limit can end the game before the finish.
    return puzzle if check(puzzle).valid else None


def _best_move_puzzle(played: PlayedMove, better: Sequence[Move], reason: str) -> Game | None:
    """Make a puzzle if a deep search finds the review's better move to be the only good one."""
    for limit, margin in _SEARCHES:
        best, *others = hints_for(played.before, limit, top=2)
        if best.move.ends != better[0].ends or not others or best.score - others[0].score < margin:
            return None
    why = f"{reason[0].upper()}{reason[1:]}."
    return _record(BEST_MOVE, played.before, better, played.move, why)


def _record(
    task: str, start: Position, solution: Sequence[Move | str], played: Move, why: str
) -> Game:
    game = new_game(solution, tags={PUZZLE_TAG: task}, start=start)
    game.set_tag("Setup", start.setup)
    first = game.moves[0]
    first.mark, first.comments = "!", [f"The game went {played}. {why}"]
    mistake = WrittenMove(played.route, "?", ["This was played in the game."])
    first.variations = [Variation([], [mistake])]
    return game


def _source(verdict: Verdict, position: Position) -> str:
    """Name the game: its players, event and date, the round, and its place in its file."""
    tags, source = verdict.game.tags, verdict.game.source
    players = " v ".join(tags.get(seat) or seat for seat in position.rules.seats)
    parts = [players, tags.get("Event"), tags.get("Date"), f"round {position.round}"]
    in_file = " ".join(filter(None, [PurePath(source.file).name, f"game {source.number}"]))
    return one_line(f"{', '.join(filter(None, parts))} ({in_file})")
