"""Split a JSON file into games. It may hold an array of them, or one after another."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from starnotation.formats.json.document import NOT_STRICT, decode_prefix, decode_strict
from starnotation.formats.json.fast_reader import read_own_output
from starnotation.formats.json.reader import game_from_json
from starnotation.formats.json.scanner import BETWEEN_LINES, skip_value
from starnotation.formats.reading import ReadOptions
from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game, Source

# JSON is far longer than the notation. This leaves room for 100,000 moves with positions.
MAX_CHARACTERS = 32 * 1024 * 1024
# Each array or object takes far more memory than its text.
_MAX_BRACKETS = 2_000_000
_USUAL_SIZE = 1 << 17
_RUN_SIZE = 1 << 18
_GAMES_BETWEEN_TRIES = 10
_SEPARATORS = re.compile(r"[\s,]*")


@dataclass(slots=True)
class JsonText:
    """Well-formed JSON that should be one game.

    Until it is read, `value` holds what splitting gave: the decoded JSON, or the game itself.
    """

    source: Source
    value: Any = None
    problems: list[Problem] = field(default_factory=list)

    def read(self, options: ReadOptions) -> Game:
        value, self.value = self.value, None  # it is many times the size of its text
        if value is None:
            value = read_own_output(self.source)
        if not isinstance(value, Game):
            game = game_from_json(self.source, value, options.supply_tags)
        elif options.tags:  # these may contradict the keys that the fast path skipped
            game = game_from_json(self.source, None, options.supply_tags)
        else:
            game = value
        game.problems += self.problems
        return game

    def __reduce__(self) -> tuple[object, ...]:
        """Leave out the value, which is quicker to decode again than to send to a worker."""
        return JsonText, (self.source, None, self.problems)


@dataclass(slots=True)
class JsonRun:
    """Whole lines of JSON, which a worker splits and decodes.

    The text ends with the next game's opening brace, so that an error in the last line is reported
    as it would be in the whole file.
    """

    source: Source

    def games(self) -> Iterator[JsonText | Game]:
        window = Window([self.source.text])
        window.line, window.column = self.source.line, self.source.column
        while character := _next_character(window):
            if window.start == len(window.text) - 1:
                return
            if character == "[":
                window.advance(window.start + 1)
                yield from _array(window, self.source.file, 0)
            else:
                yield _next_value(window, self.source.file, 1)


def split_json(
    window: Window, file: str, may_run: Callable[[], bool] = bool
) -> Iterator[JsonText | JsonRun | Game]:
    """Yield each value in order. One that cannot be read comes as a game that says why.

    While `may_run()` is true, lines may come in runs; the numbers of later games are then too low.
    """
    number = retry_at = 0
    while character := _next_character(window):
        if character == "[":
            window.advance(window.start + 1)
            for value in _array(window, file, number):
                number += 1
                yield value
            continue
        number += 1
        if number >= retry_at and may_run():
            end, lines = _end_of_run(window)
            if lines and may_run():  # asked again, because more of the file has been read
                text = window.text[window.start : end + 1]
                run = JsonRun(Source(file, number, window.line, window.column, text, "json"))
                window.advance(end, lines)
                yield run
                continue
            retry_at = number + _GAMES_BETWEEN_TRIES
        yield _next_value(window, file, number)
    if not number:
        yield Game.absent(file, "its JSON is empty")


def _array(window: Window, file: str, number: int) -> Iterator[JsonText | Game]:
    """Yield the values up to the closing bracket. `number` counts the games before them."""
    is_well_formed = True
    while character := _next_character(window):
        if character == "]":
            window.advance(window.start + 1)
            return
        number += 1
        value = _next_value(window, file, number)
        is_well_formed = isinstance(value, JsonText)
        yield value
    if is_well_formed:
        message = "the JSON ends before its closing ]; the file may be cut short"
        problem = Problem("bad-json", message, Span(window.line, window.column))
        yield Game.unreadable(Source(file, number + 1, window.line, format="json"), problem)


def _end_of_run(window: Window) -> tuple[int, int]:
    """Return an offset some way ahead at which a game is sure to start, and the lines before it.

    The run stops short of any line that does not look like a whole game. It may have no lines.
    """
    window.reaches(window.start + _RUN_SIZE)
    text, end, lines = window.text, window.start, 0
    while (line_end := text.find("\n", end, window.start + _RUN_SIZE)) > 0:
        if not text.startswith(BETWEEN_LINES, line_end - 1):
            break
        end, lines = line_end + 1, lines + 1
    return end, lines


def _next_character(window: Window) -> str:
    """Skip white space and commas, and return the next character, or "" at the end of the file."""
    while window.reaches(window.start):
        gap = _SEPARATORS.match(window.text, window.start)
        if not gap or not gap[0]:
            return window.text[window.start]
        window.advance(gap.end())
    return ""


def _next_value(window: Window, file: str, number: int) -> JsonText | Game:
    source = Source(file, number, window.line, window.column, format="json")
    window.reaches(window.start + _USUAL_SIZE)
    text = source.text = _likely_object(window)
    try:
        value = read_own_output(source) or decode_strict(text)
    except NOT_STRICT:
        source.text = ""
        return _value_of_unknown_length(window, source)
    window.advance(window.start + len(text), None if "\n" in text else 0)
    return JsonText(source, value)


def _likely_object(window: Window) -> str:
    """Guess an object's text from the layout: one line, or up to a brace below the opening one."""
    text, start = window.text, window.start
    limit = start + _USUAL_SIZE
    if text.startswith("{\n", start):
        closing = "\n" + " " * min(window.column - 1, 64) + "}"
        end = text.find(closing, start, limit)
        return "" if end < 0 else text[start : end + len(closing)]
    end = text.find("\n", start, limit)
    return "" if end < 0 else text[start : text.rfind("}", start, end) + 1]


