"""How many moves each seat has left, and what that makes its chance to win.

A seat's *moves left* is estimated as a sum of weights: one for each piece, each pair of its pieces,
and each pair of its piece and an opponent's. The weights are fitted by self-play for Blue, in
hundredths of a move. For another seat the board is rotated. Up to three pieces are judged by
their distance alone.

A seat's *lead* is how many fewer moves it has left than the best other seat. A lead of one move
means little at the start of a game and decides it at the end. So the logistic curve of chances has
one slope for each *stage*, which is named by the moves that the leader has left.

A hole of a target is *sealed* if its seat needs it to win, and no piece of that seat can get there
while the other seats' pieces stand still.
"""

import json
import math
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations_with_replacement, pairwise
from operator import mul
from typing import Any, NamedTuple

from starnotation.problems.wording import listed
from starnotation.rules import board
from starnotation.rules.distance import depths
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

UNITS_PER_MOVE = 100
STAGES = (0, 2, 4, 7, 10, 14, 19, 25, 32, 40)
WIN_SCORE = 100.0
_HOLES_PER_MOVE = 2.2
# Two pieces bar the steps to the tip of a target, and two more the hops. No hole takes fewer.
_PIECES_IN_A_SEAL = 4
# Until this round, and while both sides have that many at home, those have merely not set out yet.
_OPENING_ROUNDS = 12


class Weights(NamedTuple):
    """The fitted weights, indexed by hole from Blue's side of the board.

    `own[a][a]` is for one piece on `a`, and `own[a][b]` for a pair of Blue's pieces.
    `opponent[a][b]` is for Blue's piece on `a` and the opposite seat's piece on `b`.
    """

    own: list[list[int]]
    opponent: list[list[int]]

    def own_for(self, pieces: int) -> list[list[int]]:
        return self.own if pieces > 3 else _few_piece_weights(pieces)

    def moves_left(self, position: Position, place: int) -> float:
        """Estimate the moves that a seat needs to finish, as if it were alone on the board."""
        rotation = rotation_to_blue(position.rules.seats[place])
        holes = [rotation[hole] for hole in position.pieces(place)]
        own, pairs = self.own_for(len(holes)), combinations_with_replacement(holes, 2)
        return sum([own[a][b] for a, b in pairs]) / UNITS_PER_MOVE


@cache
def _few_piece_weights(pieces: int) -> list[list[int]]:
    """More pieces make longer ladders, so each step costs less."""
    own = [[0] * len(board.HOLES) for _ in board.HOLES]
    for hole, depth in enumerate(depths("Blue")):
        steps = max(depth - 3, (depth - 3) / 4)  # The target's front row is 3 from its tip.
        own[hole][hole] = round(UNITS_PER_MOVE * steps / math.sqrt(pieces))
    return own


@cache
def _fitted(name: str) -> Any:
    return json.loads(files(__package__).joinpath(f"weights/{name}.json").read_bytes())


@lru_cache(maxsize=8)
def weights_for(rules: Rules) -> Weights:
    stored = _fitted(f"{rules.jumps}-{rules.corner_size}")
    half = stored["own"]  # The matrix is symmetric, so only its lower triangle is stored.
    own = [half[a] + [half[b][a] for b in board.HOLES[a + 1 :]] for a in board.HOLES]
    return Weights(own, stored["opponent"])


@cache
def rotation_to_blue(seat: board.Seat) -> list[int]:
    """Map each hole to where it lands when the board is rotated to put `seat` in Blue's place."""
    return [board.turn(hole, -board.COLOURS.index(seat)) for hole in board.HOLES]


@cache
def rows_from_home(seat: board.Seat) -> list[int]:
    """Return the row of each hole, counted from the seat's home."""
    return [board.COORDINATES[hole][1] for hole in rotation_to_blue(seat)]


def has_passed(position: Position, place: int, stragglers: int = 0) -> bool:
    """Whether every other piece is behind all of this seat's, or is in its own target.

    This many `stragglers` of each seat are ignored.
    """
    rows = rows_from_home(position.rules.seats[place])
    rear = max(sorted(rows[hole] for hole in position.pieces(place))[: stragglers + 1])
    return all(
        sum(rows[hole] >= rear and hole not in target for hole in position.pieces(other))
        <= stragglers
        for other, target in enumerate(position.rules.targets)
        if other != place
    )


class Seal(NamedTuple):
    """A seat's sealed holes, and the holes of the other seats' pieces that seal them."""

    seat: board.Seat
    holes: tuple[str, ...]
    by: tuple[str, ...]

    def __str__(self) -> str:
        holes, by = listed(self.holes), listed(self.by, "and")
        where = "the pieces there stay" if self.by == self.holes else f"the pieces on {by} stay"
        return f"{self.seat}'s target is sealed: nothing can reach {holes} while {where}"


