# The C types for lexer.py. Only compiled code can call a `cdef` method, so those do not check
# their offsets.

cimport cython

ctypedef const unsigned char* Bytes

cdef int[2500] _HOLE_BY_NAME
cdef int _MOST_HOLES, _ROUTE, _ROUND, _SPACE, _NEWLINE, _DASH, _DOT, _A, _Y, _ZERO, _NINE
cdef bint _IS_COMPILED
cdef dict _KINDS


@cython.final
cdef class Lexer:
    cdef readonly str text
    cdef Py_ssize_t end
    cdef int number
    cdef bint is_shortcut, opens_round
    cdef bytes holes, _encoded
    cdef bytearray _buffer
    cdef Bytes _codes
    cdef unsigned char* _holes

    cdef int match(self, Py_ssize_t start) except -2

    cdef int match_pattern(self, str text, Py_ssize_t start) except -2

    cdef bint match_numbered_move(self, Py_ssize_t start) noexcept

    cdef inline bint _is_digit_at(self, Py_ssize_t at) noexcept

    cdef inline bint _is_hole_at(self, Py_ssize_t at) noexcept

    cdef inline bint _is_gap_at(self, Py_ssize_t at) noexcept

    @cython.locals(codes=Bytes, count=int, file=int, rank=int, hole=int, holes=bytes)
    cdef inline bint _match_route(self, Py_ssize_t at) except -1

    @cython.locals(codes=Bytes, number=int)
    cdef inline bint _match_round(self, Py_ssize_t at) noexcept

    @cython.locals(at=Py_ssize_t)
    cdef bint match_comment(self, str typed, Py_ssize_t start) noexcept
