# The C types for check.py.

cimport cython

from starnotation.checking.replay cimport Flaw, PlayedLine

cdef frozenset _CHECKED
cdef dict _tag_cache


@cython.locals(problems=list, flaws=list, warnings=list, flaw=Flaw, line=PlayedLine)
cdef _check_game(game)

@cython.locals(key=tuple)
cdef _checked_tags(game)

cdef tuple _ending(game, tags, PlayedLine line, list problems)
