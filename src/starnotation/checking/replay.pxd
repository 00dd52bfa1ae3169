# The C types for replay.py.

cimport cython

from starnotation.record.moves cimport WrittenMove
from starnotation.rules.kernel cimport Board


@cython.final
cdef class Flaw:
    cdef readonly object code, line
    cdef readonly Py_ssize_t index


@cython.final
cdef class PlayedMove:
    cdef readonly object written, move, before, after
    cdef readonly list variations


@cython.final
cdef class PlayedLine:
    cdef readonly object start
    cdef readonly list comments, written, routes
    cdef readonly dict variations
    cdef public object fault, outcome
    cdef bytes _final_cells
    cdef list _moves

    @cython.locals(pairs=bytearray, route=bytes, index=Py_ssize_t)
    cpdef bytes ends(self)


@cython.locals(board=Board, line=PlayedLine, move=WrittenMove, stated_round=cython.longlong,
               index=Py_ssize_t, fault=int, is_misnumbered=bint)
cpdef PlayedLine replay(start, list comments, list moves, list flaws)
