"""Rating players by one Bradley–Terry fit of all their games. A draw is half a win.

The *parameters* are each player's strength, in log-odds, and last the advantage of moving first.
A *group* is a set of players who are linked by games; its strengths average 0. A *component* is a
set of players who all took points from each other, directly or through others. Between two
components one side won every game, which is a *sweep*.

NumPy is slow to load, so this module is imported only when there are games to rate.
"""

import math
from collections import defaultdict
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
_MAX_NEWTON_STEPS, _MAX_STEP_SIZE = 100, 2.0
# The variance of one imaginary game, which keeps a few equal results from looking certain.
_PRIOR_VARIANCE = 0.25


class Fit:
    """The ratings that some samples give. `quantile` sets the width of their intervals.

    `groups` come largest first. `unbeaten` are the players of the components that only swept
    others, and `winless` those of the components that were only swept.
    """

    def __init__(self, samples: Mapping[Sample, int], quantile: float) -> None:
        names = sorted({name for sample in samples for name in sample[0].names})
        index = {name: number for number, name in enumerate(names)}
        self._players = len(names)
        # Each array has a row for each game of each distinct sample.
        rows: list[tuple[Any, ...]] = [
            (*map(index.get, result.names), result.points, count, number, len(sample) == 2)
            for number, (sample, count) in enumerate(samples.items())
            for result in sample
        ]
        columns = map(np.array, zip(*rows, strict=True))
        self._first, self._second, self._score, self._count, self._sample, self._paired = columns

        took_from: Graph = defaultdict(set)
        gave_to: Graph = defaultdict(set)
        for first, second, score, *_ in rows:
            for player, opponent, points in (first, second, score), (second, first, 1 - score):
                if points:
                    took_from[player].add(opponent)
                    gave_to[opponent].add(player)
        met = {player: took_from[player] | gave_to[player] for player in index.values()}
        groups = self._components(met, met)
        self._groups = [np.flatnonzero(groups == label) for label in np.unique(groups)]
        self._groups.sort(key=len, reverse=True)
        self.groups = [[names[player] for player in group] for group in self._groups]

        components = self._components(took_from, gave_to)
        firsts, seconds = components[self._first], components[self._second]
        is_sweep = firsts != seconds
        winners = set(np.where(self._score, firsts, seconds)[is_sweep])
        losers = set(np.where(self._score, seconds, firsts)[is_sweep])
        self.unbeaten = [*compress(names, np.isin(components, [*winners - losers]))]
        self.winless = [*compress(names, np.isin(components, [*losers - winners]))]

        # A sweep has no finite rating, so one extra draw is spread over a component's sweeps.
        swept = is_sweep * self._count
        totals = np.bincount(firsts, swept, len(names)) + np.bincount(seconds, swept, len(names))
        draws = swept / np.maximum(totals[firsts], totals[seconds]).clip(1)
        self._games = self._count + draws
        self._points = self._count * self._score + draws / 2

        *ratings, self.first_move = self._estimates(quantile)
        self.players = dict(zip(names, ratings, strict=True))

    def _components(self, forward: Graph, backward: Graph) -> NDArray[np.int_]:
        """Label each player with the first of the players that they can reach both ways."""
        labels = np.arange(self._players)
        unlabelled = set(range(self._players))
        for player in range(self._players):
            if player in unlabelled:
                component = _reached(player, backward, _reached(player, forward, unlabelled))
                labels[[*component]] = player
                unlabelled -= component
        return labels

    def _estimates(self, quantile: float) -> list[Estimate]:
        """Find the likeliest parameters by Newton's method."""
        parameters = np.zeros(self._players + 1)
        for _ in range(_MAX_NEWTON_STEPS):
            # The first mover's expected score in each row, and the variance of the row's points.
            self._expected = 0.5 + np.tanh(self._leads(parameters) / 2) / 2
            self._weights = (self._games * self._expected * (1 - self._expected)).clip(1e-9)
            gradient = self._sum_by_parameter(self._points - self._games * self._expected)
            gradient[-1] -= _ADVANTAGE_PRECISION * parameters[-1]
            step = self._newton_step(gradient)
            # Along a ladder the strengths spread far apart, so the limit is on their differences.
            size = abs(self._leads(step)).max()
            if size < 1e-6:
                break
            parameters += min(1, _MAX_STEP_SIZE / size) * step
        for group in self._groups:
            parameters[group] -= parameters[group].mean()
        figures = [parameters]
        if self._players <= MAX_PLAYERS_FOR_INTERVALS:
            margins = quantile * np.sqrt(self._variances())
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

    def _newton_step(self, residual: Floats) -> Floats:
        """Solve by conjugate gradients, since a matrix for 20,000 players would take 3.2 GB."""
        diagonal = self._sum_by_parameter(self._weights, second_sign=1)
        step, direction = 0 * residual, residual / diagonal
        error = residual @ direction
        tolerance = 1e-10 * error + 1e-20
        for _ in range(2 * self._players):
            if error <= tolerance:
                break
            # The second term keeps rounding errors from shifting a whole group.
            product = self._information_times(direction) + 1e-9 * diagonal * direction
            length = error / (direction @ product)
            step += length * direction
            residual -= length * product
            previous_error, error = error, residual @ (residual / diagonal)
            direction = residual / diagonal + error / previous_error * direction
        return step

    def _variances(self) -> Floats:
        matrix = np.apply_along_axis(self._information_times, 1, np.identity(self._players + 1))
        for group in self._groups:
            matrix[np.ix_(group, group)] += 1  # a penalty on the group's sum makes it invertible
        variances: Floats = np.linalg.inv(matrix).diagonal().copy()
        for group in self._groups:
            variances[group] -= 1 / len(group) ** 2  # what the penalty added
        # A pair tells of the players by the difference of its two first movers' points, and of
        # the first move by their sum.
        variances[:-1] *= self._dispersion(np.sign(self._first - self._second))
        variances[-1] *= self._dispersion(1)
        return variances.clip(0)

    def _dispersion(self, signs: Floats | int) -> float:
        """How much the samples vary, relative to independent games with no draws."""
        residuals = self._paired * signs * np.sqrt(self._count) * (self._score - self._expected)
        by_pair = np.bincount(self._sample, residuals)
        # The fit has used up some of the pairs' degrees of freedom.
        freedom = max(0, 1 - 2 * (self._players - len(self._groups)) / self._games.sum())
        excess = by_pair @ by_pair - freedom * (self._weights @ self._paired)
        excess -= self._count @ (~self._paired & (self._score == 0.5)) / 4  # a draw varies less
        return float(max(0.05, 1 + excess / (self._weights.sum() + _PRIOR_VARIANCE)))


def _reached(start: int, graph: Graph, within: set[int]) -> set[int]:
    reached, queue = {start}, [start]
    for player in queue:
        new = (graph[player] & within) - reached
        reached |= new
        queue += new
    return reached
