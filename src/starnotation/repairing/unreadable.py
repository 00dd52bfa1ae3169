"""Parse a game whose mistyped or illegible moves are syntax errors, so that it can be repaired."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from starnotation.checking.messages import ILLEGIBLE, UNREADABLE_HOLE
from starnotation.notation.parse import parse
from starnotation.notation.source import Places
from starnotation.notation.split import games_in
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove
from starnotation.rules import board
from starnotation.spelling import fold

_MAX_UNREADABLE_MOVES = 400
_GAP = r'[\s,;"]'
_UNKNOWN = r"(?:[?_.…~x-]+|illegible|unreadable|unclear|unknown|smudged|missing|blank|n/a)\??"
# What people write in place of a move that they cannot read.
_ILLEGIBLE = re.compile(
    rf"(?i)(?:\({_UNKNOWN}\)|\[{_UNKNOWN}\]|<{_UNKNOWN}>|{_UNKNOWN})(?={_GAP}|[(){{]|\Z)"
)
_ROUND_NUMBER = re.compile(rf"[0-9]+[.)…\s,;]*{_GAP}*")
_WORD = re.compile(r'[^\s,;"(){}]+')
# A question mark stands for a character, unless it follows a whole name or an exclamation mark.
_MARK = re.compile(r"(?:(?<=[0-9])\?|!)[!?]*\Z")


class ReadableGame:
    """`game` is a copy in which a route stands in for each move that could not be parsed."""

    def __init__(self, game: Game, supply_tags: Callable[[Game], None]) -> None:
        self.game = deepcopy(game)
        self._typed: dict[tuple[int, int], tuple[str, str]] = {}
        while len(self._typed) < _MAX_UNREADABLE_MOVES and (reread := self._read_again()):
            supply_tags(reread)
            self.game = reread

    def is_stand_in(self, move: WrittenMove) -> bool:
        return move.span[:2] in self._typed

    def as_typed(self, move: WrittenMove) -> str:
        return self._typed[move.span[:2]][0] if self.is_stand_in(move) else str(move)

    def separate_question_mark(self, move: WrittenMove) -> str | None:
        """Return the move's `?` or `??` if it follows a gap, and so may be an illegible move."""
        source = self.game.source
        if move.mark not in ("?", "??") or source.format != "text" or not move.span.length:
            return None
        end = Places(source).offset(move.span) + move.span.length
        return move.mark if re.match(rf"{_GAP}+\?", fold(source.text[end:])) else None

    def span_as_typed(self, span: Span) -> Span:
        """Undo the effect of the stand-ins, which can be longer or shorter than what was typed."""
        column, length = span.column, span.length
        for (line, start), (typed, route) in self._typed.items():
            if line == span.line and start < span.column:
                column += len(typed) - len(route)
            elif (line, start) == span[:2]:
                length = len(typed)
        return span._replace(column=column, length=length)

    def _read_again(self) -> Game | None:
        source = self.game.source
        problem = next((p for p in self.game.problems if p.code == "syntax"), None)
        if not problem or source.format != "text":
            return None
        places = Places(source)
        if not (found := _stand_in(fold(source.text), places.offset(problem.span), problem)):
            return None
        start, end, route = found
        if (place := places.span(start, end)[:2]) in self._typed:
            return None
        self._typed[place] = source.text[start:end], route
        game_text, *others = games_in(source.text[:start] + route + source.text[end:])
        game_text.source = replace(source, text=game_text.source.text)
        return None if others else parse(game_text)


def _stand_in(text: str, error_at: int, problem: Problem) -> tuple[int, int, str] | None:
    """Return where the move at fault starts and ends, and a route to read in its place."""
    error_end = error_at + problem.span.length
    if problem.suggestion:
        return error_at, error_at + len(text[error_at:error_end].rstrip("!?")), problem.suggestion
    for start in _possible_starts(text, error_at, error_end):
        if illegible := _ILLEGIBLE.match(text, start):
            return start, illegible.end(), "-".join(ILLEGIBLE)
        word = _WORD.match(text, start)
        if word and (route := _as_route(typed := _MARK.sub("", word[0]))):
            return start, start + len(typed), route
    return None


def _possible_starts(text: str, error_at: int, error_end: int) -> list[int]:
    """The parser reads `?` as a mark, so it stops inside `???`, or at the number before it."""
    before = text[:error_at].rstrip("?").removesuffix("(")
    starts = [len(before), error_at] if re.match(_GAP, before[-1:] or " ") else [error_at]
    number = _ROUND_NUMBER.match(text, error_at)
    return [*starts, number.end()] if number and number.end() >= error_end else starts


def _as_route(word: str) -> str | None:
    """Read a word as a route with unreadable holes, or return None if it is not one."""
    parts = word.lower().split("-")
    if any(len(part) > 4 for part in parts):
        return None
    names = [part if re.fullmatch(r"[a-z][0-9]+", part) else UNREADABLE_HOLE for part in parts]
    names += [UNREADABLE_HOLE] * (len(names) == 1)
    if names.count(UNREADABLE_HOLE) == 1 and any(name in board.NUMBERS for name in names):
        return "-".join(names)
    return "-".join(ILLEGIBLE) if "?" in word and len(parts) > 1 else None
