# The C types for moves.py.

cimport cython

from starnotation.record.moves cimport WrittenMove, plain_move
from starnotation.rules.kernel cimport hopped_over

cdef dict NUMBERS
cdef tuple NAMES, _NO_ITEMS


cdef list _names_hopped(bytes route)

cpdef dict route_json(bytes route)

@cython.locals(number=cython.longlong, texts=list)
cpdef list move_texts(line, notes)

@cython.locals(holes=list, move=WrittenMove)
cpdef usual_move(dict value)

cdef bint _are_tidy(comments) except -1

@cython.locals(index=Py_ssize_t, value=dict)
cpdef list differences(list values, line)

@cython.locals(keys=Py_ssize_t)
cpdef Py_ssize_t keys_in(value) except -1

@cython.locals(offset=Py_ssize_t, character=Py_UCS4, is_in_string=bint, is_escaped=bint)
cpdef list object_extents(str text)
