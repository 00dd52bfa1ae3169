"""Which games match a query, and which are the same game."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from starnotation.checking.check import check
from starnotation.checking.rule_tags import RULE_TAGS
from starnotation.checking.setup import setup_parts
from starnotation.checking.tag_values import checked_tag, same_value
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import tidy
from starnotation.notation.decode import with_lf
from starnotation.notation.parse import parse
from starnotation.notation.split import games_in
from starnotation.notation.write import write
from starnotation.problems.printable import one_line
from starnotation.problems.wording import listed, one_of, shortened
from starnotation.record.tag_names import OFF_BOARD, ON_BOARD
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import ROUTES_REMEMBERED, route_named
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

Read = TypeVar("Read")
_MIRRORED_HOLES = bytes([*board.MIRRORED, *range(len(board.HOLES), 256)])


@lru_cache(maxsize=ROUTES_REMEMBERED)
def _ends(route: bytes) -> bytes:
    return route[:1] + route[-1:]


class Arrangement(NamedTuple):
    """The holes of each seat's pieces, and whose turn it is if that matters."""

    holes: tuple[tuple[Seat, frozenset[int]], ...]
    seat: Seat | None

    @classmethod
    def read(cls, setup: str) -> "Arrangement":
        """From the value of a `Setup` tag, whose `played` is ignored. Raises `ValueError`."""
        parts = setup_parts(setup)
        parts.pop("played", None)
        seat = " ".join(parts.pop("next", [])) or None
        owners = {name: colour for colour, names in parts.items() for name in names}
        for word in (*parts, *filter(None, [seat])):
            if word not in board.COLOURS:
                raise ValueError(f'"{shortened(word)}" is not {listed(board.COLOURS)}')
        for name in owners.keys() - board.NUMBERS.keys():
            raise ValueError(f"{shortened(name)} is not a hole")
        sizes = {len(names) for names in parts.values()}
        if len(parts) < 2 or sizes not in ({10}, {15}) or len(owners) < len(parts) * min(sizes):
            raise ValueError("every seat needs its 10 or 15 pieces, on different holes")
        holes = [(c, frozenset(route_named(tuple(parts[c])))) for c in board.COLOURS if c in parts]
        return cls(tuple(holes), cast(Seat | None, seat))

    def mirrored(self) -> "Arrangement":
        holes = [
            (board.mirrored_seat(seat), frozenset(board.MIRRORED[hole] for hole in own))
            for seat, own in self.holes
        ]
        return Arrangement(tuple(holes), self.seat and board.mirrored_seat(self.seat))

    def is_reached(self, verdict: Verdict) -> bool:
        start = verdict.start
        if not start or not (wanted := _cells(self, start.rules)):
            return False
        boards, seats = verdict.line.cells(), start.rules.seats
        return wanted in boards and any(
            cells == wanted and self.seat in (None, seats[played % len(seats)])
            for played, cells in enumerate(boards, start.played)
        )


@lru_cache(maxsize=64)
def _cells(arrangement: Arrangement, rules: Rules) -> bytes | None:
    holes = dict(arrangement.holes)
    return Position.arranged(rules, holes).cells if holes.keys() == {*rules.seats} else None


def read_opening(text: str) -> list[bytes]:
    """The routes of some moves, written as in a record. Raises `ValueError`."""
    if not text.strip():
        return []
    game, *others = map(parse, games_in(with_lf(text)))
    if others or game.problems or game.tag_list:
        why = next((p.message for p in game.problems if p.code == "syntax"), None)
        raise ValueError(why or f'"{shortened(text)}" is not a move; write one as k3-m5')
    line = game.movetext.line
    for name in {name for names in line.misnamed.values() for name in names} - {*board.NAMES}:
        raise ValueError(f"{shortened(name)} is not a hole")
    return line.routes


class Match(NamedTuple):
    text: str
    identity: bytes


class BadCondition(ValueError):
    def __init__(self, condition: str, why: str) -> None:
        super().__init__(f"{condition}: {why}")
        self.condition, self.why = condition, why


def _read(condition: str, read: Callable[[Any], Read], given: object) -> Read:
    try:
        return read(given)
    except ValueError as error:
        raise BadCondition(condition, str(error)) from None


