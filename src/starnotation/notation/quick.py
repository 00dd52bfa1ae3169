"""The quick reader: the same `Game` that Lark gives, for text as programs write it, or nothing.

It reads routes and round numbers in the written form sign by sign, and every other word by the
grammar's terminals, remembering what it means. Whatever it does not take, every syntax error
included, is left to Lark. Cython compiles it with `quick.pxd`.
"""

import re
from functools import partial
from itertools import repeat
from typing import Any

from starnotation.notation import terminals
from starnotation.notation.escapes import read_comment, read_tag_value
from starnotation.notation.spelling import written_result
from starnotation.notation.tag_lines import REGULAR_TAG
from starnotation.notation.words import KINDS, signs_among, spans_of_moves, token_at, tokens_in
from starnotation.problems.problem import Span
from starnotation.record.game import MOST_DEPTH, Game, Source, Tag
from starnotation.record.moves import NOWHERE
from starnotation.record.packed import NOTHING, OPENING, Movetext, PackedLine, RoundNumber
from starnotation.record.tag_names import NEWER_RULES, known_spelling
from starnotation.rules import board

_RESULT, _ROUND, _ROUTE, _MARK, _OPEN, _CLOSE = map(
    KINDS.index, ("RESULT", "ROUND", "ROUTE", "MARK", "OPEN", "CLOSE")
)
_BLANK, _NEWLINE, _DASH, _DOT, _BRACE, _HASH, _OPENING, _CLOSING = b" \n-.{#()"
_A, _Y, _ZERO, _NINE = b"ay09"
_STRETCH = 1536
_LONGEST_WORD = 64
_MOST_HOLES = 24
_MOST_REMEMBERED = 1 << 12
_COMMENT = re.compile(terminals.COMMENT)
# A line of a comment that looks like a tag may end it; a line of passes may be prose.
_TAG_IN_COMMENT = re.compile(r'\n[ \t,;"]*\[(?!%)')
_LINE_WITHOUT_NUMBER = re.compile(r"(?m)^[^\w\n\[{#*]*(?:[Pp][Aa]|[(!?)])")
_HOLE_BY_NAME = board.FLAT_HOLE_BY_NAME
_IS_SEPARATOR = signs_among("\t,;")
_ENDS_WORD = signs_among(" \n\t,;{#(")
_ENDS_ROUTE = signs_among(" \n\t,;{#()!?")
_ROUNDS = [*zip(range(512), repeat(True))]
_new_tuple = tuple.__new__


class Token:
    """One of the tokens of a word; `following` is the next in the same word."""

    def __init__(self, kind: int, meaning: object, following: "Token | None") -> None:
        self.kind, self.meaning, self.following = kind, meaning, following


_words: dict[str, Token] = {}
_tags: dict[str, tuple[str, str]] = {}


def _first_token(word: str) -> Token | None:
    token = _words.get(word)
    if token is None:
        for kind, meaning in reversed(tokens_in(word)):
            token = Token(KINDS.index(kind), meaning, token)
        if token is not None:
            if len(_words) >= _MOST_REMEMBERED:
                _words.clear()
            _words[word] = token
    return token


