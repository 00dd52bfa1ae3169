"""The quick reader: the same `Game` that Lark gives, for text as programs write it, or nothing.

It cuts text into words with `str.split`, and remembers what each word means. Whatever it does not
take, every syntax error included, is left to Lark. Cython compiles it with `quick.pxd`.
"""

import re
from functools import partial

from starnotation.notation import terminals
from starnotation.notation.escapes import read_comment, read_tag_value
from starnotation.notation.spelling import written_result
from starnotation.notation.tag_lines import REGULAR_TAG
from starnotation.notation.tag_names import canonical
from starnotation.notation.words import KINDS, spans_of_moves, tokens_in
from starnotation.problems.problem import Span
from starnotation.record.game import MOST_DEPTH, Game, Source, Tag
from starnotation.record.packed import NOTHING, OPENING, Movetext, PackedLine, RoundNumber
from starnotation.rules import board

_RESULT, _ROUND, _ROUTE, _MARK, _OPEN, _CLOSE, _SPACE = map(
    KINDS.index, ("RESULT", "ROUND", "ROUTE", "MARK", "OPEN", "CLOSE", "SPACE")
)
_STRETCH = 2048
_MOST_REMEMBERED = 1 << 14
_LONGEST_REMEMBERED = 64
_COMMENT = re.compile(terminals.COMMENT)
# Python takes these for spaces, and the notation does not.
_FALSE_SPACES = "\x1c\x1d\x1e\x1f\u1680"
# A line of a comment that looks like a tag may end it; a line of passes may be prose.
_TAG_IN_COMMENT = re.compile(r'\n[ \t,;"]*\[(?!%)')
_LINE_WITHOUT_NUMBER = re.compile(r"(?m)^[^\w\n\[{#*]*(?:[Pp][Aa]|[(!?)])")
_NUMBERS = board.NUMBERS
_new_tuple = tuple.__new__


class Token:
    """One of the tokens of a word; `following` is the next in the same word."""

    def __init__(self, kind: int, meaning: object, following: "Token | None", plain: bool) -> None:
        self.kind, self.meaning, self.following, self.is_plain = kind, meaning, following, plain


_tokens: dict[str, Token] = {}
_tags: dict[str, tuple[str, str]] = {}


def _first_token(word: str) -> Token | None:
    token = None
    if route := _written_route(word):
        token = Token(_ROUTE, route, None, True)
    elif found := tokens_in(word):
        for kind, meaning in reversed(found[0] or [("SPACE", None)]):
            token = Token(KINDS.index(kind), meaning, token, found[1])
    if token is not None and len(word) <= _LONGEST_REMEMBERED:
        if len(_tokens) >= _MOST_REMEMBERED:
            _tokens.clear()
        _tokens[word] = token
    return token


def _written_route(word: str) -> bytes:
    """The commonest new word, without a pattern; empty for any other."""
    holes = [_NUMBERS.get(name) for name in word.split("-")]
    if len(holes) < 2 or len(word) > _LONGEST_REMEMBERED or None in holes:
        return b""
    return bytes(holes)  # type: ignore[arg-type]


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
        self._round: RoundNumber | None = None
        self.result, self._result_at = "", 0
        self._may_mark = self._has_pass = False
        self._is_plain = True

    def read(self, line: int, column: int) -> bool:
        """Whether the text is taken. Where it stands in its file is for the tags' places."""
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
        for space in _FALSE_SPACES:
            if space in text:
                return None
        if self._has_pass and _LINE_WITHOUT_NUMBER.search(text):
            return None
        find_spans = partial(spans_of_moves, text, source.line, source.column)
        movetext = Movetext(self._line, find_spans, self._is_plain and bool(self.result))
        game = Game(
            self._tags, self._comments, movetext, None, self._closing_comments, source=source
        )
        if self.result:
            at = self._result_at - self._start
            line_start = text.rfind("\n", 0, at) + 1
            column = at - line_start + (1 if line_start else source.column)
            line = source.line + text.count("\n", 0, line_start)
            game.result = written_result(self.result)
            game.result_span = _new_tuple(Span, (line, column, len(self.result)))
        return game

    def _read_tags(self, line: int, column: int) -> bool:
        text, at = self._text, self.offset
        while at < self._stop and text[at] == "[":
            end = text.find("]\n", at, min(at + _LONGEST_REMEMBERED, self._stop)) + 1
            tag = _tags.get(text[at:end]) if end else None
            if tag is None:
                found = REGULAR_TAG.match(text, at, self._stop)
                if not found or not found[1].isascii():
                    return False
                end, tag = found.end(), (canonical(found[1]), read_tag_value(found[2][1:-1]))
                if end - at < _LONGEST_REMEMBERED:
                    if len(_tags) >= _MOST_REMEMBERED // 16:
                        _tags.clear()
                    _tags[found[0]] = tag
            self._tags.append(Tag(tag[0], tag[1], _new_tuple(Span, (line, column, end - at))))
            column, at = column + end - at, end
            while at < self._stop and text[at] == " ":
                column, at = column + 1, at + 1
            if at < self._stop and text[at] == "\n":
                line, column, at = line + 1, 1, at + 1
        self.offset = at
        return True

    def _read_stretch(self) -> bool:
        """Up to a blank line, or some way on: words, and the comments that start among them."""
        text, at = self._text, self.offset
        end = min(at + _STRETCH, self._stop)
        if (blank := text.find("\n\n", at + 1, end)) > 0:
            end = blank
        elif end < self._stop:
            end = max(text.rfind(" ", at, end), text.rfind("\n", at, end))
        if end <= at:
            return False
        hash_at = -1
        while at < end:
            if hash_at < at and (hash_at := text.find("#", at, end)) < 0:
                hash_at = end
            if (comment_at := text.find("{", at, hash_at)) < 0:
                comment_at = hash_at
            if not self._read_words(text[at:comment_at].split()):
                return False
            if self.result:
                self._result_at = text.find(self.result, at, comment_at)
                at = self._result_at + len(self.result)
                break
            at = self._read_comment(comment_at) if comment_at < end else end
            if at < 0:
                return False
        self.offset = at
        return True

    def _read_words(self, words: list[str]) -> bool:
        for word in words:
            token = _tokens.get(word)
            if token is None and (token := _first_token(word)) is None:
                return False
            if not token.is_plain:
                self._is_plain = False
            while token is not None:
                if token.kind == _ROUTE:
                    self._routes.append(token.meaning)  # type: ignore[arg-type]
                    self._rounds.append(self._round)
                    self._round, self._may_mark = None, True
                    if not token.meaning:
                        self._has_pass = True
                elif not self._take(token):
                    return False
                elif token.kind == _RESULT:
                    return True
                token = token.following
        return True

    def _take(self, token: Token) -> bool:
        """Any token but a route; false if the grammar has no place for it here."""
        kind, count, may_mark = token.kind, len(self._routes), self._may_mark
        if kind == _SPACE:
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
            self._enter(self._outer_lines.pop())
        else:
            return False
        return True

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
        return at >= 0
