"""Fit the Bradley–Terry model with NumPy. Imported only when there are games to rate.

The parameters are each player's strength, in log-odds, and last the advantage of moving first.

Rate players by one Bradley–Terry fit of all their two-seat games. A draw is half a win.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from starnotation.ratings.elo import Z_95, Sample

Floats = NDArray[np.float64]

# A weak prior, with a standard deviation of 400 Elo. It keeps the advantage finite when the
# players never swapped seats.
_ADVANTAGE_PRECISION = 1 / math.log(10) ** 2
# The information matrix has a row and a column for each player, so its size must be limited.
_MAX_PLAYERS_FOR_MATRIX = 2000
_MAX_NEWTON_STEPS, _MAX_STEP_SIZE = 100, 2.0
# The variance of one imaginary game, which keeps a few equal results from looking certain.
_PRIOR_VARIANCE = 0.25

# Pairs of games from one opening: the indices of the two pairings, the first mover's points in
# each game, and the number of such pairs.
GamePairs = tuple[int, int, float, float, int]


class Model:
    """Each pairing is the first mover, the second, their games, and the first mover's points.

    The strengths in each of the `groups` average 0.
    """

    def __init__(
        self, pairings: Sequence[tuple[int, int, float, float]], groups: list[list[int]]
    ) -> None:
        first, second, self._games, self._points = map(np.array, zip(*pairings, strict=True))
        self._first, self._second, self._groups = first, second, groups
        self._players = sum(map(len, groups))
        self._has_matrix = self._players <= _MAX_PLAYERS_FOR_MATRIX

    def fit(self, single_draws: int, pairs: Sequence[GamePairs]) -> list[tuple[float, float]]:
        """Each parameter's estimate and variance, by Newton's method.

        `single_draws` counts the draws among the games that are in none of the `pairs`.
        """
        estimates = np.zeros(self._players + 1)
        for _ in range(_MAX_NEWTON_STEPS):
            expected, weights = self._predict(estimates)
            gradient = self._sum_by_parameter(self._points - self._games * expected)
            gradient[-1] -= _ADVANTAGE_PRECISION * estimates[-1]
            if self._has_matrix:
                step = np.linalg.solve(self._information(weights), gradient).astype(np.float64)
            else:
                step = self._step_without_matrix(weights, gradient)
            # Along a ladder the strengths spread far apart, so the limit is on their differences.
            if (size := np.abs(self._leads(step)).max()) < 1e-6:
                break
            estimates += min(1.0, _MAX_STEP_SIZE / size) * step
        for group in self._groups:
            estimates[group] -= estimates[group].mean()
        expected, weights = self._predict(estimates)
        variances = self._variances(weights)
        variances[:-1] *= self._dispersion(expected, single_draws, pairs, second_sign=-1)
        variances[-1] *= self._dispersion(expected, single_draws, pairs, second_sign=1)
        return list(zip(estimates.tolist(), variances.tolist(), strict=True))

    def _dispersion(
        self, expected: Floats, single_draws: int, pairs: Sequence[GamePairs], second_sign: int
    ) -> float:
        """How much the samples vary, relative to independent games with no draws.

        A pair tells of the players by the difference of its two first movers' points, and of the
        first move by their sum.
        """
        variances = expected * (1 - expected)
        excess = -single_draws / 4  # a draw varies less than a win or a loss
        if pairs:
            one, other, points, other_points, counts = map(np.array, zip(*pairs, strict=True))
            residuals = points - expected[one] + second_sign * (other_points - expected[other])
            # The fit has used up some of the pairs' degrees of freedom.
            freedom = max(0.0, 1 - (self._players - len(self._groups)) * 2 / self._games.sum())
            excess += counts @ (residuals**2 - freedom * (variances[one] + variances[other]))
        return max(0.05, 1 + excess / float(self._games @ variances + _PRIOR_VARIANCE))

    def _leads(self, parameters: Floats) -> Floats:
        """The first mover's lead in each pairing."""
        leads: Floats = parameters[self._first] - parameters[self._second] + parameters[-1]
        return leads

    def _predict(self, estimates: Floats) -> tuple[Floats, Floats]:
        """For each pairing, the first mover's expected score and the variance of its points."""
        expected = 0.5 + np.tanh(self._leads(estimates) / 2) / 2
        return expected, np.maximum(self._games * expected * (1 - expected), 1e-9)

    def _sum_by_parameter(self, values: Floats, second_sign: int = -1) -> Floats:
        as_first = np.bincount(self._first, values, self._players)
        as_second = np.bincount(self._second, values, self._players)
        return np.append(as_first + second_sign * as_second, values.sum())

    def _information(self, weights: Floats) -> Floats:
        """Fisher's information matrix, made invertible by a penalty on each group's sum."""
        matrix = np.zeros((self._players + 1, self._players + 1))
        terms = ((self._first, 1), (self._second, -1), (np.full_like(self._first, -1), 1))
        for rows, row_sign in terms:
            for columns, column_sign in terms:
                np.add.at(matrix, (rows, columns), row_sign * column_sign * weights)
        matrix[-1, -1] += _ADVANTAGE_PRECISION
        for group in self._groups:
            matrix[np.ix_(group, group)] += 1
        return matrix

    def _information_diagonal(self, weights: Floats) -> Floats:
        diagonal = self._sum_by_parameter(weights, second_sign=1)
        diagonal[-1] += _ADVANTAGE_PRECISION
        return diagonal

    def _variances(self, weights: Floats) -> Floats:
        if not self._has_matrix:  # treat the opponents' ratings as known
            return 1 / self._information_diagonal(weights)
        variances = np.linalg.inv(self._information(weights)).diagonal().astype(np.float64)
        for group in self._groups:
            variances[group] -= 1 / len(group) ** 2  # what the penalty added
        return variances

    def _step_without_matrix(self, weights: Floats, gradient: Floats) -> Floats:
        """Newton's step by conjugate gradients, because NumPy has no sparse solver.

        A dense matrix for 20,000 players would take 3.2 GB.
        """
        diagonal = self._information_diagonal(weights)
        # The ridge keeps rounding errors from shifting a whole group.
        ridge = 1e-9 * diagonal
        ridge[-1] += _ADVANTAGE_PRECISION
        step, residual, direction = np.zeros_like(gradient), gradient, gradient / diagonal
        error = first_error = float(residual @ direction)
        for _ in range(2 * self._players):
            if error <= max(1e-10 * first_error, 1e-20):
                break
            product = self._sum_by_parameter(weights * self._leads(direction)) + ridge * direction
            length = error / (direction @ product)
            step, residual = step + length * direction, residual - length * product
            previous_error, error = error, float(residual @ (residual / diagonal))
            direction = residual / diagonal + error / previous_error * direction
        return step


