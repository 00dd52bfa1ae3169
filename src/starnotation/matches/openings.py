"""The openings of a match: random ones, or those that the user gives.

The *book* is the openings, numbered from 1, with the tags that all the match's games share.
"""

import json
import os
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count, cycle

from starnotation.checking.check import check, verdict_of
from starnotation.checking.tags import read_rules, tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game, start_tags
from starnotation.files.read import open_input, parse_games, read_games
from starnotation.matches.protocol import PLAYERS, SWAP_PLAYERS
from starnotation.matches.referee import Opening
from starnotation.paths import StrPath
from starnotation.problems.problem import UsageError
from starnotation.record.game import Game
from starnotation.record.tags import MATCH_SOURCE, is_rule
from starnotation.rules.board import COLOURS
from starnotation.rules.distance import gain
from starnotation.rules.position import Position
from starnotation.rules.ruleset import MAX_MOVE_LIMIT

Openings = StrPath | Iterable[Game | Verdict | Position]

_RANDOM_OPENING_MOVES = 6
_TRIES_FOR_A_NEW_OPENING = 50
_RESERVED_TAG = re.compile(
    rf"""
      Source | Round | Date | Setup | Result | Termination | TimeControl
    | (?:{"|".join(COLOURS)}) (?:TimeControl|Engine)?
    """,
    re.VERBOSE,
)


class Book:
    """`given` are the user's openings, which are played over and over. Without, they are random.

    Raises `UsageError` if a tag or an opening is of no use, and `OSError`.
    """

    def __init__(
        self, openings: Openings | None, tags: Mapping[str, str | float], seed: int
    ) -> None:
        self.seed, self.tags, self._rule_tags = seed, {"Source": MATCH_SOURCE}, {}
        for name, value in new_game(tags=tags).tags.items():
            if _RESERVED_TAG.fullmatch(name):
                raise UsageError(f"a match sets {name} itself")
            if is_rule(name, value):
                self._rule_tags[name] = value
            else:
                self.tags[name] = value
        rules, problems = read_rules(new_game(tags=self._rule_tags).tag_list)
        if not rules:
            raise UsageError(problems[0].message)
        if rules.pieces == "any" and openings is None:
            raise UsageError('Pieces "any" needs openings that have a Setup')
        self._rules = rules
        if isinstance(openings, str | os.PathLike):
            openings = self._read(openings)
        self.given = [self._checked(one, number) for number, one in enumerate(openings or (), 1)]
        if openings is not None and not self.given:
            raise UsageError("there is no opening to play from")
        self.rule_sets = {opening.start.rules for opening in self.given} or {self._rules}
        if any(len(rules.seats) != 2 for rules in self.rule_sets):
            raise UsageError("a match is played with two seats")
        self._used: list[Opening] = []
        self._unused = cycle(self.given) if self.given else self._random_openings()

    def opening(self, number: int) -> Opening:
        while len(self._used) < number:
            self._used.append(next(self._unused))
        return self._used[number - 1]

    def _random_openings(self) -> Iterator[Opening]:
        """Yield openings for ever, each of a few random forward moves, to a new position."""
        rng, used, start = random.Random(self.seed), set(), Position.start(self._rules)
        length = min(_RANDOM_OPENING_MOVES, (self._rules.move_limit or MAX_MOVE_LIMIT) - 1)
        for tries in count(1):
            position, moves = start, []
            for _ in range(length):
                forward = [one for one in position.legal_moves() if gain(one.seat, one.numbers) > 0]
                moves.append(rng.choice(forward))
                position = position.after(moves[-1])
            is_new = position.cells not in used or not tries % _TRIES_FOR_A_NEW_OPENING
            if is_new and not position.outcome:
                used.add(position.cells)
                yield Opening(start, moves, position)

    def _read(self, path: StrPath) -> Iterator[Game | Position]:
        if os.path.isdir(path):
            return read_games(path, tags=self._rule_tags)
        with open_input(path) as stream:
            data = stream.read()
        text = data.decode(json.detect_encoding(data), "replace")
        # Our own JSON has `cells` too, but only inside its moves.
        if not re.match(r'\s*\{(?!.*"moves"\s*:\s*\[\s*\{).*"cells"', text):
            return parse_games(data, tags=self._rule_tags)
        return (
            self._position(line, n) for n, line in enumerate(text.split("\n"), 1) if line.strip()
        )

    def _position(self, line: str, number: int) -> Position:
        """Parse one line of a CCERL opening file, which is a JSON object."""
        try:
            fields = json.loads(line)
            cells, ply, seats = fields["cells"], fields.get("ply", 0), PLAYERS
            if PLAYERS[fields.get("player", ply % 2)] != PLAYERS[ply % 2]:
                cells, seats = cells.translate(SWAP_PLAYERS), PLAYERS[::-1]
            return Position.from_cells(cells, replace(self._rules, seats=seats), ply)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise UsageError(f"the opening on line {number} is no position: {error}") from None

    def _checked(self, given: Game | Verdict | Position, number: int) -> Opening:
        """The match's rule tags apply wherever the opening has the default rule."""
        verdict = verdict_of(new_game(start=given) if isinstance(given, Position) else given)
        if verdict.valid:
            tags = tags_for(self._rules)
            for name, value in start_tags(verdict.line.start).items():
                if name in self._rule_tags and tags.get(name) != value:
                    raise UsageError(f"opening {number} has another {name} than the match")
                tags[name] = value
            verdict = check(new_game(map(str, verdict.game.moves), tags=tags))
        error = verdict.first_error
        if error:
            raise UsageError(f"opening {number} is invalid, at line {error.line}: {error.message}")
        if not verdict.final or verdict.final.outcome:
            raise UsageError(f"opening {number} is a game that is over")
        return Opening(verdict.line.start, [played.move for played in verdict.moves], verdict.final)

    def began(self, verdict: Verdict, number: int) -> bool:
        """Whether a stored game has this opening and its rules."""
        opening, played = self.opening(number), verdict.line.routes
        if verdict.ending in ("forfeit", "time"):  # valid even if a kill cut it off in the opening
            played = played[:-1]
        routes = zip(opening.moves, played, strict=False)
        return verdict.start == opening.start and all(bytes(one.numbers) == r for one, r in routes)
