# The C types for search.py.

cimport cython

from starnotation.analysis.search_board cimport Key, SearchBoard
from starnotation.rules.kernel cimport Board, Cells

cdef int _WIN, _TEMPO, _HASH_SIZE, _MAX_PLY, _MAX_STACK_BASE, _LOWER_BOUND, _UPPER_BOUND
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
                   top=int, best=int, original_alpha=int, move_index=int, move=int, start=int,
                   end=int, child_lead=int, reduced_depth=int, bounds=int)
    cdef int _negamax(self, int seat, int lead, int depth, int ply, int base, int alpha,
                      int beta) except? -99999

    @cython.locals(search_board=SearchBoard, next_seat=int, top=int, move=int, value=int)
    cdef int _play_bystander(self, int seat, int lead, int depth, int ply, int base, int alpha,
                             int beta) except? -99999

    @cython.locals(moves=cython.p_int, best=int, best_move=int, at=int)
    cdef inline void _pick_next_move(self, int first, int top, int hash_move) noexcept
