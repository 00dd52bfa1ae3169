# The C types for replay.py.

cimport cython

from starnotation.checking.played cimport PlayedLine
from starnotation.record.packed cimport PackedLine, SpanFinder
from starnotation.rules.kernel cimport Board


@cython.locals(board=Board, played=PlayedLine,
               written=list, rounds=list, routes=list, variations=dict, route=bytes,
               number=tuple, stated=cython.longlong,
               index=Py_ssize_t, fault=int, is_misnumbered=bint)
cpdef PlayedLine replay(start, SpanFinder finder, PackedLine line, list flaws)