@dataclass
class Query:
    """A game matches if it meets every condition that is set. Call it on a checked game."""

    tags: Sequence[tuple[str, str]] = ()
    players: Sequence[str] = ()
    winner: str | None = None
    ending: str | None = None
    min_moves: int = 0
    max_moves: int | None = None
    opening: list[bytes] = field(default_factory=list)
    position: Arrangement | None = None
    valid: bool | None = None
    mirror: bool = False
    wants_identity: bool = False
    wants_text: bool = True
    has_supplied_tags: bool = False

    @classmethod
    def of(
        cls,
        *,
        tags: Sequence[tuple[str, object]],
        winner: str | None,
        ending: str | None,
        opening: str,
        position: str | None,
        **plain: Any,
    ) -> "Query":
        """From conditions as a user words them. Raises `BadCondition`."""
        return cls(
            tags=[_read("tags", lambda pair: checked_tag(*pair), pair) for pair in tags],
            winner=winner and _read("winner", partial(one_of, allowed=board.COLOURS), winner),
            ending=ending
            and _read("ending", partial(one_of, allowed=ON_BOARD + OFF_BOARD), ending),
            opening=_read("opening", read_opening, opening),
            position=None if position is None else _read("position", Arrangement.read, position),
            **plain,
        )

    def is_new(self, match: Match | None) -> bool:
        """Whether it is a match, and not one of a game that has been asked about before."""
        if match is None or match.identity in self._seen:
            return False
        if self.wants_identity:
            self._seen.add(match.identity)
        return True

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_seen": set()}  # a worker has no use for them

    def __post_init__(self) -> None:
        self._seen: set[bytes] = set()
        self._openings = [[_ends(route) for route in self.opening]]
        self._positions = [self.position] if self.position else []
        if self.mirror:
            self._openings.append([ends.translate(_MIRRORED_HOLES) for ends in self._openings[0]])
            self._positions += [position.mirrored() for position in self._positions]

    def __call__(self, verdict: Verdict) -> Match | None:
        if not verdict.game.source.number or not self._matches(verdict):
            return None
        return Match(
            _text(verdict, not self.has_supplied_tags) if self.wants_text else "",
            _identity(verdict, self.mirror) if self.wants_identity else b"",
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
            and (not self._positions or any(one.is_reached(verdict) for one in self._positions))
        )


def _has_tag(verdict: Verdict, name: str, value: str) -> bool:
    if name in RULE_TAGS and verdict.start:  # a default counts, written or not
        rule = RULE_TAGS[name]
        return rule.write(getattr(verdict.start.rules, rule.field)) == value
    return any(
        own.lower() == name.lower() and same_value(name, held, value)
        for own, held in verdict.game.tags.items()
    )


def _has_player(verdict: Verdict, player: str) -> bool:
    names = (name for colour, name in verdict.game.tags.items() if colour in board.COLOURS)
    return player.casefold() in map(str.casefold, names)


def _identity(verdict: Verdict, mirror: bool) -> bytes:
    """Equal for games with the same rules, start and moves. An invalid game is its text."""
    start, source = verdict.start, verdict.game.source
    if not start or not verdict.valid:
        text = source.text.strip() or f"{source.file}:{source.line}:{source.column}"
        form = text.encode(errors="replace")
    elif not mirror:
        form = _start_forms(start)[0] + b"\xff".join(verdict.line.routes)
    else:
        # A canonical route's mirror image need not be canonical, so only the ends count.
        ends = b"\xff".join(map(_ends, verdict.line.routes))
        own, mirrored = _start_forms(start)
        form = min(own + ends, mirrored + ends.translate(_MIRRORED_HOLES))
    return hashlib.blake2b(form + b"%d" % len(verdict.line.routes), digest_size=16).digest()


@lru_cache(maxsize=64)
def _start_forms(start: Position) -> tuple[bytes, ...]:
    return tuple(
        repr((one.rules, one.cells, one.played)).encode() for one in (start, start.mirrored())
    )


def _text(verdict: Verdict, as_typed: bool) -> str:
    """A valid game in the written form, unless it is plain already; an invalid one as typed."""
    game, source = verdict.game, verdict.game.source
    if game.movetext.is_plain and not verdict.found and as_typed:
        return source.text.rstrip() + "\n"
    if verdict.valid:
        return write(tidy(verdict))
    if source.format == "text" and source.text:
        return source.text.rstrip() + ("\n" if game.result else "\n*\n")
    written = write(game)
    if check(replace(game, problems=[], whole=True)).valid and (error := verdict.first_error):
        # What could be read must not pass for a whole game.
        place = f"{one_line(source.file)}:{error.line}"
        game = replace(game, closing_comments=[*game.closing_comments, f"{place}: {error.message}"])
        game.set_tag("Termination", "unreadable")
        written = write(game)
    return written
