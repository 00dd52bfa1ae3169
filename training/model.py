"""The evaluation's weights as arrays, trained on games by TD(lambda).

Each pair of holes has a small weight of its own, plus weights that it shares with similar pairs,
such as those in the same rows or at the same offset. Rare pairs then learn from common ones.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from starnotation import Rules
from starnotation.engine.evaluation import UNITS_PER_MOVE, Weights
from starnotation.rules import board

_X = [x - 12 for x, _ in board.COORDINATES]
_ROW = [row for _, row in board.COORDINATES]
# The lambda of TD(lambda): how much later positions count in a target, against the next one.
_LAMBDA = 0.9
# The lead decides games. The sum of both seats' moves left only keeps the scale true.
_WEIGHT_OF_THE_SUM = 0.25
_BATCH, _MIN_STEPS, _EPOCHS = 1024, 500, 2


class _SharedWeights:
    """Pairs of holes with the same `key` share one weight. A key of None means no weight."""

    def __init__(self, key: Callable[[int, int], Hashable], rate: float, decay: float) -> None:
        numbers: dict[Hashable, int] = {None: 0}
        keys = [key(a, b) for a in board.HOLES for b in board.HOLES]
        self.index = np.array([numbers.setdefault(one, len(numbers)) for one in keys])
        self.values, self._mean, self._square = np.zeros((3, len(numbers)))
        self._rate, self._decay, self._steps = rate, decay, 0

    def matrix(self) -> Any:
        return self.values[self.index].reshape(len(_X), -1)

    def step(self, gradient: Any, rate_scale: float) -> None:
        """Take one step of the Adam optimiser."""
        total_gradient = np.bincount(self.index, gradient.ravel()) + self._decay * self.values
        self._steps += 1
        self._mean += 0.1 * (total_gradient - self._mean)
        self._square += 0.002 * (total_gradient**2 - self._square)
        spread = np.sqrt(self._square / (1 - 0.998**self._steps)) + 1e-5
        self.values -= rate_scale * self._rate * self._mean / spread
        self.values[0] = 0


def _symmetric_key(a: int, b: int) -> Hashable:
    return tuple(min(sorted((a, b)), sorted((board.MIRRORED[a], board.MIRRORED[b]))))


def _offset(a: int, b: int) -> tuple[int, int]:
    return _ROW[b] - _ROW[a], abs(_X[b] - _X[a])


def _may_meet(a: int, b: int) -> bool:
    """An opponent's piece that is well behind can no longer help or block."""
    return a != b and _ROW[b] - _ROW[a] >= -2


