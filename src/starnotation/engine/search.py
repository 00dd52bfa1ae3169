"""The board that the searches work on, and the alpha-beta search.

The board wraps the kernel's, and updates a Zobrist hash and the evaluation incrementally. A move's
*gain* is how much it improves the mover's evaluation, in hundredths of a move. A generated move is
packed into one integer, `gain * 16384 + start * 128 + end`, so that moves sort by gain.

The search is between the seat to move and one opponent. Any other seat is a *bystander*, and plays
the move with the largest gain. It is a negamax principal variation search with a transposition
table, late move reductions and futility pruning. A *value* is the lead of the side to move, in
hundredths of a move. Cython compiles this module with `search.pxd`.
"""

import random

from starnotation.engine.evaluation import Weights, rotation_to_blue
from starnotation.engine.limits import Limit, SearchBudget
from starnotation.rules.board import opposite
from starnotation.rules.kernel import Board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

# A row of weights is padded from 121 to 128, so that the C compiler can vectorise loops over it.
_HOLES, _ROW_SIZE, _MAX_PIECES = 121, 128, 15
_MOVE_STACK_SIZE = 32768
_WIN = 30000
WIN = _WIN  # Compiled, `_WIN` is a C variable, which Python cannot import.
_TEMPO = 50  # Having the move is worth half a move.
_HASH_SIZE = 1 << 17
_MAX_PLY = 96
# Above this index, the move stack may not have room for another list of moves.
_MAX_STACK_BASE = 32768 - 15 * 121
_LOWER_BOUND, _UPPER_BOUND = 1, 2
# Below the root, moves that gain less than this are not searched.
_MIN_GAIN = -60
# Near the leaves, a move is assumed to be worth at most this much more than its gain.
_FUTILITY_MARGIN = 25
# The first moves of a node are searched without a reduction.
_FULL_DEPTH_MOVES = 2
# A node searches at most this many moves, plus two for each ply of remaining depth.
_BASE_MOVE_COUNT = 8
# A legal move at the root of the search: its gain, start and end.
RootMove = tuple[int, int, int]


def _gain(move: int) -> int:
    return move >> 14


def _start(move: int) -> int:
    return move >> 7 & 127


def _end(move: int) -> int:
    return move & 127


def zeros(size: int) -> list[int]:
    """Return the initial value of a C array. `size` must match its size in the `.pxd`."""
    return [0] * size


