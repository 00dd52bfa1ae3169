# The C types for terrain.py. A `cdef` method is for compiled callers only, and trusts them.

cimport cython

from starnotation.rules.kernel cimport Board, Cells

ctypedef long long Key

cdef int _HOLES, _MOST_PIECES, _MOVE_STACK, _WIN, _ROW


@cython.final
cdef class SearchBoard:
    cdef readonly object evaluator, budget
    cdef readonly bint is_spent
    cdef bint is_head_on
    cdef Board board
    cdef Key key
    cdef Key[896] keys
    cdef short[768] alone, costs
    cdef short[92928] own
    cdef short[30976] foe
    cdef int[90] pieces
    cdef int[128] piece_at
    cdef int[6] counts
    cdef int[7] gaps
    cdef int[32768] moves
    cdef long long _granted, _unspent

    @cython.locals(at=int, owner=int, hole=int, cell=int, seat=int)
    cpdef arrange(self, position, budget)

    cdef int lead(self, int seat, int rival) noexcept

    @cython.locals(total=int, index=int, other=int, row=int)
    cdef int _left(self, int seat, int with_foe) noexcept

    cpdef resume(self)

    cdef inline void spend(self) except *

    @cython.locals(board=Board)
    cdef void shift(self, int seat, int start, int end) noexcept

    cdef void swap_order(self, int one, int other) noexcept

    @cython.locals(costs=cython.p_short, weights=cython.p_short, mine=Py_ssize_t, theirs=Py_ssize_t,
                   came=Py_ssize_t, went=Py_ssize_t, at=Py_ssize_t)
    cdef void move(self, int seat, int start, int end) noexcept

    @cython.locals(board=Board, owner=int, has_won=int)
    cdef int winner_after(self, int start, int end) noexcept

    @cython.locals(board=Board, top=int, costs=cython.p_short, own=cython.p_short,
                   moves=cython.p_int, reached=Cells, may_end=bint, owner=int, index=int, start=int,
                   here=int, row=int, at=int, end=int, gain=int, winner=int)
    cdef int list_moves(self, int seat, int base, int least) except -1

    @cython.locals(top=int, at=int, move=int)
    cpdef list gains(self)
