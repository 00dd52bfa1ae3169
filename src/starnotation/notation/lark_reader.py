"""The reader that takes all that the grammar does, and finds every syntax error.

Lark accepts each token; the builder gives it its place.
"""

import re
from collections import deque
from importlib.resources import files

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from starnotation.notation import syntax_errors
from starnotation.notation.escapes import read_comment, read_tag_value
from starnotation.notation.source import GameText, Places
from starnotation.notation.spelling import (
    fold,
    holes_in,
    round_number,
    written_mark,
    written_result,
)
from starnotation.notation.tag_lines import REGULAR_TAG
from starnotation.notation.terminals import NUMBER
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game, Tag, with_canonical_names
from starnotation.record.moves import NOWHERE, Variation, WrittenMove


class _NoTree:
    """The builder makes the record, so Lark need keep no tree of it."""

    def game(self, _: object) -> None: ...

    move = variation = game


GRAMMAR = files("starnotation.grammar").joinpath("star.lark").read_text(encoding="utf-8")
PARSER = Lark(GRAMMAR, parser="lalr", lexer="basic", start="game", transformer=_NoTree())
_NUMBER = re.compile(NUMBER)


def read_by_grammar(text: GameText) -> Game:
    assert text.regular is not None
    builder = _Builder(text)
    parser = PARSER.parse_interactive(text.regular)
    token = None
    try:
        for upcoming in parser.lexer_thread.lex(parser.parser_state):
            parser.feed_token(upcoming)
            builder.add(token := upcoming)
        if not text.is_cut_short:
            parser.feed_eof(token)
    except UnexpectedCharacters as error:
        builder.stop(syntax_errors.unknown_text(text.regular, error.pos_in_stream or 0))
    except UnexpectedToken as error:
        builder.stop(syntax_errors.misplaced(text.regular, error.token, token, builder.openings))
    return builder.finish()


class _Builder:
    def __init__(self, text: GameText) -> None:
        self._text, self._texts = text, text.texts or {}
        self._places = Places(text.source)
        self._game = Game(source=text.source, problems=list(text.problems))
        self._game.whole = not text.is_cut_short
        self._lines = [Variation.viewing(self._game.moves.line)]
        self._prose = deque(self._runs_of_prose())
        self._round: Token | None = None
        self._has_ended = False
        self.openings: list[Token] = []

    def add(self, token: Token) -> None:
        start, kind, line = token.start_pos or 0, token.type, self._lines[-1]
        self._keep_prose_before(start)
        if kind in ("ROUTE", "PASS"):
            line.moves.append(self._move(token))
        elif kind in ("ROUND", "BARE_ROUND"):
            self._round = token
        elif kind == "COMMENT":
            self._comments().append(self._texts.get(start) or read_comment(token[1:-1]))
        elif kind == "LINE_COMMENT":
            self._comments().append(self._texts.get(start) or token[1:].strip())
        elif kind == "MARK":
            line.moves[-1].mark = written_mark(str(token))
        elif kind == "OPEN":
            self._lines.append(Variation())
            line.moves[-1].variations.append(self._lines[-1])
            self.openings.append(token)
        elif kind == "CLOSE":
            self._lines.pop()
            self.openings.pop()
        elif kind == "RESULT":
            self._has_ended = True
        elif kind == "TAG" and (tag := REGULAR_TAG.fullmatch(token)):
            value = self._texts.get(start) or read_tag_value(tag[2][1:-1])
            self._game.tag_list.append(Tag(tag[1], value, self._span(token)))
        else:
            raise NotImplementedError(f"the grammar has a {kind}, {token}, that the builder lacks")

    def stop(self, error: syntax_errors.SyntaxFault) -> None:
        typed = self._text.source.text[error.start : error.end]
        span = self._places.span(error.start, error.end)
        self._game.problems.append(error.problem(typed, span))
        self._game.whole = False

    def finish(self) -> Game:
        game, typed = self._game, self._text.source.text
        self._keep_prose_before(len(typed))
        game.tag_list = with_canonical_names(game.tag_list)
        if self._text.result:
            game.result = written_result(typed[slice(*self._text.result)])
            game.result_span = self._places.span(*self._text.result)
        return game

    def _span(self, token: Token) -> Span:
        return self._places.span(token.start_pos or 0, token.end_pos or 0)

    def _move(self, token: Token) -> WrittenMove:
        place: tuple[int | None, bool, Span] = None, False, NOWHERE
        if self._round and (number := _NUMBER.search(self._round)):
            start = self._round.start_pos or 0
            span = self._places.span(start + number.start(), start + len(self._round))
            place, self._round = (*round_number(self._round), span), None
        return WrittenMove(holes_in(token), None, None, (), self._span(token), *place)

    def _comments(self) -> list[str]:
        line = self._lines[-1]
        if self._has_ended:
            return self._game.closing_comments
        opening = line.comments if self.openings else self._game.comments
        return line.moves[-1].comments if line.moves else opening

    def _runs_of_prose(self) -> list[tuple[int, int]]:
        runs: list[tuple[int, int]] = []
        for start, end in self._text.prose:
            if runs and not fold(self._text.source.text[runs[-1][1] : start]).strip(' \t\n,;"'):
                start = runs.pop()[0]
            runs.append((start, end))
        return runs

    def _keep_prose_before(self, offset: int) -> None:
        game = self._game
        while self._prose and self._prose[0][0] < offset:
            start, end = self._prose.popleft()
            typed = self._text.source.text[start:end]
            words = "\n".join(line.rstrip(" \t") for line in typed.split("\n")).strip()
            is_closing = game.moves or self._has_ended
            (game.closing_comments if is_closing else game.comments).append(words)
            span = self._places.span(end - len(typed.lstrip()), end)
            message = "this text is no tag, move or comment; it is kept as a comment"
            advice = "put it in braces, or start its line with #"
            game.problems.append(Problem("loose-text", message, span, help=advice))