class SearchBoard:
    def __init__(self, rules: Rules, weights: Weights) -> None:
        self.rules, self.budget = rules, SearchBudget(Limit())
        self._nodes_granted = self._nodes_left = 0
        self.has_opposite_seats = rules.seats[1:] == (opposite(rules.seats[0]),)
        if rules.pieces == "any":  # The opponent weights were fitted for full sets.
            self.has_opposite_seats = False
        # The weights, rotated for each seat. A piece's is at `seat * _ROW_SIZE + a`, and a pair's
        # at `(seat * _HOLES + a) * _ROW_SIZE + b`. An opponent weight is what the seat's piece on
        # `a` adds to the cost of the opposite seat's piece on `b`.
        self.single_weights = zeros(6 * _ROW_SIZE)
        self.pair_weights = zeros(6 * _HOLES * _ROW_SIZE)
        self.opponent_weights = zeros(2 * _HOLES * _ROW_SIZE)
        self._weights, self._weighed_counts = weights, [0] * len(rules.seats)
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
        self.set_position(Position.start(rules))

    def _load_weights(self, seat: int, count: int) -> None:
        """Rotate the weights for a seat that has this many pieces."""
        colour = self.rules.seats[seat]
        own, opposed = self._weights.own_for(count), self._weights.opponent
        ours, theirs = rotation_to_blue(colour), rotation_to_blue(opposite(colour))
        for a in range(_HOLES):
            row = (seat * _HOLES + a) * _ROW_SIZE
            self.single_weights[seat * _ROW_SIZE + a] = own[ours[a]][ours[a]]
            for b in range(_HOLES):
                self.pair_weights[row + b] = own[ours[a]][ours[b]] if a != b else 0
                if self.has_opposite_seats:
                    # The search compares leads, so our own cost counts as the opponent's gain.
                    their_cost = opposed[theirs[b]][theirs[a]]
                    self.opponent_weights[row + b] = their_cost - opposed[ours[a]][ours[b]]
        self._weighed_counts[seat] = count

    def set_position(self, position: Position) -> None:
        rules = self.rules.kernel_rules
        if position.rules != self.rules or max(position.cells) > rules.seats:
            raise ValueError("this position is not of these rules")
        for seat in range(rules.seats):
            count = position.cells.count(seat + 1) if rules.has_any_count else rules.pieces
            if count != self._weighed_counts[seat]:
                self._load_weights(seat, count)
        self.board = Board(rules, position.cells, position.played)
        self.hash_key, self.piece_counts = 0, zeros(6)
        for at in range(rules.seats * _ROW_SIZE):
            self.costs[at] = self.single_weights[at]
        for owner in range(7):
            self.empty_in_target[owner] = 0
        for hole in range(_HOLES):
            seat = self.board.cells[hole] - 1
            if seat < 0:
                self.empty_in_target[self.board.rules.target_of[hole]] += 1
                continue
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
        return (self._doubled_moves_left(opponent) - self._doubled_moves_left(seat)) // 2

    def _doubled_moves_left(self, seat: int) -> int:
        """`costs` count a pair of pieces for each of the two, so a single piece is added again."""
        total = 0
        for index in range(self.piece_counts[seat]):
            at = seat * _ROW_SIZE + self.pieces[seat * _MAX_PIECES + index]
            total += self.costs[at] + self.single_weights[at]
        return total

    def sync_budget(self) -> int:
        """Give up the rest of the current batch of nodes, and return how many have been used."""
        self.budget.nodes += self._nodes_granted - self._nodes_left
        self._nodes_granted, self._nodes_left, self.is_exhausted = 0, 0, False
        return self.budget.nodes

    def allow(self, fraction: float) -> None:
        """Let the searches run until this fraction of the budget is used."""
        self.sync_budget()
        self.budget.fraction = fraction

    def count_node(self) -> None:
        """Count one node, and ask the budget for another batch when this one is used up."""
        if self._nodes_left <= 0 and not self.is_exhausted:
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
        indexes = self.piece_index
        indexes[first], indexes[second] = indexes[second], indexes[first]
        self.pieces[indexes[first]], self.pieces[indexes[second]] = first, second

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

    def holes_to_fill(self, seat: int) -> int:
        """Return how many pieces must still enter a seat's target before the seat can win."""
        if not self.board.rules.has_any_count:
            return self.empty_in_target[seat + 1]
        outside = 0
        for index in range(seat * _MAX_PIECES, seat * _MAX_PIECES + self.piece_counts[seat]):
            outside += self.board.rules.target_of[self.pieces[index]] != seat + 1
        return min(outside, self.empty_in_target[seat + 1])

    def winner_after(self, start: int, end: int) -> int:
        """Return the seat that wins if this move is made, or -1. It need not be the mover."""
        board = self.board
        owner = board.rules.target_of[end]
        if not owner or self.holes_to_fill(owner - 1) != 1 or board.rules.target_of[start] == owner:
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
        for owner in range(board.rules.seats):
            may_end_game = may_end_game or self.holes_to_fill(owner) == 1
        for index in range(self.piece_counts[seat]):
            start = self.pieces[seat * _MAX_PIECES + index]
            start_cost = costs[seat * _ROW_SIZE + start]
            row = (seat * _HOLES + start) * _ROW_SIZE
            for at in range(1, board.find_destinations(start)):
                end = reached[at]
                gain = start_cost - costs[seat * _ROW_SIZE + end] + pair_weights[row + end]
                winner = self.winner_after(start, end) if may_end_game else -1
                if winner >= 0:
                    gain = _WIN if winner == seat else -_WIN
                moves[top] = gain * 16384 + start * 128 + end
                top += gain >= min_gain  # This keeps or drops the move without a branch.
        return top

    def root_moves(self) -> list[RootMove]:
        """Return the legal moves of the seat to move, with the largest gain first."""
        top = self.list_moves(self.board.place, 0, -_WIN)
        self._nodes_left += 1  # Even a limit of one node allows for listing them.
        listed = sorted([self.moves[at] for at in range(top)], reverse=True)
        return [(_gain(move), _start(move), _end(move)) for move in listed]


