# The C types for packed.py.

cimport cython


@cython.final
cdef class PackedLine:
    cdef public list routes, rounds
    cdef public dict marks, comments, variations, misnamed
    cdef public tuple written


@cython.final
cdef class Movetext:
    cdef readonly PackedLine line
    cdef readonly bint is_plain
    cdef object _find_spans
    cdef list _moves
    cdef Py_ssize_t _times_asked
