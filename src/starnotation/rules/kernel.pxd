# The C types for kernel.py. Only compiled code can call a `cdef` method, so those do not
# validate their arguments.

cimport cython

ctypedef const unsigned char* Holes
ctypedef unsigned char* Cells

cdef int _HOLES, _OFF_BOARD
cdef int _LEGAL, _GAME_OVER, _ILLEGAL_PASS, _NO_SUCH_HOLE, _NO_PIECE, _WRONG_SIDE
cdef int _REVISIT, _OCCUPIED, _MIXED_MOVE, _LEAVES_TARGET, _CANNOT_HOP, _CLOSED_CORNER
cdef int _OPEN, _FILLED, _ANTI_BLOCKING, _MOVE_LIMIT
cdef int[726] _NEXT, _HOP_OVER, _HOP_LANDING
cdef int[121] _HOP_COUNT, _X, _ROW
cdef bint _IS_COMPILED


@cython.final
cdef class KernelRules:
    cdef readonly int seats, pieces, move_limit
    cdef readonly bint long_jumps, target_lock, anti_blocking, free_passes, has_closed_holes
    cdef readonly bint has_any_count
    cdef int[90] targets
    cdef int[121] target_of, closed_to


@cython.final
cdef class Board:
    cdef readonly KernelRules rules
    cdef readonly long long played, round
    cdef readonly int place, ending, winner, fault_at
    cdef readonly bytes canonical
    cdef bytearray _cells_buffer
    cdef Cells cells
    cdef unsigned char[121] reached, _came_from, _scratch
    cdef int _reached_count

    cpdef bytes snapshot(self)

    @cython.locals(rules=KernelRules, own=int, index=int, cell=int)
    cdef int win_of(self, int place) noexcept

    @cython.locals(has_a_piece=bint, hole=int)
    cdef bint _is_all_in_target(self, int piece) noexcept

    cdef inline void _check_move_limit(self) noexcept

    cdef void relocate(self, int start, int end) noexcept

    @cython.locals(size=Py_ssize_t, holes=Holes, start=int, end=int, owner=int, ending=int)
    cpdef play(self, bytes route)

    cpdef list snapshots(self, list routes)

    @cython.locals(cells=Cells, landings=Cells, count=int, index=int, direction=int, there=int, gap=int)
    cdef inline int _find_landings(self, int hole) noexcept

    cdef inline bint _breaks_target_lock(self, int piece, int here, int there) noexcept

    @cython.locals(reached=Cells, came_from=Cells, landings=Cells, index=int, piece=int, expanded=int,
                   count=int, hole=int, landing=int)
    cdef void _find_chains(self, int start, int until) noexcept

    @cython.locals(count=int, index=int, there=int)
    cdef int find_destinations(self, int start) noexcept

    cdef inline bint _is_closed(self, int piece, int hole) noexcept

    @cython.locals(reached=Cells, count=int, index=int)
    cdef int _move_closed_holes_last(self, int start) noexcept

    @cython.locals(files=int, rows=int)
    cdef inline bint _is_step(self, int here, int there) noexcept

    @cython.locals(index=int)
    cdef bytes _found_route(self, int start, int end)

    cpdef list routes_from(self, int start)

    @cython.locals(count=int, ends=Cells, first=int, index=int)
    cdef _add_routes(self, int start, list routes)

    @cython.locals(start=int, routes=list)
    cpdef list legal_routes(self)

    @cython.locals(index=int)
    cpdef list hop_landings(self, int hole)

    @cython.locals(fault=int, last=Py_ssize_t)
    cpdef int judge(self, bytes route) except -1

    @cython.locals(holes=Holes, size=Py_ssize_t, index=Py_ssize_t, start=int, end=int, fault=int)
    cdef inline int _judge_route(self, bytes route) except -1

    @cython.locals(holes=Holes, size=Py_ssize_t, index=Py_ssize_t, first_visit=Py_ssize_t, piece=int,
                   fault=int, here=int, there=int, is_step=bint)
    cdef int _first_bad_leg(self, bytes route) except -1

    @cython.locals(index=int)
    cdef inline bint _is_hop(self, int here, int there) noexcept


@cython.locals(leg=Py_ssize_t)
cpdef list hopped_over(bytes route)
