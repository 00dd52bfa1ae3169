"""Fit the Bradley–Terry model with NumPy. Imported only when there are games to rate.

The parameters are each player's strength, in log-odds, and last the advantage of moving first.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A weak prior, with a standard deviation of 400 Elo. It keeps the advantage finite when the
# players never swapped seats.
_ADVANTAGE_PRECISION = 1 / math.log(10) ** 2
# The information matrix has a row and a column for each player, so its size must be limited.
_MAX_PLAYERS_FOR_MATRIX = 400
_MAX_NEWTON_STEPS, _MAX_STEP_SIZE = 100, 2.0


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

    def fit(self, draws: int) -> list[tuple[float, float]]:
        """Each parameter's estimate and variance, by Newton's method."""
        estimates = np.zeros(self._players + 1)
        for _ in range(_MAX_NEWTON_STEPS):
            expected, weights = self._predict(estimates)
            gradient = self._sum_by_parameter(self._points - self._games * expected)
            gradient[-1] -= _ADVANTAGE_PRECISION * estimates[-1]
            if self._has_matrix:
                step = np.linalg.solve(self._information(weights), gradient)
            else:
                step = self._step_without_matrix(weights, gradient)
            if (size := np.abs(step).max()) < 1e-5:
                break
            estimates += min(1.0, _MAX_STEP_SIZE / size) * step
        for group in self._groups:
            estimates[group] -= estimates[group].mean()
        _, weights = self._predict(estimates)
        # A draw varies less than a win or a loss, so draws narrow the intervals.
        variances = self._variances(weights) * max(0.05, 1 - draws / (4 * weights.sum() + 1))
        return list(zip(estimates.tolist(), variances.tolist(), strict=True))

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
        for _ in range(310):
            if error <= max(1e-10 * first_error, 1e-20):
                break
            product = self._sum_by_parameter(weights * self._leads(direction)) + ridge * direction
            length = error / (direction @ product)
            step, residual = step + length * direction, residual - length * product
            previous_error, error = error, float(residual @ (residual / diagonal))
            direction = residual / diagonal + error / previous_error * direction
        return step
