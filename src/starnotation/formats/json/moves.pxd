# The C types for moves.py.

cimport cython

from starnotation.record.moves cimport plain_move

cdef dict _HOLE_NUMBERS


@cython.locals(leg=Py_ssize_t, over=list, kind=str)
cpdef dict route_json(bytes route)

@cython.locals(number=cython.longlong, texts=list)
cpdef list move_texts(line, endings)

@cython.locals(holes=bytearray)
cpdef usual_move(dict value)

@cython.locals(index=Py_ssize_t, value=dict, derived=dict)
cpdef list differences(values, line)
