"""Read and write a file of games in JSON: an array of them, or one after another.

The file is decoded one game at a time. No decoder says where a value stands. For a game that has
every derived key, finding that out costs more than reading it, and so is done only if the game has
a problem to point at.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from starnotation.checking.verdict import Verdict
from starnotation.formats.export import CannotHold, ExportOptions, Part, Writer
from starnotation.formats.json.moves import keys_in, object_extents
from starnotation.formats.json.reader import InvalidJson, json_excerpt, read_game
from starnotation.formats.json.writer import Json, game_text
from starnotation.formats.reading import ReadOptions
from starnotation.notation.source import Places, Window
from starnotation.notation.write import fits
from starnotation.problems.problem import Code, Problem, Span
from starnotation.record.game import MAX_BYTES, Game, Source

# JSON is far longer than the notation. This leaves room for 100,000 moves with positions.
MAX_CHARACTERS = 32 * 1024 * 1024
# Each array or object takes far more memory than its text.
_MAX_BRACKETS = 2_000_000
_READ_AHEAD = 1 << 16
_TOO_LARGE = "this game is more than 32 MiB of JSON or 4 MiB of text, or is nested too deeply"
_NOT_A_SEPARATOR = re.compile(r"[^\s,]|\Z")
_SPACE_BEFORE_COLON = re.compile(r":(?<=\s:)")


@dataclass(slots=True)
class JsonText:
    """Well-formed JSON that should be one game."""

    source: Source
    value: object = None

    def read(self, options: ReadOptions) -> Game:
        source = self.source
        try:
            game = self._read_unlocated(options) or self._read_located(options)
            if len(source.text) > MAX_BYTES // 8 and not fits(game):
                raise InvalidJson(_TOO_LARGE, source.start, "too-large")
        except InvalidJson as refusal:
            game = Game.unreadable(source, refusal.problem)
        except RecursionError:
            game = Game.unreadable(source, Problem("too-large", _TOO_LARGE, source.start))
        return game

    def _read_unlocated(self, options: ReadOptions) -> Game | None:
        """Return a game that has derived keys and no problem, with all its parts at its start."""
        text = self.source.text
        value = self.value
        self.value = None  # it is many times the size of its text
        if '"over"' not in text:
            return None
        value = value or _DECODER.decode(text)
        if _may_repeat_a_key(text, keys_in(value)):
            return None
        start = self.source.start
        verdict = read_game(value, self.source, lambda _: start, options)
        return None if verdict.found or verdict.flaws or verdict.game.problems else verdict.game

    def _read_located(self, options: ReadOptions) -> Game:
        # A decoder makes the objects in the order in which they close.
        closed = starmap(Places(self.source).span, object_extents(self.source.text))
        spans = {}

        def located(pairs: list[tuple[str, Any]]) -> Json:
            members = dict(pairs)
            span = spans[id(members)] = next(closed)
            if len(members) < len(pairs):
                key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
                raise InvalidJson(f"the key {json_excerpt(key)} is given twice", span)
            return members

        value = json.loads(self.source.text, object_pairs_hook=located, parse_float=_number)
        return read_game(value, self.source, lambda members: spans[id(members)], options).game

    def __reduce__(self) -> tuple[object, ...]:
        """Leave out the value, which is quicker to decode again than to send to a worker."""
        return JsonText, (self.source,)


def _may_repeat_a_key(text: str, keys: int) -> bool:
    """A decoder keeps only the last of a repeated key, so the text has more keys than the value."""
    if text.count(":") == keys:
        return False
    return text.count('":') != keys or bool(_SPACE_BEFORE_COLON.search(text))


def _number(text: str) -> float:
    """JSON does not distinguish 10.0 from 10, and some writers add the point."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def read_json(window: Window, file: str, _: ReadOptions) -> Iterator[JsonText | Game]:
    """Yield each value in order. One that cannot be decoded comes as a game that says why."""
    last: JsonText | Game | None = None
    number = 0
    in_array = False
    for character in iter(lambda: _next_character(window), ""):
        if character == ("]" if in_array else "["):
            in_array = not in_array
            window.advance(window.start + 1)
            continue
        number += 1
        last = _next_value(window, Source(file, number, window.line, window.column, format="json"))
        yield last
    # A malformed game may have taken the closing bracket with it.
    if in_array and not isinstance(last, Game):
        message = "the JSON ends before its closing ]; the file may be cut short"
        problem = Problem("bad-json", message, Span(window.line, window.column))
        yield Game.unreadable(Source(file, number + 1, window.line, format="json"), problem)
    elif not number:
        yield Game.absent(file, "its JSON is empty")


