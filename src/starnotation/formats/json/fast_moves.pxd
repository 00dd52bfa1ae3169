# The C types for fast_moves.py.

cimport cython

cdef object _ANYTHING, _UNKNOWN
cdef dict _PLAIN_TYPES, _BYTES
cdef tuple _NAMES, _NEIGHBOURS, _HALFWAY, _QUOTED_NAMES, _NUMBER_TEXTS


@cython.locals(at=Py_ssize_t, is_step=bint, kind=str, names=list, numbers=list, over=list)
cpdef str route_keys(bytes route)

@cython.locals(place=Py_ssize_t, hole=Py_ssize_t, members=list, names=list)
cpdef str holes_text(bytes cells, tuple seats)

@cython.locals(index=Py_ssize_t, numbers=tuple, routes=list, annotated=list)
cpdef tuple routes_and_annotated(list moves)

@cython.locals(keys=Py_ssize_t, members=dict, items=list)
cpdef Py_ssize_t count_keys(value) except -1

@cython.locals(move=dict)
cpdef list plain_routes(list moves)

@cython.locals(at=Py_ssize_t)
cdef bint _is_plain(dict move, list keys, list kinds) except -1

@cython.locals(route=bytes, hole=bytes, names=list)
cdef bytes _route(value)

@cython.locals(move=dict, route=bytes, index=Py_ssize_t, turn=cython.longlong)
cpdef list unconfirmed_moves(list moves, list routes, tuple seats, long long played)

@cython.locals(at=Py_ssize_t, is_step=bint, hopped=list)
cdef bint _keys_match(dict move, bytes route, number, seat) except -1

@cython.locals(at=Py_ssize_t)
cdef bint _numbers_match(numbers, bytes route) except -1
