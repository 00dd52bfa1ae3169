"""Move generation, legality and wins. This is the only code that judges a move.

This is plain Python, which Cython compiles with the C types in `kernel.pxd`. Compiled code does not
check indexes, so every method that Python can call validates its holes and lengths first.

A route is a `bytes` of hole numbers, and is empty for a pass. A seat is identified by its `place`,
its index in turn order. A cell (or a `piece`) is that place plus one, and 0 for an empty hole.
"""

from typing import TYPE_CHECKING

from starnotation.problems.problem import FAULTS
from starnotation.rules import board

if TYPE_CHECKING:
    from starnotation.rules.ruleset import Rules

_HOLES = 121
_OFF_BOARD = board.OFF_BOARD

# `judge` returns an index into `FAULTS`. These are C integers when compiled.
_LEGAL = FAULTS.index(None)
_GAME_OVER = FAULTS.index("game-over")
_ILLEGAL_PASS = FAULTS.index("illegal-pass")
_NO_SUCH_HOLE = FAULTS.index("no-such-hole")
_NO_PIECE = FAULTS.index("no-piece")
_WRONG_SIDE = FAULTS.index("wrong-side")
_REVISIT = FAULTS.index("revisit")
_OCCUPIED = FAULTS.index("occupied")
_MIXED_MOVE = FAULTS.index("mixed-move")
_LEAVES_TARGET = FAULTS.index("leaves-target")
_CANNOT_HOP = FAULTS.index("cannot-hop")
_CLOSED_CORNER = FAULTS.index("closed-corner")

ENDINGS = (None, "filled", "anti-blocking", "move-limit")
_OPEN, _FILLED, _ANTI_BLOCKING, _MOVE_LIMIT = range(4)

_IS_COMPILED = __file__.endswith((".so", ".pyd"))
_X = board.FLAT_X
_ROW = board.FLAT_ROW
_NEXT = board.FLAT_NEXT
_HOP_OVER = board.FLAT_HOP_OVER
_HOP_LANDING = board.FLAT_HOP_LANDING
_HOP_COUNT = board.HOP_COUNT


class KernelRules:
    """A rule set as C integers and arrays. A `move_limit` of 0 means that there is no limit.

    `pieces` is the size of a target. With `has_any_count`, a seat may have fewer pieces.
    """

    def __init__(self, rules: "Rules") -> None:
        targets = rules.targets
        self.seats, self.pieces = len(targets), len(targets[0])
        holes = [hole for target in targets for hole in sorted(target)]
        if self.seats > 6 or self.pieces > 15 or len({*holes}) != self.seats * self.pieces:
            raise ValueError("there are at most six targets, of equal size and at most 15 holes")
        if not {*holes} <= {*board.HOLES}:
            raise ValueError("targets must consist of holes of the board")
        self.has_any_count = rules.pieces == "any"
        self.long_jumps = rules.jumps == "long"
        self.target_lock = rules.target_lock
        self.anti_blocking = rules.anti_blocking
        self.move_limit = rules.move_limit or 0
        self.free_passes = rules.passes == "free"
        # The holes of every target, seat by seat, padded to the size of the C array.
        self.targets = holes + [0] * (90 - len(holes))
        # For each hole, the piece whose target it is in, or 0.
        owners = [0] * _HOLES
        for index, hole in enumerate(holes):
            owners[hole] = index // self.pieces + 1
        self.target_of = owners
        self.has_closed_holes = rules.side_corners == "through"
        # For each hole, bit n is set if the seat in place n may not end a move there.
        closed_to = [0] * _HOLES
        if self.has_closed_holes:
            for place in range(self.seats):
                for hole in board.CORNER_OF.keys() - rules.homes[place] - targets[place]:
                    closed_to[hole] |= 1 << place
        self.closed_to = closed_to


