"""What is shown of a game, whichever way it is drawn.

A *scene* is one picture of the board: a position and the holes that stand out. The *advantage* is
the data for the graph of who is ahead.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_scored
from starnotation.problems.problem import Problem
from starnotation.record.arrows import Arrow, Ring, drawings_in
from starnotation.reviewing.finishing import can_play
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.distance import distance_left, gain
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules
from starnotation_viewer.review_data import better_move, chances_after, score_after


class RoutedArrow(NamedTuple):
    """An arrow as it is drawn: through each landing of a legal chain, or else straight."""

    colour: str
    route: tuple[int, ...]


@dataclass(frozen=True)
class Scene:
    """A position and the holes to highlight. `route` is a start followed by each landing."""

    position: Position
    route: tuple[int, ...] = ()
    hopped: tuple[int, ...] = ()
    destinations: tuple[int, ...] = ()  # The holes that the selected piece can reach.
    selected: int | None = None
    fault: int | None = None
    squatters: tuple[int, ...] = ()
    better: tuple[int, ...] = ()  # The route that should have been played instead.
    arrows: tuple[RoutedArrow, ...] = ()
    rings: tuple[Ring, ...] = ()

    @property
    def pieces(self) -> dict[int, Seat]:
        seats = self.position.rules.seats
        return {hole: seats[cell - 1] for hole, cell in enumerate(self.position.cells) if cell}

    @classmethod
    def of_move(cls, position: Position, move: Move | None) -> "Scene":
        """Show a move's route on the position before or after it."""
        route, hopped = (move.numbers, move.over_numbers) if move else ((), ())
        return cls(position, route, hopped, squatters=squatters(position))

    @classmethod
    def at(cls, cursor: Cursor) -> "Scene":
        """Show the last move made or, where an illegal move ends the line, that illegal move."""
        fault, played = cursor.line.fault, cursor.last
        if fault and fault.holes and cursor.is_at_end:
            return cls.of_problem(cursor.position, fault)
        if not played:
            return cls.of_move(cursor.position, None).with_drawings(cursor.comments, None)
        scene = cls.of_move(played.after, played.move).with_drawings(cursor.comments, played.before)
        better = better_move(played)
        # A review's better move that cannot be played on this board is seen in its variation.
        if not better or (is_scored(played.written) and not can_play(played.after, better)):
            return scene
        return replace(scene, better=better.numbers)

    @classmethod
    def of_lesson(cls, cursor: Cursor) -> "Scene":
        """Show the position before a mistake, with that move in red and the better one in green."""
        mistake = cursor.line.moves[cursor.made]
        moves = {"R": mistake.move, "G": better_move(mistake)}
        arrows = [RoutedArrow(key, one.numbers) for key, one in moves.items() if one and one.route]
        return cls(cursor.position, arrows=tuple(arrows))

    def with_drawings(self, comments: Iterable[str], before: Position | None) -> "Scene":
        """Add the comments' arrows and rings. `before` is the position before the last move."""
        drawings = drawings_in(comments)
        return replace(
            self,
            arrows=tuple(_routed(one, self, before) for one in drawings if isinstance(one, Arrow)),
            rings=tuple(one for one in drawings if isinstance(one, Ring)),
        )

    @classmethod
    def of_problem(cls, position: Position, problem: Problem) -> "Scene":
        """Show the position before an illegal move, and its route up to the offending hole."""
        scene = replace(cls.of_move(position, None), route=problem.holes)
        if scene.route and problem.severity == "error" and problem.code != "no-such-hole":
            return replace(scene, route=scene.route[:-1], fault=scene.route[-1])
        return scene


def scenes_in_flight(cursor: Cursor) -> list[Scene]:
    """Show the move just made after each of its hops but the last, for an animation."""
    played = cursor.last
    if not played:
        return []
    seat, route = played.move.seat, bytes(played.move.numbers)
    parts = (move_of(seat, route[:end]) for end in range(2, len(route)))
    return [Scene(played.before.after(part), part.numbers, part.over_numbers) for part in parts]


