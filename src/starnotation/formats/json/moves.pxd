# The C types for moves.py.

cimport cython

from starnotation.record.moves cimport WrittenMove, plain_move

cdef dict _HOLE_NUMBERS, _ROUTE_MEMBERS
cdef tuple _DERIVED_KEYS


cdef str _kind(bytes route)

@cython.locals(leg=Py_ssize_t, legs=Py_ssize_t)
cdef list _hopped_over(bytes route, str kind)

cpdef dict route_json(bytes route)

cdef str _route_members(bytes route)

@cython.locals(number=cython.longlong, texts=list)
cpdef list move_texts(line, endings)

@cython.locals(holes=bytearray, move=WrittenMove)
cpdef usual_move(dict value)

@cython.locals(index=Py_ssize_t, place=Py_ssize_t, value=dict, derived=tuple)
cpdef list differences(values, line)
