# The C types for lexer.py.

cimport cython

ctypedef const unsigned char* Bytes

cdef int _NO_ANSWER, _ROUTE, _ROUND, _COMMENT
cdef size_t _LONGEST_TOKEN, _FIRST_MATCH
cdef bint _IS_COMPILED
cdef unsigned short[256] _CLASSES
cdef unsigned short[257] _STARTS
cdef bytes _table, _shortcuts, _is_ignored
cdef Bytes _TABLE, _SHORTCUTS, _IS_IGNORED
cdef int _SPACE_SHORTCUT, _NEWLINE_SHORTCUT, _ROUTE_SHORTCUT, _ROUND_SHORTCUT, _COMMENT_SHORTCUT
cdef int _SPACE, _NEWLINE, _DASH, _DOT, _BRACE, _A, _Y, _ZERO, _NINE, _MOST_HOLES
cdef int[2500] _HOLE_BY_NAME
cdef list _ROUNDS
cdef object _new_tuple


cdef size_t _cell(size_t index) noexcept


@cython.final
@cython.no_gc
cdef class Lexer:
    cdef readonly str text
    cdef readonly Py_ssize_t start, end, line
    cdef readonly object value
    cdef readonly bint has_other_gaps
    cdef Py_ssize_t _length, _line_start, _first_line, _first_line_start
    cdef bint _is_ascii
    cdef bytes _encoded
    cdef bytearray _buffer
    cdef Bytes _codes
    cdef unsigned char* _holes

    cpdef seek(self, Py_ssize_t offset, Py_ssize_t line, Py_ssize_t column)

    @cython.locals(line=Py_ssize_t, line_start=Py_ssize_t)
    cpdef object span(self)

    @cython.locals(codes=Bytes, at=Py_ssize_t, kind=int, code=int, allowed=int,
                   is_after_ascii=bint)
    cpdef int next(self, Py_ssize_t until) except -2

    @cython.locals(codes=Bytes, holes=cython.p_uchar, count=int, file=int, rank=int, hole=int,
                   code=int)
    cdef inline bint _match_route(self, size_t at) except -1

    @cython.locals(codes=Bytes, number=size_t, opens_round=bint)
    cdef inline bint _match_round(self, size_t at) except -1

    @cython.locals(codes=Bytes, end=Py_ssize_t, comment=str)
    cdef inline bint _match_comment(self, size_t at) except -1

    @cython.locals(codes=Bytes, at=size_t, row=size_t, kind=int)
    cdef inline int _match_by_table(self, size_t start) noexcept

    cdef int _match_by_pattern(self, Py_ssize_t start) except -2
