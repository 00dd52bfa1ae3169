"""Alpha-beta search between the seat to move and one opponent.

It is a negamax principal variation search with a transposition table, late move reductions and
futility pruning. Any other seat is a bystander, and plays the move with the largest gain.

A value is the lead of the side to move, in hundredths of a move. Cython compiles this module with
`search.pxd`.
"""

from starnotation.analysis.search_board import WIN, SearchBoard, zeros

_WIN = WIN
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


def _gain(move: int) -> int:
    return move >> 14


def _start(move: int) -> int:
    return move >> 7 & 127


def _end(move: int) -> int:
    return move & 127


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
            if not (top := search_board.list_moves(seat, 0, -_WIN)):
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
        if _gain(search_board.moves[base]) == _WIN:
            return _WIN - ply - 1
        if depth <= 1:
            return (
                0
                if ply + 1 >= self._plies_left
                else lead + _gain(search_board.moves[base]) - _TEMPO
            )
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
        bounds = _LOWER_BOUND * (best > original_alpha) + _UPPER_BOUND * (best < beta)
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
