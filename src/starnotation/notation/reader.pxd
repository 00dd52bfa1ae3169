# The C types for reader.py.

cimport cython

from starnotation.notation.lexer cimport Lexer
from starnotation.notation.parser cimport Parser
from starnotation.record.moves cimport WrittenMove

ctypedef Py_ssize_t Offset

cdef int _ROUTE, _PASS, _ROUND, _BARE_ROUND, _MARK, _COMMENT, _LINE_COMMENT, _TAG
cdef int _OPEN, _CLOSE, _RESULT, _UNKNOWN, _END
cdef Offset _MAX_BYTES, _UNSET, _READ_AHEAD, _LONGEST_PLAIN_TAG, _LONGEST_ROUND, _MOST_TAGS
cdef object _new_tuple
cdef str _MOVETEXT


@cython.final
cdef class _Reader:
    cdef object _window, _game
    cdef Lexer _lexer
    cdef Parser _parser
    cdef str _typed, _text, _why_too_large
    cdef list _tokens, _prose
    cdef dict _prose_ahead, _tags
    cdef Offset _origin, _offset, _line_start, _first_column, _refresh_at
    cdef Offset _end, _cell_end, _looked_ahead_to
    cdef Py_ssize_t _line, _moves, _depth
    cdef bint _has_content, _has_round_number, _has_result
    cdef bint _is_after_move, _has_miscased_tag, _is_cut_short

    cdef _refresh(self)

    @cython.locals(start=Offset, character=Py_UCS4, kind=int)
    cdef inline _read_token(self)

    cdef _other_token(self, int kind, Offset start)

    @cython.locals(end=Offset)
    cdef inline bint _take(self, int kind, Offset start) except -1

    cdef _span(self, Offset start)

    cdef _movetext(self, int kind, Offset start)

    cdef inline void _count_move(self) noexcept

    @cython.locals(move=WrittenMove)
    cdef inline _move(self, int kind, Offset start)

    @cython.locals(move=WrittenMove)
    cdef inline _round(self, int kind, Offset start)

    cdef _result(self, Offset start)

    @cython.locals(end=Offset, is_in_cell=bint, plain=tuple)
    cdef _tag(self, Offset start)

    cdef _add_tag(self, Offset start, Offset end, str name, str value, str written_name)

    @cython.locals(end=Offset, is_plain=bint)
    cdef _braced_comment(self, Offset start)

    cdef inline bint _may_bound_cell(self, Offset at) noexcept

    cdef _cell_quote(self, Offset at)

    cdef bint _enters_or_leaves_cell(self, Offset at) except -1

    @cython.locals(opens_line=bint, is_unknown_in_cell=bint, cells=str, other=int, at=Offset)
    cdef int _match_across_quotes(self, Offset start, int kind) except -2

    @cython.locals(start=Offset, is_numbered=bint, is_prose=bint)
    cdef _begin_line(self)

    @cython.locals(start=Offset, opening=str)
    cdef _look_ahead(self)

    @cython.locals(text=str, is_first=bint)
    cdef inline str _plain_line_kind(self, Offset start)

    cdef Offset _end_before(self, str opening, Offset start, Offset after_blank) except -2

    cdef _finish(self)
