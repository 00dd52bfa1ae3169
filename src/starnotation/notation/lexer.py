"""Match one token of the grammar, as Lark's lexer would.

A token is matched by the grammar's own patterns, or by a *shortcut*: plain code for a route, a
round number or a comment in the written form. `make terminals` refuses a grammar that disagrees
with the shortcuts.

Cython compiles this module with `lexer.pxd`. The patterns are loaded when it is imported, so a
change to the grammar needs no new build.
"""

from typing import Any

from starnotation import terminals
from starnotation.rules import board
from starnotation.spelling import lazy

# The kind of a token is its index in this list. The last two are not in the grammar.
NAMES = [*terminals.TOKENS, "UNKNOWN", "$END"]
_KINDS = dict(zip(NAMES, range(len(NAMES)), strict=True))


def kind_of(name: str) -> int:
    """A terminal that is not in the grammar gets a kind that no token has."""
    return _KINDS.get(name, -1)


ROUTE, PASS, ROUND, BARE_ROUND = map(kind_of, ("ROUTE", "PASS", "ROUND", "BARE_ROUND"))
MARK, COMMENT, LINE_COMMENT, TAG = map(kind_of, ("MARK", "COMMENT", "LINE_COMMENT", "TAG"))
OPEN, CLOSE, RESULT = map(kind_of, ("OPEN", "CLOSE", "RESULT"))
UNKNOWN, END = map(kind_of, ("UNKNOWN", "$END"))
IGNORED = frozenset(map(kind_of, terminals.IGNORED))

_ANY_TOKEN = lazy(
    "|".join(map("(?P<{}>{})".format, terminals.TOKENS, terminals.TOKENS.values()))
    + r'|(?P<UNKNOWN>[^\s,;(){#\["]+|.)'
)
_HOLE_BY_NAME = board.FLAT_HOLE_BY_NAME
_MOST_HOLES = 24
_IS_COMPILED = __file__.endswith((".so", ".pyd"))
# Compiled, these are C integers.
_ROUTE, _ROUND = ROUTE, ROUND
_SPACE, _NEWLINE, _DASH, _DOT, _A, _Y, _ZERO, _NINE = b" \n-.ay09"


class Lexer:
    """Matches tokens in `text`. After a match, the token ends at `end`.

    If `is_shortcut`, then `holes` is a route's value, and `number` and `opens_round` are a round
    number's.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.end = self.number = 0
        self.is_shortcut = self.opens_round = False
        self.holes = b""
        # One byte for each character. The "???" stops every shortcut at the end of the text.
        self._encoded = text.encode("ascii", "replace") + b"???"
        self._buffer = bytearray(_MOST_HOLES)
        # Compiled, these two are pointers.
        self._codes = self._encoded
        self._holes: Any = self._buffer

    def match(self, start: int) -> int:
        """Return the kind of the token at `start`, or `UNKNOWN` if there is no token."""
        self.is_shortcut = True
        if self._match_route(start):
            return _ROUTE
        if self._match_round(start):
            return _ROUND
        return self.match_pattern(self.text, start)

    def match_pattern(self, text: str, start: int) -> int:
        self.is_shortcut = False
        found = _ANY_TOKEN.match(text, start)
        assert found and found.lastgroup
        self.end = found.end()
        return _KINDS[found.lastgroup]

    def match_numbered_move(self, start: int) -> bool:
        """Match a round number in the written form, if a hole's name follows it."""
        return self._match_round(start) and self._is_hole_at(self.end + 1)

    def _is_digit_at(self, at: int) -> bool:
        return _ZERO <= self._codes[at] <= _NINE

    def _is_hole_at(self, at: int) -> bool:
        return _A <= self._codes[at] <= _Y and _ZERO < self._codes[at + 1] <= _NINE

    def _is_gap_at(self, at: int) -> bool:
        """Whether one space or line end is here, and then a token of the written form starts."""
        if self._codes[at] != _SPACE and self._codes[at] != _NEWLINE:
            return False
        at += 1
        return self._is_digit_at(at) or self._is_hole_at(at) or self._codes[at] in b"{([*\n"

    def _match_route(self, at: int) -> bool:
        codes = self._codes
        count = 0
        while count < _MOST_HOLES and self._is_hole_at(at):
            file = codes[at] - _A
            rank = codes[at + 1] - _ZERO
            at += 2
            if self._is_digit_at(at):
                rank = rank * 10 + codes[at] - _ZERO
                at += 1
            hole = _HOLE_BY_NAME[file * 100 + rank]
            if hole < 0:
                return False
            self._holes[count] = hole
            count += 1
            if codes[at] != _DASH:
                self.end = at
                holes = self._holes[:count]
                self.holes = holes if _IS_COMPILED else bytes(holes)  # compiled, it is bytes
                return count > 1 and (codes[at] in b'",' or self._is_gap_at(at))
            at += 1
        return False

    def _match_round(self, at: int) -> bool:
        codes = self._codes
        number = 0
        if codes[at] == _ZERO:
            return False
        while self._is_digit_at(at) and number < 100:
            number = number * 10 + codes[at] - _ZERO
            at += 1
        if not number or codes[at] != _DOT:
            return False
        self.number = number
        self.opens_round = codes[at + 1] != _DOT or codes[at + 2] != _DOT
        self.end = at + (1 if self.opens_round else 3)
        return self._is_gap_at(self.end)

    def match_comment(self, typed: str, start: int) -> bool:
        """Match the comment that opens at `start`, if it has one line and no escapes."""
        for at in range(start + 1, len(typed)):
            if typed[at] in "{}\\\n":
                self.end = at + 1
                return typed[at] == "}"
        return False
