"""Parse the conditions of a search, and name the condition in any error.

A whole or partial position to search for, independent of the rule set.

The query behind `find`: which games match, and which are duplicates.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar, cast

from starnotation.checking.check import check
from starnotation.checking.setup import setup_parts
from starnotation.checking.tag_values import checked_tag, same_value
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import tidy
from starnotation.files.decode import with_lf
from starnotation.notation.parse import parse
from starnotation.notation.split import games_in
from starnotation.notation.write import TooLargeToWrite, write
from starnotation.problems.printable import isolated, one_line
from starnotation.problems.wording import listed, one_of, shortened
from starnotation.ratings.standings import player_key
from starnotation.record.tag_names import OFF_BOARD, ON_BOARD, is_rule
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import route_named, route_text
from starnotation.rules.position import Position
from starnotation.rules.ruleset import RULE_TAGS, Rules

Parsed = TypeVar("Parsed")


class BadCondition(ValueError):
    def __init__(self, condition: str, reason: str) -> None:
        super().__init__(f"{condition}: {reason}")
        self.condition, self.reason = condition, reason


def parse_condition(condition: str, parser: Callable[[Any], Parsed], value: object) -> Parsed:
    try:
        return parser(value)
    except ValueError as error:
        raise BadCondition(condition, str(error)) from None


def parse_opening(text: str) -> list[bytes]:
    """Parse moves that are written as in a record, and return their routes. Raises `ValueError`."""
    if not text.strip():
        return []
    game, *others = map(parse, games_in(with_lf(text)))
    if others or game.problems or game.tag_list:
        reason = next((p.message for p in game.problems if p.code == "syntax"), None)
        raise ValueError(reason or f'"{shortened(text)}" is not a move; write one as k3-m5')
    for name in {name for move in game.moves for name in move.route} - {*board.NAMES}:
        raise ValueError(f"{shortened(name)} is not a hole")
    return [move.holes for move in game.moves]


_EMPTY = "empty"


class PositionPattern(NamedTuple):
    """The holes of each seat's pieces, and the seat to move, or None for any.

    In a partial pattern, other pieces may stand anywhere except on the `empty` holes.
    """

    holes: tuple[tuple[Seat, frozenset[int]], ...]
    seat: Seat | None
    empty: frozenset[int] = frozenset()
    is_partial: bool = False

    @classmethod
    def of(cls, position: Position) -> "PositionPattern":
        seats = enumerate(position.rules.seats)
        return cls(
            tuple((seat, frozenset(position.pieces(index))) for index, seat in seats), position.seat
        )

    @classmethod
    def parse(cls, setup: str) -> "PositionPattern":
        """Parse the value of a `Setup` tag, ignoring `played`. Raises `ValueError`."""
        pattern = cls.parse_partial(setup)
        sizes = {len(holes) for _, holes in pattern.holes}
        if len(pattern.holes) < 2 or sizes not in ({10}, {15}) or pattern.empty:
            raise ValueError("every seat needs its 10 or 15 pieces, on different holes")
        return pattern._replace(is_partial=False)

    @classmethod
    def parse_partial(cls, text: str) -> "PositionPattern":
        """Like `parse`, with any number of pieces, and `empty:` for holes that must be empty."""
        parts = setup_parts(text)
        parts.pop("played", None)
        seat = " ".join(parts.pop("next", [])) or None
        names = [name for listed_names in parts.values() for name in listed_names]
        empty = parts.pop(next((label for label in parts if label.lower() == _EMPTY), ""), [])
        for word in (*parts, *filter(None, [seat])):
            if word not in board.COLOURS:
                raise ValueError(f'"{shortened(word)}" is not {listed(board.COLOURS)}')
        for name in {*names} - {*board.NAMES}:
            raise ValueError(f"{shortened(name)} is not a hole")
        if not names:
            raise ValueError("it names no hole; a pattern is like Blue: m9 n10; empty: l8")
        if len({*names}) < len(names):
            raise ValueError("the pieces must be on different holes, as in Blue: m9 n10; Coral: l8")
        holes = [(c, frozenset(route_named(tuple(parts[c])))) for c in board.COLOURS if c in parts]
        return cls(
            tuple(holes), cast(Seat | None, seat), frozenset(route_named(tuple(empty))), True
        )

    def mirrored(self) -> "PositionPattern":
        def mirror(holes: frozenset[int]) -> frozenset[int]:
            return frozenset(board.MIRRORED[hole] for hole in holes)

        holes = tuple(
            (board.mirrored_seat(seat), mirror(seat_holes)) for seat, seat_holes in self.holes
        )
        seat = self.seat and board.mirrored_seat(self.seat)
        return PositionPattern(holes, seat, mirror(self.empty), self.is_partial)

    def reached_at(self, verdict: Verdict) -> int | None:
        """The number of main-line moves after which the game first matches, or None."""
        start = verdict.start
        if not start or not (matcher := _matcher(self, start.rules)):
            return None
        (select, expected), seats = matcher, start.rules.seats
        if not select and start.cells == expected and self.seat in (None, start.seat):
            return 0
        boards: list[Any] = [*map(select, verdict.line.cells())] if select else verdict.line.cells()
        if expected not in boards:
            return None
        for made in range(boards.index(expected), len(boards)):
            to_move = seats[(start.played + made) % len(seats)]
            if boards[made] == expected and self.seat in (None, to_move):
                return made
        return None


@lru_cache(maxsize=64)
def _matcher(
    pattern: PositionPattern, rules: Rules
) -> tuple[Callable[[bytes], Any] | None, Any] | None:
    """A function that selects the cells to compare (None for all), and their expected values.

    Returns None if the pattern has a seat that the rule set lacks.
    """
    holes = dict(pattern.holes)
    if not holes.keys() <= {*rules.seats}:
        return None
    cells = Position.arranged(rules, dict.fromkeys(rules.seats, frozenset[int]()) | holes).cells
    if not pattern.is_partial:
        return None, cells
    select = itemgetter(*pattern.empty.union(*holes.values()))
    return select, select(cells)


_MIRRORED_HOLES = bytes([*board.MIRRORED, *range(len(board.HOLES), 256)])
_parse_colour = partial(one_of, allowed=board.COLOURS)
_parse_ending = partial(one_of, allowed=ON_BOARD + OFF_BOARD)


def _ends(route: bytes) -> bytes:
    return route[:1] + route[-1:]


class Hit(NamedTuple):
    """A matching game. `summary` names the players, the result and the move that matched."""

    text: str
    digest: bytes
    summary: str


@dataclass
class Query:
    """A game matches if it meets every condition that is set. Call it on a checked game."""

    tags: Sequence[tuple[str, str]] = ()
    players: Sequence[str] = ()
    won_by: str | None = None
    lost_by: str | None = None
    winner: str | None = None
    ending: str | None = None
    min_moves: int = 0
    max_moves: int | None = None
    opening: list[bytes] = field(default_factory=list)
    patterns: Sequence[PositionPattern] = ()
    valid: bool | None = None
    mirror: bool = False
    unique: bool = False
    wants_text: bool = True
    wants_summary: bool = False

    @classmethod
    def of(
        cls,
        *,
        tags: Sequence[tuple[str, object]],
        winner: str | None,
        ending: str | None,
        opening: str,
        position: str | None,
        pattern: str | None,
        **other_fields: Any,
    ) -> "Query":
        """Build a query from conditions given as text. Raises `BadCondition`."""
        patterns = []
        if position is not None:
            patterns.append(parse_condition("position", PositionPattern.parse, position))
        if pattern is not None:
            patterns.append(parse_condition("pattern", PositionPattern.parse_partial, pattern))
        return cls(
            tags=[parse_condition("tags", lambda pair: checked_tag(*pair), pair) for pair in tags],
            winner=winner and parse_condition("winner", _parse_colour, winner),
            ending=ending and parse_condition("ending", _parse_ending, ending),
            opening=parse_condition("opening", parse_opening, opening),
            patterns=patterns,
            **other_fields,
        )

    def is_new(self, match: Hit | None) -> bool:
        """Whether a game matched and, if duplicates are dropped, has not been seen before."""
        if match is None or match.digest in self._seen:
            return False
        if self.unique:
            self._seen.add(match.digest)
        return True

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_seen": set()}  # workers do not need the digests

    def __post_init__(self) -> None:
        self._seen: set[bytes] = set()
        self._openings = [[_ends(route) for route in self.opening]]
        self._alternatives = [[pattern] for pattern in self.patterns]
        if self.mirror:
            self._openings.append([ends.translate(_MIRRORED_HOLES) for ends in self._openings[0]])
            self._alternatives = [[pattern, pattern.mirrored()] for pattern in self.patterns]

    def __call__(self, verdict: Verdict) -> Hit | None:
        if not verdict.game.source.number or not self._matches(verdict):
            return None
        made = len(self.opening) or None
        for patterns in self._alternatives:
            reached = (pattern.reached_at(verdict) for pattern in patterns)
            made = min((moves for moves in reached if moves is not None), default=None)
            if made is None:
                return None
        return Hit(
            _text(verdict) if self.wants_text else "",
            _digest(verdict, self.mirror) if self.unique else b"",
            _summary(verdict, made) if self.wants_summary else "",
        )

    def _matches(self, verdict: Verdict) -> bool:
        routes = verdict.line.routes
        return (
            self.valid in (None, verdict.valid)
            and self.winner in (None, verdict.winner)
            and self.ending in (None, verdict.ending)
            and self.min_moves <= len(routes)
            and (self.max_moves is None or len(routes) <= self.max_moves)
            and all(_has_tag(verdict, name, value) for name, value in self.tags)
            and all(_has_player(verdict, player) for player in self.players)
            and [_ends(route) for route in routes[: len(self.opening)]] in self._openings
            and (self.won_by is None or _has_result(verdict, self.won_by, has_won=True))
            and (self.lost_by is None or _has_result(verdict, self.lost_by, has_won=False))
        )


def _has_tag(verdict: Verdict, name: str, value: str) -> bool:
    if is_rule(name, value) and verdict.start:  # a default counts, written or not
        return RULE_TAGS[name].text_in(verdict.start.rules) == value
    return any(
        tag_name.lower() == name.lower() and same_value(name, tag_value, value)
        for tag_name, tag_value in verdict.game.tags.items()
    )


def _has_player(verdict: Verdict, player: str) -> bool:
    names = (name for colour, name in verdict.game.tags.items() if colour in board.COLOURS)
    return player_key(player) in map(player_key, names)


def _has_result(verdict: Verdict, player: str, has_won: bool) -> bool:
    tags, winner = verdict.game.tags, verdict.winner
    seats = (
        seat for seat in verdict.line.start.rules.seats if winner and (seat == winner) == has_won
    )
    return any(seat in tags and player_key(tags[seat]) == player_key(player) for seat in seats)


def _summary(verdict: Verdict, made: int | None) -> str:
    line, tags = verdict.line, verdict.game.tags
    players = " v ".join(isolated(tags.get(seat) or seat) for seat in line.start.rules.seats)
    parts = [players, verdict.result if verdict.valid else "invalid"]
    if made:
        before = line.position(made - 1)
        move = f"{before.round}{'...' if before.place else '.'} {route_text(line.routes[made - 1])}"
        parts.append(f"move {made} ({move})")
    return ", ".join([*parts, "at the start"] if made == 0 else parts)


def _digest(verdict: Verdict, mirror: bool) -> bytes:
    """A digest of the rule set, the start and the moves; for an invalid game, of its text."""
    start, source = verdict.start, verdict.game.source
    if not start or not verdict.valid:
        text = source.text.strip() or f"{source.file}:{source.line}:{source.column}"
        key = text.encode(errors="replace")
    elif not mirror:
        key = _start_keys(start)[0] + b"\xff".join(verdict.line.routes)
    else:
        # A canonical route's mirror image need not be canonical, so only the ends count.
        ends = verdict.line.ends()
        original, mirrored = _start_keys(start)
        key = min(original + ends, mirrored + ends.translate(_MIRRORED_HOLES))
    return hashlib.blake2b(key + b"%d" % len(verdict.line.routes), digest_size=16).digest()


@lru_cache(maxsize=64)
def _start_keys(start: Position) -> tuple[bytes, ...]:
    return tuple(
        repr((position.rules, position.cells, position.played)).encode()
        for position in (start, start.mirrored())
    )


def _text(verdict: Verdict) -> str:
    """The text that `find` prints: a valid game in the written form, an invalid one as typed."""
    game, source = verdict.game, verdict.game.source
    if verdict.valid:
        with suppress(TooLargeToWrite):
            return write(tidy(verdict))
    if source.format == "text" and source.text:
        return source.text.rstrip() + ("\n" if game.result else "\n*\n")
    written = write(game)
    if check(replace(game, problems=[], whole=True)).valid and (error := verdict.first_error):
        # Mark the readable part, so that it is not mistaken for a complete, valid game.
        place = f"{one_line(source.file)}:{error.line}"
        game = replace(game, closing_comments=[*game.closing_comments, f"{place}: {error.message}"])
        game.set_tag("Termination", "unreadable")
        written = write(game)
    return written