def _routed(arrow: Arrow, scene: Scene, before: Position | None) -> RoutedArrow:
    """Follow the move just made, or a chain that is legal now or was legal before that move."""
    colour, start, end = arrow
    if scene.route[:1] + scene.route[-1:] == (start, end):
        return RoutedArrow(colour, scene.route)
    for position in filter(None, (scene.position, before)):
        if position.owner(start) and end in position.routes_from(start):
            return RoutedArrow(colour, position.routes_from(start)[end])
    return RoutedArrow(colour, (start, end))


def squatters(position: Position) -> tuple[int, ...]:
    """Return the holes of other seats' pieces in the winner's target, in an anti-blocking win."""
    outcome = position.outcome
    if not outcome or outcome.ending != "anti-blocking":
        return ()
    owners = target_owners(position.rules).items()
    target = [hole for hole, seat in owners if seat == outcome.winner]
    return tuple(hole for hole in target if position.owner(hole) not in (None, outcome.winner))


def target_owners(rules: Rules) -> dict[int, Seat]:
    """Map each target hole to the seat that is heading for it."""
    return {
        hole: seat
        for seat, target in zip(rules.seats, rules.targets, strict=True)
        for hole in target
    }


def grid_position(hole: int, bottom: Seat) -> tuple[int, int]:
    """Return a hole's file and its row from the top, with the corner `bottom` at the bottom."""
    x, row = board.COORDINATES[board.turn(hole, -board.COLOURS.index(bottom))]
    return x, 16 - row


# At these leads, in holes, the graph reaches three quarters of its full height.
_LARGE_SCORE, _LARGE_PROGRESS = 5, 14


class Advantage(NamedTuple):
    """The data for the graph of who is ahead, at the start and after each move.

    A value runs from 1, where the first seat wins, to -1, where another seat wins. It is
    None where the record does not say, as after a move that was not reviewed.
    """

    title: str
    values: list[float | None]
    leaders: list[Seat]


def advantage_of(verdict: Verdict) -> Advantage:
    """Use the review's chances if there are any, then scores, and otherwise the lead in holes."""
    moves, seats = verdict.moves, verdict.line.start.rules.seats
    if len(seats) == 1:
        whole = distance_left(verdict.line.start, 0) or 1
        shares = [max(0, 1 - distance_left(one, 0) / whole) for one in verdict.positions()]
        return Advantage("progress", [*shares], [*seats] * len(shares))
    chances, scores = [*map(chances_after, moves)], [*map(score_after, moves)]
    title = "score" if any(scores) else "lead in holes"
    advantage = Advantage("chance to win" if any(chances) else title, [0.0], [seats[0]])
    _, values, leaders = advantage
    start = verdict.line.start
    progress: dict[Seat, float] = {seat: -distance_left(start, at) for at, seat in enumerate(seats)}
    for played, chance, score in zip(moves, chances, scores, strict=True):
        progress[played.move.seat] += gain(played.move.seat, played.move.numbers)
        first, *others = chance or progress.values()
        rival, value = max(others), None
        if advantage.title == "lead in holes":
            value = math.tanh((first - rival) / _LARGE_PROGRESS)
        elif chance:
            value = (first - rival) / (first + rival or 1)
        elif advantage.title == "score" and score is not None:
            value = math.tanh(score / _LARGE_SCORE)
        values.append(value)
        leaders.append(seats[1 + others.index(rival) if value and value < 0 else 0])
    # In a match only one player may give scores. A gap of less than a round is bridged.
    scored = [number for number, value in enumerate(values) if value is not None]
    for earlier, later in pairwise(scored):
        if later - earlier <= len(seats):
            for number in range(earlier + 1, later):
                values[number], leaders[number] = values[earlier], leaders[earlier]
    return advantage
