# The C types for played.py.

cimport cython

from starnotation.record.packed cimport Movetext, PackedLine, SpanFinder


@cython.final
cdef class PlayedMove:
    cdef readonly object move, before, after
    cdef readonly list variations
    cdef Movetext _movetext
    cdef PackedLine _line
    cdef list _views
    cdef Py_ssize_t _index


@cython.final
cdef class PlayedLine:
    cdef readonly object start
    cdef readonly SpanFinder finder
    cdef readonly PackedLine written
    cdef readonly list given_routes, given_rounds, views
    cdef public list routes, opening
    cdef public bytes final_cells
    cdef public object fault, outcome
    cdef public dict variations
    cdef list _moves
    cdef tuple _listed

    @cython.locals(pairs=bytearray, route=bytes, index=Py_ssize_t)
    cpdef bytes ends(self)

    @cython.locals(signs=bytearray, texts=bytearray, route=bytes, start=int, end=int)
    cpdef bytearray cell_texts(self)
