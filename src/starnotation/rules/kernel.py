"""Steps, hops, the lock, canonical routes and wins: the only code that moves a piece.

This is plain Python, which Cython compiles with the C types in `kernel.pxd`. Compiled, an index
is not checked, so every method that Python can call tests its holes and lengths first.

A route is the bytes of its holes' numbers; a pass has none. A seat is its place in turn order,
and a cell holds that place plus one, or 0 if the hole is empty.
"""

from typing import TYPE_CHECKING

from starnotation.rules import board
from starnotation.rules.faults import FAULTS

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

_BLANK = bytes(_HOLES)
_NEXT = board.FLAT_NEXT
_HOP_OVER = board.FLAT_HOP_OVER
_HOP_LANDING = board.FLAT_HOP_LANDING
_HOP_COUNT = board.HOP_COUNT


class KernelRules:
    """A rule set as flat tables. A `move_limit` of 0 is none."""

    def __init__(self, rules: "Rules") -> None:
        targets = rules.targets
        self.seats, self.pieces = len(targets), len(targets[0])
        holes = [hole for target in targets for hole in sorted(target)]
        if self.seats > 6 or self.pieces > 15 or len({*holes}) != self.seats * self.pieces:
            raise ValueError("a rules has up to six targets, of one size up to 15")
        if not {*holes} <= {*board.HOLES}:
            raise ValueError("a target is holes of the board")
        self.long_jumps = rules.jumps == "long"
        self.target_lock = rules.target_lock
        self.anti_blocking = rules.anti_blocking
        self.move_limit = rules.move_limit or 0
        self.free_passes = rules.passes == "free"
        self.targets = holes + [0] * (90 - len(holes))
        owners = [0] * _HOLES
        for at, hole in enumerate(holes):
            owners[hole] = at // self.pieces + 1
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
        # Compiled, the names without "_kept" are pointers into these.
        self._cells_kept = bytearray(cells)
        self._reached_kept, self._came_from_kept = bytearray(_BLANK), bytearray(_BLANK)
        self._found_kept = bytearray(_BLANK)
        self.cells, self._found = self._cells_kept, self._found_kept
        self.reached, self._came_from = self._reached_kept, self._came_from_kept
        self._reached_count = 0
        self.ending, self.winner = _OPEN, -1
        for place in range(rules.seats - 1, -1, -1):
            if ending := self.win_of(place):
                self.ending, self.winner = ending, place
        self._mind_the_limit()

    def snapshot(self) -> bytes:
        return b"" + self.cells[:_HOLES]  # compiled, bytes() would be a slow call

    def win_of(self, place: int) -> int:
        """How this seat has won, if it has."""
        rules, own = self.rules, 0
        for at in range(place * rules.pieces, (place + 1) * rules.pieces):
            cell = self.cells[rules.targets[at]]
            if not cell:
                return _OPEN
            own += cell == place + 1
        if own == rules.pieces:
            return _FILLED
        return _ANTI_BLOCKING if own and rules.anti_blocking else _OPEN

    def _mind_the_limit(self) -> None:
        if not self.ending and 0 < self.rules.move_limit <= self.played:
            self.ending = _MOVE_LIMIT

    def relocate(self, start: int, end: int) -> None:
        """Put a piece on another hole, and change nothing else."""
        self.cells[end] = self.cells[start]
        self.cells[start] = 0

    def play(self, route: bytes) -> None:
        """Make a move that is known to be legal."""
        if size := len(route):
            holes = route
            start, end = holes[0], holes[size - 1]
            if start >= _HOLES or end >= _HOLES:
                raise ValueError("a move is between holes 0 to 120")
            self.relocate(start, end)
            owner = self.rules.target_of[end]
            if owner and (ending := self.win_of(owner - 1)):
                self.ending, self.winner = ending, owner - 1
        self.played += 1
        self.place += 1
        if self.place == self.rules.seats:
            self.place = 0
            self.round += 1
        self._mind_the_limit()

    def snapshots(self, routes: list[bytes]) -> list[bytes]:
        """Play legal moves, and give the cells before the first and after each."""
        seen = [self.snapshot()]
        for route in routes:
            self.play(route)
            seen.append(self.snapshot())
        return seen

    def _find_landings(self, hole: int) -> int:
        """Put the holes one hop away in `_found`, lowest first. The mover must be lifted."""
        cells, landings, count = self.cells, self._found, 0
        if not self.rules.long_jumps:
            for at in range(hole * 6, hole * 6 + _HOP_COUNT[hole]):
                # With no branch, which the processor would guess wrongly half the time.
                landings[count] = there = _HOP_LANDING[at]
                count += (cells[_HOP_OVER[at]] != 0) & (cells[there] == 0)
            return count
        for direction in range(6):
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
                at = count
                while at and landings[at - 1] > there:
                    landings[at] = landings[at - 1]
                    at -= 1
                landings[at] = there
                count += 1
        return count

    def _is_locked(self, piece: int, here: int, there: int) -> bool:
        rules = self.rules
        return rules.target_of[here] == piece != rules.target_of[there] and rules.target_lock

    def _find_chains(self, start: int, until: int) -> None:
        """Fill `reached`, after `start`, with the holes that hops lead to; may stop at `until`.

        Breadth first with the lowest landing first, so the first chain to reach a hole has the
        fewest hops and, among those, the lowest numbers. `_came_from` is the hole before, plus one.
        """
        reached, came_from, landings = self.reached, self._came_from, self._found
        for at in range(self._reached_count):
            came_from[reached[at]] = 0
        piece = self.cells[start]
        self.cells[start] = 0
        reached[0], came_from[start] = start, start + 1
        done, count = 0, 1
        while done < count and not (until != _OFF_BOARD and came_from[until]):
            hole = reached[done]
            done += 1
            for at in range(self._find_landings(hole)):
                landing = landings[at]
                if not came_from[landing] and not self._is_locked(piece, hole, landing):
                    came_from[landing] = hole + 1
                    reached[count] = landing
                    count += 1
        self.cells[start] = piece
        self._reached_count = count

    def find_destinations(self, start: int) -> int:
        """Where the piece on `start` can go: `reached` from 1 up to the count returned."""
        self._find_chains(start, _OFF_BOARD)
        count = self._reached_count
        for at in range(start * 6, start * 6 + 6):
            there = _NEXT[at]
            if there == _OFF_BOARD or self.cells[there] or self._came_from[there]:
                continue
            if not self._is_locked(self.cells[start], start, there):
                self._came_from[there] = start + 1
                self.reached[count] = there
                count += 1
        self._reached_count = count
        if self.rules.has_closed_holes:
            return self._move_closed_holes_last(start)
        return count

    def _is_closed(self, piece: int, hole: int) -> bool:
        return (self.rules.closed_to[hole] >> (piece - 1)) & 1 == 1

    def _move_closed_holes_last(self, start: int) -> int:
        """Reorder `reached` so that the legal destinations come first, and return where they end.

        The closed holes stay in `reached`, because the next search clears `_came_from` by it.
        """
        reached, count = self.reached, 1
        for at in range(1, self._reached_count):
            if not self._is_closed(self.cells[start], reached[at]):
                reached[count], reached[at] = reached[at], reached[count]
                count += 1
        return count

    def _is_step(self, here: int, there: int) -> bool:
        for at in range(here * 6, here * 6 + 6):  # noqa: SIM110 (a generator is no C loop)
            if _NEXT[at] == there:
                return True
        return False

    def _step(self, start: int, end: int) -> bytes:
        self._found[0], self._found[1] = start, end
        return b"" + self._found[:2]

    def _found_route(self, start: int, end: int) -> bytes:
        at = _HOLES - 1
        self._found[at] = end
        while end != start:
            at -= 1
            self._found[at] = end = self._came_from[end] - 1
        return b"" + self._found[at:_HOLES]

    def routes_from(self, start: int) -> list[bytes]:
        """The canonical route to each destination of the piece on `start`, lowest first."""
        if not 0 <= start < _HOLES or not self.cells[start]:
            raise ValueError(f"there is no piece on hole {start}")
        routes: list[bytes] = []
        self._add_routes(start, routes)
        return routes

    def _add_routes(self, start: int, routes: list[bytes]) -> None:
        count, ends = self.find_destinations(start), self.reached
        for first in range(1, count):
            for at in range(first + 1, count):
                if ends[at] < ends[first]:
                    ends[first], ends[at] = ends[at], ends[first]
            # Long jumps can lead to a neighbour too, and then the step is the route.
            if self.rules.long_jumps and self._is_step(start, ends[first]):
                routes.append(self._step(start, ends[first]))
            else:
                routes.append(self._found_route(start, ends[first]))

    def legal_routes(self) -> list[bytes]:
        """By start and then destination: a pass last if it is legal; none if the game is over."""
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
        """The holes one hop away, whatever the lock says."""
        if not 0 <= hole < _HOLES:
            raise ValueError(f"there is no hole {hole}")
        return [self._found[at] for at in range(self._find_landings(hole))]

    def judge(self, route: bytes) -> int:
        """The first rule that a move breaks, at `fault_at` in the route; or 0, and `canonical`.

        A start and destination alone stand for any chain that joins them. `canonical` is the very
        object given, if that is the canonical route.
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
        for at in range(size):
            if holes[at] >= _HOLES:
                self.fault_at = at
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
            at = size - 1
            while at and holes[at] != start and self._came_from[holes[at]] == holes[at - 1] + 1:
                at -= 1
            fault = self._first_bad_leg(route) if at else _LEGAL
            if fault or not at:
                return fault
        if end == start or not self._came_from[end]:
            self.fault_at = 1
            return _CANNOT_HOP
        self.canonical = self._found_route(start, end)
        return _LEGAL

    def _first_bad_leg(self, route: bytes) -> int:
        holes, size = route, len(route)
        piece = self.cells[holes[0]]
        self.cells[holes[0]] = 0
        fault = _LEGAL
        for at in range(1, size):
            here, there = holes[at - 1], holes[at]
            is_step = self._is_step(here, there)
            before = 0
            while holes[before] != there:
                before += 1
            if before < at:
                fault = _REVISIT
            elif self.cells[there]:
                fault = _OCCUPIED
            elif is_step and size > 2:
                fault = _MIXED_MOVE
            elif self._is_locked(piece, here, there):
                fault = _LEAVES_TARGET
            elif not is_step and not self._is_hop(here, there):
                fault = _CANNOT_HOP
            if fault:
                self.fault_at = at
                break
        self.cells[holes[0]] = piece
        return fault

    def _is_hop(self, here: int, there: int) -> bool:
        for at in range(self._find_landings(here)):  # noqa: SIM110
            if self._found[at] == there:
                return True
        return False
