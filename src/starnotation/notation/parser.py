"""The parser: strict text to a `Game`. Cython compiles it with `parser.pxd`.

It decides nothing about syntax. The lexer and the LALR table, both generated from the grammar,
accept or refuse each token, and this module only puts accepted tokens into the record.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from starnotation.notation import lalr, spelling
from starnotation.notation.escapes import read_comment
from starnotation.notation.lexer import NAMES, Lexer, kind_of
from starnotation.problems.problem import Span
from starnotation.record.game import MAX_DEPTH, Game, Source, Tag, with_canonical_names
from starnotation.record.moves import NOWHERE
from starnotation.record.packed import NOTHING, OPENING, Movetext, PackedLine, RoundNumber
from starnotation.record.tag_names import known_spelling

_ROUTE, _PASS, _ROUND, _BARE_ROUND = map(kind_of, ("ROUTE", "PASS", "ROUND", "BARE_ROUND"))
_COMMENT, _LINE_COMMENT, _MARK = map(kind_of, ("COMMENT", "LINE_COMMENT", "MARK"))
_TAG, _OPEN, _CLOSE, _RESULT = map(kind_of, ("TAG", "OPEN", "CLOSE", "RESULT"))
_MOST_REMEMBERED = 1 << 12
_LONGEST_REMEMBERED = 64


class _Stack:
    """A stack of LALR states that remembers the stack that each kind of token leads to.

    Games reach few different stacks, so checking a token is usually one list lookup.
    """

    def __init__(self, states: tuple[int, ...]) -> None:
        self.states = states
        self.following: list[_Stack | None] = [None] * len(NAMES)
        self.can_end = lalr.feed(states, lalr.END) is not None

    def after(self, kind: int) -> "_Stack | None":
        """Fill in `following`. Returns None if the grammar does not allow the token here."""
        if not (states := lalr.feed(self.states, NAMES[kind])):
            return None
        stack = _stacks.get(states) or _Stack(states)
        # Bound the cache, because nested variations can make any number of stacks.
        if len(_stacks) < _MOST_REMEMBERED:
            self.following[kind] = _stacks[states] = stack
        return stack


_EMPTY_STACK = _Stack(lalr.START)
_stacks: dict[tuple[int, ...], _Stack] = {}
_tags: dict[str, tuple[str, str]] = {}


class Parser:
    """Parses one game, in one or more calls of `read`.

    The game is at `start` in the lexer's text, and `source` says where that is in its file.
    `originals` has the real text of each tag value or comment that normalising has blanked, by
    the offset of its token. These attributes describe what has been read so far:

    - `offset`: where it ends.
    - `has_unusual_token`: it has a pass, a name that is no hole, a round number with no
      punctuation, or a comment with a `[` on a later line.
    """

    def __init__(
        self, lexer: Lexer, start: int, source: Source, originals: Mapping[int, str] | None = None
    ) -> None:
        self._lexer, self._source = lexer, source
        self._lexer.seek(start, source.line, source.column)
        self._text = self._lexer.text
        self._stack, self._start, self._originals = _EMPTY_STACK, start, originals
        self.offset = start
        self.has_failed = self.has_unusual_token = self._needs_canonical_names = False
        self._is_plain = True
        self._tags: list[Tag] = []
        self._end_of_tags = start
        self._comments: list[str] = []
        self._closing_comments: list[str] = []
        self._line = self._main_line = PackedLine([], [])
        self._outer_lines: list[PackedLine] = []
        self._shared_lists: dict[tuple[object, ...], list[Any]] = {}
        self._round: RoundNumber | None = None
        self.has_result = False
        self._result: str | None = None
        self._result_span = NOWHERE

    @property
    def has_moves(self) -> bool:
        return bool(self._main_line.routes)

    @property
    def is_complete(self) -> bool:
        """Whether the grammar accepts what has been read as a whole game."""
        return not self.has_failed and self._stack.can_end

    @property
    def is_plain(self) -> bool:
        """Whether what has been read is in the written form, apart from its layout."""
        return self._is_plain and not self._lexer.has_other_gaps

    def read(self, until: int, pauses: bool = False) -> None:
        """Parse the tokens that start before `until`, or up to the first that is refused.

        With `pauses`, return early after a token near which a game could end: a result, a round
        1 after moves, or a tag that is not directly after another. `boundaries.py` judges those.
        """
        if self.has_failed:
            return
        lexer, stack = self._lexer, self._stack
        while True:
            before = lexer.end
            kind = lexer.next(until)
            if kind < 0:
                self.has_failed, self.offset = lexer.end < until, lexer.end
                break
            following = stack.following[kind]
            if following is None:
                following = stack.after(kind)
            if following is None or (kind == _OPEN and len(self._outer_lines) >= MAX_DEPTH):
                self.has_failed, self.offset = True, lexer.start
                break
            stack = following
            if lexer.start == before and before > self._start and kind != _MARK:
                self._is_plain = False  # nothing separates it from the token before
            line, value = self._line, lexer.value
            if kind in (_ROUTE, _PASS):
                line.routes.append(self._route() if value is None else value)
                line.rounds.append(self._round)
                self._round = None
                continue
            if kind == _COMMENT:
                self._add_comment(self._braced_comment(value))
                continue
            if kind in (_ROUND, _BARE_ROUND):
                self._round = number = self._round_number() if value is None else value
                stated = number[0]
                may_end = stated == 1 and number[1] and self.has_moves and not self._outer_lines
            else:
                may_end = self._add(kind, lexer.start, lexer.end)
            if may_end and pauses:
                self.offset = lexer.end
                break
        self._stack = stack

    def add_prose(self, words: str) -> None:
        """Keep text from outside the moves as a comment that opens or closes the game."""
        is_closing = self._main_line.routes or self.has_result
        (self._closing_comments if is_closing else self._comments).append(words)

    def game(self, strict: str, is_plain: bool) -> Game:
        """The record so far. `strict` is its part of the lexer's text."""
        source, tags = self._source, self._tags
        if self._needs_canonical_names:
            tags = with_canonical_names(tags)
        find_spans = partial(spans_of_moves, strict, source.line, source.column)
        moves = Movetext(self._main_line, find_spans, is_plain)
        result, closing, span = self._result, self._closing_comments, self._result_span
        return Game(tags, self._comments, moves, result, closing, span, source, [], True, [])

    def _add(self, kind: int, start: int, end: int) -> bool:
        """Record one of the rarer kinds of token. Returns whether to pause after it."""
        line = self._line
        if kind == _TAG:
            return self._add_tag(start, end)
        if kind == _RESULT and not self.has_result and not self._outer_lines:
            token = self._text[start:end]
            self._result, self._result_span = spelling.written_result(token), self._lexer.span()
            self.has_result, self._is_plain = True, self._is_plain and token == self._result
            return True
        if kind == _MARK and line.routes and len(line.routes) - 1 not in line.marks:
            self._add_mark(self._text[start:end])
        else:
            self._is_plain = False
            if kind == _OPEN and line.routes:
                self._open_variation()
            elif kind == _CLOSE and self._outer_lines:
                self._close_variation()
            elif kind == _LINE_COMMENT:
                self._add_comment(self._original(start) or self._text[start + 1 : end].strip())
            else:
                # The grammar allows a token that has no place in a `Game`. It must not be lost.
                self._add_comment(self._text[start:end].strip())
        return False

    def _route(self) -> bytes:
        token, line = self._text[self._lexer.start : self._lexer.end], self._line
        route, is_written, is_on_board = spelling.packed_route(token)
        self._is_plain = self._is_plain and is_written
        self.has_unusual_token = self.has_unusual_token or not route or not is_on_board
        if not is_on_board:
            if line.misnamed is NOTHING:
                line.misnamed = {}
            line.misnamed[len(line.routes)] = spelling.holes_in(token)
        return route

    def _round_number(self) -> RoundNumber:
        token = self._text[self._lexer.start : self._lexer.end]
        is_bare = token[-1].isdigit()
        self.has_unusual_token = self.has_unusual_token or is_bare
        self._is_plain = self._is_plain and not is_bare and token.rstrip(".").isdigit()
        return spelling.round_number(token)

    def _original(self, start: int) -> str | None:
        return None if self._originals is None else self._originals.get(start)

    def _add_tag(self, start: int, end: int) -> bool:
        token = self._text[start:end]
        tag = _tags.get(token)
        if tag is None:
            tag = spelling.tag_in(token)
            if len(_tags) >= _MOST_REMEMBERED // 4:
                _tags.clear()
            if tag[0] != known_spelling(tag[0]):
                self._needs_canonical_names = True
            elif end - start < _LONGEST_REMEMBERED:
                _tags[token] = tag
        self._tags.append(Tag(tag[0], self._original(start) or tag[1], self._lexer.span()))
        gap, self._end_of_tags = start - self._end_of_tags, end
        return gap > 1

    def _add_mark(self, token: str) -> None:
        line, mark = self._line, spelling.written_mark(token)
        self._is_plain = self._is_plain and mark == token
        if line.marks is NOTHING:
            line.marks = {}
        line.marks[len(line.routes) - 1] = mark

    def _braced_comment(self, simple: str | None) -> str:
        """`simple` is its text, if the lexer has found that it has one line and no escapes."""
        if simple is not None and self._originals is None:
            return simple.strip()
        start = self._lexer.start
        comment = self._text[start + 1 : self._lexer.end - 1]
        if "\\" in comment or "\n" in comment:
            self._is_plain = False
            self.has_unusual_token = self.has_unusual_token or "[" in comment.partition("\n")[2]
            comment = read_comment(comment)
        return self._original(start) or comment.strip()

    def _add_comment(self, comment: str) -> None:
        line = self._line
        index = len(line.routes) - 1
        if self.has_result:
            self._closing_comments.append(comment)
        elif index == OPENING and line is self._main_line:
            self._comments.append(comment)
        elif index in line.comments:
            line.comments[index].append(comment)
        else:
            if line.comments is NOTHING:
                line.comments = {}
            line.comments[index] = [comment]

    def _open_variation(self) -> None:
        line = self._line
        if line.variations is NOTHING:
            line.variations = {}
        self._outer_lines.append(line)
        self._line = PackedLine([], [])
        line.variations.setdefault(len(line.routes) - 1, []).append(self._line)

    def _close_variation(self) -> None:
        # A game can hold half a million short variations, most of them equal. They share lists.
        line, shared = self._line, self._shared_lists
        line.routes = shared.setdefault(tuple(line.routes), line.routes)
        line.rounds = shared.setdefault(tuple(line.rounds), line.rounds)
        self._line = self._outer_lines.pop()


def spans_of_moves(strict: str, line: int, column: int) -> Iterator[tuple[Span, Span]]:
    """The place of each move and of the last round number before it, in the order of the text."""
    lexer, round_span = Lexer(strict), NOWHERE
    lexer.seek(0, line, column)
    while (kind := lexer.next(len(strict))) >= 0:
        if kind in (_ROUND, _BARE_ROUND):
            round_span = lexer.span()
            if indent := spelling.indent_of_round(strict[lexer.start : lexer.end]):
                line, column, length = round_span
                round_span = Span(line, column + indent, length - indent)
        elif kind in (_ROUTE, _PASS):
            yield lexer.span(), round_span
