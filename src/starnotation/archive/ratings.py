"""Ratings from one fit of all two-seat games: Bradley–Terry, with the first move's advantage.

A draw counts half, and narrows the intervals by the variance that it removes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from starnotation.archive import linear

Z_95 = 1.959964
_ELO = 400 / math.log(10)
# Loose enough to leave a fit alone, it keeps the advantage finite when seats were never swapped.
_SPREAD_OF_THE_ADVANTAGE = 400 / _ELO
_MOST_SOLVED_EXACTLY = 400
_MOST_STEPS, _LONGEST_STEP = 100, 2.0

# By who moved first and who second: the first one's wins, draws and losses.
Duels = Mapping[tuple[str, str], Sequence[int]]


class Rating(NamedTuple):
    """In Elo points, with a 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, strength: float, variance: float) -> "Rating":
        spread = Z_95 * math.sqrt(max(0.0, variance))
        return cls(*(round(_ELO * (strength + side * spread), 1) + 0.0 for side in (0, -1, 1)))


@dataclass
class Ratings:
    """Each of the `groups`, largest first, averages 0, as it never met the others.

    The `unbeaten` have a perfect score against all the others whom they met, and the `winless`
    none; each is a player, or players who also met each other.
    """

    players: dict[str, Rating] = field(default_factory=dict)
    first_move: Rating | None = None
    groups: list[list[str]] = field(default_factory=list)
    unbeaten: list[list[str]] = field(default_factory=list)
    winless: list[list[str]] = field(default_factory=list)


class _Pair(NamedTuple):
    first: int
    second: int
    games: float
    points: float


def fit(duels: Duels) -> Ratings:
    names = sorted({name for pair in duels for name in pair})
    if not names:
        return Ratings()
    place = {name: at for at, name in enumerate(names)}
    pairs = [
        _Pair(place[one], place[other], won + drawn + lost, won + drawn / 2)
        for (one, other), (won, drawn, lost) in duels.items()
    ]
    scored = [(p.first, p.second) for p in pairs if p.points]
    scored += [(p.second, p.first) for p in pairs if p.points < p.games]
    groups = _circles(len(names), [*scored, *((other, one) for one, other in scored)])
    circles = _circles(len(names), scored)
    circle_of = {player: at for at, circle in enumerate(circles) for player in circle}
    pairs += _draws_across(pairs, circle_of)

    strengths = _strengths(pairs, len(names))
    for group in groups:
        mean = sum(strengths[player] for player in group) / len(group)
        for player in group:
            strengths[player] -= mean
    weights = _weights(pairs, strengths)
    share = max(0.05, 1 - sum(draws for _, draws, _ in duels.values()) / (4 * sum(weights) + 1))
    variances = _variances(pairs, weights, groups, len(names))
    *ratings, first_move = (
        Rating.of(s, share * v) for s, v in zip(strengths, variances, strict=True)
    )

    across = {(circle_of[one], circle_of[other]) for one, other in scored}
    above, below = ({pair[side] for pair in across if pair[0] != pair[1]} for side in (0, 1))

    def named(sets: Iterable[list[int]]) -> list[list[str]]:
        return sorted(
            ([names[at] for at in sorted(one)] for one in sets), key=lambda one: (-len(one), one)
        )

    return Ratings(
        dict(zip(names, ratings, strict=True)),
        first_move,
        named(groups),
        named(circles[at] for at in above - below),
        named(circles[at] for at in below - above),
    )


def _circles(size: int, links: list[tuple[int, int]]) -> list[list[int]]:
    """The sets in which links lead from each player to every other, by Kosaraju's two passes."""
    onward, back = defaultdict(list), defaultdict(list)
    for one, other in links:
        onward[one].append(other)
        back[other].append(one)
    finished: list[int] = []
    seen: set[int] = set()
    path = [(-1, iter(range(size)))]
    while path:
        if (player := next((one for one in path[-1][1] if one not in seen), None)) is None:
            finished.append(path.pop()[0])
        else:
            seen.add(player)
            path.append((player, iter(onward[player])))
    circles = []
    for first in (player for player in reversed(finished) if player in seen):
        seen.remove(first)
        circles.append(circle := [first])
        for player in circle:
            circle += (more := seen.intersection(back[player]))
            seen -= more
    return circles


def _draws_across(pairs: list[_Pair], circle_of: dict[int, int]) -> list[_Pair]:
    """A perfect score has no finite rating, so one draw is shared out among its games."""
    across = [pair for pair in pairs if circle_of[pair.first] != circle_of[pair.second]]
    games: dict[int, float] = defaultdict(float)
    for pair in across:
        games[circle_of[pair.first]] += pair.games
        games[circle_of[pair.second]] += pair.games
    shares = (p.games / max(games[circle_of[p.first]], games[circle_of[p.second]]) for p in across)
    return [_Pair(*pair[:2], share, share / 2) for pair, share in zip(across, shares, strict=True)]


def _expected(pair: _Pair, strengths: list[float]) -> float:
    lead = strengths[pair.first] - strengths[pair.second] + strengths[-1]
    return 0.5 + math.tanh(lead / 2) / 2


def _weights(pairs: list[_Pair], strengths: list[float]) -> list[float]:
    scores = ((pair.games, _expected(pair, strengths)) for pair in pairs)
    return [max(games * score * (1 - score), 1e-9) for games, score in scores]


def _information(pairs: list[_Pair], weights: list[float], size: int) -> linear.Sparse:
    """How sharply the likelihood falls off. The advantage has the last row."""
    rows: linear.Sparse = [defaultdict(float) for _ in range(size + 1)]
    rows[size][size] = _SPREAD_OF_THE_ADVANTAGE**-2
    for pair, weight in zip(pairs, weights, strict=True):
        signs = ((pair.first, 1), (pair.second, -1), (size, 1))
        for row, sign in signs:
            for column, other_sign in signs:
                rows[row][column] += weight * sign * other_sign
    return rows


def _strengths(pairs: list[_Pair], size: int) -> list[float]:
    """By Newton's method; the advantage comes last."""
    strengths = [0.0] * (size + 1)
    for _ in range(_MOST_STEPS):
        slopes = [0.0] * size + [-strengths[size] / _SPREAD_OF_THE_ADVANTAGE**2]
        for pair in pairs:
            surplus = pair.points - pair.games * _expected(pair, strengths)
            slopes[pair.first] += surplus
            slopes[pair.second] -= surplus
            slopes[size] += surplus
        step = linear.solve(_information(pairs, _weights(pairs, strengths), size), slopes)
        if (longest := max(map(abs, step))) < 1e-5:
            break
        part = min(1.0, _LONGEST_STEP / longest)
        strengths = [own + part * change for own, change in zip(strengths, step, strict=True)]
    return strengths


def _variances(
    pairs: list[_Pair], weights: list[float], groups: list[list[int]], size: int
) -> list[float]:
    """Of each strength against its group's average, and of the advantage."""
    rows = _information(pairs, weights, size)
    if size > _MOST_SOLVED_EXACTLY:  # as if the opponents' ratings were known
        return [1 / row[at] for at, row in enumerate(rows)]
    matrix = [[row.get(column, 0.0) for column in range(size + 1)] for row in rows]
    # Holding each group's sum makes the matrix invertible, and adds a variance that is known.
    added: Counter[int] = Counter()
    for group in groups:
        for row in group:
            added[row] = len(group) ** 2
            for column in group:
                matrix[row][column] += 1
    inverse = linear.diagonal_of_inverse(matrix)
    return [own - (1 / added[at] if at < size else 0) for at, own in enumerate(inverse)]
