"""A board that searches share: the kernel's, with each move's gain by the estimate.

Cython compiles this with `terrain.pxd`. A listed move is one integer, so that the largest gains
most: gain * 16384 + start * 128 + destination.
"""

import random

from starnotation.analysis.evaluation import Evaluator
from starnotation.analysis.limits import SearchBudget
from starnotation.rules.kernel import Board
from starnotation.rules.position import Position

_HOLES, _ROW, _MOST_PIECES = 121, 128, 15
_MOVE_STACK = 32768
_WIN = 30000
WIN = _WIN


def zeros(size: int) -> list[int]:
    """Compiled, this fills a C array, whose size in the `.pxd` must be the same."""
    return [0] * size


def _padded(values: list[int], size: int) -> list[int]:
    return values + zeros(size - len(values))


class SearchBoard:
    def __init__(self, estimate: Evaluator) -> None:
        self.evaluator, self.is_head_on = estimate, estimate.is_head_on
        self.alone = _padded(estimate.alone, 6 * _ROW)
        self.own = _padded(estimate.own, 6 * _HOLES * _ROW)
        self.foe = _padded(estimate.foe, 2 * _HOLES * _ROW)
        rng = random.Random(0)
        self.keys = [rng.getrandbits(62) for _ in range(7 * _ROW)]
        self.costs = zeros(6 * _ROW)
        self.pieces = zeros(6 * _MOST_PIECES)
        self.piece_at = zeros(_ROW)
        self.gaps = zeros(7)
        self.moves = zeros(_MOVE_STACK)
        self.arrange(Position.start(estimate.rules), None)

    def arrange(self, position: Position, budget: SearchBudget | None) -> None:
        table = self.evaluator.rules.table
        if position.rules != self.evaluator.rules or max(position.cells) > table.seats:
            raise ValueError("this position is not of these rules")
        self.board = Board(table, position.cells, position.played)
        self.budget, self._granted, self._unspent, self.is_spent = budget, 0, 0, False
        self.key, self.counts = 0, zeros(6)
        for at in range(table.seats * _ROW):
            self.costs[at] = self.alone[at]
        for owner in range(7):
            self.gaps[owner] = 0
        for hole in range(_HOLES):
            if not (cell := self.board.cells[hole]):
                self.gaps[self.board.table.target_of[hole]] += 1
                continue
            seat = cell - 1
            if self.counts[seat] == _MOST_PIECES:
                raise ValueError(f"a seat has at most {_MOST_PIECES} pieces")
            self.piece_at[hole] = seat * _MOST_PIECES + self.counts[seat]
            self.pieces[self.piece_at[hole]] = hole
            self.counts[seat] += 1
            self.key ^= self.keys[seat * _ROW + hole]
            for at in range(_HOLES):
                self.costs[seat * _ROW + at] += self.own[(seat * _HOLES + hole) * _ROW + at]
                if self.is_head_on:
                    self.costs[(1 - seat) * _ROW + at] += self.foe[
                        (seat * _HOLES + hole) * _ROW + at
                    ]

    def lead(self, seat: int, rival: int) -> int:
        """The rival's moves left less the seat's, in hundredths."""
        return self._left(rival, 0) - self._left(seat, 1)

    def _left(self, seat: int, with_foe: int) -> int:
        total = 0
        for index in range(self.counts[seat]):
            row = (seat * _HOLES + self.pieces[seat * _MOST_PIECES + index]) * _ROW
            total += self.alone[seat * _ROW + self.pieces[seat * _MOST_PIECES + index]]
            for other in range(index):
                total += self.own[row + self.pieces[seat * _MOST_PIECES + other]]
            if self.is_head_on and with_foe:
                for other in range(self.counts[1 - seat]):
                    total -= self.foe[row + self.pieces[(1 - seat) * _MOST_PIECES + other]]
        return total

    def resume(self) -> None:
        """Bring the budget's count up to date, and ask it anew: its share may have changed."""
        if self.budget is not None:
            self.budget.nodes += self._granted - self._unspent
        self._granted, self._unspent, self.is_spent = 0, 0, False

    def spend(self) -> None:
        """Count one node."""
        if self._unspent <= 0 and not self.is_spent and self.budget is not None:
            self.resume()
            self._granted = self._unspent = self.budget.grant()
            self.is_spent = not self._granted
        self._unspent -= 1

    def shift(self, seat: int, start: int, end: int) -> None:
        """Move a piece, but leave the costs. The same call the other way takes it back."""
        board = self.board
        board.relocate(start, end)
        self.piece_at[end] = self.piece_at[start]
        self.pieces[self.piece_at[end]] = end
        self.gaps[board.table.target_of[start]] += 1
        self.gaps[board.table.target_of[end]] -= 1
        self.key ^= self.keys[seat * _ROW + start] ^ self.keys[seat * _ROW + end]

    def swap_order(self, one: int, other: int) -> None:
        """Let the pieces on two holes change places in `pieces`."""
        self.piece_at[one], self.piece_at[other] = self.piece_at[other], self.piece_at[one]
        self.pieces[self.piece_at[one]], self.pieces[self.piece_at[other]] = one, other

    def move(self, seat: int, start: int, end: int) -> None:
        self.shift(seat, start, end)
        costs, weights = self.costs, self.own
        mine, came, went = seat * _ROW, (seat * _HOLES + end) * _ROW, (seat * _HOLES + start) * _ROW
        for at in range(_ROW):
            costs[mine + at] += weights[came + at] - weights[went + at]
        if self.is_head_on:
            weights, theirs = self.foe, (1 - seat) * _ROW
            for at in range(_ROW):
                costs[theirs + at] += weights[came + at] - weights[went + at]

    def winner_after(self, start: int, end: int) -> int:
        """The seat that wins by this move, which need not be the mover; or -1."""
        board = self.board
        owner = board.table.target_of[end]
        if not owner or self.gaps[owner] != 1 or board.table.target_of[start] == owner:
            return -1
        board.relocate(start, end)
        has_won = board.win_of(owner - 1)
        board.relocate(end, start)
        return owner - 1 if has_won else -1

    def list_moves(self, seat: int, base: int, least: int) -> int:
        """Put in `moves`, from `base`, those that gain at least `least`; returns where they end.

        There must be room for a full list. A win gains `WIN`, and another seat's win loses it.
        """
        self.spend()
        board, top = self.board, base
        costs, own, moves, reached = self.costs, self.own, self.moves, board.reached
        may_end = False
        for owner in range(1, board.table.seats + 1):
            may_end = may_end or self.gaps[owner] == 1
        for index in range(self.counts[seat]):
            start = self.pieces[seat * _MOST_PIECES + index]
            here, row = costs[seat * _ROW + start], (seat * _HOLES + start) * _ROW
            for at in range(1, board.find_destinations(start)):
                end = reached[at]
                gain = here - costs[seat * _ROW + end] + own[row + end]
                if may_end and (winner := self.winner_after(start, end)) >= 0:
                    gain = _WIN if winner == seat else -_WIN
                moves[top] = gain * 16384 + start * 128 + end
                top += gain >= least
        return top

    def gains(self) -> list[tuple[int, int, int]]:
        """The gain, start and destination of each move of the seat to move, best first."""
        top = self.list_moves(self.board.place, 0, -_WIN)
        listed = sorted([self.moves[at] for at in range(top)], reverse=True)
        return [(move >> 14, move >> 7 & 127, move & 127) for move in listed]
