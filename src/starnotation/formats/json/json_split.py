"""Cutting JSON, an array of games or one game after another, into one text for each game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from starnotation.formats.json.json_in import game_from_json
from starnotation.formats.json.json_nodes import Decoded, decode
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game, Source

# JSON spells out what text leaves unsaid; this leaves room for 100,000 moves with positions.
MOST_CHARACTERS = 32 * 1024 * 1024
_USUAL_SIZE = 1 << 16
_MOST_BRACKETS = 2_000_000
_BETWEEN = re.compile(r"[\s,]*")
_BARE, _STRING = r'[^"\[\]{}]', r'"[^"\\]*"'
_FLAT = rf"[\[{{]{_BARE}*(?:{_STRING}{_BARE}*){{0,64}}[\]}}]"
_SHALLOW = rf"[\[{{]{_BARE}*(?:(?:{_STRING}|{_FLAT}){_BARE}*){{0,64}}[\]}}]"
_SIGN = r'([\[{]+)|([\]}])|"'
_FIRST_SIGN = re.compile(_SIGN)
_SKIPPED = re.compile(rf"(?:{_BARE}+|{_STRING}|{_SHALLOW}){{1,1024}}|{_SIGN}")
_STRING_REST = re.compile(r'[^"\\]*(?:\\.[^"\\]*){0,1024}', re.DOTALL)


@dataclass(slots=True)
class JsonText:
    """Well-formed JSON that should be one game."""

    source: Source
    decoded: Decoded | None = None
    problems: list[Problem] = field(default_factory=list)

    def read(self, options: ReadOptions) -> Game:
        decoded, self.decoded = self.decoded, None  # it is many times the size of its text
        game = game_from_json(self.source, decoded, options.supply_tags)
        game.problems += self.problems
        return game

    def __reduce__(self) -> tuple[object, ...]:
        return JsonText, (self.source, None, self.problems)


def split_json(window: Window, file: str) -> Iterator[JsonText | Game]:
    """Each value in order; one that cannot be read comes as a game that says why."""
    number, in_array, is_sound = 0, False, True
    while sign := _next_sign(window):
        if sign == ("]" if in_array else "["):
            in_array = not in_array
            window.advance(window.start + 1)
            continue
        number += 1
        value = _next_value(window, Source(file, number, window.line, window.column, format="json"))
        is_sound = isinstance(value, JsonText)
        yield value
    if in_array and is_sound:
        message = "the JSON ends before its closing ]; the file may be cut short"
        problem = Problem("bad-json", message, Span(window.line, window.column))
        yield Game.unreadable(Source(file, number + 1, window.line, format="json"), problem)
    elif not number:
        yield Game.absent(file, "its JSON is empty")


def _next_sign(window: Window) -> str:
    while window.reaches(window.start):
        gap = _BETWEEN.match(window.text, window.start)
        if not gap or not gap[0]:
            return window.text[window.start]
        window.advance(gap.end())
    return ""


def _next_value(window: Window, source: Source) -> JsonText | Game:
    start = window.start
    window.reaches(start + _USUAL_SIZE)
    while True:
        try:
            decoded = decode(window.text, start)
            end = decoded.end
        except RecursionError:
            break
        except ValueError as error:
            offset, reason = getattr(error, "pos", start), getattr(error, "msg", "number too long")
            held = len(window.text) - start
            is_cut = offset > len(window.text) - 16 or reason.startswith("Unterminated")
            if is_cut and held > MOST_CHARACTERS:
                break
            if not is_cut or not window.more(min(held, MOST_CHARACTERS + 1 - held)):
                return _malformed(window, source, offset, reason)
            if sum(window.text.count(sign, start) for sign in "[{") > _MOST_BRACKETS:
                break
        else:
            if end - start > MOST_CHARACTERS:
                break
            source.text = window.text[start:end]
            window.advance(end, None if "\n" in source.text else 0)
            return JsonText(source, decoded)
    _drop_value(window)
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


def _drop_value(window: Window) -> None:
    depth, in_string = 0, False
    while window.reaches(window.start + 1) or window.reaches(window.start):
        pattern = _STRING_REST if in_string else _SKIPPED if depth else _FIRST_SIGN
        found = pattern.match(window.text, window.start) or _SKIPPED.match(
            window.text, window.start
        )
        assert found
        end = found.end()
        if in_string:
            in_string = window.text[end : end + 1] != '"'
            end = max(end + (not in_string), window.start + 1)
        else:
            depth += len(found[1] or "") - len(found[2] or "")
            in_string = found[0] == '"'
        window.advance(end)
        if depth <= 0 and not in_string:
            return
