"""A board that searches share: the kernel's, with each move's gain by the estimate.

Cython compiles this with `terrain.pxd`. A listed move is one integer, so that the largest gains
most: gain * 16384 + start * 128 + destination.
"""

import random

from starnotation.analysis.evaluation import Evaluator
from starnotation.analysis.limits import SearchBudget
from starnotation.rules.kernel import Board
from starnotation.rules.position import Position

_HOLES, _ROW_SIZE, _MAX_PIECES = 121, 128, 15
_MOVE_STACK_SIZE = 32768
_WIN = 30000
WIN = _WIN


def zeros(size: int) -> list[int]:
    """Compiled, this fills a C array, whose size in the `.pxd` must be the same."""
    return [0] * size


def _padded(values: list[int], size: int) -> list[int]:
    return values + zeros(size - len(values))


class SearchBoard:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.has_opposite_seats = evaluator, evaluator.has_opposite_seats
        self.single_weights = _padded(evaluator.single_weights, 6 * _ROW_SIZE)
        self.pair_weights = _padded(evaluator.pair_weights, 6 * _HOLES * _ROW_SIZE)
        self.opponent_weights = _padded(evaluator.opponent_weights, 2 * _HOLES * _ROW_SIZE)
        rng = random.Random(0)
        self.zobrist_keys = [rng.getrandbits(62) for _ in range(7 * _ROW_SIZE)]
        self.costs = zeros(6 * _ROW_SIZE)
        self.pieces = zeros(6 * _MAX_PIECES)
        self.piece_index = zeros(_ROW_SIZE)
        self.empty_in_target = zeros(7)
        self.moves = zeros(_MOVE_STACK_SIZE)
        self.set_position(Position.start(evaluator.rules), None)

    def set_position(self, position: Position, budget: SearchBudget | None) -> None:
        table = self.evaluator.rules.table
        if position.rules != self.evaluator.rules or max(position.cells) > table.seats:
            raise ValueError("this position is not of these rules")
        self.board = Board(table, position.cells, position.played)
        self.budget, self._nodes_granted, self._nodes_left, self.is_exhausted = budget, 0, 0, False
        self.hash_key, self.piece_counts = 0, zeros(6)
        for at in range(table.seats * _ROW_SIZE):
            self.costs[at] = self.single_weights[at]
        for owner in range(7):
            self.empty_in_target[owner] = 0
        for hole in range(_HOLES):
            if not (cell := self.board.cells[hole]):
                self.empty_in_target[self.board.table.target_of[hole]] += 1
                continue
            seat = cell - 1
            if self.piece_counts[seat] == _MAX_PIECES:
                raise ValueError(f"a seat has at most {_MAX_PIECES} pieces")
            self.piece_index[hole] = seat * _MAX_PIECES + self.piece_counts[seat]
            self.pieces[self.piece_index[hole]] = hole
            self.piece_counts[seat] += 1
            self.hash_key ^= self.zobrist_keys[seat * _ROW_SIZE + hole]
            for at in range(_HOLES):
                self.costs[seat * _ROW_SIZE + at] += self.pair_weights[
                    (seat * _HOLES + hole) * _ROW_SIZE + at
                ]
                if self.has_opposite_seats:
                    self.costs[(1 - seat) * _ROW_SIZE + at] += self.opponent_weights[
                        (seat * _HOLES + hole) * _ROW_SIZE + at
                    ]

    def lead(self, seat: int, opponent: int) -> int:
        """The rival's moves left less the seat's, in hundredths."""
        return self._moves_left(opponent, 0) - self._moves_left(seat, 1)

    def _moves_left(self, seat: int, with_opponent: int) -> int:
        total = 0
        for index in range(self.piece_counts[seat]):
            row = (seat * _HOLES + self.pieces[seat * _MAX_PIECES + index]) * _ROW_SIZE
            total += self.single_weights[seat * _ROW_SIZE + self.pieces[seat * _MAX_PIECES + index]]
            for other in range(index):
                total += self.pair_weights[row + self.pieces[seat * _MAX_PIECES + other]]
            if self.has_opposite_seats and with_opponent:
                for other in range(self.piece_counts[1 - seat]):
                    total -= self.opponent_weights[
                        row + self.pieces[(1 - seat) * _MAX_PIECES + other]
                    ]
        return total

    def sync_budget(self) -> None:
        """Bring the budget's count up to date, and ask it anew: its share may have changed."""
        if self.budget is not None:
            self.budget.nodes += self._nodes_granted - self._nodes_left
        self._nodes_granted, self._nodes_left, self.is_exhausted = 0, 0, False

    def count_node(self) -> None:
        """Count one node."""
        if self._nodes_left <= 0 and not self.is_exhausted and self.budget is not None:
            self.sync_budget()
            self._nodes_granted = self._nodes_left = self.budget.grant()
            self.is_exhausted = not self._nodes_granted
        self._nodes_left -= 1

    def move_piece(self, seat: int, start: int, end: int) -> None:
        """Move a piece, but leave the costs. The same call the other way takes it back."""
        board = self.board
        board.relocate(start, end)
        self.piece_index[end] = self.piece_index[start]
        self.pieces[self.piece_index[end]] = end
        self.empty_in_target[board.table.target_of[start]] += 1
        self.empty_in_target[board.table.target_of[end]] -= 1
        self.hash_key ^= (
            self.zobrist_keys[seat * _ROW_SIZE + start] ^ self.zobrist_keys[seat * _ROW_SIZE + end]
        )

    def swap_piece_indexes(self, first: int, second: int) -> None:
        """Let the pieces on two holes change places in `pieces`."""
        self.piece_index[first], self.piece_index[second] = (
            self.piece_index[second],
            self.piece_index[first],
        )
        self.pieces[self.piece_index[first]], self.pieces[self.piece_index[second]] = first, second

    def make_move(self, seat: int, start: int, end: int) -> None:
        self.move_piece(seat, start, end)
        costs, weights = self.costs, self.pair_weights
        own_row, end_row, start_row = (
            seat * _ROW_SIZE,
            (seat * _HOLES + end) * _ROW_SIZE,
            (seat * _HOLES + start) * _ROW_SIZE,
        )
        for at in range(_ROW_SIZE):
            costs[own_row + at] += weights[end_row + at] - weights[start_row + at]
        if self.has_opposite_seats:
            weights, opponent_row = self.opponent_weights, (1 - seat) * _ROW_SIZE
            for at in range(_ROW_SIZE):
                costs[opponent_row + at] += weights[end_row + at] - weights[start_row + at]

    def winner_after(self, start: int, end: int) -> int:
        """The seat that wins by this move, which need not be the mover; or -1."""
        board = self.board
        owner = board.table.target_of[end]
        if not owner or self.empty_in_target[owner] != 1 or board.table.target_of[start] == owner:
            return -1
        board.relocate(start, end)
        has_won = board.win_of(owner - 1)
        board.relocate(end, start)
        return owner - 1 if has_won else -1

    def list_moves(self, seat: int, base: int, min_gain: int) -> int:
        """Put in `moves`, from `base`, those that gain at least `min_gain`; returns where they end.

        There must be room for a full list. A win gains `WIN`, and another seat's win loses it.
        """
        self.count_node()
        board, top = self.board, base
        costs, pair_weights, moves, reached = (
            self.costs,
            self.pair_weights,
            self.moves,
            board.reached,
        )
        may_end_game = False
        for owner in range(1, board.table.seats + 1):
            may_end_game = may_end_game or self.empty_in_target[owner] == 1
        for index in range(self.piece_counts[seat]):
            start = self.pieces[seat * _MAX_PIECES + index]
            start_cost, row = costs[seat * _ROW_SIZE + start], (seat * _HOLES + start) * _ROW_SIZE
            for at in range(1, board.find_destinations(start)):
                end = reached[at]
                gain = start_cost - costs[seat * _ROW_SIZE + end] + pair_weights[row + end]
                if may_end_game and (winner := self.winner_after(start, end)) >= 0:
                    gain = _WIN if winner == seat else -_WIN
                moves[top] = gain * 16384 + start * 128 + end
                top += gain >= min_gain
        return top

    def root_moves(self) -> list[tuple[int, int, int]]:
        """The gain, start and destination of each move of the seat to move, best first."""
        top = self.list_moves(self.board.place, 0, -_WIN)
        listed = sorted([self.moves[at] for at in range(top)], reverse=True)
        return [(move >> 14, move >> 7 & 127, move & 127) for move in listed]
