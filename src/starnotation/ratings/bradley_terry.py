"""Rating players by one Bradley–Terry fit of all their games. A draw is half a win.

The *parameters* are each player's strength, in log-odds, and last the advantage of moving first.
A *group* is a set of players who are linked by games; its strengths average 0. A *component* is a
set of players who all took points from each other, directly or through others. Between two
components one side won every game, which is a *sweep*.

NumPy is slow to load, so this module is imported only when there are games to rate.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from starnotation.ratings.elo import Estimate, Sample

Floats = NDArray[Any]
Graph = dict[int, set[int]]

# An interval needs a matrix with a row and a column for each player.
MAX_PLAYERS_FOR_INTERVALS = 2000
_ELO_PER_LOG_ODDS = 400 / math.log(10)
# A weak prior, with a standard deviation of 400 Elo. It keeps the advantage finite when the
# players never swapped seats.
_ADVANTAGE_PRECISION = 1 / math.log(10) ** 2
_MAX_STEPS, _MAX_STEP_SIZE, _TOLERANCE = 100_000, 2.0, 1e-16
# The variance of one imaginary game, which keeps a few equal results from looking certain.
_PRIOR_VARIANCE = 0.25


class Fit:
    """The ratings that some samples give. `quantile` sets the width of their intervals.

    `groups` has the number of each player's group, from 1 for the largest. `unbeaten` are the
    players of the components that only swept others, and `winless` of those that were only swept.
    """

    def __init__(self, samples: Mapping[Sample, int], quantile: float) -> None:
        names = sorted({name for sample in samples for name in sample[0].names})
        index = {name: number for number, name in enumerate(names)}
        self._players = players = len(names)
        # Each array has a row for each game of each distinct sample.
        rows: list[Any] = [
            (*map(index.get, result.names), result.points, count, number, len(sample) == 2)
            for number, (sample, count) in enumerate(samples.items())
            for result in sample
        ]
        first, second, score, count, self._sample, self._paired = map(
            np.array, zip(*rows, strict=True)
        )
        self._first, self._second, self._score, self._count = first, second, score, count

        took_points = {(one, other) for one, other, points, *_ in rows if points > 0}
        took_points |= {(other, one) for one, other, points, *_ in rows if points < 1}
        self._group = _components(players, took_points | {pair[::-1] for pair in took_points})
        by_size = Counter(self._group).most_common()
        numbers = {label: number for number, (label, _) in enumerate(by_size, 1)}
        self.groups = {name: numbers[self._group[index[name]]] for name in names}

        component = _components(players, took_points)
        sweeps = count * (component[first] != component[second])
        won, lost = (
            np.bincount(component[np.where(score, *sides)], sweeps, players)[component]
            for sides in ((first, second), (second, first))
        )
        self.unbeaten = [*compress(names, won * (lost == 0))]
        self.winless = [*compress(names, lost * (won == 0))]
        # A sweep has no finite rating, so one extra draw is spread over a component's sweeps.
        totals = (won + lost).clip(1)
        draws = sweeps / np.maximum(totals[first], totals[second])

        *ratings, self.first_move = self._estimates(
            count + draws, count * score + draws / 2, quantile
        )
        self.players = dict(zip(names, ratings, strict=True))

    def _estimates(self, games: Floats, points: Floats, quantile: float) -> list[Estimate]:
        """Find the likeliest parameters by conjugate gradients, in Polak and Ribière's form.

        Newton's method would need a matrix, which for 20,000 players would take 3.2 GB.
        """
        parameters, direction, last_gradient = np.zeros((3, self._players + 1))
        last_error: Any = math.inf
        for _ in range(_MAX_STEPS):
            # The first mover's expected score in each row, and the variance of the row's points.
            expected = 0.5 + np.tanh(self._leads(parameters) / 2) / 2
            self._weights = (games * expected * (1 - expected)).clip(1e-9)
            gradient = self._sum_by_parameter(points - games * expected)
            gradient[-1] -= _ADVANTAGE_PRECISION * parameters[-1]
            scaled = gradient / self._sum_by_parameter(self._weights, second_sign=1)
            error = gradient @ scaled
            if error < _TOLERANCE:
                break
            momentum = max(0.0, float(scaled @ (gradient - last_gradient) / last_error))
            direction = scaled + momentum * direction
            last_gradient, last_error = gradient, error
            curvature = direction @ self._information_times(direction)
            step = direction * (gradient @ direction) / curvature
            # Along a ladder the strengths spread far apart, so the limit is on their differences.
            parameters += step / max(1, abs(self._leads(step)).max() / _MAX_STEP_SIZE)
        group, strengths = self._group, parameters[:-1]
        strengths -= np.bincount(group, strengths)[group] / np.bincount(group)[group]
        figures = [parameters]
        if self._players <= MAX_PLAYERS_FOR_INTERVALS:
            margins = quantile * np.sqrt(self._variances(expected, games.sum()))
            figures += [parameters - margins, parameters + margins]
        elo = (_ELO_PER_LOG_ODDS * np.transpose(figures)).round(1) + 0.0  # turns -0.0 into 0.0
        return [Estimate(*row) for row in elo.tolist()]

    def _leads(self, parameters: Floats) -> Floats:
        """The first mover's lead in each row."""
        leads: Floats = parameters[self._first] - parameters[self._second] + parameters[-1]
        return leads

    def _sum_by_parameter(self, values: Floats, second_sign: int = -1) -> Floats:
        as_first = np.bincount(self._first, values, self._players)
        as_second = np.bincount(self._second, values, self._players)
        return np.append(as_first + second_sign * as_second, values.sum())

    def _information_times(self, vector: Floats) -> Floats:
        """Multiply by Fisher's information matrix, without building it."""
        product = self._sum_by_parameter(self._weights * self._leads(vector))
        product[-1] += _ADVANTAGE_PRECISION * vector[-1]
        return product

    def _variances(self, expected: Floats, games: float) -> Floats:
        """The model's variances, scaled by how much the samples really vary."""
        matrix = np.apply_along_axis(self._information_times, 1, np.identity(self._players + 1))
        # The pseudo-inverse holds each group's sum at 0.
        variances: Floats = abs(np.linalg.pinv(matrix, 1e-12, hermitian=True).diagonal())
        residuals = self._paired * np.sqrt(self._count) * (self._score - expected)
        # The fit has used up some of the pairs' degrees of freedom.
        freedom = max(0, 1 - 2 * (self._players - max(self.groups.values())) / games)
        modelled = freedom * (self._weights @ self._paired)
        modelled += self._count @ (~self._paired & (self._score == 0.5)) / 4  # a draw varies less
        # A pair tells of the players by the difference of its two first movers' points, and of
        # the first move by their sum.
        for part, signs in (
            (variances[:-1], np.sign(self._first - self._second)),
            (variances[-1:], 1),
        ):
            by_pair = np.bincount(self._sample, signs * residuals)
            excess = (by_pair @ by_pair - modelled) / (self._weights.sum() + _PRIOR_VARIANCE)
            part *= max(0.05, 1 + excess)
        return variances


def _components(size: int, edges: set[tuple[int, int]]) -> NDArray[Any]:
    """Label each node of a directed graph with the first node that it can reach both ways."""
    forward: Graph = defaultdict(set)
    backward: Graph = defaultdict(set)
    for start, end in edges:
        forward[start].add(end)
        backward[end].add(start)
    labels, unlabelled = np.arange(size), set(range(size))
    for node in range(size):
        if node in unlabelled:
            component = _reached(node, backward, _reached(node, forward, unlabelled))
            labels[[*component]] = node
            unlabelled -= component
    return labels


def _reached(start: int, graph: Graph, within: set[int]) -> set[int]:
    reached, queue = {start}, [start]
    for node in queue:
        new = (graph[node] & within) - reached
        reached |= new
        queue += new
    return reached
