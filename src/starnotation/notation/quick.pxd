# The C types for quick.py.

cimport cython

from starnotation.record.packed cimport Movetext, PackedLine

ctypedef const unsigned char* Signs

cdef int _RESULT, _ROUND, _ROUTE, _MARK, _OPEN, _CLOSE
cdef int _BLANK, _NEWLINE, _DASH, _DOT, _BRACE, _HASH, _OPENING, _CLOSING, _A, _Y, _ZERO, _NINE
cdef Py_ssize_t _STRETCH, _LONGEST_WORD, _MOST_REMEMBERED
cdef int _MOST_HOLES
cdef int[2500] _HOLE_BY_NAME
cdef int[128] _IS_SEPARATOR, _ENDS_WORD, _ENDS_ROUTE
cdef dict _words, _tags
cdef list _ROUNDS
cdef object _new_tuple


@cython.final
@cython.no_gc
cdef class Token:
    cdef int kind
    cdef object meaning
    cdef Token following


@cython.locals(token=Token)
cdef Token _first_token(str word)


@cython.final
cdef class Reader:
    cdef str _text
    cdef Py_ssize_t _start, _stop, _result_at, _result_line
    cdef readonly Py_ssize_t offset, line
    cdef readonly str result
    cdef list _tags, _comments, _closing_comments, _routes, _rounds, _outer_lines
    cdef dict _lists
    cdef PackedLine _line
    cdef bytearray _holes_kept
    cdef unsigned char* _holes
    cdef tuple _round
    cdef bint _may_mark, _has_pass, _is_plain

    cpdef bint read(self, Py_ssize_t line, Py_ssize_t column) except -1

    @cython.locals(text=str, at=Py_ssize_t, line_start=Py_ssize_t, movetext=Movetext)
    cpdef object game(self, source)

    @cython.locals(text=str, at=Py_ssize_t, end=Py_ssize_t, tag=tuple)
    cdef bint _read_tags(self, Py_ssize_t line, Py_ssize_t column) except -1

    @cython.locals(origin=Py_ssize_t, size=Py_ssize_t, at=Py_ssize_t, end=Py_ssize_t, ahead=str,
                   encoded=bytes, signs=Signs, sign=int)
    cdef bint _read_stretch(self) except -1

    @cython.locals(holes=cython.p_uchar, count=int, name=int, route=bytes)
    cdef Py_ssize_t _read_route(self, Signs signs, Py_ssize_t at) except -1

    @cython.locals(number=int, opens=bint)
    cdef Py_ssize_t _read_round(self, Signs signs, Py_ssize_t at) except -1

    @cython.locals(end=Py_ssize_t, word=str, token=Token)
    cdef Py_ssize_t _read_word(self, Signs signs, Py_ssize_t at, Py_ssize_t origin) except -1

    cdef inline _add_move(self, route)

    @cython.locals(kind=int, count=Py_ssize_t, may_mark=bint, number=tuple, line=PackedLine)
    cdef bint _take(self, Token token) except -1

    cdef list _shared(self, list items)

    cdef _enter(self, PackedLine line)

    @cython.locals(text=str, end=Py_ssize_t, comment=str)
    cdef Py_ssize_t _read_comment(self, Py_ssize_t at) except -2

    @cython.locals(comments=dict, index=Py_ssize_t)
    cdef _keep(self, str comment)

    @cython.locals(text=str, at=Py_ssize_t)
    cdef bint _read_closing_comments(self) except -1
