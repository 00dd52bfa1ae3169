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
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import Problem
from starnotation.record.arrows import Arrow, Ring, drawings_in
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.distance import distance_left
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
        if (fault := cursor.fault) and fault.holes and fault is cursor.line.fault:
            return cls.of_problem(cursor.position, fault)
        played = cursor.last
        scene = cls.of_move(cursor.position, played.move if played else None)
        better = better_move(played) if played else None
        if better:
            scene = replace(scene, better=better.numbers)
        return scene.with_drawings(cursor.comments, played.before if played else None)

    def with_drawings(self, comments: Iterable[str], before: Position | None) -> "Scene":
        """Add the comments' arrows and rings. `before` is the position before the last move."""
        drawings = drawings_in(comments)
        if not drawings:
            return self
        return replace(
            self,
            arrows=tuple(_routed(one, self, before) for one in drawings if isinstance(one, Arrow)),
            rings=tuple(one for one in drawings if isinstance(one, Ring)),
        )

    @classmethod
    def mid_chain(cls, played: PlayedMove, hops: int) -> "Scene":
        """Show a chain after its first `hops` hops, as one frame of an animation."""
        part = move_of(played.move.seat, bytes(played.move.numbers[: hops + 1]))
        return cls(played.before.after(part), part.numbers, part.over_numbers)

    @classmethod
    def of_problem(cls, position: Position, problem: Problem) -> "Scene":
        """Show the position before an illegal move, and its route up to the offending hole."""
        holes = problem.holes
        if problem.code == "no-such-hole" or problem.severity == "warning" or not holes:
            return cls(position, holes, squatters=squatters(position))
        return cls(position, holes[:-1], fault=holes[-1], squatters=squatters(position))


def _routed(arrow: Arrow, scene: Scene, before: Position | None) -> RoutedArrow:
    """Follow the move just made, or a chain that is legal now or was legal before that move."""
    ends = arrow.start, arrow.end
    if scene.route[:1] + scene.route[-1:] == ends:
        return RoutedArrow(arrow.colour, scene.route)
    for position in (scene.position, before) if before else (scene.position,):
        if position.owner(arrow.start) and (
            chain := position.routes_from(arrow.start).get(arrow.end)
        ):
            return RoutedArrow(arrow.colour, chain)
    return RoutedArrow(arrow.colour, ends)


def squatters(position: Position) -> tuple[int, ...]:
    """Return the holes of other seats' pieces in the winner's target, in an anti-blocking win."""
    outcome = position.outcome
    if not outcome or not outcome.winner:
        return ()
    target = position.rules.targets[position.rules.seats.index(outcome.winner)]
    return tuple(hole for hole in sorted(target) if position.owner(hole) != outcome.winner)


def target_owners(rules: Rules) -> dict[int, board.Seat]:
    """Map each target hole to the seat that is heading for it."""
    return {
        hole: seat
        for seat, target in zip(rules.seats, rules.targets, strict=True)
        for hole in target
    }


def grid_position(hole: int, bottom: board.Seat) -> tuple[int, int]:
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
    positions, moves = verdict.positions(), verdict.moves
    seats = positions[0].rules.seats
    chances, scores = [*map(chances_after, moves)], [*map(score_after, moves)]
    title = "chance to win" if any(chances) else "score" if any(scores) else "lead in holes"
    values: list[float | None] = [0.0]
    leaders = [seats[0]]
    for position, chance, score in zip(positions[1:], chances, scores, strict=True):
        strengths = chance or _progress(position)
        opponent = max(range(1, len(seats)), key=strengths.__getitem__)
        lead = strengths[0] - strengths[opponent]
        value: float | None
        if title == "lead in holes":
            value = math.tanh(lead / _LARGE_PROGRESS)
        elif title == "score":
            value = None if score is None else math.tanh(score / _LARGE_SCORE)
        else:
            value = lead / (strengths[0] + strengths[opponent] or 1) if chance else None
        values.append(value)
        leaders.append(seats[0 if (value or 0) >= 0 else opponent])
    # In a match only one player may give scores. A gap of less than a round is bridged.
    scored = [number for number, value in enumerate(values) if value is not None]
    for earlier, later in pairwise(scored):
        for number in range(earlier + 1, later) if later - earlier <= len(seats) else ():
            values[number], leaders[number] = values[earlier], leaders[earlier]
    return Advantage(title, values, leaders)


def _progress(position: Position) -> list[float]:
    return [-distance_left(position, place) for place in range(len(position.rules.seats))]
