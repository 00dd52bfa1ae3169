# The C types for search_board.py. Only compiled code can call a `cdef` method, and its arguments
# are not checked.

cimport cython

from starnotation.rules.kernel cimport Board, Cells

ctypedef long long Key

cdef int _HOLES, _MAX_PIECES, _MOVE_STACK_SIZE, _WIN, _ROW_SIZE


@cython.final
cdef class SearchBoard:
    cdef readonly object evaluator, budget
    cdef readonly bint is_exhausted
    cdef bint has_opposite_seats
    cdef Board board
    cdef Key hash_key
    cdef Key[896] zobrist_keys
    cdef short[768] single_weights, costs
    cdef short[92928] pair_weights
    cdef short[30976] opponent_weights
    cdef int[90] pieces
    cdef int[128] piece_index
    cdef int[6] piece_counts
    cdef int[7] empty_in_target
    cdef int[32768] moves
    cdef long long _nodes_granted, _nodes_left

    @cython.locals(at=int, owner=int, hole=int, cell=int, seat=int, row=int)
    cpdef set_position(self, position, budget)

    cdef int lead(self, int seat, int opponent) noexcept

    @cython.locals(total=int, index=int, other=int, row=int)
    cdef int _moves_left(self, int seat, bint with_opponent) noexcept

    cpdef sync_budget(self)

    cdef inline void count_node(self) except *

    @cython.locals(board=Board)
    cdef void move_piece(self, int seat, int start, int end) noexcept

    cdef void swap_piece_indexes(self, int first, int second) noexcept

    @cython.locals(costs=cython.p_short, weights=cython.p_short, own_row=Py_ssize_t,
                   opponent_row=Py_ssize_t, end_row=Py_ssize_t, start_row=Py_ssize_t, at=Py_ssize_t)
    cdef void make_move(self, int seat, int start, int end) noexcept

    @cython.locals(board=Board, owner=int, has_won=int)
    cdef int winner_after(self, int start, int end) noexcept

    @cython.locals(board=Board, top=int, costs=cython.p_short, pair_weights=cython.p_short,
                   moves=cython.p_int, reached=Cells, may_end_game=bint, owner=int, index=int,
                   start=int, start_cost=int, row=int, at=int, end=int, gain=int, winner=int)
    cdef int list_moves(self, int seat, int base, int min_gain) except -1

    @cython.locals(top=int, at=int, move=int)
    cpdef list root_moves(self)
