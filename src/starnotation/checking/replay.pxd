# The C types for replay.py.

cimport cython

from starnotation.rules.kernel cimport Board


@cython.locals(board=Board, written=list, rounds=list, routes=list, variations=dict, route=bytes,
               number=tuple, index=Py_ssize_t, fault=int, is_misnumbered=bint)
cpdef replay(start, movetext, line, list flaws)
