"""One seat's shortest way to the finish while the others stand still.

A beam finds a short way, and a full search then shows that none is shorter, or finds one that is.
Cython compiles this with `race.pxd`.
"""

from starnotation.analysis.search_board import SearchBoard, zeros

_HOLES, _ROW, _MOST_PIECES = 121, 128, 15
_WIDEST, _LONGEST = 2048, 64
WIDEST = _WIDEST
_MOST_FOUND = 131072
_SLOTS = 1 << 17
_RANKS = 2048
_WORST_GAIN = -70
Line = list[tuple[int, int]]


class RaceSolver:
    def __init__(self, search_board: SearchBoard) -> None:
        if search_board is None:
            raise ValueError("a race needs a terrain")
        self._search_board = search_board
        self._seat = self._count = self._salt = 0
        # The beam: each member's holes and estimate, for this move and the next.
        self._holes = zeros(2 * _WIDEST * _MOST_PIECES)
        self._left = zeros(2 * _WIDEST)
        # A way on is member * 16384 + start * 128 + destination; `_taken` has each move's members.
        self._found, self._found_left = zeros(_MOST_FOUND), zeros(_MOST_FOUND)
        self._taken = zeros(_LONGEST * _WIDEST)
        self._tally = zeros(_RANKS)
        self._seen, self._too_few = zeros(_SLOTS), zeros(_SLOTS)

    def _begin(self, seat: int) -> None:
        if not 0 <= seat < self._search_board.board.table.seats:
            raise ValueError(f"there is no seat {seat}")
        self._seat, self._count = seat, self._search_board.counts[seat]
        self._salt += 1

    def by_beam(self, seat: int, width: int, fewer_than: int, is_budgeted: bool) -> Line | None:
        """A finish of fewer moves, keeping the `width` most hopeful positions after each."""
        self._begin(seat)
        search_board, width = self._search_board, max(1, min(width, _WIDEST))
        home = [search_board.pieces[seat * _MOST_PIECES + index] for index in range(self._count)]
        for index in range(self._count):
            self._holes[index] = home[index]
        self._left[0], size, line = 0, 1, None
        try:
            for made in range(min(fewer_than - 1, _LONGEST)):
                now, found = (made & 1) * _WIDEST, 0
                for member in range(size):
                    self._stand_as(now + member)
                    found = self._ways_on(member, self._left[now + member], found, width)
                    if found < 0 or (search_board.is_spent and is_budgeted):
                        break
                if found < 0:
                    line = self._way_to(made, -found)
                if found <= 0 or (search_board.is_spent and is_budgeted):
                    break
                size = self._keep_best(made, found, width)
        finally:
            for index in range(self._count):
                self._holes[index] = home[index]
            self._stand_as(0)
        return line

    def _stand_as(self, member: int) -> None:
        """Move pieces until they stand as the member's do, in the same order."""
        search_board, first = self._search_board, self._seat * _MOST_PIECES
        for index in range(self._count):
            wanted = self._holes[member * _MOST_PIECES + index]
            if not search_board.board.cells[wanted]:
                search_board.shift(self._seat, search_board.pieces[first + index], wanted)
            elif search_board.pieces[first + index] != wanted:
                search_board.swap_order(search_board.pieces[first + index], wanted)

    def _ways_on(self, member: int, left: int, found: int, width: int) -> int:
        """Add the new positions one move on; returns their count, or minus a move that finishes."""
        search_board, seat = self._search_board, self._seat
        search_board.spend()
        board, may_finish = search_board.board, search_board.gaps[seat + 1] == 1
        slots = _SLOTS if width > 256 else _SLOTS >> 4
        for index in range(self._count):
            start = search_board.pieces[seat * _MOST_PIECES + index]
            here, lifted = (
                self._cost(start, start),
                search_board.key ^ search_board.keys[seat * _ROW + start],
            )
            for at in range(1, board.find_destinations(start)):
                end = board.reached[at]
                way = member * 16384 + start * 128 + end
                if may_finish and search_board.winner_after(start, end) == seat:
                    return -way
                gain, key = (
                    here - self._cost(end, start),
                    lifted ^ search_board.keys[seat * _ROW + end],
                )
                if gain < _WORST_GAIN or found == _MOST_FOUND:
                    continue
                if self._seen[key & (slots - 1)] != key + self._salt:
                    self._seen[key & (slots - 1)] = key + self._salt
                    if search_board.winner_after(start, end) < 0:
                        self._found[found], self._found_left[found] = way, left - gain
                        found += 1
        return found

    def _cost(self, hole: int, lifted: int) -> int:
        """What a piece on `hole` adds to the moves left, without the one on `lifted`."""
        search_board, seat = self._search_board, self._seat
        own, pieces, row = search_board.own, search_board.pieces, (seat * _HOLES + hole) * _ROW
        cost = search_board.alone[seat * _ROW + hole] - own[row + lifted]
        for index in range(seat * _MOST_PIECES, seat * _MOST_PIECES + self._count):
            cost += own[row + pieces[index]]
        return cost

    def _keep_best(self, made: int, found: int, width: int) -> int:
        least = self._found_left[0]
        for at in range(found):
            least = min(least, self._found_left[at])
        for at in range(found):
            self._tally[min(self._found_left[at] - least, _RANKS - 1)] += 1
        worst, room = 0, width
        while worst < _RANKS - 1 and self._tally[worst] < room and width - room < found:
            room -= self._tally[worst]
            worst += 1
        now, then, size = (made & 1) * _WIDEST, (1 - (made & 1)) * _WIDEST, 0
        for at in range(found):
            rank, way = min(self._found_left[at] - least, _RANKS - 1), self._found[at]
            self._tally[rank] = 0
            if rank > worst or (rank == worst and not room):
                continue
            room -= rank == worst
            for index in range(self._count):
                hole = self._holes[(now + (way >> 14)) * _MOST_PIECES + index]
                moved = way & 127 if hole == way >> 7 & 127 else hole
                self._holes[(then + size) * _MOST_PIECES + index] = moved
            self._left[then + size] = self._found_left[at]
            self._taken[made * _WIDEST + size] = way
            size += 1
        return size

    def _way_to(self, made: int, way: int) -> Line:
        line = [(way >> 7 & 127, way & 127)]
        for earlier in range(made - 1, -1, -1):
            way = self._taken[earlier * _WIDEST + (way >> 14)]
            line.insert(0, (way >> 7 & 127, way & 127))
        return line

    def by_trying_all(self, seat: int, most: int, is_budgeted: bool) -> Line | None:
        """A finish of at most that many moves. None means none, unless the budget is spent."""
        self._begin(seat)
        line: Line = []
        return line if self._finishes(min(most, 16), 0, line, is_budgeted) else None

    def _finishes(self, most: int, base: int, line: Line, is_budgeted: bool) -> bool:
        search_board, seat = self._search_board, self._seat
        # A move fills one hole of the target at most.
        spare, slot = most - search_board.gaps[seat + 1], search_board.key & (_SLOTS - 1)
        if spare < 0 or most <= 0:
            return False
        if self._seen[slot] == search_board.key + self._salt and self._too_few[slot] >= most:
            return False
        search_board.spend()
        board, top = search_board.board, base
        for index in range(self._count):
            start = search_board.pieces[seat * _MOST_PIECES + index]
            is_outside = board.table.target_of[start] != seat + 1
            for at in range(1, board.find_destinations(start) if spare or is_outside else 0):
                end = board.reached[at]
                if spare or board.table.target_of[end] == seat + 1:
                    self._found[top] = start * 128 + end
                    top += 1
        for at in range(base, top):
            start, end = self._found[at] >> 7, self._found[at] & 127
            winner = search_board.winner_after(start, end)
            is_found = winner == seat
            if winner < 0 and most > 1:
                search_board.shift(seat, start, end)
                try:
                    is_found = self._finishes(most - 1, top, line, is_budgeted)
                finally:
                    search_board.shift(seat, end, start)
            if is_found:
                line.insert(0, (start, end))
            if is_found or (search_board.is_spent and is_budgeted):
                return is_found
        self._seen[slot], self._too_few[slot] = search_board.key + self._salt, most
        return False