class Board:
    """A game in progress. It is changed in place, so each caller makes its own."""

    def __init__(self, rules: KernelRules, cells: bytes, played: int) -> None:
        if rules is None or len(cells) != _HOLES:
            raise ValueError(f"a board has rules and {_HOLES} cells, not {len(cells)}")
        self.rules, self.played = rules, played
        self.place, self.round = played % rules.seats, played // rules.seats + 1
        self.canonical, self.fault_at = b"", 0
        # Compiled, `cells` is a pointer into this buffer, and the other three are C arrays.
        self._cells_buffer = bytearray(cells)
        self.cells = self._cells_buffer
        if not _IS_COMPILED:
            self.reached = bytearray(_HOLES)
            self._came_from = bytearray(_HOLES)
            self._scratch = bytearray(_HOLES)
        self._reached_count = 0
        self.ending, self.winner = _OPEN, -1
        for place in range(rules.seats - 1, -1, -1):
            ending = self.win_of(place)
            if ending:
                self.ending, self.winner = ending, place
        self._check_move_limit()

    def snapshot(self) -> bytes:
        return b"" + self.cells[:_HOLES]  # faster than bytes() when compiled

    def win_of(self, place: int) -> int:
        """Return the ending by which this seat has won, or `_OPEN` if it has not."""
        rules, own = self.rules, 0
        if rules.has_any_count and self._is_all_in_target(place + 1):
            return _FILLED
        for index in range(place * rules.pieces, (place + 1) * rules.pieces):
            cell = self.cells[rules.targets[index]]
            if not cell:
                return _OPEN
            own += cell == place + 1
        if own == rules.pieces:
            return _FILLED
        return _ANTI_BLOCKING if own and rules.anti_blocking else _OPEN

    def _is_all_in_target(self, piece: int) -> bool:
        has_a_piece = False
        for hole in range(_HOLES):
            if self.cells[hole] == piece:
                if self.rules.target_of[hole] != piece:
                    return False
                has_a_piece = True
        return has_a_piece

    def _check_move_limit(self) -> None:
        if not self.ending and 0 < self.rules.move_limit <= self.played:
            self.ending = _MOVE_LIMIT

    def relocate(self, start: int, end: int) -> None:
        """Put a piece on another hole, without advancing the turn or looking for a win."""
        self.cells[end] = self.cells[start]
        self.cells[start] = 0

    def play(self, route: bytes) -> None:
        """Make a move that is known to be legal."""
        size = len(route)
        if size:
            holes = route
            start, end = holes[0], holes[size - 1]
            if start >= _HOLES or end >= _HOLES:
                raise ValueError("a move must be between holes 0 to 120")
            self.relocate(start, end)
            owner = self.rules.target_of[end]
            ending = self.win_of(owner - 1) if owner else _OPEN
            if ending:
                self.ending, self.winner = ending, owner - 1
        self.played += 1
        self.place += 1
        if self.place == self.rules.seats:
            self.place = 0
            self.round += 1
        self._check_move_limit()

    def snapshots(self, routes: list[bytes]) -> list[bytes]:
        """Play legal moves, and return the cells before the first move and after each one."""
        seen = [self.snapshot()]
        for route in routes:
            self.play(route)
            seen.append(self.snapshot())
        return seen

    def _find_landings(self, hole: int) -> int:
        """Write the holes one hop away to `_scratch`, lowest first, and return their count.

        The moving piece must already be off the board, so that it cannot hop over itself.
        """
        cells, landings, count = self.cells, self._scratch, 0
        if not self.rules.long_jumps:
            for index in range(hole * 6, hole * 6 + _HOP_COUNT[hole]):
                # Written without a branch, because it would be mispredicted half the time.
                landings[count] = there = _HOP_LANDING[index]
                count += (cells[_HOP_OVER[index]] != 0) & (cells[there] == 0)
            return count
        for direction in range(6):
            # Walk to the first piece, then equally far beyond it over empty holes.
            there, gap = _NEXT[hole * 6 + direction], 1
            while there != _OFF_BOARD and not cells[there]:
                there = _NEXT[there * 6 + direction]
                gap += 1
            while there != _OFF_BOARD and gap:
                there = _NEXT[there * 6 + direction]
                gap -= 1
                if there != _OFF_BOARD and cells[there]:
                    there = _OFF_BOARD
            if there != _OFF_BOARD:
                index = count  # insertion sort
                while index and landings[index - 1] > there:
                    landings[index] = landings[index - 1]
                    index -= 1
                landings[index] = there
                count += 1
        return count

    def _breaks_target_lock(self, piece: int, here: int, there: int) -> bool:
        rules = self.rules
        return rules.target_of[here] == piece != rules.target_of[there] and rules.target_lock

    def _find_chains(self, start: int, until: int) -> None:
        """Fill `reached` with `start` and every hole that its piece can hop to.

        The search is breadth first with the lowest landing first, so the first chain to reach a
        hole is the canonical one. `_came_from[hole]` is the previous hole of that chain plus one,
        or 0 if the hole was not reached. The search stops early once it has reached `until`.
        """
        reached, came_from, landings = self.reached, self._came_from, self._scratch
        for index in range(self._reached_count):
            came_from[reached[index]] = 0
        piece = self.cells[start]
        self.cells[start] = 0
        reached[0], came_from[start] = start, start + 1
        expanded, count = 0, 1
        while expanded < count and not (until != _OFF_BOARD and came_from[until]):
            hole = reached[expanded]
            expanded += 1
            for index in range(self._find_landings(hole)):
                landing = landings[index]
                if not came_from[landing] and not self._breaks_target_lock(piece, hole, landing):
                    came_from[landing] = hole + 1
                    reached[count] = landing
                    count += 1
        self.cells[start] = piece
        self._reached_count = count

    def find_destinations(self, start: int) -> int:
        """Return `count` such that the piece on `start` can go to `reached[1:count]`."""
        self._find_chains(start, _OFF_BOARD)
        count = self._reached_count
        for index in range(start * 6, start * 6 + 6):
            there = _NEXT[index]
            if there == _OFF_BOARD or self.cells[there] or self._came_from[there]:
                continue
            if not self._breaks_target_lock(self.cells[start], start, there):
                self._came_from[there] = start + 1
                self.reached[count] = there
                count += 1
        self._reached_count = count
        if self.rules.has_closed_holes:
            return self._move_closed_holes_last(start)
        return count

    def _is_closed(self, piece: int, hole: int) -> bool:
        """Whether the rules forbid this piece to end a move on this hole."""
        return (self.rules.closed_to[hole] >> (piece - 1)) & 1 == 1

    def _move_closed_holes_last(self, start: int) -> int:
        """Reorder `reached` so that the legal destinations come first, and return where they end.

        The closed holes stay in `reached`, which the next search uses to clear `_came_from`.
        """
        reached, count = self.reached, 1
        for index in range(1, self._reached_count):
            if not self._is_closed(self.cells[start], reached[index]):
                reached[count], reached[index] = reached[index], reached[count]
                count += 1
        return count

    def _is_step(self, here: int, there: int) -> bool:
        # Neighbours are two files apart on a row, or one file and one row.
        files, rows = _X[here] - _X[there], _ROW[here] - _ROW[there]
        return files * files + 3 * rows * rows == 4

    def _found_route(self, start: int, end: int) -> bytes:
        """Return the route that the last search found, by following `_came_from` backwards."""
        index = _HOLES - 1
        self._scratch[index] = end
        while end != start:
            index -= 1
            self._scratch[index] = end = self._came_from[end] - 1
        return b"" + self._scratch[index:_HOLES]

    def routes_from(self, start: int) -> list[bytes]:
        """Return the canonical route to each destination of this piece, lowest first."""
        if not 0 <= start < _HOLES or not self.cells[start]:
            raise ValueError(f"there is no piece on hole {start}")
        routes: list[bytes] = []
        self._add_routes(start, routes)
        return routes

    def _add_routes(self, start: int, routes: list[bytes]) -> None:
        count, ends = self.find_destinations(start), self.reached
        for first in range(1, count):  # a selection sort, which needs no Python objects
            for index in range(first + 1, count):
                if ends[index] < ends[first]:
                    ends[first], ends[index] = ends[index], ends[first]
            routes.append(self._found_route(start, ends[first]))

    def legal_routes(self) -> list[bytes]:
        """Return the legal moves, sorted by start and destination. A legal pass comes last."""
        routes: list[bytes] = []
        if self.ending:
            return routes
        for start in range(_HOLES):
            if self.cells[start] == self.place + 1:
                self._add_routes(start, routes)
        if self.rules.free_passes or not routes:
            routes.append(b"")
        return routes

    def hop_landings(self, hole: int) -> list[int]:
        """Return the holes one hop away, ignoring the target lock."""
        if not 0 <= hole < _HOLES:
            raise ValueError(f"there is no hole {hole}")
        return [self._scratch[index] for index in range(self._find_landings(hole))]

    def judge(self, route: bytes) -> int:
        """Return the first rule that a move breaks, as an index into `FAULTS`, or 0 if it is legal.

        For an illegal move, `fault_at` is the index in `route` of the hole at fault. For a legal
        one, `canonical` is its canonical route, and is the same object as `route` if they are
        equal. A route with only a start and a destination stands for any chain that joins them.
        """
        fault = self._judge_route(route)
        if self.rules.has_closed_holes and not fault and route:
            last = len(route) - 1
            if self._is_closed(self.place + 1, route[last]):
                self.fault_at = last
                return _CLOSED_CORNER
        return fault

    def _judge_route(self, route: bytes) -> int:
        """Check everything about a move except whether it may end where it does."""
        self.canonical, self.fault_at = route, 0
        holes, size = route, len(route)
        if self.ending:
            return _GAME_OVER
        if not size:
            may_pass = self.rules.free_passes or self.legal_routes() == [route]
            return _LEGAL if may_pass else _ILLEGAL_PASS
        for index in range(size):
            if holes[index] >= _HOLES:
                self.fault_at = index
                return _NO_SUCH_HOLE
        start, end = holes[0], holes[size - 1]
        if self.cells[start] != self.place + 1:
            return _WRONG_SIDE if self.cells[start] else _NO_PIECE
        if size == 2:
            fault = self._first_bad_leg(route)
            if fault != _CANNOT_HOP:
                return fault
        self._find_chains(start, end)
        if size > 2:
            # If the whole route retraces the search, it is canonical and so also legal.
            index = size - 1
            while (
                index
                and holes[index] != start
                and self._came_from[holes[index]] == holes[index - 1] + 1
            ):
                index -= 1
            fault = self._first_bad_leg(route) if index else _LEGAL
            if fault or not index:
                return fault
        if end == start or not self._came_from[end]:
            self.fault_at = 1
            return _CANNOT_HOP
        self.canonical = self._found_route(start, end)
        return _LEGAL

    def _first_bad_leg(self, route: bytes) -> int:
        """Check the legs of a route in order, and return the first fault or `_LEGAL`."""
        holes, size = route, len(route)
        piece = self.cells[holes[0]]
        self.cells[holes[0]] = 0
        fault = _LEGAL
        for index in range(1, size):
            here, there = holes[index - 1], holes[index]
            is_step = self._is_step(here, there)
            first_visit = 0
            while holes[first_visit] != there:
                first_visit += 1
            if first_visit < index:
                fault = _REVISIT
            elif self.cells[there]:
                fault = _OCCUPIED
            elif is_step and size > 2:
                fault = _MIXED_MOVE
            elif self._breaks_target_lock(piece, here, there):
                fault = _LEAVES_TARGET
            elif not is_step and not self._is_hop(here, there):
                fault = _CANNOT_HOP
            if fault:
                self.fault_at = index
                break
        self.cells[holes[0]] = piece
        return fault

    def _is_hop(self, here: int, there: int) -> bool:
        for index in range(self._find_landings(here)):  # noqa: SIM110
            if self._scratch[index] == there:
                return True
        return False


def hopped_over(route: bytes) -> list[int]:
    """Return the holes that a legal route hops, if it has every landing. A step has none."""
    holes = []
    for leg in range(len(route) - 1):
        hole = board.HALFWAY[route[leg]].get(route[leg + 1])
        if hole is not None:
            holes.append(hole)
    return holes
