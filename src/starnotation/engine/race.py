"""Find one seat's shortest finish, assuming that the other seats do not move.

A beam search finds a short finish. An exhaustive search then either finds a shorter one or proves
that there is none. Cython compiles this module with `race.pxd`.
"""

from array import array

from starnotation.engine.search import SearchBoard, zeros

_HOLES, _ROW_SIZE, _MAX_PIECES = 121, 128, 15
_MAX_LENGTH = 64
# The solver keeps room for a beam of the usual width, and allocates a wider one while it runs.
USUAL_BEAM_WIDTH = 2048
# The widest beam takes about 150 MB, and its members' numbers just fit into a candidate.
MAX_BEAM_WIDTH = 131072
_CANDIDATES_PER_MEMBER = 64
_BUCKETS = 2048
_MIN_GAIN = -70
Line = list[tuple[int, int]]


def _zeroed(type_code: str, size: int) -> "array[int]":
    return array(type_code, [0]) * size


class RaceSolver:
    def __init__(self, search_board: SearchBoard) -> None:
        if search_board is None:
            raise ValueError("a race solver needs a search board")
        self._search_board = search_board
        self._seat = self._piece_count = self._generation = self._noise = 0
        self._histogram = zeros(_BUCKETS)
        self._allocate(USUAL_BEAM_WIDTH)

    def _allocate(self, width: int) -> None:
        """Make room for a beam of this width, which is a power of two."""
        self._max_width, self._slots = width, width * _CANDIDATES_PER_MEMBER
        # The beam is double-buffered: one half holds the current depth and the other the next. A
        # member is a position, stored as the seat's holes. Its score is its estimated moves left,
        # relative to the starting position.
        self._beam_holes = _zeroed("B", 2 * width * _MAX_PIECES)
        self._beam_scores = _zeroed("i", 2 * width)
        # A candidate is a move from a member, packed as `member * 16384 + start * 128 + end`.
        self._candidates = _zeroed("i", self._slots)
        self._candidate_scores = _zeroed("i", self._slots)
        # For each depth, the candidate that produced each member.
        self._history = _zeroed("i", _MAX_LENGTH * width)
        # The positions visited. The exhaustive search also stores the depth that was too small.
        self._hash_keys, self._failed_depths = _zeroed("q", self._slots), _zeroed("B", self._slots)

    def _begin(self, seat: int) -> None:
        if not 0 <= seat < self._search_board.board.rules.seats:
            raise ValueError(f"there is no seat {seat}")
        self._seat, self._piece_count = seat, self._search_board.piece_counts[seat]
        self._generation += 1  # This is added to every key, so it clears the hash table.

    def beam_search(
        self, seat: int, width: int, fewer_than: int, obey_budget: bool, noise: int = 0
    ) -> Line | None:
        """Look for a finish in under `fewer_than` moves, keeping `width` positions a depth.

        Up to `noise` hundredths of a move are added to each gain, so that a repeated search keeps
        other positions.
        """
        self._begin(seat)
        search_board, width = self._search_board, max(1, min(width, MAX_BEAM_WIDTH))
        self._noise = max(0, noise)
        if width > USUAL_BEAM_WIDTH:
            self._allocate(1 << int.bit_length(width - 1))
        original_holes = [
            search_board.pieces[seat * _MAX_PIECES + index] for index in range(self._piece_count)
        ]
        for index in range(self._piece_count):
            self._beam_holes[index] = original_holes[index]
        self._beam_scores[0], size, line = 0, 1, None
        try:
            for depth in range(min(fewer_than - 1, _MAX_LENGTH)):
                current, count = (depth & 1) * self._max_width, 0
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
            if width > USUAL_BEAM_WIDTH:
                self._allocate(USUAL_BEAM_WIDTH)
        return line

    def _load_member(self, member: int) -> None:
        """Put the seat's pieces on a member's holes, in the member's order."""
        search_board, first = self._search_board, self._seat * _MAX_PIECES
        for index in range(self._piece_count):
            wanted = self._beam_holes[member * _MAX_PIECES + index]
            if not search_board.board.cells[wanted]:
                search_board.move_piece(self._seat, search_board.pieces[first + index], wanted)
            elif search_board.pieces[first + index] != wanted:
                search_board.swap_piece_indexes(search_board.pieces[first + index], wanted)

    def _expand(self, member: int, score: int, count: int, width: int) -> int:
        """Add a member's moves to the candidates, skipping positions that were already visited.

        Return the new number of candidates or, if a move finishes, that candidate negated.
        """
        search_board, seat = self._search_board, self._seat
        search_board.count_node()
        board = search_board.board
        may_finish = search_board.empty_in_target[seat + 1] == 1
        slots = self._slots if width > 256 else self._slots >> 4
        for index in range(self._piece_count):
            start = search_board.pieces[seat * _MAX_PIECES + index]
            start_cost = self._cost(start, start)
            lifted_key = search_board.hash_key ^ search_board.zobrist_keys[seat * _ROW_SIZE + start]
            for at in range(1, board.find_destinations(start)):
                end = board.reached[at]
                candidate = member * 16384 + start * 128 + end
                if may_finish and search_board.winner_after(start, end) == seat:
                    return -candidate
                gain = start_cost - self._cost(end, start)
                key = lifted_key ^ search_board.zobrist_keys[seat * _ROW_SIZE + end]
                if gain < _MIN_GAIN or count == self._slots:
                    continue
                if self._noise:
                    gain += (key >> 32) % self._noise
                if self._hash_keys[key & (slots - 1)] != key + self._generation:
                    self._hash_keys[key & (slots - 1)] = key + self._generation
                    if search_board.winner_after(start, end) < 0:
                        self._candidates[count] = candidate
                        self._candidate_scores[count] = score - gain
                        count += 1
        return count

    def _cost(self, hole: int, lifted: int) -> int:
        """Return what a piece on `hole` adds to the moves left, ignoring the piece on `lifted`."""
        search_board, seat = self._search_board, self._seat
        pair_weights, pieces = search_board.pair_weights, search_board.pieces
        row = (seat * _HOLES + hole) * _ROW_SIZE
        cost = search_board.single_weights[seat * _ROW_SIZE + hole] - pair_weights[row + lifted]
        for index in range(seat * _MAX_PIECES, seat * _MAX_PIECES + self._piece_count):
            cost += pair_weights[row + pieces[index]]
        return cost

    def _keep_best(self, depth: int, count: int, width: int) -> int:
        """Make the `width` best candidates the next beam, and return its size.

        A histogram of the scores finds the cut-off, which is faster than sorting.
        """
        best_score = self._candidate_scores[0]
        for at in range(count):
            best_score = min(best_score, self._candidate_scores[at])
        for at in range(count):
            self._histogram[min(self._candidate_scores[at] - best_score, _BUCKETS - 1)] += 1
        last_bucket, room = 0, width
        while last_bucket < _BUCKETS - 1 and width - room < count:
            if self._histogram[last_bucket] >= room:
                break
            room -= self._histogram[last_bucket]
            last_bucket += 1
        current = (depth & 1) * self._max_width
        following = (1 - (depth & 1)) * self._max_width
        size = 0
        for at in range(count):
            candidate = self._candidates[at]
            bucket = min(self._candidate_scores[at] - best_score, _BUCKETS - 1)
            self._histogram[bucket] = 0
            if bucket > last_bucket or (bucket == last_bucket and not room):
                continue
            if bucket == last_bucket:
                room -= 1
            for index in range(self._piece_count):
                hole = self._beam_holes[(current + (candidate >> 14)) * _MAX_PIECES + index]
                moved = candidate & 127 if hole == candidate >> 7 & 127 else hole
                self._beam_holes[(following + size) * _MAX_PIECES + index] = moved
            self._beam_scores[following + size] = self._candidate_scores[at]
            self._history[depth * self._max_width + size] = candidate
            size += 1
        return size

    def _trace_line(self, depth: int, candidate: int) -> Line:
        """Follow `_history` back from a candidate, and return the moves that lead to it."""
        line = [(candidate >> 7 & 127, candidate & 127)]
        for earlier in range(depth - 1, -1, -1):
            candidate = self._history[earlier * self._max_width + (candidate >> 14)]
            line.insert(0, (candidate >> 7 & 127, candidate & 127))
        return line

    def exhaustive_search(self, seat: int, max_moves: int, obey_budget: bool) -> Line | None:
        """Return a finish of at most `max_moves` moves.

        None proves that there is no such finish, unless the budget was exhausted.
        """
        self._begin(seat)
        line: Line = []
        return line if self._depth_first(min(max_moves, 16), 0, line, obey_budget) else None

    def _depth_first(self, max_moves: int, base: int, line: Line, obey_budget: bool) -> bool:
        search_board, seat = self._search_board, self._seat
        # A move fills at most one hole of the target, so with no moves to spare each must fill one.
        spare_moves = max_moves - search_board.empty_in_target[seat + 1]
        if spare_moves < 0 or max_moves <= 0:
            return False
        slot = search_board.hash_key & (self._slots - 1)
        key = search_board.hash_key + self._generation
        if self._hash_keys[slot] == key and self._failed_depths[slot] >= max_moves:
            return False
        search_board.count_node()
        board, top = search_board.board, base
        for index in range(self._piece_count):
            start = search_board.pieces[seat * _MAX_PIECES + index]
            is_outside = board.rules.target_of[start] != seat + 1
            if not spare_moves and not is_outside:
                continue
            for at in range(1, board.find_destinations(start)):
                end = board.reached[at]
                if spare_moves or board.rules.target_of[end] == seat + 1:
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
        self._hash_keys[slot], self._failed_depths[slot] = key, max_moves
        return False