class Search:
    def __init__(self, search_board: SearchBoard) -> None:
        if search_board is None:
            raise ValueError("a search needs a search board")
        self._search_board = search_board
        # The transposition table. From its lowest bit, an entry holds the best move's start and end
        # (14 bits), the bound flags (2), the depth (8) and the value.
        self._hash_keys, self._hash_entries = zeros(_HASH_SIZE), zeros(_HASH_SIZE)
        # This is added to every key, so incrementing it clears the transposition table.
        self._generation = 0
        self._seat = self._opponent = self._lead = self._plies_left = 0

    def begin(self, opponent: int, clear_hash: bool) -> int:
        """Start a search of the board's position, and return the mover's static lead."""
        board = self._search_board.board
        if not 0 <= opponent < board.rules.seats or opponent == board.place:
            raise ValueError("the opponent must be another seat")
        self._plies_left = _MAX_PLY + 1
        if board.rules.move_limit:
            self._plies_left = max(0, min(self._plies_left, board.rules.move_limit - board.played))
        # Stored values cannot be reused if the pair of seats may differ or the move limit is near.
        if clear_hash or board.rules.seats > 2 or self._plies_left <= _MAX_PLY:
            self._generation += 1
        self._seat, self._opponent = board.place, opponent
        self._lead = self._search_board.lead(self._seat, opponent)
        return self._lead

    def search_move(self, move: tuple[int, int, int], depth: int, alpha: int, beta: int) -> int:
        """Return the value of a root move. It is meaningless if the budget is exhausted."""
        gain, start, end = move
        self._check_move(self._seat, start, end)
        if abs(gain) >= _WIN:
            return _WIN - 1 if gain > 0 else 1 - _WIN
        return self._search_child(
            self._seat, start, end, self._lead + gain, depth, 0, 0, alpha, beta
        )

    def principal_variation(self, start: int, end: int, max_length: int) -> list[tuple[int, int]]:
        """Return the expected line that starts with this move.

        It follows the transposition table, and takes the largest gain where there is no entry.
        """
        search_board, seat = self._search_board, self._seat
        self._check_move(seat, start, end)
        line = []
        while True:
            line.append((start, end))
            is_over = search_board.winner_after(start, end) >= 0
            search_board.make_move(seat, start, end)
            seat = self._next_seat(seat)
            if is_over or len(line) >= min(max_length, self._plies_left):
                break
            top = search_board.list_moves(seat, 0, -_WIN)
            if not top:
                break
            key = self._position_key(seat)
            slot = key & (_HASH_SIZE - 1)
            has_entry = self._hash_keys[slot] == key + self._generation
            self._pick_next_move(0, top, self._hash_entries[slot] & 16383 if has_entry else 0)
            start, end = _start(search_board.moves[0]), _end(search_board.moves[0])
        for start, end in reversed(line):
            search_board.make_move(search_board.board.cells[end] - 1, end, start)
        return line

    def _check_move(self, seat: int, start: int, end: int) -> None:
        cells = self._search_board.board.cells
        if not (0 <= start < 121 and 0 <= end < 121) or cells[start] != seat + 1 or cells[end]:
            raise ValueError("a move goes from the mover's piece to an empty hole")

    def _next_seat(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self._search_board.board.rules.seats else 0

    def _position_key(self, seat: int) -> int:
        return self._search_board.hash_key ^ self._search_board.zobrist_keys[6 * 128 + seat]

    def _search_child(
        self,
        seat: int,
        start: int,
        end: int,
        lead: int,
        depth: int,
        ply: int,
        base: int,
        alpha: int,
        beta: int,
    ) -> int:
        """Return the value of a move, where `lead` is the mover's static lead after it."""
        if ply + 1 >= self._plies_left:
            return 0
        if depth <= 1:
            return lead - _TEMPO
        self._search_board.make_move(seat, start, end)
        value = -self._negamax(
            self._next_seat(seat), -lead, depth - 1, ply + 1, base, -beta, -alpha
        )
        self._search_board.make_move(seat, end, start)
        return value

    def _negamax(
        self, seat: int, lead: int, depth: int, ply: int, base: int, alpha: int, beta: int
    ) -> int:
        """Return the value of the position. Its moves go on the move stack from index `base`."""
        search_board = self._search_board
        if ply >= self._plies_left:
            return 0
        if ply >= _MAX_PLY or base > _MAX_STACK_BASE:
            return lead + _TEMPO
        if seat != self._seat and seat != self._opponent:
            return self._play_bystander(seat, lead, depth, ply, base, alpha, beta)
        key, hash_move = self._position_key(seat), 0
        slot = key & (_HASH_SIZE - 1)
        if depth > 1 and self._hash_keys[slot] == key + self._generation:
            entry = self._hash_entries[slot]
            value, hash_move = entry >> 24, entry & 16383
            if entry >> 16 & 255 >= depth and (
                (value >= beta and entry >> 14 & _LOWER_BOUND)
                or (value <= alpha and entry >> 14 & _UPPER_BOUND)
            ):
                return value
        top = search_board.list_moves(seat, base, _MIN_GAIN)
        if top == base:
            return lead + _MIN_GAIN - _TEMPO
        self._pick_next_move(base, top, 0)
        best_gain = _gain(search_board.moves[base])
        if best_gain == _WIN:
            return _WIN - ply - 1
        if depth <= 1:
            return 0 if ply + 1 >= self._plies_left else lead + best_gain - _TEMPO
        if hash_move:
            self._pick_next_move(base, top, hash_move)
        best, original_alpha = -_WIN, alpha
        for move_index in range(min(top - base, _BASE_MOVE_COUNT + 2 * depth)):
            if move_index:
                self._pick_next_move(base + move_index, top, 0)
            move = search_board.moves[base + move_index]
            start, end, child_lead = _start(move), _end(move), lead + _gain(move)
            if move_index and depth == 2 and child_lead + _FUTILITY_MARGIN <= alpha:
                break
            value = alpha + 1
            # A late move must beat alpha in a reduced search, and then in a null-window search,
            # before it gets a full one. Reductions are even, so the same side moves last.
            if move_index >= _FULL_DEPTH_MOVES and depth > 3:
                reduced_depth = depth - (
                    4 if move_index >= 3 * _FULL_DEPTH_MOVES and depth > 5 else 2
                )
                value = self._search_child(
                    seat, start, end, child_lead, reduced_depth, ply, top, alpha, alpha + 1
                )
            if move_index and value > alpha:
                value = self._search_child(
                    seat, start, end, child_lead, depth, ply, top, alpha, alpha + 1
                )
            if not move_index or alpha < value < beta:
                value = self._search_child(
                    seat, start, end, child_lead, depth, ply, top, alpha, beta
                )
            if search_board.is_exhausted:
                return 0
            if value > best:
                best = value
                if value > alpha or not hash_move:
                    hash_move = move & 16383
                alpha = max(alpha, value)
                if alpha >= beta:
                    break
        bounds = _LOWER_BOUND if best > original_alpha else 0
        if best < beta:
            bounds |= _UPPER_BOUND
        entry = best  # Compiled, this widens the value to 64 bits before it is shifted.
        self._hash_keys[slot] = key + self._generation
        self._hash_entries[slot] = (
            entry * 16777216 + min(depth, 255) * 65536 + bounds * 16384 + hash_move
        )
        return best

    def _play_bystander(
        self, seat: int, lead: int, depth: int, ply: int, base: int, alpha: int, beta: int
    ) -> int:
        """Play a bystander's largest gain and search on. Its win is a loss for the root seat."""
        search_board, next_seat = self._search_board, self._next_seat(seat)
        top = search_board.list_moves(seat, base, 1 - _WIN)
        if top == base:
            return self._negamax(next_seat, lead, depth, ply + 1, base, alpha, beta)
        self._pick_next_move(base, top, 0)
        move = search_board.moves[base]
        if _gain(move) == _WIN:
            while next_seat != self._seat and next_seat != self._opponent:
                next_seat = self._next_seat(next_seat)
            return ply + 1 - _WIN if next_seat == self._seat else _WIN - ply - 1
        search_board.make_move(seat, _start(move), _end(move))
        value = self._negamax(next_seat, lead, depth, ply + 1, base, alpha, beta)
        search_board.make_move(seat, _end(move), _start(move))
        return value

    def _pick_next_move(self, first: int, top: int, hash_move: int) -> None:
        """Swap the hash move to index `first`, or the largest gain if the hash move is absent."""
        moves = self._search_board.moves
        best, best_move = first, moves[first]
        for at in range(first + 1, top):
            if moves[at] > best_move:
                best, best_move = at, moves[at]
        if hash_move:
            for at in range(first, top):
                if moves[at] & 16383 == hash_move:
                    best = at
        moves[first], moves[best] = moves[best], moves[first]