class Reader:
    """Reads the one game at `start`, up to the end of its result's line or to `stop`."""

    def __init__(self, text: str, start: int, stop: int) -> None:
        self._text, self._start, self._stop, self.offset = text, start, stop, start
        self._tags: list[Tag] = []
        self._comments: list[str] = []
        self._closing_comments: list[str] = []
        self._routes: list[bytes] = []
        self._rounds: list[RoundNumber | None] = []
        self._line = PackedLine(self._routes, self._rounds)
        self._outer_lines: list[PackedLine] = []
        self._lists: dict[tuple[object, ...], list[Any]] = {}
        self._round: RoundNumber | None = None
        self.result, self._result_at = "", -1
        self.line = self._result_line = 0
        self._may_mark = self._has_pass = False
        self._is_plain = True
        self._holes_kept = bytearray(_MOST_HOLES)
        self._holes = self._holes_kept  # compiled, a pointer into it

    def read(self, line: int, column: int) -> bool:
        """Whether the text is taken. `offset` is then where it ends, on `line`."""
        self.line = line
        if not self._read_tags(line, column):
            return False
        while self.offset < self._stop and not self.result:
            if not self._read_stretch():
                return False
        if self.result and not self._read_closing_comments():
            return False
        return bool(self._routes) and not self._outer_lines and self._round is None

    def game(self, source: Source) -> Game | None:
        """The record, given the source that now holds its text."""
        text = source.text
        if self._has_pass and _LINE_WITHOUT_NUMBER.search(text):
            return None
        find_spans = partial(spans_of_moves, text, source.line, source.column)
        movetext = Movetext(self._line, find_spans, self._is_plain and bool(self.result))
        result, span = None, NOWHERE
        if self.result:
            at = self._result_at - self._start
            line_start = text.rfind("\n", 0, at) + 1
            column = at - line_start + (1 if line_start else source.column)
            result, span = (
                written_result(self.result),
                _new_tuple(Span, (self._result_line, column, len(self.result))),
            )
        closing = self._closing_comments
        return Game(
            self._tags, self._comments, movetext, result, closing, span, source, [], True, []
        )

    def _read_tags(self, line: int, column: int) -> bool:
        text, at = self._text, self.offset
        while at < self._stop and text[at] == "[":
            end = text.find("]\n", at, min(at + _LONGEST_WORD, self._stop)) + 1
            tag = _tags.get(text[at:end]) if end else None
            if tag is None:
                found = REGULAR_TAG.match(text, at, self._stop)
                if not found or not found[1].isascii():
                    return False
                end, tag = found.end(), (known_spelling(found[1]), read_tag_value(found[2][1:-1]))
                if tag[0] in NEWER_RULES and tag[0] != found[1]:
                    return False  # its name depends on its value and on the other tags
                if end - at < _LONGEST_WORD:
                    if len(_tags) >= _MOST_REMEMBERED // 4:
                        _tags.clear()
                    _tags[found[0]] = tag
            self._tags.append(Tag(tag[0], tag[1], _new_tuple(Span, (line, column, end - at))))
            column, at = column + end - at, end
            while at < self._stop and text[at] == " ":
                column, at = column + 1, at + 1
            if at < self._stop and text[at] == "\n":
                line, column, at = line + 1, 1, at + 1
        self.offset, self.line = at, line
        return True

    def _read_stretch(self) -> bool:
        origin = self.offset
        size = min(_STRETCH, self._stop - origin)
        # One byte for each character, and blanks after them, so that no loop looks for the end.
        ahead = self._text[origin : min(origin + size + 2 * _LONGEST_WORD, self._stop)]
        encoded = (ahead + "    ").encode("ascii", "replace")
        signs, at = encoded, 0
        while at < size:
            sign, end = signs[at], 0
            if sign in (_BLANK, _NEWLINE):
                at += 1
                self.line += sign == _NEWLINE
                continue
            if _A <= sign <= _Y:
                end = self._read_route(signs, at)
            elif _ZERO < sign <= _NINE:
                end = self._read_round(signs, at)
            elif sign in (_BRACE, _HASH):
                end = self._read_comment(origin + at) - origin
            elif _IS_SEPARATOR[sign]:
                end, self._is_plain = at + 1, False
            if not end:
                end = self._read_word(signs, at, origin)
            if end <= at:
                return False
            at = end
            if self._result_at >= 0:
                break
        self.offset = origin + at
        return True

    def _read_route(self, signs: bytes, at: int) -> int:
        """Where a route in the written form ends, or 0 if none starts here."""
        holes, count = self._holes, 0
        while _A <= signs[at] <= _Y and _ZERO < signs[at + 1] <= _NINE and count < _MOST_HOLES:
            name = (signs[at] - _A) * 100 + signs[at + 1] - _ZERO
            at += 2
            if _ZERO <= signs[at] <= _NINE:
                name += (signs[at - 1] - _ZERO) * 9 + signs[at] - _ZERO
                at += 1
            if _HOLE_BY_NAME[name] < 0:
                return 0
            holes[count] = _HOLE_BY_NAME[name]
            count += 1
            if signs[at] != _DASH:
                if count < 2 or not _ENDS_ROUTE[signs[at]]:
                    return 0
                route = holes[:count]  # compiled, that is bytes already
                self._add_move(route if type(route) is bytes else bytes(route))  # type: ignore[comparison-overlap]
                return at
            at += 1
        return 0

    def _read_round(self, signs: bytes, at: int) -> int:
        """The same for a round number from 2 to 99,999, with one dot or three."""
        number = 0
        while _ZERO <= signs[at] <= _NINE and number < 10_000:
            number = number * 10 + signs[at] - _ZERO
            at += 1
        if number == 1 or signs[at] != _DOT or self._round is not None:
            return 0
        opens = signs[at + 1] != _DOT or signs[at + 2] != _DOT
        at += 1 if opens else 3
        if signs[at] not in (_BLANK, _NEWLINE):
            return 0
        self._round = _ROUNDS[number] if opens and number < len(_ROUNDS) else (number, opens)
        self._may_mark = False
        return at

    def _read_word(self, signs: bytes, at: int, origin: int) -> int:
        """Where any other word ends, or 0 if it is not taken."""
        end = at + 1
        while end - at < _LONGEST_WORD and not _ENDS_WORD[signs[end]]:
            if signs[end - 1] in (_OPENING, _CLOSING):
                break
            end += 1
        word = self._text[origin + at : origin + end]
        token = _first_token(word) if end - at < _LONGEST_WORD else None
        if token is None:  # a token may be longer than a word, or have spaces in it
            if not (found := token_at(self._text, origin + at, self._stop)):
                return 0
            token, end = Token(KINDS.index(found[0]), found[1], None), found[2] - origin
        if token.following is not None or token.kind == _ROUTE or word.endswith(")"):
            self._is_plain = False
        while token is not None:
            if not self._take(token):
                return 0
            if token.kind == _RESULT:
                self._result_line = self.line
                self._result_at = self._text.find(self.result, origin + at)
                return self._result_at + len(self.result) - origin
            token = token.following
        return end

    def _add_move(self, route: object) -> None:
        self._routes.append(route)  # type: ignore[arg-type]
        self._rounds.append(self._round)
        self._round, self._may_mark = None, True

    def _take(self, token: Token) -> bool:
        """False if the grammar has no place for it here."""
        kind, count, may_mark = token.kind, len(self._routes), self._may_mark
        if kind == _ROUTE:
            self._add_move(token.meaning)
            self._has_pass = self._has_pass or not token.meaning
            return True
        if self._round is not None:
            return False
        self._may_mark = False
        if kind == _ROUND:
            self._round = number = token.meaning  # type: ignore[assignment]
            # A first round after more than one move may start the next game.
            return number[0] != 1 or count < 2 or not number[1] or bool(self._outer_lines)  # type: ignore[index]
        if kind == _RESULT:
            self.result = str(token.meaning)
            self._is_plain = self._is_plain and self.result == written_result(self.result)
        elif kind == _MARK and may_mark:
            if self._line.marks is NOTHING:
                self._line.marks = {}
            self._line.marks[count - 1] = str(token.meaning)
        elif kind == _OPEN and count and len(self._outer_lines) < MOST_DEPTH:
            line, self._is_plain = self._line, False
            if line.variations is NOTHING:
                line.variations = {}
            self._outer_lines.append(line)
            self._enter(PackedLine([], []))
            line.variations.setdefault(count - 1, []).append(self._line)
        elif kind == _CLOSE and self._outer_lines:
            self._line.routes = self._shared(self._routes)
            self._line.rounds = self._shared(self._rounds)
            self._enter(self._outer_lines.pop())
        else:
            return False
        return True

    def _shared(self, items: list[Any]) -> list[Any]:
        """A game can hold half a million short variations, and few of those can differ."""
        return self._lists.setdefault(tuple(items), items)

    def _enter(self, line: PackedLine) -> None:
        self._line, self._routes, self._rounds = line, line.routes, line.rounds

    def _read_comment(self, at: int) -> int:
        """Where the comment at `at` ends, or -1."""
        text, self._may_mark = self._text, False
        if text[at] == "#":
            end = text.find("\n", at, self._stop)
            end, self._is_plain = self._stop if end < 0 else end, False
            if text[at + 1 : at + 2].isdigit():
                return -1
            self._keep(text[at + 1 : end].strip())
            return end
        end = text.find("}", at, self._stop) + 1
        if not end:
            return -1
        comment = text[at + 1 : end - 1]
        if "\\" in comment or "{" in comment or "\n" in comment:
            found = _COMMENT.match(text, at, self._stop)
            if not found or _TAG_IN_COMMENT.search(found[0]):
                return -1
            end, comment, self._is_plain = found.end(), read_comment(found[0][1:-1]), False
            self.line += found[0].count("\n")
        self._keep(comment.strip())
        return end

    def _keep(self, comment: str) -> None:
        index = len(self._routes) - 1
        if self.result:
            self._closing_comments.append(comment)
        elif index == OPENING and not self._outer_lines:
            self._comments.append(comment)
        else:
            comments = self._line.comments
            if comments is NOTHING:
                comments = self._line.comments = {}
            if index in comments:
                comments[index].append(comment)
            else:
                comments[index] = [comment]

    def _read_closing_comments(self) -> bool:
        text, at = self._text, self.offset
        while 0 <= at < self._stop and text[at] != "\n":
            if text[at] in "{#":
                at = self._read_comment(at)
            elif text[at] in " \t":
                at += 1
            else:
                return False
        self.offset = min(at + 1, self._stop)
        self.line += at < self._stop
        return at >= 0
