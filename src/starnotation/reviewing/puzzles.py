"""Judge attempts at a record that has a `Puzzle` tag.

The solver has the seat that moves first, and the other seats reply as in the main line.

Turn the positions in which a player went wrong into puzzle records.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, new_game
from starnotation.editing.tidy import tidy
from starnotation.engine.hints import PROVED_LENGTH, Ends, FinishSearch, hints_for
from starnotation.engine.limits import Limit
from starnotation.problems.wording import counted, one_line
from starnotation.record.game import Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.reviewing.finishing import has_passed
from starnotation.reviewing.review import ReviewedMove, review_game
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position, write_setup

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


_SHORTEST_FINISH = 2
# Each entry is a search's limit, and the holes by which the best move must beat the second best;
# 1.2 is about half a move. The quick search can reject a position before the slow one has to run.
_SEARCHES = ((Limit(nodes=40_000), 0.6), (Limit(nodes=400_000), 1.2))


def puzzles_in(verdict: Verdict, seats: Collection[Seat]) -> Iterator[Game]:
    """Yield puzzles from these seats' mistakes, in the order of play. The game must be valid.

    The searches are limited in nodes, so a game gives the same puzzles on every run.
    """
    rules = verdict.line.start.rules
    search = FinishSearch(rules)
    for reviewed in review_game(verdict).moves:
        played = reviewed.played
        if played.move.seat not in seats or not played.move.numbers:
            continue
        is_race = has_passed(played.before, played.before.place)
        # While the others can interfere, a slower finish is a mistake only if the review says so.
        puzzle = _finish_puzzle(played, search) if is_race or reviewed.mark else None
        # A race gives a best-move puzzle only for a missed win. If the finish is further off, no
        # search proves that the other moves are slower.
        if not puzzle and (not is_race or _misses_win(reviewed)):
            puzzle = _best_move_puzzle(reviewed)
        if puzzle:
            puzzle.set_tag("Source", _source(verdict, played.before))
            add_result_reached(puzzle)
            yield tidy(check(puzzle))


def _misses_win(reviewed: ReviewedMove) -> bool:
    return reviewed.reason is not None and reviewed.reason.kind == "win-missed"


def _finish_puzzle(played: PlayedMove, search: FinishSearch) -> Game | None:
    """Make a puzzle if the move is not the start of any shortest finish."""
    place = played.before.place
    line = search.shortest(played.before, place, PROVED_LENGTH)
    if not line or len(line) < _SHORTEST_FINISH:
        return None
    if search.within(played.after, place, len(line) - 1):
        return None
    start = replace(played.before, rules=replace(played.before.rules, passes="free"))
    position = start
    moves: list[Move] = []
    while not position.outcome:
        route = b""
        if position.place == place:
            start_hole, end_hole = line[len(moves) // len(start.rules.seats)]
            route = bytes(position.routes_from(start_hole)[end_hole])
        moves.append(move_of(position.seat, route))
        position = position.after_route(route)
    if position.outcome.winner != start.seat:  # The move limit ended the game before the finish.
        return None
    explanation = f"After it there is no finish in {len(line)}."
    return _record(f"finish in {len(line)}", start, moves, played.move, explanation)


def _best_move_puzzle(reviewed: ReviewedMove) -> Game | None:
    """Make a puzzle if a deep search finds the review's better move to be the only good one."""
    if not reviewed.mark or not reviewed.reason:
        return None
    start = reviewed.played.before
    for limit, margin in _SEARCHES:
        best, *others = hints_for(start, limit, top=2)
        if best.move.ends != reviewed.better[0].ends:
            return None
        if not others or best.score - others[0].score < margin:
            return None
    reason = reviewed.reason.text
    explanation = f"{reason[0].upper()}{reason[1:]}."
    return _record(BEST_MOVE, start, [*reviewed.better], reviewed.played.move, explanation)


def _record(task: str, start: Position, solution: list[Move], played: Move, why: str) -> Game:
    game = new_game(solution, tags={PUZZLE_TAG: task}, start=start)
    game.set_tag("Setup", write_setup(start))
    first = game.moves[0]
    first.mark = "!"
    first.comments.append(f"The game went {played}. {why}")
    mistake = WrittenMove(played.route)
    mistake.mark = "?"
    mistake.comments.append("This was played in the game.")
    first.variations.append(Variation([], [mistake]))
    return game


def _source(verdict: Verdict, position: Position) -> str:
    """Name the game: its players, event and date, the round, and its place in its file."""
    tags, source = verdict.game.tags, verdict.game.source
    players = " v ".join(tags.get(seat) or seat for seat in position.rules.seats)
    parts = [players, tags.get("Event"), tags.get("Date"), f"round {position.round}"]
    in_file = " ".join(filter(None, [PurePath(source.file).name, f"game {source.number}"]))
    return one_line(f"{', '.join(filter(None, parts))} ({in_file})")
