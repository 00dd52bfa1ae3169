"""Alpha-beta between the seat to move and one rival; any other seat plays what gains it most.

A value is a lead in hundredths of a move, for whichever of the two moves next. Having the move is
worth half of one. Cython compiles this with `search.pxd`.
"""

from starnotation.analysis.search_board import WIN, SearchBoard, zeros

_WIN = WIN
_TURN = 50
_SLOTS = 1 << 17
_DEEPEST = 96
_LAST_BASE = 32768 - 15 * 121
_LOWER_BOUND, _UPPER_BOUND = 1, 2
# A move that loses this much at once is not looked at below the root.
_WORST_GAIN = -60
# How much more than its gain a move next to the leaves may turn out to be worth.
_MARGIN = 25
_UNREDUCED = 2
_WIDTH = 8


class Search:
    def __init__(self, search_board: SearchBoard) -> None:
        if search_board is None:
            raise ValueError("a search needs a terrain")
        self._search_board = search_board
        # What is known of a position: its key, and its value, depth, bounds and best move.
        self._keys, self._known = zeros(_SLOTS), zeros(_SLOTS)
        self._salt = 0
        self._seat = self._rival = self._lead = self._room = 0

    def begin(self, rival: int, forget: bool) -> int:
        """Start on the terrain's position, and return the mover's lead as it stands."""
        board = self._search_board.board
        if not 0 <= rival < board.table.seats or rival == board.place:
            raise ValueError("the rival is another seat")
        self._room = _DEEPEST + 1
        if board.table.move_limit:
            self._room = max(0, min(self._room, board.table.move_limit - board.played))
        # Values depend on who the two are, and on the moves left before a draw.
        self._salt += forget or board.table.seats > 2 or self._room <= _DEEPEST
        self._seat, self._rival = board.place, rival
        self._lead = self._search_board.lead(self._seat, rival)
        return self._lead

    def value_of(self, move: tuple[int, int, int], depth: int, alpha: int, beta: int) -> int:
        """For a move from the terrain's `gains`. It means nothing once the budget is spent."""
        gain, start, end = move
        self._require_piece_and_room(self._seat, start, end)
        if abs(gain) >= _WIN:
            return _WIN - 1 if gain > 0 else 1 - _WIN
        return self._after(self._seat, start, end, self._lead + gain, depth, 0, 0, alpha, beta)

    def line_after(self, start: int, end: int, most: int) -> list[tuple[int, int]]:
        """The moves that are expected, from this one on: those found best, else those that gain."""
        search_board, seat = self._search_board, self._seat
        self._require_piece_and_room(seat, start, end)
        line = []
        while True:
            line.append((start, end))
            is_over = search_board.winner_after(start, end) >= 0
            search_board.move(seat, start, end)
            seat = self._next(seat)
            if is_over or len(line) >= min(most, self._room):
                break
            if not (top := search_board.list_moves(seat, 0, -_WIN)):
                break
            key = self._key(seat)
            is_known = self._keys[key & (_SLOTS - 1)] == key + self._salt
            self._bring_first(0, top, self._known[key & (_SLOTS - 1)] & 16383 if is_known else 0)
            start, end = search_board.moves[0] >> 7 & 127, search_board.moves[0] & 127
        for start, end in reversed(line):
            search_board.move(search_board.board.cells[end] - 1, end, start)
        return line

    def _require_piece_and_room(self, seat: int, start: int, end: int) -> None:
        cells = self._search_board.board.cells
        if not (0 <= start < 121 and 0 <= end < 121) or cells[start] != seat + 1 or cells[end]:
            raise ValueError("a move goes from the mover's piece to an empty hole")

    def _next(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self._search_board.board.table.seats else 0

    def _key(self, seat: int) -> int:
        return self._search_board.key ^ self._search_board.keys[6 * 128 + seat]

    def _after(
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
        """The value of a move, given the mover's lead once it is made."""
        if ply + 1 >= self._room:
            return 0
        if depth <= 1:
            return lead - _TURN
        self._search_board.move(seat, start, end)
        value = -self._value(self._next(seat), -lead, depth - 1, ply + 1, base, -beta, -alpha)
        self._search_board.move(seat, end, start)
        return value

    def _value(
        self, seat: int, lead: int, depth: int, ply: int, base: int, alpha: int, beta: int
    ) -> int:
        search_board = self._search_board
        if ply >= self._room:
            return 0
        if ply >= _DEEPEST or base > _LAST_BASE:
            return lead + _TURN
        if seat != self._seat and seat != self._rival:
            return self._past_bystander(seat, lead, depth, ply, base, alpha, beta)
        key, favourite = self._key(seat), 0
        slot = key & (_SLOTS - 1)
        if depth > 1 and self._keys[slot] == key + self._salt:
            known = self._known[slot]
            value, favourite = known >> 24, known & 16383
            if known >> 16 & 255 >= depth and (
                (value >= beta and known >> 14 & _LOWER_BOUND)
                or (value <= alpha and known >> 14 & _UPPER_BOUND)
            ):
                return value
        top = search_board.list_moves(seat, base, _WORST_GAIN)
        if top == base:
            return lead + _WORST_GAIN - _TURN
        self._bring_first(base, top, 0)
        if search_board.moves[base] >> 14 == _WIN:
            return _WIN - ply - 1
        if depth <= 1:
            return 0 if ply + 1 >= self._room else lead + (search_board.moves[base] >> 14) - _TURN
        if favourite:
            self._bring_first(base, top, favourite)
        best, floor = -_WIN, alpha
        for tried in range(min(top - base, _WIDTH + 2 * depth)):
            if tried:
                self._bring_first(base + tried, top, 0)
            move = search_board.moves[base + tried]
            start, end, ahead = move >> 7 & 127, move & 127, lead + (move >> 14)
            if tried and depth == 2 and ahead + _MARGIN <= alpha:
                break
            value = alpha + 1
            # Later moves are first looked at less deeply, by a move for each side.
            if tried >= _UNREDUCED and depth > 3:
                less = depth - (4 if tried >= 3 * _UNREDUCED and depth > 5 else 2)
                value = self._after(seat, start, end, ahead, less, ply, top, alpha, alpha + 1)
            if tried and value > alpha:
                value = self._after(seat, start, end, ahead, depth, ply, top, alpha, alpha + 1)
            if not tried or alpha < value < beta:
                value = self._after(seat, start, end, ahead, depth, ply, top, alpha, beta)
            if search_board.is_spent:
                return 0
            if value > best:
                best = value
                if value > alpha or not favourite:
                    favourite = move & 16383
                alpha = max(alpha, value)
                if alpha >= beta:
                    break
        bounds = _LOWER_BOUND * (best > floor) + _UPPER_BOUND * (best < beta)
        known = best
        self._keys[slot] = key + self._salt
        self._known[slot] = known * 16777216 + min(depth, 255) * 65536 + bounds * 16384 + favourite
        return best

    def _past_bystander(
        self, seat: int, lead: int, depth: int, ply: int, base: int, alpha: int, beta: int
    ) -> int:
        search_board, following = self._search_board, self._next(seat)
        top = search_board.list_moves(seat, base, 1 - _WIN)
        if top == base:
            return self._value(following, lead, depth, ply + 1, base, alpha, beta)
        self._bring_first(base, top, 0)
        move = search_board.moves[base]
        if move >> 14 == _WIN:
            while following != self._seat and following != self._rival:
                following = self._next(following)
            return ply + 1 - _WIN if following == self._seat else _WIN - ply - 1
        search_board.move(seat, move >> 7 & 127, move & 127)
        value = self._value(following, lead, depth, ply + 1, base, alpha, beta)
        search_board.move(seat, move & 127, move >> 7 & 127)
        return value

    def _bring_first(self, first: int, top: int, favourite: int) -> None:
        """The favourite, if it is listed; else the move that gains most."""
        moves = self._search_board.moves
        best, most = first, moves[first]
        for at in range(first + 1, top):
            if moves[at] > most:
                best, most = at, moves[at]
        if favourite:
            for at in range(first, top):
                if moves[at] & 16383 == favourite:
                    best = at
        moves[first], moves[best] = moves[best], moves[first]
