"""Find one seat's shortest finish, assuming that the other seats do not move.

A *finish* is a line of the seat's own moves that wins, and each move is its start and its end.
A beam search finds a short one. An exhaustive search then either finds a shorter one or proves
that there is none, which makes the finish *exact*. Cython compiles this module with `race.pxd`.
"""

from array import array
from typing import NamedTuple

from starnotation.engine.search import SearchBoard, zeros

_HOLES, _ROW_SIZE, _MAX_PIECES = 121, 128, 15
_MAX_LENGTH = 64
ANY_LENGTH = _MAX_LENGTH  # Compiled, `_MAX_LENGTH` is a C variable, which Python cannot import.
# Under a node limit, a finish of this many moves is found even if that overruns the limit.
_CERTAIN_LENGTH = 4
# So is one of up to this many, if no longer one is wanted.
PROVED_LENGTH = 6
# Up to this length a proof is within reach, and a wider beam would hardly ever find less.
_SHORT_FINISH = 8
_LONGEST_PROOF = 12
# For a finish that is not short, the attempt at a proof ends when this share of the budget is used.
_PROOF_SHARE = 0.5
# The solver keeps room for a beam of the usual width, and allocates a wider one while it runs. The
# widest takes about 150 MB, and its members' numbers just fit into a candidate.
_MIN_WIDTH, _USUAL_WIDTH, _MAX_WIDTH = 6, 2048, 131072
# Once the widest beam has been tried, it is repeated with more and more noise, up to this much.
_MAX_NOISE = 40
_CANDIDATES_PER_MEMBER = 64
_BUCKETS = 2048
_MIN_GAIN = -70
# With this few pieces no move is skipped, so a beam that drops nothing has tried every line.
_FEW_PIECES = 3
Line = list[tuple[int, int]]


class Finish(NamedTuple):
    line: Line
    is_exact: bool = False


def _zeroed(type_code: str, size: int) -> "array[int]":
    return array(type_code, [0]) * size


class RaceSolver:
    def __init__(self, search_board: SearchBoard) -> None:
        if search_board is None:
            raise ValueError("a race solver needs a search board")
        self._search_board = search_board
        self._generation = 0
        self._histogram = zeros(_BUCKETS)
        self._allocate(_USUAL_WIDTH)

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

    def shortest_finish(self, seat: int, fraction: float, longest: int) -> Finish | None:
        """Return the shortest finish found, of at most `longest` moves.

        Beam searches of growing width find a finish, and exhaustive searches try to prove it.
        Failing that, wider beams run until this `fraction` of the budget is used.
        """
        search_board = self._search_board
        if not 0 <= seat < search_board.board.rules.seats:
            raise ValueError(f"there is no seat {seat}")
        if search_board.holes_to_fill(seat) > longest:
            return None
        self._seat, self._piece_count = seat, search_board.piece_counts[seat]
        # Each search looks for a line of at most `_longest` moves, which would beat `_best`.
        self._best: Line = []
        self._longest, self._noise = min(longest, _MAX_LENGTH), 0
        certain = longest if longest <= PROVED_LENGTH else _CERTAIN_LENGTH
        # A depth limit caps the beam's width, so that the search ends without any other limit.
        depth = search_board.budget.limit.depth
        width, usual = _MIN_WIDTH, min(4**depth if depth else _USUAL_WIDTH, _USUAL_WIDTH)
        search_board.allow(fraction)
        self._beam_search(width, False)
        while width < usual and self._longest > certain and not search_board.is_exhausted:
            width = min(4 * width, usual)
            self._beam_search(width, True)
        if not self._best and self._longest >= _LONGEST_PROOF:
            return None
        if self._is_complete and self._piece_count <= _FEW_PIECES:
            is_exact = True
        elif depth or self._longest < _SHORT_FINISH or search_board.is_exhausted:
            is_exact = self._prove(certain)
        else:
            search_board.budget.fraction *= _PROOF_SHARE
            is_exact = self._prove(certain)
            search_board.allow(fraction)
            while not (is_exact or self._is_complete or search_board.is_exhausted):
                if width == _MAX_WIDTH:
                    self._noise = self._noise % _MAX_NOISE + 5
                width = min(4 * width, _MAX_WIDTH)
                self._allocate(width)
                try:
                    self._beam_search(width, True)
                finally:
                    self._allocate(_USUAL_WIDTH)
                is_exact = self._is_complete and self._piece_count <= _FEW_PIECES
        search_board.sync_budget()
        return Finish(self._best, is_exact) if self._best else None

    def _keep(self, line: Line) -> None:
        self._best, self._longest = line, len(line) - 1

    def _beam_search(self, width: int, obey_budget: bool) -> None:
        """Look for a better finish, keeping `width` positions at each depth.

        Up to `_noise` hundredths of a move are added to each gain, so that a repeated search keeps
        other positions. The board is left as it was.
        """
        search_board, first = self._search_board, self._seat * _MAX_PIECES
        self._generation += 1  # This is added to every key, so it clears the hash table.
        holes = [search_board.pieces[first + index] for index in range(self._piece_count)]
        self._start_beam(holes)
        size, self._is_complete = 1, True
        for depth in range(self._longest):
            current, count = (depth & 1) * self._max_width, 0
            for member in range(size):
                self._load_member(current + member)
                count = self._expand(member, self._beam_scores[current + member], count, width)
                if count < 0 or (search_board.is_exhausted and obey_budget):
                    break
            if count > width or (search_board.is_exhausted and obey_budget):
                self._is_complete = False
            if count < 0:
                self._keep(self._trace_line(depth, -count))
            if count <= 0 or (search_board.is_exhausted and obey_budget):
                break
            size = self._keep_best(depth, count, width)
        self._start_beam(holes)

    def _start_beam(self, holes: list[int]) -> None:
        """Make these holes the beam's first member, and put the seat's pieces on them."""
        for index, hole in enumerate(holes):
            self._beam_holes[index] = hole
        self._beam_scores[0] = 0
        self._load_member(0)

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
        may_finish = search_board.holes_to_fill(seat) == 1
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
                if (gain < _MIN_GAIN and self._piece_count > _FEW_PIECES) or count == self._slots:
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
        candidates = [candidate]
        for earlier in reversed(range(depth)):
            candidate = self._history[earlier * self._max_width + (candidate >> 14)]
            candidates.append(candidate)
        return [divmod(move & 16383, 128) for move in reversed(candidates)]

    def _prove(self, certain: int) -> bool:
        """Shorten the finish by exhaustive searches, and return whether none is shorter."""
        limit = self._search_board.budget.limit
        while self._longest < min(_LONGEST_PROOF, limit.depth or _LONGEST_PROOF):
            obey_budget = self._longest > certain or limit.seconds is not None
            line: Line = []
            self._generation += 1
            if not self._depth_first(self._longest, 0, line, obey_budget):
                return not (obey_budget and self._search_board.is_exhausted and self._longest)
            self._keep(line)
        return False

    def _depth_first(self, max_moves: int, base: int, line: Line, obey_budget: bool) -> bool:
        search_board, seat = self._search_board, self._seat
        # A move fills at most one hole of the target, so with no moves to spare each must fill one.
        spare_moves = max_moves - search_board.holes_to_fill(seat)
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
                is_found = self._depth_first(max_moves - 1, top, line, obey_budget)
                search_board.move_piece(seat, end, start)
            if is_found:
                line.insert(0, (start, end))
            if is_found or (search_board.is_exhausted and obey_budget):
                return is_found
        self._hash_keys[slot], self._failed_depths[slot] = key, max_moves
        return False
