"""From a file to its games, in two steps: cutting is serial, and the rest can be done anywhere."""

import io
import os
from collections.abc import Iterator

from starnotation import files
from starnotation.formats.json_split import JsonText, looks_like_json, split_json
from starnotation.formats.options import ReadOptions
from starnotation.notation.decode import Decoder
from starnotation.notation.game_text import GameText
from starnotation.notation.split import split_games
from starnotation.notation.window import Window
from starnotation.record import Game

# One game, cut from its file but perhaps not yet parsed.
Unit = GameText | JsonText | Game
_HEAD = 4096


def read_file(path: files.StrPath, options: ReadOptions) -> Iterator[Game]:
    for unit in cut_file(path, options):
        yield to_game(unit, options)


def cut_file(path: files.StrPath, options: ReadOptions) -> Iterator[Unit]:
    """Raises `OSError` if the file cannot be read."""
    with files.open_input(path) as stream:
        yield from cut_stream(stream, os.fspath(path), options)


def cut_stream(stream: io.BufferedIOBase, name: str, options: ReadOptions) -> Iterator[Unit]:
    decoder = Decoder(stream, options.encoding)
    window = Window(decoder)
    window.reaches(_HEAD)
    is_json = looks_like_json(window.text)
    is_told = False
    for unit in (split_json if is_json else split_games)(window, name):
        if not is_told and (guess := decoder.problem) and unit.source.number:
            is_told = guess.span[:2] < (window.line, window.column)
            unit.problems += [guess] * is_told
        yield unit


def to_game(unit: Unit, options: ReadOptions) -> Game:
    if isinstance(unit, Game):
        return unit
    if isinstance(unit, JsonText):
        from starnotation.formats.json_in import read_json

        game = read_json(unit.source, options.supply_tags)
        game.problems += unit.problems
        return game
    from starnotation.notation.parse import parse

    game = parse(unit)
    options.supply_tags(game)
    return game
