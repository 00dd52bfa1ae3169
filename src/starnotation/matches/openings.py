"""What a match plays: its openings, and the order of its games.

The *book* is the openings, numbered from 1, with the tags that all games share. Two *opponents*
play each opening from both seats. A game's *key* is its opening's number, which is its `Round` tag,
and its players' names in turn order.
"""

import json
import os
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, count, cycle
from typing import NamedTuple

from starnotation.checking.check import check, verdict_of
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game
from starnotation.files.read import open_input, parse_games, read_games
from starnotation.matches.players import DEFAULT_LIMIT, NO_LIMIT, Entrant
from starnotation.matches.protocol import PLAYERS, SWAP_PLAYERS, require_ccp_rules
from starnotation.matches.referee import EnginePool, Opening, Referee
from starnotation.paths import StrPath
from starnotation.problems.problem import UsageError
from starnotation.record.game import Game
from starnotation.record.tags import MATCH_SOURCE, is_rule
from starnotation.rules.board import COLOURS
from starnotation.rules.distance import gain
from starnotation.rules.position import Position
from starnotation.rules.ruleset import RULE_TAGS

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
        verdict = check(new_game(tags=self._rule_tags))
        if not verdict.start:
            raise UsageError(verdict.problems[0].message)
        self._rules = verdict.start.rules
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
        length = _RANDOM_OPENING_MOVES
        if self._rules.move_limit:
            length = min(length, self._rules.move_limit - 1)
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
            cells, ply, seats = fields["cells"], fields.get("ply") or 0, PLAYERS
            if fields.get("player") == 1 - ply % 2:
                cells, seats = cells.translate(SWAP_PLAYERS), PLAYERS[::-1]
            elif fields.get("player") not in (None, ply % 2):
                raise ValueError("the player is 0 or 1")
            return Position.from_cells(cells, replace(self._rules, seats=seats), ply)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            why = error if isinstance(error, ValueError) else "it needs cells, player and ply"
            raise UsageError(f"the opening on line {number} cannot be read: {why}") from None

    def _checked(self, given: Game | Verdict | Position, number: int) -> Opening:
        """The match's rule tags apply wherever the opening has the default rule."""
        verdict = verdict_of(new_game(start=given) if isinstance(given, Position) else given)
        error = verdict.first_error
        if error:
            place = f"line {error.line} of {verdict.game.source.file or 'its text'}"
            raise UsageError(f"opening {number} is invalid, at {place}: {error.message}")
        start = verdict.line.start
        for name in self._rule_tags:
            key = RULE_TAGS[name].key
            rules = replace(start.rules, **{key: getattr(self._rules, key)})
            if rules != start.rules and name in ("Seats", "Pieces", *tags_for(start.rules)):
                raise UsageError(f"opening {number} has another {name} than the match")
            start = Position(rules, start.cells, start.played)
        verdict = check(new_game([played.move for played in verdict.moves], start=start))
        error = verdict.first_error
        if error:
            raise UsageError(
                f"opening {number} is invalid under the match's rules: {error.message}"
            )
        if not verdict.final or verdict.final.outcome:
            raise UsageError(f"opening {number} is a game that is over")
        return Opening(start, [played.move for played in verdict.moves], verdict.final)


class GameKey(NamedTuple):
    number: int
    names: tuple[str, ...]


class Schedule:
    """The games in order: by opening, then by opponents, then by seat."""

    def __init__(self, entrants: Iterable[Entrant], book: Book, games: int, gauntlet: bool) -> None:
        self.entrants = {entrant.name: entrant for entrant in entrants}
        self.book, self._games = book, games
        self.opponents: list[tuple[str, ...]] = [*combinations(self.entrants, 2)]
        if gauntlet:
            del self.opponents[len(self.entrants) - 1 :]
        self.size = games * len(self.opponents)
        if any(entrant.command for entrant in self.entrants.values()):
            for rules in book.rule_sets:
                require_ccp_rules(rules)

    def pairs(self, number: int) -> Iterator[list[GameKey]]:
        """The games of each two opponents from one opening: two, or one to end an odd number."""
        for names in self.opponents:
            keys = GameKey(number, names), GameKey(number, names[::-1])
            yield [*filter(self.has, keys)]

    def has(self, key: GameKey) -> bool:
        if key.names in self.opponents:
            return 0 < 2 * key.number - 1 <= self._games
        return key.names[::-1] in self.opponents and 0 < 2 * key.number <= self._games

    def referee(self, key: GameKey, pool: EnginePool) -> Referee:
        opening = self.book.opening(key.number)
        entrants = dict(
            zip(opening.start.rules.seats, map(self.entrants.__getitem__, key.names), strict=True)
        )
        controls = {entrant.control for entrant in entrants.values()}
        tags = dict(self.book.tags)
        limits = controls - {NO_LIMIT}
        if len(limits) == len(controls) == 1 or limits == {DEFAULT_LIMIT}:
            (tags["TimeControl"],) = limits
        for seat, entrant in entrants.items():
            if len(controls) > 1:
                tags[f"{seat}TimeControl"] = entrant.control
            if entrant.name not in entrant.fingerprint:  # a level's own name says it all
                tags[f"{seat}Engine"] = " ".join(entrant.fingerprint)
        tags["Round"] = str(key.number)
        return Referee(entrants, opening, tags, pool, f"{self.book.seed} {key}")

    def opening_length(self, key: GameKey, verdict: Verdict) -> int:
        """Raises `UsageError` if a stored game had other controls, or another opening or rules."""
        played = verdict.line.routes
        start, routes = verdict.start, []
        if key.number:
            opening = self.book.opening(key.number)
            start, routes = opening.start, [bytes(move.numbers) for move in opening.moves]
        length = min(len(routes), len(played))
        if verdict.ending in ("forfeit", "time"):  # valid even if a kill cut it off in the opening
            routes = routes[: max(0, len(played) - 1)]
        if not self._has_same_controls(key, verdict):
            other = "another limit for a move, or another clock"
        elif verdict.start != start or played[: len(routes)] != routes:
            other = "another seed, or other openings or rules"
        else:
            return length
        source = verdict.game.source
        raise UsageError(
            f"game {source.number} of {source.file} was played with {other}; "
            "give the same options to resume, or name another file"
        )

    def _has_same_controls(self, key: GameKey, verdict: Verdict) -> bool:
        """If neither player is in this match, each must have had the control of one who is."""
        tags, ours = verdict.game.tags, self.entrants.keys() & key.names
        for seat, name in zip(verdict.line.start.rules.seats, key.names, strict=True):
            stored = tags.get(f"{seat}TimeControl") or tags.get("TimeControl")
            entrants = [self.entrants[name]] if name in ours else self.entrants.values()
            if (name in ours or not ours) and not any(one.had(stored) for one in entrants):
                return False
        return True
