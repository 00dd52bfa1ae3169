"""The parser: strict text to a `Game`. Cython compiles it with `parser.pxd`.

It decides nothing about syntax. The lexer and the LALR table, both generated from the grammar,
accept or refuse each token, and this module only puts accepted tokens into the record.
"""

from collections.abc import Mapping

from starnotation import spelling
from starnotation.notation import lalr
from starnotation.notation.lexer import NAMES, Lexer, kind_of
from starnotation.problems.problem import NOWHERE
from starnotation.record.game import MAX_DEPTH, Game, Source, Tag, with_canonical_names
from starnotation.record.moves import Variation, WrittenMove, plain_move
from starnotation.record.tags import known_spelling
from starnotation.spelling import read_comment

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
        self._tags: list[Tag] = []
        self._end_of_tags = start
        self._comments: list[str] = []
        self._closing_comments: list[str] = []
        self._line = self._main_line = Variation(self._comments)
        self._outer_lines: list[Variation] = []
        self._next = plain_move(b"")
        self.has_result = False
        self._result: str | None = None
        self._result_span = NOWHERE

    @property
    def has_moves(self) -> bool:
        return bool(self._main_line.moves)

    @property
    def is_complete(self) -> bool:
        """Whether the grammar accepts what has been read as a whole game."""
        return not self.has_failed and self._stack.can_end

    def read(self, until: int, pauses: bool = False) -> None:
        """Parse the tokens that start before `until`, or up to the first that is refused.

        With `pauses`, return early after a token near which a game could end: a result, a round
        1 after moves, or a tag that is not directly after another. `boundaries.py` judges those.
        """
        if self.has_failed:
            return
        lexer, stack = self._lexer, self._stack
        while True:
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
            line, value = self._line, lexer.value
            if kind in (_ROUTE, _PASS):
                move = self._next
                if value is None:
                    self._set_route(move)
                else:
                    move.holes = value
                move._line, move._length = lexer.line, lexer.end - lexer.start
                move._column = lexer.start - lexer._line_start + 1
                line.moves.append(move)
                self._next = plain_move(b"")
                continue
            if kind == _COMMENT:
                self._add_comment(self._braced_comment(value))
                continue
            if kind in (_ROUND, _BARE_ROUND):
                number = self._round_number() if value is None else value
                move = self._next
                move.round, move.opens_round = number
                start = lexer.start
                if value is None:
                    start += spelling.indent_of_round(self._text[start : lexer.end])
                move._round_line, move._round_length = lexer.line, lexer.end - start
                move._round_column = start - lexer._line_start + 1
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
        is_closing = self._main_line.moves or self.has_result
        (self._closing_comments if is_closing else self._comments).append(words)

    def game(self) -> Game:
        """The record so far."""
        source, tags = self._source, self._tags
        if self._needs_canonical_names:
            tags = with_canonical_names(tags)
        moves = self._main_line.moves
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
            self.has_result = True
            return True
        if kind == _MARK and line.moves and not line.moves[-1].mark:
            line.moves[-1].mark = spelling.written_mark(self._text[start:end])
        else:
            if kind == _OPEN and line.moves:
                self._open_variation()
            elif kind == _CLOSE and self._outer_lines:
                self._line = self._outer_lines.pop()
            elif kind == _LINE_COMMENT:
                self._add_comment(self._original(start) or self._text[start + 1 : end].strip())
            else:
                # The grammar allows a token that has no place in a `Game`. It must not be lost.
                self._add_comment(self._text[start:end].strip())
        return False

    def _set_route(self, move: WrittenMove) -> None:
        move.route = names = spelling.holes_in(self._text[self._lexer.start : self._lexer.end])
        self.has_unusual_token = self.has_unusual_token or not names or bool(move._misnamed)

    def _round_number(self) -> tuple[int, bool]:
        token = self._text[self._lexer.start : self._lexer.end]
        is_bare = token[-1].isdigit()
        self.has_unusual_token = self.has_unusual_token or is_bare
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

    def _braced_comment(self, simple: str | None) -> str:
        """`simple` is its text, if the lexer has found that it has one line and no escapes."""
        if simple is not None and self._originals is None:
            return simple.strip()
        start = self._lexer.start
        comment = self._text[start + 1 : self._lexer.end - 1]
        if "\\" in comment or "\n" in comment:
            self.has_unusual_token = self.has_unusual_token or "[" in comment.partition("\n")[2]
            comment = read_comment(comment)
        return self._original(start) or comment.strip()

    def _add_comment(self, comment: str) -> None:
        line = self._line
        if self.has_result:
            self._closing_comments.append(comment)
        elif line.moves:
            line.moves[-1].comments.append(comment)
        else:
            line.comments.append(comment)

    def _open_variation(self) -> None:
        self._outer_lines.append(self._line)
        variation = Variation()
        self._line.moves[-1].variations.append(variation)
        self._line = variation
