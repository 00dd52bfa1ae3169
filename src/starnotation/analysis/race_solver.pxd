# The C types for race.py.

cimport cython

from starnotation.analysis.search_board cimport Key, SearchBoard
from starnotation.rules.kernel cimport Board

cdef int _HOLES, _ROW, _MOST_PIECES, _WIDEST, _LONGEST, _MOST_FOUND, _SLOTS, _RANKS, _WORST_GAIN


@cython.final
cdef class RaceSolver:
    cdef SearchBoard _search_board
    cdef int _seat, _count
    cdef Key _salt
    cdef short[61440] _holes
    cdef int[4096] _left
    cdef int[131072] _found, _found_left, _taken, _too_few
    cdef int[2048] _tally
    cdef Key[131072] _seen

    cdef _begin(self, int seat)

    @cython.locals(search_board=SearchBoard, index=int, size=int, made=int, now=int, found=int, member=int)
    cpdef by_beam(self, int seat, int width, int fewer_than, bint is_budgeted)

    @cython.locals(search_board=SearchBoard, first=int, index=int, wanted=int)
    cdef void _stand_as(self, int member) noexcept

    @cython.locals(search_board=SearchBoard, board=Board, seat=int, may_finish=bint, slots=int, index=int,
                   start=int, here=int, lifted=Key, at=int, end=int, way=int, gain=int, key=Key)
    cdef int _ways_on(self, int member, int left, int found, int width) except? -1

    @cython.locals(search_board=SearchBoard, seat=int, own=cython.p_short, pieces=cython.p_int, row=int,
                   cost=int, index=int)
    cdef inline int _cost(self, int hole, int lifted) noexcept

    @cython.locals(least=int, at=int, worst=int, room=int, now=int, then=int, size=int, rank=int,
                   way=int, index=int, hole=int, moved=int)
    cdef int _keep_best(self, int made, int found, int width) noexcept

    @cython.locals(earlier=int)
    cdef list _way_to(self, int made, int way)

    cpdef by_trying_all(self, int seat, int most, bint is_budgeted)

    @cython.locals(search_board=SearchBoard, board=Board, seat=int, spare=int, slot=int, top=int, index=int,
                   start=int, is_outside=bint, at=int, end=int, winner=int, is_found=bint)
    cdef bint _finishes(self, int most, int base, list line, bint is_budgeted) except -1
