# The C types for race.py.

cimport cython

from starnotation.engine.search cimport Key, SearchBoard
from starnotation.rules.kernel cimport Board

cdef int _HOLES, _ROW_SIZE, _MAX_PIECES, _MAX_LENGTH, _CANDIDATES_PER_MEMBER, _BUCKETS, _MIN_GAIN
cdef int _FEW_PIECES


@cython.final
cdef class RaceSolver:
    cdef SearchBoard _search_board
    cdef int _seat, _piece_count, _longest, _noise, _max_width, _slots
    cdef bint _is_complete
    cdef list _best
    cdef Key _generation
    cdef unsigned char[::1] _beam_holes, _failed_depths
    cdef int[::1] _beam_scores, _candidates, _candidate_scores, _history
    cdef int[2048] _histogram
    cdef Key[::1] _hash_keys

    cdef _allocate(self, int width)

    @cython.locals(search_board=SearchBoard)
    cpdef shortest_finish(self, int seat, double fraction, longest)

    cdef _keep(self, list line)

    @cython.locals(search_board=SearchBoard, first=int, index=int, size=int, depth=int, current=int,
                   count=int, member=int)
    cdef _beam_search(self, int width, bint obey_budget)

    cdef _start_beam(self, list holes)

    @cython.locals(search_board=SearchBoard, first=int, index=int, wanted=int)
    cdef void _load_member(self, int member) noexcept

    @cython.locals(search_board=SearchBoard, board=Board, seat=int, may_finish=bint, slots=int,
                   index=int, start=int, start_cost=int, lifted_key=Key, at=int, end=int,
                   candidate=int, gain=int, key=Key)
    cdef int _expand(self, int member, int score, int count, int width) except? -1

    @cython.locals(search_board=SearchBoard, seat=int, pair_weights=cython.p_short,
                   pieces=cython.p_int, row=int, cost=int, index=int)
    cdef inline int _cost(self, int hole, int lifted) noexcept

    @cython.locals(best_score=int, at=int, last_bucket=int, room=int, current=int, following=int,
                   size=int, bucket=int, candidate=int, index=int, hole=int, moved=int)
    cdef int _keep_best(self, int depth, int count, int width) noexcept

    @cython.locals(earlier=int)
    cdef list _trace_line(self, int depth, int candidate)

    cdef _prove(self, int certain)

    @cython.locals(search_board=SearchBoard, board=Board, seat=int, spare_moves=int, key=Key,
                   slot=int, top=int, index=int, start=int, is_outside=bint, at=int, end=int,
                   winner=int, is_found=bint)
    cdef bint _depth_first(self, int max_moves, int base, list line, bint obey_budget) except -1
