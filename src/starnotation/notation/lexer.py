"""Split strict text into the grammar's tokens, exactly as Lark's lexer does.

There are three ways to match a token. Each is faster than the next, and may have no answer:

1. a shortcut for the written form, used only where `make terminals` has proved it right;
2. a table that is generated from the grammar's patterns;
3. those patterns themselves.

Cython compiles this module with `lexer.pxd`. What it accepts comes from `tables.py` when it is
imported, so a change to the grammar needs no new build.
"""

from itertools import repeat
from typing import Any

from starnotation.notation import tables
from starnotation.problems.problem import Span
from starnotation.rules import board
from starnotation.spelling import lazy

# The kind of a token is its index in this list.
NAMES = list(tables.TOKENS)
_IS_COMPILED = not __file__.endswith(".py")


def kind_of(name: str) -> int:
    """A terminal that is not in the grammar gets a kind that no token has."""
    return NAMES.index(name) if name in NAMES else len(NAMES)


def _class_of_each_code() -> list[int]:
    classes = [len(tables.CLASSES)] * 256
    for number, characters in enumerate(tables.CLASSES):
        for character in characters:
            classes[ord(character)] = number
    return classes


def _shortcuts_by_code() -> bytes:
    """`tables.SHORTCUTS` with a row and a column for each byte, not for each class of them."""
    classes, width = bytes(_class_of_each_code()), len(tables.CLASSES) + 1
    rows = [
        classes.translate(tables.SHORTCUTS[start : start + width].ljust(256))
        for start in range(0, width * width, width)
    ]
    return b"".join([rows[number] for number in classes])


_ANY_TOKEN = lazy("|".join(map("(?P<{}>{})".format, NAMES, tables.TOKENS.values())))
_KINDS = dict(zip(NAMES, range(len(NAMES)), strict=True))
_NO_ANSWER = len(NAMES)
_ROUTE, _ROUND, _COMMENT = map(kind_of, ("ROUTE", "ROUND", "COMMENT"))
_LONGEST_TOKEN, _FIRST_MATCH = tables.LONGEST_TOKEN, tables.FIRST_MATCH
_CLASSES = _class_of_each_code()
_STARTS = [*map(tables.STARTS.__getitem__, _CLASSES), tables.STARTS[-1]]
# When compiled, the upper-case names are C pointers, and the lower-case ones own their memory.
_table, _shortcuts = tables.TABLE, _shortcuts_by_code()
_is_ignored = bytes(map(tables.IGNORED.__contains__, NAMES))
_TABLE, _SHORTCUTS, _IS_IGNORED = _table, _shortcuts, _is_ignored

# `_SHORTCUTS` has these bits for the two characters after a match, if the grammar agrees with the
# shortcut there. They are in the order of their patterns in grammar/make_terminals.py.
_SPACE_SHORTCUT, _NEWLINE_SHORTCUT = 1, 2
_ROUTE_SHORTCUT, _ROUND_SHORTCUT, _COMMENT_SHORTCUT = 4, 8, 16
_SPACE, _NEWLINE, _DASH, _DOT, _BRACE, _A, _Y, _ZERO, _NINE = b" \n-.{ay09"
_MOST_HOLES = 24
_HOLE_BY_NAME = board.FLAT_HOLE_BY_NAME
_ROUNDS = [*zip(range(1000), repeat(True))]
_new_tuple = tuple.__new__

_END = b"\x80" * 2
_RESTORE_QUESTION_MARKS = bytes.maketrans(b"?\xff", b"\x80?")


def _codes_of(text: str) -> bytes:
    """One byte for each character, which is over 127 unless the character is ASCII."""
    if text.isascii():
        return text.encode()
    # The encoder writes "?" for what it lacks, so real question marks are set aside meanwhile.
    text = text.replace("\xff", "\x80").replace("?", "\xff")
    return text.encode("latin-1", "replace").translate(_RESTORE_QUESTION_MARKS)


def _cell(index: int) -> int:
    return _TABLE[2 * index] | _TABLE[2 * index + 1] << 8


