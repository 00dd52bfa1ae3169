"""One seat's shortest way to the finish while the others stand still.

A beam finds a short way, and a full search then shows that none is shorter, or finds one that is.
Cython compiles this with `race.pxd`.
"""

from starnotation.analysis.search_board import SearchBoard, zeros

_HOLES, _ROW_SIZE, _MAX_PIECES = 121, 128, 15
_MAX_WIDTH, _MAX_LENGTH = 2048, 64
MAX_BEAM_WIDTH = _MAX_WIDTH
_MAX_CANDIDATES = 131072
_HASH_SIZE = 1 << 17
_BUCKETS = 2048
_MIN_GAIN = -70
Line = list[tuple[int, int]]


class RaceSolver:
    def __init__(self, search_board: SearchBoard) -> None:
        if search_board is None:
            raise ValueError("a race needs a terrain")
        self._search_board = search_board
        self._seat = self._piece_count = self._generation = 0
        # The beam: each member's holes and estimate, for this move and the next.
        self._beam_holes = zeros(2 * _MAX_WIDTH * _MAX_PIECES)
        self._beam_scores = zeros(2 * _MAX_WIDTH)
        # A way on is member * 16384 + start * 128 + destination; `_history` has each move's members.
        self._candidates, self._candidate_scores = zeros(_MAX_CANDIDATES), zeros(_MAX_CANDIDATES)
        self._history = zeros(_MAX_LENGTH * _MAX_WIDTH)
        self._histogram = zeros(_BUCKETS)
        self._hash_keys, self._failed_depths = zeros(_HASH_SIZE), zeros(_HASH_SIZE)

    def _begin(self, seat: int) -> None:
        if not 0 <= seat < self._search_board.board.table.seats:
            raise ValueError(f"there is no seat {seat}")
        self._seat, self._piece_count = seat, self._search_board.piece_counts[seat]
        self._generation += 1

    def beam_search(self, seat: int, width: int, fewer_than: int, obey_budget: bool) -> Line | None:
        """A finish of fewer moves, keeping the `width` most hopeful positions after each."""
        self._begin(seat)
        search_board, width = self._search_board, max(1, min(width, _MAX_WIDTH))
        original_holes = [
            search_board.pieces[seat * _MAX_PIECES + index] for index in range(self._piece_count)
        ]
        for index in range(self._piece_count):
            self._beam_holes[index] = original_holes[index]
        self._beam_scores[0], size, line = 0, 1, None
        try:
            for depth in range(min(fewer_than - 1, _MAX_LENGTH)):
                current, count = (depth & 1) * _MAX_WIDTH, 0
                for member in range(size):
                    self._load_member(current + member)
                    count = self._expand(member, self._beam_scores[current + member], count, width)
                    if count < 0 or (search_board.is_exhausted and obey_budget):
                        break
                if count < 0:
                    line = self._trace_line(depth, -count)
                if count <= 0 or (search_board.is_exhausted and obey_budget):
                    break
                size = self._keep_best(depth, count, width)
        finally:
            for index in range(self._piece_count):
                self._beam_holes[index] = original_holes[index]
            self._load_member(0)
        return line

    def _load_member(self, member: int) -> None:
        """Move pieces until they stand as the member's do, in the same order."""
        search_board, first = self._search_board, self._seat * _MAX_PIECES
        for index in range(self._piece_count):
            wanted = self._beam_holes[member * _MAX_PIECES + index]
            if not search_board.board.cells[wanted]:
                search_board.move_piece(self._seat, search_board.pieces[first + index], wanted)
            elif search_board.pieces[first + index] != wanted:
                search_board.swap_piece_indexes(search_board.pieces[first + index], wanted)

    def _expand(self, member: int, score: int, count: int, width: int) -> int:
        """Add the new positions one move on; returns their count, or minus a move that finishes."""
        search_board, seat = self._search_board, self._seat
        search_board.count_node()
        board, may_finish = search_board.board, search_board.empty_in_target[seat + 1] == 1
        slots = _HASH_SIZE if width > 256 else _HASH_SIZE >> 4
        for index in range(self._piece_count):
            start = search_board.pieces[seat * _MAX_PIECES + index]
            start_cost, lifted = (
                self._cost(start, start),
                search_board.hash_key ^ search_board.zobrist_keys[seat * _ROW_SIZE + start],
            )
            for at in range(1, board.find_destinations(start)):
                end = board.reached[at]
                candidate = member * 16384 + start * 128 + end
                if may_finish and search_board.winner_after(start, end) == seat:
                    return -candidate
                gain, key = (
                    start_cost - self._cost(end, start),
                    lifted ^ search_board.zobrist_keys[seat * _ROW_SIZE + end],
                )
                if gain < _MIN_GAIN or count == _MAX_CANDIDATES:
                    continue
                if self._hash_keys[key & (slots - 1)] != key + self._generation:
                    self._hash_keys[key & (slots - 1)] = key + self._generation
                    if search_board.winner_after(start, end) < 0:
                        self._candidates[count], self._candidate_scores[count] = (
                            candidate,
                            score - gain,
                        )
                        count += 1
        return count

    def _cost(self, hole: int, lifted: int) -> int:
        """What a piece on `hole` adds to the moves left, without the one on `lifted`."""
        search_board, seat = self._search_board, self._seat
        pair_weights, pieces, row = (
            search_board.pair_weights,
            search_board.pieces,
            (seat * _HOLES + hole) * _ROW_SIZE,
        )
        cost = search_board.single_weights[seat * _ROW_SIZE + hole] - pair_weights[row + lifted]
        for index in range(seat * _MAX_PIECES, seat * _MAX_PIECES + self._piece_count):
            cost += pair_weights[row + pieces[index]]
        return cost

    def _keep_best(self, depth: int, count: int, width: int) -> int:
        best_score = self._candidate_scores[0]
        for at in range(count):
            best_score = min(best_score, self._candidate_scores[at])
        for at in range(count):
            self._histogram[min(self._candidate_scores[at] - best_score, _BUCKETS - 1)] += 1
        last_bucket, room = 0, width
        while (
            last_bucket < _BUCKETS - 1
            and self._histogram[last_bucket] < room
            and width - room < count
        ):
            room -= self._histogram[last_bucket]
            last_bucket += 1
        current, following, size = (depth & 1) * _MAX_WIDTH, (1 - (depth & 1)) * _MAX_WIDTH, 0
        for at in range(count):
            bucket, candidate = (
                min(self._candidate_scores[at] - best_score, _BUCKETS - 1),
                self._candidates[at],
            )
            self._histogram[bucket] = 0
            if bucket > last_bucket or (bucket == last_bucket and not room):
                continue
            room -= bucket == last_bucket
            for index in range(self._piece_count):
                hole = self._beam_holes[(current + (candidate >> 14)) * _MAX_PIECES + index]
                moved = candidate & 127 if hole == candidate >> 7 & 127 else hole
                self._beam_holes[(following + size) * _MAX_PIECES + index] = moved
            self._beam_scores[following + size] = self._candidate_scores[at]
            self._history[depth * _MAX_WIDTH + size] = candidate
            size += 1
        return size

    def _trace_line(self, depth: int, candidate: int) -> Line:
        line = [(candidate >> 7 & 127, candidate & 127)]
        for earlier in range(depth - 1, -1, -1):
            candidate = self._history[earlier * _MAX_WIDTH + (candidate >> 14)]
            line.insert(0, (candidate >> 7 & 127, candidate & 127))
        return line

    def exhaustive_search(self, seat: int, max_moves: int, obey_budget: bool) -> Line | None:
        """A finish of at most that many moves. None means none, unless the budget is spent."""
        self._begin(seat)
        line: Line = []
        return line if self._depth_first(min(max_moves, 16), 0, line, obey_budget) else None

    def _depth_first(self, max_moves: int, base: int, line: Line, obey_budget: bool) -> bool:
        search_board, seat = self._search_board, self._seat
        # A move fills one hole of the target at most.
        spare_moves, slot = (
            max_moves - search_board.empty_in_target[seat + 1],
            search_board.hash_key & (_HASH_SIZE - 1),
        )
        if spare_moves < 0 or max_moves <= 0:
            return False
        if (
            self._hash_keys[slot] == search_board.hash_key + self._generation
            and self._failed_depths[slot] >= max_moves
        ):
            return False
        search_board.count_node()
        board, top = search_board.board, base
        for index in range(self._piece_count):
            start = search_board.pieces[seat * _MAX_PIECES + index]
            is_outside = board.table.target_of[start] != seat + 1
            for at in range(1, board.find_destinations(start) if spare_moves or is_outside else 0):
                end = board.reached[at]
                if spare_moves or board.table.target_of[end] == seat + 1:
                    self._candidates[top] = start * 128 + end
                    top += 1
        for at in range(base, top):
            start, end = self._candidates[at] >> 7, self._candidates[at] & 127
            winner = search_board.winner_after(start, end)
            is_found = winner == seat
            if winner < 0 and max_moves > 1:
                search_board.move_piece(seat, start, end)
                try:
                    is_found = self._depth_first(max_moves - 1, top, line, obey_budget)
                finally:
                    search_board.move_piece(seat, end, start)
            if is_found:
                line.insert(0, (start, end))
            if is_found or (search_board.is_exhausted and obey_budget):
                return is_found
        self._hash_keys[slot], self._failed_depths[slot] = (
            search_board.hash_key + self._generation,
            max_moves,
        )
        return False
