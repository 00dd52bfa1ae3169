# The C types for moves.py.

cimport cython

from starnotation.record.packed cimport PackedLine


@cython.final
cdef class WrittenMove:
    cdef readonly PackedLine line
    cdef readonly Py_ssize_t index
    cdef public object span, round_span
    cdef bint _is_in_list


@cython.final
cdef class Variation:
    cdef public PackedLine line


@cython.locals(move=WrittenMove, index=Py_ssize_t)
cdef _make_views(PackedLine line, spans)

@cython.locals(move=WrittenMove, index=Py_ssize_t)
cdef _point_views_at(PackedLine line, bint is_in_list)

@cython.locals(line=PackedLine)
cdef PackedLine _line_of(moves)

@cython.locals(scratch=PackedLine)
cdef _set_moves(PackedLine line, list moves)

cdef _require_move(value)

@cython.locals(source=PackedLine)
cdef _append(PackedLine line, WrittenMove move)

cdef dict _updated(dict entries, index, value)