def seal_of(position: Position, place: int) -> Seal | None:
    """Return what keeps a seat from winning, unless the game is in its opening."""
    rules, cells, piece = position.rules, position.cells, place + 1
    target = rules.targets[place]
    taken = [hole for hole in target if cells[hole]]
    held = {hole for hole in taken if cells[hole] != piece}
    at_home = [cells[hole] for hole in rules.homes[place]].count(piece)
    if at_home >= _PIECES_IN_A_SEAL and position.round <= _OPENING_ROUNDS:
        return None
    if len(taken) == len(target) and not rules.anti_blocking:
        sealed = wall = held
    elif len(held) >= _PIECES_IN_A_SEAL:
        outside = {*position.pieces(place)} - target
        empty = target.difference(taken)
        sealed = {*empty - _reachable(position, piece, outside)}
        if len(empty - sealed) >= len(outside):
            return None  # A few pieces need not fill every hole.
        near = {one for hole in sealed for ray in board.RAYS[hole] for one in ray[:2]}
        wall = {hole for hole in near if cells[hole] not in (0, piece)}
    else:
        return None
    if not wall or position.outcome:
        return None
    holes, by = (tuple(board.NAMES[hole] for hole in sorted(some)) for some in (sealed, wall))
    return Seal(rules.seats[place], holes, by)


def _reachable(position: Position, piece: int, starts: set[int]) -> set[int]:
    """Return the holes that these pieces can get to, in any number of moves."""
    cells = position.cells.replace(bytes([piece]), b"\0")
    others = Position(position.rules, cells).board()
    reached, unexpanded = {*starts}, [*starts]
    while unexpanded:
        hole = unexpanded.pop()
        for there in (*board.NEIGHBOURS[hole], *others.hop_landings(hole)):
            if not cells[there] and there not in reached:
                reached.add(there)
                unexpanded.append(there)
    return reached


def stage_weights(moves_left: float) -> list[float]:
    """Return a weight for each stage, interpolating linearly between the two nearest."""
    # How much of each gap between two stages lies below `moves_left`.
    covered = [min(max((moves_left - low) / (high - low), 0), 1) for low, high in pairwise(STAGES)]
    return [this - following for this, following in pairwise([1, *covered, 0])]


def compress_lead(lead: float) -> float:
    """Shrink a large lead, which is less safe than it looks if the weaker player holds it."""
    return math.copysign(2 * math.log1p(abs(lead) / 2), lead)


def lead_in_moves(moves_left: Sequence[float], place: int) -> float:
    """A seat that plays alone is behind by all the moves that it has left."""
    return min([*moves_left[:place], *moves_left[place + 1 :]], default=0) - moves_left[place]


class Outlook(NamedTuple):
    """The evaluation of a position. Each field has one value for each seat, in turn order.

    `moves_left` includes a fraction of a move for the wait until the seat's turn. `leads` are in
    holes. `chances` are those to win; a draw gives each seat an equal share.
    """

    moves_left: list[float]
    leads: list[float]
    chances: list[float]

    @classmethod
    def decided(cls, seats: int, winner: int | None) -> "Outlook":
        """Return the outlook of a game whose result is certain. A `winner` of None is a draw."""
        if winner is None:
            return cls([0.0] * seats, [0.0] * seats, [1 / max(2, seats)] * seats)
        moves_left, leads, chances = [1.0] * seats, [-WIN_SCORE] * seats, [0.0] * seats
        moves_left[winner], leads[winner], chances[winner] = 0.0, WIN_SCORE, 1.0
        return cls(moves_left, leads, chances)

    @classmethod
    def final(cls, position: Position) -> "Outlook":
        """Return the outlook of a game that is over."""
        seats, winner = position.rules.seats, position.outcome and position.outcome.winner
        return cls.decided(len(seats), seats.index(winner) if winner else None)

    @classmethod
    def estimated(cls, moves_left: list[float], curve: str = "search") -> "Outlook":
        """The `curve` is "race" if the moves left are counted, and not estimated."""
        most, fewest = WIN_SCORE - 1, min(moves_left)
        leads = [lead_in_moves(moves_left, place) for place in range(len(moves_left))]
        in_holes = [max(-most, min(most, _HOLES_PER_MOVE * lead)) for lead in leads]
        slope = sum(map(mul, stage_weights(fewest), _fitted("chance")[curve]))
        odds = [math.exp(-slope * compress_lead(own - fewest)) for own in moves_left]
        return cls(moves_left, in_holes, [value / sum(odds) for value in odds])

    def with_seal(self, place: int) -> "Outlook":
        """A sealed seat must wait for the others, so it is no better off than the last of them."""
        waiting = [*self.moves_left]
        waiting[place] = max(waiting)
        return Outlook.estimated(waiting)._replace(moves_left=self.moves_left)

    @property
    def favourite(self) -> int:
        return self.chances.index(max(self.chances))

    @property
    def is_decided(self) -> bool:
        return WIN_SCORE in self.leads or not any(self.moves_left)

    def lead(self, place: int) -> float:
        """Return a seat's lead in moves."""
        return lead_in_moves(self.moves_left, place)

    def score(self, place: int) -> float:
        """Return a seat's lead in holes, as it is printed."""
        return round(self.leads[place], 1) + 0.0  # Adding 0.0 turns -0.0 into 0.0.

    def percent(self, place: int) -> int:
        """Return a seat's chance, as it is printed."""
        return round(100 * self.chances[place])


def score_data(outlook: Outlook) -> dict[str, str]:
    """Return the values of `[%eval]` and `[%win]`. Two seats need only the first seat's chance."""
    seats = len(outlook.chances)
    wins = [f"{outlook.percent(place) / 100:.2f}" for place in range(seats if seats > 2 else 1)]
    return {"eval": f"{outlook.score(0):.1f}", "win": " ".join(wins)}