def _value_of_unknown_length(window: Window, source: Source) -> JsonText | Game:
    """Decode the next value, reading more of the file for as long as it is incomplete."""
    start = window.start
    while True:
        try:
            value, end = decode_prefix(window.text, start)
        except RecursionError:
            break
        except ValueError as error:
            offset, reason = getattr(error, "pos", start), getattr(error, "msg", "number too long")
            held = len(window.text) - start
            is_incomplete = offset > len(window.text) - 16 or reason.startswith("Unterminated")
            if is_incomplete and held > MAX_CHARACTERS:
                break
            if not is_incomplete or not window.more(min(held, MAX_CHARACTERS + 1 - held)):
                return _malformed(window, source, offset, reason)
            if sum(window.text.count(bracket, start) for bracket in "[{") > _MAX_BRACKETS:
                break
        else:
            if end - start > MAX_CHARACTERS:
                break
            source.text = window.text[start:end]
            window.advance(end, None if "\n" in source.text else 0)
            return JsonText(source, value)
    skip_value(window)
    message = "this game is more than 32 MiB of JSON, or nested too deeply"
    return Game.unreadable(source, Problem("too-large", message, Span(source.line, source.column)))


def _malformed(window: Window, source: Source, offset: int, reason: str) -> Game:
    """Report JSON that does not parse, and move on to what looks like the next game."""
    next_game = re.compile(rf'\n[ \t]{{0,{min(source.column - 1, 64)}}}(?=\{{)|(?=\{{\s*"format":)')
    start = window.start
    found = next_game.search(window.text, start + 1)
    source.text = window.text[start : found.start() if found else None].rstrip()
    at = min(offset - start, max(0, len(source.text) - 1))
    while not found:
        window.advance(max(window.start + 1, len(window.text) - 80))
        if not window.more():
            window.advance(len(window.text))
            break
        found = next_game.search(window.text, window.start)
    else:
        window.advance(found.end())
    reason = reason[0].lower() + reason[1:].removesuffix(" at").removesuffix(" starting")
    message = f"this is not JSON: {reason}" + ("" if found else "; nothing after it could be read")
    return Game.unreadable(source, Problem("bad-json", message, Places(source).span(at, at + 1)))
