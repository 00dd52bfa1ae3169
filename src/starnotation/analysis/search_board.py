"""The board that the alpha-beta search and the race solver work on.

It wraps the kernel's board, and updates a Zobrist hash and the evaluation incrementally. A move's
gain is how much it improves the mover's evaluation, in hundredths of a move.

A generated move is packed into one integer, `gain * 16384 + start * 128 + end`, so that moves sort
by gain. Cython compiles this module with `search_board.pxd`.
"""

import random

from starnotation.analysis.evaluation import Evaluator
from starnotation.analysis.limits import SearchBudget
from starnotation.rules.kernel import Board
from starnotation.rules.position import Position

_HOLES, _ROW_SIZE, _MAX_PIECES = 121, 128, 15
_MOVE_STACK_SIZE = 32768
_WIN = 30000
WIN = _WIN  # Compiled, `_WIN` is a C variable, which Python cannot import.
# A legal move at the root of the search: its gain, start and end.
RootMove = tuple[int, int, int]


def zeros(size: int) -> list[int]:
    """Return the initial value of a C array. `size` must match its size in the `.pxd`."""
    return [0] * size


def _padded(values: list[int], size: int) -> list[int]:
    return values + zeros(size - len(values))


class SearchBoard:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.has_opposite_seats = evaluator.has_opposite_seats
        self.single_weights = _padded(evaluator.single_weights, 6 * _ROW_SIZE)
        self.pair_weights = _padded(evaluator.pair_weights, 6 * _HOLES * _ROW_SIZE)
        self.opponent_weights = _padded(evaluator.opponent_weights, 2 * _HOLES * _ROW_SIZE)
        rng = random.Random(0)
        # One row of keys for each seat's pieces, and a last row for the seat to move.
        self.zobrist_keys = [rng.getrandbits(62) for _ in range(7 * _ROW_SIZE)]
        # For each seat and hole, what a piece there would add to the seat's moves left.
        self.costs = zeros(6 * _ROW_SIZE)
        # `pieces` lists each seat's holes, and `piece_index` maps a hole back into that list.
        self.pieces = zeros(6 * _MAX_PIECES)
        self.piece_index = zeros(_ROW_SIZE)
        # Indexed by seat + 1. Index 0 counts the holes that are in no target.
        self.empty_in_target = zeros(7)
        self.moves = zeros(_MOVE_STACK_SIZE)
        self.set_position(Position.start(evaluator.rules), None)

    def set_position(self, position: Position, budget: SearchBudget | None) -> None:
        rules = self.evaluator.rules.kernel_rules
        if position.rules != self.evaluator.rules or max(position.cells) > rules.seats:
            raise ValueError("this position is not of these rules")
        self.board = Board(rules, position.cells, position.played)
        self.budget = budget
        self._nodes_granted = 0
        self._nodes_left = 0
        self.is_exhausted = False
        self.hash_key, self.piece_counts = 0, zeros(6)
        for at in range(rules.seats * _ROW_SIZE):
            self.costs[at] = self.single_weights[at]
        for owner in range(7):
            self.empty_in_target[owner] = 0
        for hole in range(_HOLES):
            if not (cell := self.board.cells[hole]):
                self.empty_in_target[self.board.rules.target_of[hole]] += 1
                continue
            seat = cell - 1
            if self.piece_counts[seat] == _MAX_PIECES:
                raise ValueError(f"a seat has at most {_MAX_PIECES} pieces")
            self.piece_index[hole] = seat * _MAX_PIECES + self.piece_counts[seat]
            self.pieces[self.piece_index[hole]] = hole
            self.piece_counts[seat] += 1
            self.hash_key ^= self.zobrist_keys[seat * _ROW_SIZE + hole]
            row = (seat * _HOLES + hole) * _ROW_SIZE
            for at in range(_HOLES):
                self.costs[seat * _ROW_SIZE + at] += self.pair_weights[row + at]
                if self.has_opposite_seats:
                    self.costs[(1 - seat) * _ROW_SIZE + at] += self.opponent_weights[row + at]

    def lead(self, seat: int, opponent: int) -> int:
        """Return the opponent's moves left minus the seat's, in hundredths of a move."""
        # The opponent weights already hold the effect on both seats, so they are added once.
        return self._moves_left(opponent, False) - self._moves_left(seat, True)

    def _moves_left(self, seat: int, with_opponent: bool) -> int:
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
        """Report the nodes used to the budget, and give up the rest of the current batch."""
        if self.budget is not None:
            self.budget.nodes += self._nodes_granted - self._nodes_left
        self._nodes_granted, self._nodes_left, self.is_exhausted = 0, 0, False

    def count_node(self) -> None:
        """Count one node, and ask the budget for another batch when this one is used up."""
        if self._nodes_left <= 0 and not self.is_exhausted and self.budget is not None:
            self.sync_budget()
            self._nodes_granted = self._nodes_left = self.budget.grant()
            self.is_exhausted = not self._nodes_granted
        self._nodes_left -= 1

    def move_piece(self, seat: int, start: int, end: int) -> None:
        """Move a piece without updating `costs`. To undo it, swap `start` and `end`."""
        board = self.board
        board.relocate(start, end)
        self.piece_index[end] = self.piece_index[start]
        self.pieces[self.piece_index[end]] = end
        self.empty_in_target[board.rules.target_of[start]] += 1
        self.empty_in_target[board.rules.target_of[end]] -= 1
        self.hash_key ^= (
            self.zobrist_keys[seat * _ROW_SIZE + start] ^ self.zobrist_keys[seat * _ROW_SIZE + end]
        )

    def swap_piece_indexes(self, first: int, second: int) -> None:
        """Swap the entries of two occupied holes in `pieces`. The position does not change."""
        self.piece_index[first], self.piece_index[second] = (
            self.piece_index[second],
            self.piece_index[first],
        )
        self.pieces[self.piece_index[first]] = first
        self.pieces[self.piece_index[second]] = second

    def make_move(self, seat: int, start: int, end: int) -> None:
        """Move a piece and update `costs`. To undo it, swap `start` and `end`."""
        self.move_piece(seat, start, end)
        costs, weights = self.costs, self.pair_weights
        own_row = seat * _ROW_SIZE
        start_row = (seat * _HOLES + start) * _ROW_SIZE
        end_row = (seat * _HOLES + end) * _ROW_SIZE
        for at in range(_ROW_SIZE):
            costs[own_row + at] += weights[end_row + at] - weights[start_row + at]
        if self.has_opposite_seats:
            weights, opponent_row = self.opponent_weights, (1 - seat) * _ROW_SIZE
            for at in range(_ROW_SIZE):
                costs[opponent_row + at] += weights[end_row + at] - weights[start_row + at]

    def winner_after(self, start: int, end: int) -> int:
        """Return the seat that wins if this move is made, or -1. It need not be the mover."""
        board = self.board
        owner = board.rules.target_of[end]
        if not owner or self.empty_in_target[owner] != 1 or board.rules.target_of[start] == owner:
            return -1
        board.relocate(start, end)
        has_won = board.win_of(owner - 1)
        board.relocate(end, start)
        return owner - 1 if has_won else -1

    def list_moves(self, seat: int, base: int, min_gain: int) -> int:
        """Generate the moves that gain at least `min_gain`, and return the new top of the stack.

        They are stored in `moves` from index `base`, where there must be room for all legal moves.
        A winning move gains `WIN`, and a move that makes another seat win gains `-WIN`.
        """
        self.count_node()
        board, top = self.board, base
        costs = self.costs
        pair_weights = self.pair_weights
        moves = self.moves
        reached = board.reached
        may_end_game = False
        for owner in range(1, board.rules.seats + 1):
            may_end_game = may_end_game or self.empty_in_target[owner] == 1
        for index in range(self.piece_counts[seat]):
            start = self.pieces[seat * _MAX_PIECES + index]
            start_cost = costs[seat * _ROW_SIZE + start]
            row = (seat * _HOLES + start) * _ROW_SIZE
            for at in range(1, board.find_destinations(start)):
                end = reached[at]
                gain = start_cost - costs[seat * _ROW_SIZE + end] + pair_weights[row + end]
                if may_end_game and (winner := self.winner_after(start, end)) >= 0:
                    gain = _WIN if winner == seat else -_WIN
                moves[top] = gain * 16384 + start * 128 + end
                top += gain >= min_gain  # This keeps or drops the move without a branch.
        return top

    def root_moves(self) -> list[RootMove]:
        """Return the legal moves of the seat to move, with the largest gain first."""
        top = self.list_moves(self.board.place, 0, -_WIN)
        listed = sorted([self.moves[at] for at in range(top)], reverse=True)
        return [(move >> 14, move >> 7 & 127, move & 127) for move in listed]