def _hop_class(a: int, b: int) -> Hashable:
    """Short hops never leave one of four classes of hole; the two of odd rows are mirror images."""
    one, other = ((_ROW[hole] % 2, (_X[hole] + _ROW[hole]) // 2 % 2) for hole in (a, b))
    return min(one, (1, 0)) if a != b and one == other else None


class Model:
    def __init__(self, rules: Rules) -> None:
        self._own = [
            _SharedWeights(lambda a, b: min(a, board.MIRRORED[a]) if a == b else None, 0.01, 0),
            _SharedWeights(
                lambda a, b: (*sorted((_ROW[a], _ROW[b])),) if a != b else None, 0.001, 1e-4
            ),
            _SharedWeights(lambda a, b: _offset(*sorted((a, b))) if a != b else None, 0.001, 1e-4),
            _SharedWeights(
                _hop_class,
                0.001,
                1e-4,
            ),
            _SharedWeights(lambda a, b: _symmetric_key(a, b) if a != b else None, 0.001, 4e-3),
        ]
        self._opponent = [
            _SharedWeights(lambda a, b: _offset(a, b) if _may_meet(a, b) else None, 0.0005, 1e-3),
            _SharedWeights(
                lambda a, b: (_ROW[a], _ROW[b]) if _may_meet(a, b) else None, 0.0005, 1e-3
            ),
            _SharedWeights(
                lambda a, b: (
                    min((a, b), (board.MIRRORED[a], board.MIRRORED[b])) if _may_meet(a, b) else None
                ),
                0.001,
                8e-3,
            ),
        ]
        # To begin with, a piece needs a move for each three holes that it is from the far tip.
        away = (
            np.array([board.distance(hole, 120) + abs(_X[hole]) / 20 for hole in board.HOLES]) / 3
        )
        away[[*rules.targets[0]]] -= 0.3
        holes = self._own[0]
        holes.values[holes.index[:: len(_X) + 1]] = away - away[[*rules.targets[0]]].mean()

    def _matrices(self) -> tuple[Any, Any]:
        """Each pair appears twice in `own`, so every weight off its diagonal is halved."""
        own, opponent = (
            sum(part.matrix() for part in parts) for parts in (self._own, self._opponent)
        )
        return ((own + np.diag(np.diag(own))) / 2).astype(np.float32), opponent.astype(np.float32)

    def weights(self) -> Weights:
        own, opponent = (
            sum(part.matrix() for part in parts) for parts in (self._own, self._opponent)
        )
        return Weights(
            *(np.rint(matrix * UNITS_PER_MOVE).astype(int).tolist() for matrix in (own, opponent))
        )

    def learn(self, games: Sequence[Any], seed: int) -> float:
        """Train on the games, and return the root mean square error of the lead, in moves."""
        cells = np.frombuffer(b"".join(b"".join(game.cells) for game in games), np.uint8)
        cells = cells.reshape(-1, len(_X))
        movers = np.concatenate([game.movers for game in games])
        is_trained = ~np.concatenate([game.random_moves for game in games])
        rng, rows = np.random.default_rng(seed), np.flatnonzero(is_trained)
        steps = max(_MIN_STEPS, _EPOCHS * len(rows) // _BATCH)
        errors = []
        for step in range(steps):
            if step % (steps // 2 + 1) == 0:
                targets = self._targets(cells, movers, is_trained)
            batch = rng.choice(rows, _BATCH)
            errors.append(self._step(cells[batch], targets[batch], 1.02 - step / steps))
        return float(np.sqrt(np.mean(errors[-50:])))

    def _moves_left(self, cells: Any) -> tuple[Any, Any, Any]:
        """Return each seat's moves left, and its own and the other's pieces from its side."""
        own, opponent = self._matrices()
        ours = np.concatenate([cells == 1, cells[:, ::-1] == 2]).astype(np.float32)
        theirs = np.concatenate([cells == 2, cells[:, ::-1] == 1]).astype(np.float32)
        left = np.einsum("ij,ij->i", ours @ own + theirs @ opponent.T, ours)
        return left.reshape(2, -1).T, ours, theirs

    def _targets(self, cells: Any, movers: Any, is_trained: Any) -> Any:
        """Compute the TD(lambda) targets. Nothing is carried back across a random move."""
        parts = range(0, len(cells), 16 * _BATCH)
        left = np.concatenate([self._moves_left(cells[at : at + 16 * _BATCH])[0] for at in parts])
        left[movers < 0] = 0
        made = np.stack([movers == 0, movers == 1], axis=1)
        nearer = made + (1 - _LAMBDA) * np.roll(left, -1, axis=0)
        targets = left.copy()
        for _ in range(40):
            later = nearer + _LAMBDA * np.roll(targets, -1, axis=0)
            targets = np.where(is_trained[:, None], later, left).astype(np.float32)
        return targets

    def _step(self, cells: Any, targets: Any, rate_scale: float) -> float:
        left, ours, theirs = self._moves_left(cells)
        error = left - targets
        lead, total = error[:, 0] - error[:, 1], _WEIGHT_OF_THE_SUM * error.sum(axis=1)
        weighted = ours * (np.concatenate([total + lead, total - lead]) / len(cells))[:, None]
        own = weighted.T @ ours
        for part in self._own:
            part.step((own + np.diag(np.diag(own))) / 2, rate_scale)
        opponent = weighted.T @ theirs
        for part in self._opponent:
            part.step(opponent, rate_scale)
        return float(np.mean(lead**2))
