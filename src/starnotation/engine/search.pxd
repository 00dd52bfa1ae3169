# The C types for search.py. Only compiled code can call a `cdef` method, and its arguments
# are not checked.

cimport cython

from starnotation.rules.kernel cimport Board, Cells

ctypedef long long Key

cdef int _HOLES, _MAX_PIECES, _MOVE_STACK_SIZE, _WIN, _ROW_SIZE


@cython.final
cdef class SearchBoard:
    cdef readonly object rules
    cdef public object budget
    cdef readonly bint is_exhausted
    cdef bint has_opposite_seats
    cdef object _weights
    cdef list _weighed_counts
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

    @cython.locals(at=int, owner=int, hole=int, seat=int, row=int)
    cpdef set_position(self, position)

    cdef int lead(self, int seat, int opponent) noexcept

    @cython.locals(total=int, index=int, at=int)
    cdef int _doubled_moves_left(self, int seat) noexcept

    cpdef sync_budget(self)

    cdef inline void count_node(self) except *

    @cython.locals(board=Board)
    cdef void move_piece(self, int seat, int start, int end) noexcept

    @cython.locals(indexes=cython.p_int)
    cdef void swap_piece_indexes(self, int first, int second) noexcept

    @cython.locals(costs=cython.p_short, weights=cython.p_short, own_row=Py_ssize_t,
                   opponent_row=Py_ssize_t, end_row=Py_ssize_t, start_row=Py_ssize_t, at=Py_ssize_t)
    cdef void make_move(self, int seat, int start, int end) noexcept

    @cython.locals(outside=int, index=int)
    cdef inline int holes_to_fill(self, int seat) noexcept

    @cython.locals(board=Board, owner=int, has_won=int)
    cdef int winner_after(self, int start, int end) noexcept

    @cython.locals(board=Board, top=int, costs=cython.p_short, pair_weights=cython.p_short,
                   moves=cython.p_int, reached=Cells, may_end_game=bint, owner=int, index=int,
                   start=int, start_cost=int, row=int, at=int, end=int, gain=int, winner=int)
    cdef int list_moves(self, int seat, int base, int min_gain) except -1

    @cython.locals(top=int, at=int, move=int)
    cpdef list root_moves(self)

cdef int _TEMPO, _HASH_SIZE, _MAX_PLY, _MAX_STACK_BASE, _LOWER_BOUND, _UPPER_BOUND
cdef int _MIN_GAIN, _FUTILITY_MARGIN, _FULL_DEPTH_MOVES, _BASE_MOVE_COUNT

cdef int _gain(int move) noexcept
cdef int _start(int move) noexcept
cdef int _end(int move) noexcept


@cython.final
cdef class Search:
    cdef SearchBoard _search_board
    cdef Key[131072] _hash_keys, _hash_entries
    cdef Key _generation
    cdef int _seat, _opponent, _lead
    cdef long long _plies_left

    @cython.locals(board=Board)
    cpdef int begin(self, int opponent, bint clear_hash) except? -1

    @cython.locals(gain=int, start=int, end=int)
    cpdef int search_move(self, tuple move, int depth, int alpha, int beta) except? -1

    @cython.locals(search_board=SearchBoard, seat=int, top=int, key=Key, slot=int)
    cpdef list principal_variation(self, int start, int end, int max_length)

    @cython.locals(cells=Cells)
    cdef _check_move(self, int seat, int start, int end)

    cdef inline int _next_seat(self, int seat) noexcept

    cdef inline Key _position_key(self, int seat) noexcept

    @cython.locals(value=int)
    cdef inline int _search_child(self, int seat, int start, int end, int lead, int depth, int ply,
                                  int base, int alpha, int beta) except? -99999

    @cython.locals(search_board=SearchBoard, key=Key, entry=Key, hash_move=int, slot=int, value=int,
                   top=int, best_gain=int, best=int, original_alpha=int, move_index=int, move=int, start=int,
                   end=int, child_lead=int, reduced_depth=int, bounds=int)
    cdef int _negamax(self, int seat, int lead, int depth, int ply, int base, int alpha,
                      int beta) except? -99999

    @cython.locals(search_board=SearchBoard, next_seat=int, top=int, move=int, value=int)
    cdef int _play_bystander(self, int seat, int lead, int depth, int ply, int base, int alpha,
                             int beta) except? -99999

    @cython.locals(moves=cython.p_int, best=int, best_move=int, at=int)
    cdef inline void _pick_next_move(self, int first, int top, int hash_move) noexcept
