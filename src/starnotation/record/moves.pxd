# The C types for moves.py.

cimport cython

cdef bint _IS_COMPILED


@cython.final
cdef class WrittenMove:
    cdef public bytes holes
    cdef public object mark, round
    cdef tuple _misnamed
    cdef object _span
    cdef list _comments, _variations
    cdef Py_ssize_t _line, _column, _round_line, _round_column
    cdef int _length, _round_length
    cdef public bint opens_round

    cdef _clear(self)


@cython.final
cdef class Variation:
    cdef public list comments, moves


@cython.locals(move=WrittenMove)
cpdef WrittenMove plain_move(bytes holes)