_ELO_PER_LOG_ODDS = 400 / math.log(10)


class Rating(NamedTuple):
    """A rating in Elo points, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, strength: float, variance: float) -> "Rating":
        margin = Z_95 * math.sqrt(max(0.0, variance))
        values = (strength, strength - margin, strength + margin)
        # Adding 0.0 turns -0.0 into 0.0.
        return cls(*(round(_ELO_PER_LOG_ODDS * value, 1) + 0.0 for value in values))


@dataclass
class Ratings:
    """`groups` lists the sets of players who never met each other, largest first. Each averages 0.

    `unbeaten` lists the sets of players who won every game against players outside the set, and
    `winless` those who lost every such game.
    """

    players: dict[str, Rating] = field(default_factory=dict)
    first_move: Rating | None = None
    groups: list[list[str]] = field(default_factory=list)
    unbeaten: list[list[str]] = field(default_factory=list)
    winless: list[list[str]] = field(default_factory=list)


class _Pairing(NamedTuple):
    """The games between two players, by index. `points` are those of the one who moved first."""

    first: int
    second: int
    games: float
    points: float


def fit(samples: Mapping[Sample, int]) -> Ratings:
    """Rate the players from the number of each sample. Games with an unnamed player are ignored."""
    samples = {sample: count for sample, count in samples.items() if None not in sample[0].names}
    if not samples:
        return Ratings()

    games: Counter[tuple[str | None, ...]] = Counter()
    points: dict[tuple[str | None, ...], float] = defaultdict(float)
    for sample, count in samples.items():
        for result in sample:
            games[result.names] += count
            points[result.names] += count * result.points
    names = sorted({name for players in games for name in players if name})
    index: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    pairings = [
        _Pairing(index[first], index[second], count, points[first, second])
        for (first, second), count in games.items()
    ]
    # An edge leads from a player to each opponent against whom they scored.
    edges = [(pair.first, pair.second) for pair in pairings if pair.points]
    edges += [(pair.second, pair.first) for pair in pairings if pair.points < pair.games]
    groups = _strong_components(len(names), edges + [(end, start) for start, end in edges])
    components = _strong_components(len(names), edges)
    component_of = {player: n for n, players in enumerate(components) for player in players}

    model = Model(pairings + _virtual_draws(pairings, component_of), groups)
    row = {players: number for number, players in enumerate(games)}
    pairs = [
        (row[sample[0].names], row[sample[1].names], sample[0].points, sample[1].points, count)
        for sample, count in samples.items()
        if len(sample) == 2
    ]
    draws = sum(n for sample, n in samples.items() if len(sample) == 1 and sample[0].points == 0.5)
    *ratings, first_move = (Rating.of(*estimate) for estimate in model.fit(draws, pairs))

    sweeps = {(component_of[start], component_of[end]) for start, end in edges}
    winners = {winner for winner, loser in sweeps if winner != loser}
    losers = {loser for winner, loser in sweeps if winner != loser}

    def named(sets: Iterable[list[int]]) -> list[list[str]]:
        lists = ([names[player] for player in sorted(players)] for players in sets)
        return sorted(lists, key=lambda players: (-len(players), players))

    return Ratings(
        players=dict(zip(names, ratings, strict=True)),
        first_move=first_move,
        groups=named(groups),
        unbeaten=named(components[n] for n in winners - losers),
        winless=named(components[n] for n in losers - winners),
    )


def _strong_components(size: int, edges: list[tuple[int, int]]) -> list[list[int]]:
    """The strongly connected components of a directed graph, by Kosaraju's algorithm."""
    successors, predecessors = defaultdict(list), defaultdict(list)
    for start, end in edges:
        successors[start].append(end)
        predecessors[end].append(start)
    finished: list[int] = []
    seen: set[int] = set()
    stack = [(-1, iter(range(size)))]  # an extra root that leads to every node
    while stack:
        node = next((node for node in stack[-1][1] if node not in seen), None)
        if node is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(node)
            stack.append((node, iter(successors[node])))
    components, unassigned = [], seen
    for root in reversed(finished):
        if root in unassigned:
            unassigned.remove(root)
            component = [root]
            for node in component:
                reached = unassigned.intersection(predecessors[node])
                component += reached
                unassigned -= reached
            components.append(component)
    return components


def _virtual_draws(pairings: list[_Pairing], component_of: dict[int, int]) -> list[_Pairing]:
    """A perfect score has no finite rating, so one extra draw is spread over its games."""
    sweeps = [pair for pair in pairings if component_of[pair.first] != component_of[pair.second]]
    games: dict[int, float] = defaultdict(float)
    for pair in sweeps:
        games[component_of[pair.first]] += pair.games
        games[component_of[pair.second]] += pair.games
    draws = []
    for pair in sweeps:
        share = pair.games / max(games[component_of[pair.first]], games[component_of[pair.second]])
        draws.append(_Pairing(pair.first, pair.second, share, share / 2))
    return draws