def _next_character(window: Window) -> str:
    """Skip white space and commas, and return the next character, or "" at the end of the file."""
    while window.reaches(window.start):
        found = _NOT_A_SEPARATOR.search(window.text, window.start)
        assert found
        window.advance(found.start())
        if found[0]:
            return found[0]
    return ""


def _next_value(window: Window, source: Source) -> JsonText | Game:
    """Decode the next value, reading more of the file for as long as it is incomplete."""
    start = window.start
    window.reaches(start + _READ_AHEAD)
    while True:
        try:
            value, end = _DECODER.raw_decode(window.text, start)
        except RecursionError:
            break
        except ValueError as error:
            offset = getattr(error, "pos", start)
            reason = getattr(error, "msg", "Number too long")
            held = len(window.text) - start
            is_incomplete = offset > len(window.text) - 16 or reason.startswith("Unterminated")
            if is_incomplete and held > MAX_CHARACTERS:
                break
            if not is_incomplete or not window.more(held):
                reason = reason.lower().removesuffix(" at").removesuffix(" starting")
                return _skip(window, source, "bad-json", f"this is not JSON: {reason}", offset)
            if sum(window.text.count(bracket, start) for bracket in "[{") > _MAX_BRACKETS:
                break
        else:
            if end - start > MAX_CHARACTERS:
                break
            source.text = window.text[start:end]
            window.advance(end)
            return JsonText(source, value)
    return _skip(window, source, "too-large", _TOO_LARGE, start)


def _skip(window: Window, source: Source, code: Code, message: str, offset: int) -> Game:
    """Report a value that cannot be decoded, and move on to what looks like the next game."""
    next_game = re.compile(
        rf"""
          \n [ \t]{{0,{min(source.column - 1, 64)}}} (?=\{{)  # a brace that is indented no further
        | (?= \{{ \s* "format": )
        """,
        re.VERBOSE,
    )
    start = window.start
    found = next_game.search(window.text, start + 1)
    source.text = window.text[start : found.start() if found else None].rstrip()
    at = min(offset - start, len(source.text) - 1)
    while not found:
        # Keep the end of the text, where the start of a match may be.
        window.advance(max(window.start + 1, len(window.text) - 80))
        if not window.more():
            message += "; nothing after it could be read"
            break
        found = next_game.search(window.text, window.start)
    window.advance(found.end() if found else len(window.text))
    return Game.unreadable(source, Problem(code, message, Places(source).span(at, at + 1)))


class JsonArray(Writer):
    opening, between, closing, empty = "[\n", ",\n", "\n]\n", "[]\n"

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return _readable(game_text(verdict, positions=options.positions, laid_out=True))


class JsonLines(Writer):
    can_be_appended = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return _readable(game_text(verdict, positions=options.positions) + "\n")


def _readable(text: str) -> Part:
    """Raises `CannotHold` if the reader would refuse this game as too large."""
    if len(text) > MAX_BYTES // 4:
        read = next(read_json(Window([text]), "", ReadOptions()))
        game = read if isinstance(read, Game) else read.read(ReadOptions())
        if not game.whole:
            raise CannotHold(f"it could not be read back, since {_TOO_LARGE}")
    return Part(text)
