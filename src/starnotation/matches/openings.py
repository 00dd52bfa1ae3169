"""The openings of a match: random ones, or those that the user gives."""

import json
import os
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from starnotation.checking.check import verdict_of
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game
from starnotation.files.decode import Decoder
from starnotation.files.read import open_input
from starnotation.formats.cczero.common import read_position
from starnotation.formats.json.reader import InvalidJson, Node
from starnotation.formats.reading import parse_games, read_games
from starnotation.paths import StrPath
from starnotation.problems.problem import Span, UsageError
from starnotation.record.game import Game
from starnotation.rules.distance import gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.ruleset import RULE_TAGS, Rules

_RANDOM_OPENING_MOVES = 6
_MAX_TRIES = 50

Openings = StrPath | Iterable[Game | Verdict | Position]


class Opening(NamedTuple):
    start: Position
    moves: tuple[Move, ...] = ()

    @property
    def final(self) -> Position:
        position = self.start
        for move in self.moves:
            position = position.after(move)
        return position


def random_openings(rules: Rules, seed: int) -> Iterator[Opening]:
    """Yield openings for ever, each of a few random forward moves, to a new position."""
    rng, used = random.Random(seed), set()
    length = _RANDOM_OPENING_MOVES
    if rules.move_limit:
        length = min(length, rules.move_limit - 1)
    for tries in count(1):
        position, moves = Position.start(rules), []
        for _ in range(length):
            forward = [move for move in position.legal_moves() if gain(move.seat, move.numbers) > 0]
            moves.append(rng.choice(forward))
            position = position.after(moves[-1])
        if not position.outcome and (position.cells not in used or not tries % _MAX_TRIES):
            used.add(position.cells)
            yield Opening(Position.start(rules), tuple(moves))


def load_openings(openings: Openings, rules: Rules, tags: Mapping[str, str]) -> list[Opening]:
    """Raises `UsageError` if an opening is invalid or already over, and `OSError`."""
    found = []
    if isinstance(openings, str | os.PathLike):
        openings = _read(openings, rules, tags)
    for number, one in enumerate(openings, 1):
        if isinstance(one, Position):
            opening = Opening(one)
        elif error := (verdict := verdict_of(one)).first_error:
            place = f"line {error.line} of {verdict.game.source.file or 'its text'}"
            raise UsageError(f"opening {number} is invalid, at {place}: {error.message}")
        else:
            opening = Opening(verdict.line.start, tuple(played.move for played in verdict.moves))
        opening = _with_match_rules(opening, rules, tags, number)
        if opening.final.outcome:
            raise UsageError(f"opening {number} is a game that is over")
        found.append(opening)
    if not found:
        raise UsageError("there is no opening to play from")
    return found


def _with_match_rules(
    opening: Opening, rules: Rules, tags: Mapping[str, str], number: int
) -> Opening:
    """Apply the match's rule tags wherever the opening has the default rule."""
    start, own = opening.start, tags_for(opening.start.rules)
    fields = {RULE_TAGS[name].key: name for name in tags}
    wanted = {f: getattr(rules, f) for f in fields if getattr(rules, f) != getattr(start.rules, f)}
    for name in map(fields.get, wanted):
        if name in own or name in ("Seats", "Pieces"):
            raise UsageError(f"opening {number} has another {name} than the match")
    if not wanted:
        return opening
    start = Position(replace(start.rules, **wanted), start.cells, start.played)
    verdict = verdict_of(new_game(opening.moves, start=start))
    if error := verdict.first_error:
        raise UsageError(f"opening {number} is invalid under the match's rules: {error.message}")
    return Opening(start, tuple(played.move for played in verdict.moves))


def _read(path: StrPath, rules: Rules, tags: Mapping[str, str]) -> Iterator[Game | Position]:
    if os.path.isdir(path):
        yield from read_games(path, tags=tags)
        return
    with open_input(path) as stream:
        text = "".join(Decoder(stream))
    if not _is_a_position(text.lstrip().partition("\n")[0]):
        yield from parse_games(text, tags=tags)
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _position(line, number, rules)


def _is_a_position(line: str) -> bool:
    """Our own JSON has `cells` too, but only inside its moves."""
    is_ours = re.search(r'"moves"\s*:\s*\[\s*\{', line)
    return line.startswith("{") and '"cells"' in line and not is_ours


def _position(line: str, number: int, rules: Rules) -> Position:
    """Parse one line of a CCERL opening file, which is a JSON object."""
    try:
        node = Node(json.loads(line), lambda _: Span(number, 1))
        if node.get("cells") is None:
            raise ValueError('it has no "cells"')
        start = read_position(node, "", None)
        return Position.from_cells(
            start.cell_text, replace(rules, seats=start.rules.seats), start.played
        )
    except (InvalidJson, ValueError, TypeError, RecursionError) as error:
        why = error.problem.message if isinstance(error, InvalidJson) else str(error)
        raise UsageError(f"the opening on line {number} cannot be read: {why}") from None
