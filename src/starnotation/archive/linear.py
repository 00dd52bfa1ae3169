"""The two pieces of linear algebra that ratings need, as NumPy is only an extra."""

import math
from operator import mul

# For each row, its entries by column.
Sparse = list[dict[int, float]]


def _dot(one: list[float], other: list[float]) -> float:
    return float(sum(map(mul, one, other)))


def solve(matrix: Sparse, wanted: list[float]) -> list[float]:
    """A solution, by conjugate gradients. The matrix is symmetric and positive semidefinite."""
    # The small part keeps rounding from growing along the directions that change nothing.
    diagonal = [row[at] * (1 + 1e-9) for at, row in enumerate(matrix)]
    found, rest, direction = [0.0] * len(wanted), wanted, [0.0] * len(wanted)
    size = first_size = 0.0
    for _ in range(10 + min(2 * len(wanted), 300)):
        scaled = [left / own for left, own in zip(rest, diagonal, strict=True)]
        before, size = size, _dot(rest, scaled)
        first_size = first_size or size
        if size <= 1e-10 * first_size or size < 1e-20:
            break
        kept = size / before if before else 0.0
        direction = [new + kept * old for new, old in zip(scaled, direction, strict=True)]
        image = [
            sum(map(mul, row.values(), map(direction.__getitem__, row))) + 1e-9 * own * part
            for row, own, part in zip(matrix, diagonal, direction, strict=True)
        ]
        length = size / _dot(direction, image)
        found = [own + length * part for own, part in zip(found, direction, strict=True)]
        rest = [left - length * part for left, part in zip(rest, image, strict=True)]
    return found


def diagonal_of_inverse(matrix: list[list[float]]) -> list[float]:
    """By Cholesky's factor. The matrix is symmetric and positive definite."""
    lower: list[list[float]] = []
    for row in matrix:
        own: list[float] = []
        for above, entry in zip(lower, row, strict=False):
            own.append((entry - _dot(own, above)) / above[-1])
        lower.append([*own, math.sqrt(max(row[len(own)] - _dot(own, own), 1e-12))])
    diagonal = []
    for first in range(len(matrix)):
        column = [1 / lower[first][-1]]
        for row in lower[first + 1 :]:
            column.append(-_dot(column, row[first:]) / row[-1])
        diagonal.append(_dot(column, column))
    return diagonal