class Lexer:
    """After `next`, the token is `text[start:end]`, and it ends on `line`.

    If a shortcut has matched it, `value` is its route, round number or comment; otherwise None.
    `has_other_gaps` says whether it has ignored anything but spaces and line ends since `seek`.
    """

    def __init__(self, text: str) -> None:
        self.text, self._length, self._is_ascii = text, len(text), text.isascii()
        # Every loop stops at a byte over 127, so none has to look for the end of the text.
        self._encoded, self._buffer = _codes_of(text) + _END, bytearray(_MOST_HOLES)
        self._codes, self._holes = self._encoded, self._buffer  # compiled, these are pointers
        self.value: Any = None
        self.seek(0, 1, 1)

    def seek(self, offset: int, line: int, column: int) -> None:
        """Go to an offset, which is at that line and column of its file."""
        if not 0 <= offset <= self._length:
            raise ValueError(f"the text has no offset {offset}")
        self.start = self.end = offset
        self.line = self._first_line = line
        self._line_start = self._first_line_start = offset + 1 - column
        self.has_other_gaps = False

    def span(self) -> Span:
        """The place of the token in its file."""
        line, line_start = self.line, self._line_start
        if line_start > self.start:  # the token has several lines
            line, line_start = self._first_line, self._first_line_start
        return _new_tuple(Span, (line, self.start - line_start + 1, self.end - self.start))

    def next(self, until: int) -> int:
        """The kind of the next token that the grammar does not ignore.

        Returns -1 if there is none before `until`. `end` is then less than `until` if the lexer
        has stopped at text that is not a token.
        """
        codes, at = self._codes, self.end
        if until > self._length:
            until = self._length
        while at < until:
            code = codes[at]
            # A pattern can look behind, and the shortcuts and the table cover that only for ASCII.
            is_after_ascii = at == 0 or codes[at - 1] < 128
            if code <= _SPACE and is_after_ascii:
                allowed = _SHORTCUTS[codes[at + 1] * 256 + codes[at + 2]]
                if code == _SPACE and allowed & _SPACE_SHORTCUT:
                    at += 1
                    continue
                if code == _NEWLINE and allowed & _NEWLINE_SHORTCUT:
                    self._line_start = at = at + 1
                    self.line += 1
                    continue
            self.start = at
            if is_after_ascii:
                if _A <= code <= _Y and self._match_route(at):
                    return _ROUTE
                if _ZERO < code <= _NINE and self._match_round(at):
                    return _ROUND
                if code == _BRACE and self._match_comment(at):
                    return _COMMENT
            self._first_line, self._first_line_start = self.line, self._line_start
            # Uncompiled, `re` is faster than the table.
            kind = self._match_by_table(at) if _IS_COMPILED and is_after_ascii else _NO_ANSWER
            if kind == _NO_ANSWER:
                kind = self._match_by_pattern(at)
            if kind < 0 or not _IS_IGNORED[kind]:
                self.value = None
                return kind
            while at < self.end:
                self.has_other_gaps |= codes[at] != _SPACE and codes[at] != _NEWLINE
                at += 1
        self.end = at
        return -1

    def _match_route(self, at: int) -> bool:
        codes, holes, count, code = self._codes, self._holes, 0, _DASH
        while code == _DASH:
            file, rank = codes[at] - _A, codes[at + 1] - _ZERO
            if file < 0 or file >= 25 or rank < 1 or rank > 9 or count == _MOST_HOLES:
                return False
            code = codes[at + 2]
            at += 3
            if code >= _ZERO and code <= _NINE:
                rank, code = rank * 10 + code - _ZERO, codes[at]
                at += 1
            hole = _HOLE_BY_NAME[file * 100 + rank]
            if hole < 0:
                return False
            holes[count] = hole
            count += 1
        self.end = at - 1
        # Compiled, a slice of the buffer is `bytes` already.
        self.value = holes[:count] if _IS_COMPILED else bytes(holes[:count])
        return count > 1 and _SHORTCUTS[code * 256 + codes[at]] & _ROUTE_SHORTCUT != 0

    def _match_round(self, at: int) -> bool:
        codes, number = self._codes, 0
        while _ZERO <= codes[at] <= _NINE and number < 100:
            number, at = number * 10 + codes[at] - _ZERO, at + 1
        if codes[at] != _DOT:
            return False
        opens_round = codes[at + 1] != _DOT or codes[at + 2] != _DOT
        self.end = at = at + (1 if opens_round else 3)
        self.value = _ROUNDS[number] if opens_round else (number, False)
        return _SHORTCUTS[codes[at] * 256 + codes[at + 1]] & _ROUND_SHORTCUT != 0

    def _match_comment(self, at: int) -> bool:
        codes, end = self._codes, self.text.find("}", at, at + _LONGEST_TOKEN) + 1
        if not end or not _SHORTCUTS[codes[end] * 256 + codes[end + 1]] & _COMMENT_SHORTCUT:
            return False
        self.value = comment = self.text[at + 1 : end - 1]
        self.end = end
        if "{" in comment or "\\" in comment or "\n" in comment:
            return False
        return self._is_ascii or comment.isascii()

    def _match_by_table(self, start: int) -> int:
        codes, at = self._codes, start
        row = _STARTS[codes[at - 1] if at else 256]
        while row < _FIRST_MATCH:
            row = _cell(row + _CLASSES[codes[at]])
            at += 1
        kind, self.end = _cell(row), at - _cell(row + 1)
        if kind == _NO_ANSWER or at - start > _LONGEST_TOKEN:
            return _NO_ANSWER
        for at in range(start, self.end):
            if codes[at] == _NEWLINE:
                self.line, self._line_start = self.line + 1, at + 1
        return kind

    def _match_by_pattern(self, start: int) -> int:
        if not (found := _ANY_TOKEN.match(self.text, start)):
            self.end = start
            return -1
        self.end = found.end()
        if lines := self.text.count("\n", start, self.end):
            self.line += lines
            self._line_start = self.text.rfind("\n", start, self.end) + 1
        return _KINDS[found.lastgroup]  # type: ignore[index]
