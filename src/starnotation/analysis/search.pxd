# The C types for search.py.

cimport cython

from starnotation.analysis.search_board cimport Key, SearchBoard
from starnotation.rules.kernel cimport Board, Cells

cdef int _WIN, _TURN, _SLOTS, _DEEPEST, _LAST_BASE, _LOWER_BOUND, _UPPER_BOUND
cdef int _WORST_GAIN, _MARGIN, _UNREDUCED, _WIDTH


@cython.final
cdef class Search:
    cdef SearchBoard _search_board
    cdef Key[131072] _keys, _known
    cdef Key _salt
    cdef int _seat, _rival, _lead
    cdef long long _room

    @cython.locals(board=Board)
    cpdef int begin(self, int rival, bint forget) except? -1

    @cython.locals(gain=int, start=int, end=int)
    cpdef int value_of(self, tuple move, int depth, int alpha, int beta) except? -1

    @cython.locals(search_board=SearchBoard, seat=int, top=int, key=Key)
    cpdef list line_after(self, int start, int end, int most)

    @cython.locals(cells=Cells)
    cdef _require_piece_and_room(self, int seat, int start, int end)

    cdef inline int _next(self, int seat) noexcept

    cdef inline Key _key(self, int seat) noexcept

    @cython.locals(value=int)
    cdef inline int _after(self, int seat, int start, int end, int lead, int depth, int ply,
                           int base, int alpha, int beta) except? -99999

    @cython.locals(search_board=SearchBoard, key=Key, known=Key, favourite=int, slot=int, value=int, top=int,
                   best=int, floor=int, tried=int, move=int, start=int, end=int, ahead=int,
                   less=int, bounds=int)
    cdef int _value(self, int seat, int lead, int depth, int ply, int base, int alpha,
                    int beta) except? -99999

    @cython.locals(search_board=SearchBoard, following=int, top=int, move=int, value=int)
    cdef int _past_bystander(self, int seat, int lead, int depth, int ply, int base, int alpha,
                             int beta) except? -99999

    @cython.locals(moves=cython.p_int, best=int, most=int, at=int)
    cdef inline void _bring_first(self, int first, int top, int favourite) noexcept
