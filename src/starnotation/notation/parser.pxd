# The C types for parser.py.

cimport cython

from starnotation.notation.lexer cimport Lexer
from starnotation.record.packed cimport Movetext, PackedLine

cdef int _ROUTE, _PASS, _ROUND, _BARE_ROUND, _COMMENT, _LINE_COMMENT, _MARK
cdef int _TAG, _OPEN, _CLOSE, _RESULT
cdef Py_ssize_t _MOST_REMEMBERED, _LONGEST_REMEMBERED
cdef dict _stacks, _tags


@cython.final
cdef class _Stack:
    cdef tuple states
    cdef list following
    cdef bint can_end

    @cython.locals(stack=_Stack)
    cdef _Stack after(self, size_t kind)


cdef _Stack _EMPTY_STACK


@cython.final
cdef class Parser:
    cdef readonly Py_ssize_t offset
    cdef readonly bint has_failed, has_result, has_unusual_token
    cdef Lexer _lexer
    cdef _Stack _stack
    cdef str _text
    cdef Py_ssize_t _start, _end_of_tags
    cdef object _source, _originals, _result, _result_span
    cdef bint _is_plain, _needs_canonical_names
    cdef list _tags, _comments, _closing_comments, _outer_lines
    cdef dict _shared_lists
    cdef PackedLine _line, _main_line
    cdef tuple _round

    @cython.locals(lexer=Lexer, before=Py_ssize_t, kind=int, stack=_Stack, following=_Stack,
                   line=PackedLine, number=tuple, stated=Py_ssize_t, may_end=bint)
    cpdef read(self, Py_ssize_t until, bint pauses=*)

    @cython.locals(moves=Movetext)
    cpdef object game(self, str strict, bint is_plain)

    @cython.locals(line=PackedLine, token=str)
    cdef bint _add(self, int kind, Py_ssize_t start, Py_ssize_t end) except -1

    @cython.locals(token=str, line=PackedLine, is_written=bint, is_on_board=bint)
    cdef bytes _route(self)

    @cython.locals(token=str, is_bare=bint)
    cdef tuple _round_number(self)

    cdef inline str _original(self, Py_ssize_t start)

    @cython.locals(token=str, tag=tuple, gap=Py_ssize_t)
    cdef bint _add_tag(self, Py_ssize_t start, Py_ssize_t end) except -1

    @cython.locals(line=PackedLine)
    cdef _add_mark(self, str token)

    @cython.locals(comment=str, start=Py_ssize_t)
    cdef inline str _braced_comment(self, str simple)

    @cython.locals(line=PackedLine, index=Py_ssize_t)
    cdef _add_comment(self, str comment)

    @cython.locals(line=PackedLine)
    cdef _open_variation(self)

    @cython.locals(line=PackedLine, shared=dict)
    cdef _close_variation(self)
