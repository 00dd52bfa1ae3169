# The C types for json_moves.py.

cimport cython

cdef object _ANYTHING, _UNKNOWN
cdef dict _WHEN_BARE, _NUMBERS
cdef tuple _NAMES, _NEIGHBOURS, _HALFWAY


@cython.final
cdef class Keeper:
    cdef readonly list objects


cpdef list plain_routes(list moves)

cdef bint _is_bare(dict move) except -1

@cython.locals(route=bytearray, names=list, at=Py_ssize_t)
cdef bytes _route(value)

@cython.locals(move=dict, route=bytes, index=Py_ssize_t, turn=cython.longlong)
cpdef list in_doubt(list moves, list routes, tuple seats, long long played)

@cython.locals(at=Py_ssize_t, is_step=bint, hopped=list)
cdef bint _agrees(dict move, bytes route, number, seat) except -1
