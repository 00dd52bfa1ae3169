# The C types for parser.py.

cimport cython

from starnotation.record.moves cimport WrittenMove, plain_move


@cython.final
cdef class _Stack:
    cdef tuple states
    cdef list following

    @cython.locals(stack=_Stack)
    cdef _Stack after(self, size_t kind)


cdef _Stack _START_STACK


@cython.final
cdef class Parser:
    cdef object game, refusal
    cdef WrittenMove next_move
    cdef _Stack _stack
    cdef list _moves, _comments, _outer_lines, _openings
    cdef bint _is_closed
    cdef int _last_kind
    cdef Py_ssize_t _last_start, _last_end

    @cython.locals(following=_Stack)
    cdef bint accepts(self, size_t kind, Py_ssize_t start, Py_ssize_t end) except -1

    cdef add_move(self)

    cdef add_comment(self, str comment)
