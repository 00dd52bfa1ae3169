# The C types for verdict.py.

cimport cython

from starnotation.checking.played cimport PlayedLine


@cython.final
cdef class Verdict:
    cdef public object game, start, outcome, checked_against
    cdef public list found
    cdef public PlayedLine line
    cdef public str result
    cdef list _problems
