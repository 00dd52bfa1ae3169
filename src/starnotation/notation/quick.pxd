# The C types for quick.py.

cimport cython

cdef int _RESULT, _ROUND, _ROUTE, _MARK, _OPEN, _CLOSE, _SPACE
cdef Py_ssize_t _STRETCH, _MOST_REMEMBERED, _LONGEST_REMEMBERED
cdef dict _tokens, _tags, _NUMBERS
cdef str _FALSE_SPACES
cdef object _new_tuple


@cython.final
@cython.no_gc
cdef class Token:
    cdef int kind
    cdef object meaning
    cdef Token following
    cdef bint is_plain


@cython.locals(token=Token)
cdef Token _first_token(str word)

@cython.locals(holes=list)
cdef bytes _written_route(str word)


@cython.final
cdef class Reader:
    cdef str _text
    cdef Py_ssize_t _start, _stop, _result_at
    cdef readonly Py_ssize_t offset
    cdef readonly str result
    cdef list _tags, _comments, _closing_comments, _routes, _rounds, _outer_lines
    cdef object _line
    cdef tuple _round
    cdef bint _may_mark, _has_pass, _is_plain

    cpdef bint read(self, Py_ssize_t line, Py_ssize_t column) except -1

    @cython.locals(text=str, at=Py_ssize_t, line_start=Py_ssize_t)
    cpdef object game(self, source)

    @cython.locals(text=str, at=Py_ssize_t, end=Py_ssize_t, tag=tuple)
    cdef bint _read_tags(self, Py_ssize_t line, Py_ssize_t column) except -1

    @cython.locals(text=str, at=Py_ssize_t, end=Py_ssize_t, blank=Py_ssize_t, hash_at=Py_ssize_t,
                   comment_at=Py_ssize_t)
    cdef bint _read_stretch(self) except -1

    @cython.locals(word=str, token=Token)
    cdef bint _read_words(self, list words) except -1

    @cython.locals(kind=int, count=Py_ssize_t, may_mark=bint, number=tuple)
    cdef bint _take(self, Token token) except -1

    cdef _enter(self, line)

    @cython.locals(text=str, end=Py_ssize_t, comment=str)
    cdef Py_ssize_t _read_comment(self, Py_ssize_t at) except -2

    @cython.locals(comments=dict)
    cdef _keep(self, str comment)

    @cython.locals(text=str, at=Py_ssize_t)
    cdef bint _read_closing_comments(self) except -1
