# The C types for check.py.

cimport cython

from starnotation.checking.played cimport PlayedLine
from starnotation.checking.verdict cimport Verdict
from starnotation.record.packed cimport Movetext

cdef frozenset _CHECKED
cdef dict _tag_cache


@cython.locals(found=list, flaws=list, line=PlayedLine, movetext=Movetext, verdict=Verdict)
cdef Verdict _replayed(game)

cdef _checked_tags(game)
