# The C types for parser.py.

cimport cython

from starnotation.notation.lexer cimport Lexer
from starnotation.record.moves cimport Variation, WrittenMove, plain_move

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
    cdef bint _needs_canonical_names
    cdef list _tags, _comments, _closing_comments, _outer_lines
    cdef Variation _line, _main_line
    cdef WrittenMove _next

    @cython.locals(lexer=Lexer, start=Py_ssize_t, move=WrittenMove, kind=int, stack=_Stack, following=_Stack,
                   line=Variation, number=tuple, stated=Py_ssize_t, may_end=bint)
    cpdef read(self, Py_ssize_t until, bint pauses=*)

    @cython.locals(line=Variation, token=str)
    cdef bint _add(self, int kind, Py_ssize_t start, Py_ssize_t end) except -1

    cdef _set_route(self, WrittenMove move)

    @cython.locals(token=str, is_bare=bint)
    cdef tuple _round_number(self)

    cdef inline str _original(self, Py_ssize_t start)

    @cython.locals(token=str, tag=tuple, gap=Py_ssize_t)
    cdef bint _add_tag(self, Py_ssize_t start, Py_ssize_t end) except -1

    @cython.locals(comment=str, start=Py_ssize_t)
    cdef inline str _braced_comment(self, str simple)

    @cython.locals(line=Variation)
    cdef _add_comment(self, str comment)
