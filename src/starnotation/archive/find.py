"""Find the games that meet some conditions.

A *query* is a set of conditions, and a *hit* is a game that meets them all. A *pattern* is a whole
or partial position, whatever the rule set. A move's *ends* are its start and its destination.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from starnotation.archive.batch import Sources, verdicts_in
from starnotation.checking.check import check
from starnotation.checking.tags import checked_tag, same_value
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import tidy
from starnotation.notation.split import games_in
from starnotation.notation.write import TooLargeToWrite, write
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import isolated, one_line, one_of, shortened
from starnotation.ratings.standings import player_key
from starnotation.record.game import Game
from starnotation.record.tags import OFF_BOARD, ON_BOARD, is_rule
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, holes_named, route_text
from starnotation.rules.position import Position, round_label, setup_parts
from starnotation.rules.results import Ending
from starnotation.rules.ruleset import RULE_TAGS, Rules
from starnotation.spelling import with_lf

Parsed = TypeVar("Parsed")
Opening = str | Iterable[Move | str]
_MIRRORED_HOLES = bytes([*board.MIRRORED, *range(len(board.HOLES), 256)])


def find(
    sources: Sources,
    *,
    player: str | Sequence[str] = (),
    won_by: str | None = None,
    lost_by: str | None = None,
    tags: Mapping[str, str | int] | None = None,
    winner: Seat | None = None,
    ending: Ending | None = None,
    min_moves: int = 0,
    max_moves: int | None = None,
    opening: Opening = "",
    position: Position | str | None = None,
    pattern: str | None = None,
    valid: bool | None = None,
    unique: bool = False,
    mirror: bool = False,
) -> Iterator[Game]:
    """The games of some files, folders or games that meet every condition, as `starnote find`."""
    conditions: dict[str, Any] = {**locals(), "tags": (tags or {}).items()}
    del conditions["sources"]
    query = Query(**conditions)
    seen: set[bytes] = set()
    return (verdict.game for verdict in verdicts_in(sources) if is_new(query(verdict), seen))


def parse_condition(name: str, parser: Callable[[Any], Parsed], value: object) -> Parsed | None:
    """Parse the value of a condition, which is None if it is not set. An error names it."""
    try:
        return None if value is None else parser(value)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def player_keys(player: str | Sequence[str]) -> set[str]:
    names = [*player] if isinstance(player, Iterable) and not isinstance(player, str) else [player]
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f"player is a text or a list of texts, not {player!r}")
    return {*map(player_key, names)}


def parse_opening(opening: Opening) -> tuple[bytes, ...]:
    """The routes of moves that are written as in a record. Raises `ValueError`."""
    text = opening if isinstance(opening, str) else " ".join(map(str, opening))
    if not text.strip():
        return ()
    game, *others = games_in(with_lf(text))
    if others or game.problems or game.tag_list:
        reason = next((p.message for p in game.problems if p.code == "syntax"), None)
        raise ValueError(reason or f'"{shortened(text)}" is not a move; write one as k3-m5')
    return tuple(holes_named(move.route) for move in game.moves)


class Pattern(NamedTuple):
    """The holes of each seat's pieces, and the seat to move, or None for any.

    Unless the pattern is whole, other pieces may stand anywhere except on the `empty` holes.
    """

    holes: tuple[tuple[Seat, bytes], ...]
    seat: Seat | None
    empty: bytes = b""
    is_whole: bool = False

    @classmethod
    def whole(cls, setup: Position | str) -> "Pattern":
        """Parse the value of a `Setup` tag, ignoring `played`. Raises `ValueError`."""
        pattern = cls.partial(setup.setup if isinstance(setup, Position) else setup)
        sizes = {len(holes) for _, holes in pattern.holes}
        if pattern.empty or not (sizes == {15} or sizes <= {*range(1, 11)}):
            raise ValueError("every seat needs its 1 to 10, or 15, pieces, on different holes")
        return pattern._replace(is_whole=True)

    @classmethod
    def partial(cls, text: str) -> "Pattern":
        """Like `whole`, with any number of pieces, and `empty:` for holes that must be empty."""
        parts = setup_parts(text)
        parts.pop("played", None)
        to_move = " ".join(parts.pop("next", []))
        names = [*chain(*parts.values())]
        empty = holes_named(parts.pop("Empty", []))
        holes = tuple((_colour(seat), holes_named(parts[seat])) for seat in parts)
        if not names:
            raise ValueError("it names no hole; a pattern is like Blue: m9 n10; empty: l8")
        if len({*names}) < len(names):
            raise ValueError("the pieces must be on different holes, as in Blue: m9 n10; Coral: l8")
        return cls(holes, _colour(to_move) if to_move else None, empty)

    def mirrored(self) -> "Pattern":
        holes = tuple((board.mirrored_seat(seat), _mirrored(own)) for seat, own in self.holes)
        seat = self.seat and board.mirrored_seat(self.seat)
        return self._replace(holes=holes, seat=seat, empty=_mirrored(self.empty))

    def reached_at(self, verdict: Verdict) -> int | None:
        """The number of main-line moves after which the game first matches, or None."""
        start = verdict.start
        wanted = start and _cells_for(self, start.rules)
        if not start or not wanted:
            return None
        named = *self.empty, *chain(*dict(self.holes).values())
        select = bytes if self.is_whole else itemgetter(*named)  # `bytes` keeps every cell
        expected = select(wanted)
        for made, cells in enumerate(verdict.line.cells()):
            if select(cells) == expected and self.seat in (None, start.seat_after(made)):
                return made
        return None


@lru_cache
def _cells_for(pattern: Pattern, rules: Rules) -> bytes | None:
    """The cells of a board with just the pattern's pieces, or None if the rules cannot have it."""
    holes = dict.fromkeys(rules.seats, b"") | dict(pattern.holes)
    return Position.arranged(rules, holes).cells if len(holes) == len(rules.seats) else None


def _colour(word: str) -> Seat:
    return one_of(word, board.COLOURS)


def _mirrored(holes: bytes) -> bytes:
    return holes.translate(_MIRRORED_HOLES)


def ends_of(route: bytes) -> bytes:
    return route[:1] + route[-1:]


class Hit(NamedTuple):
    """`digest` is empty unless duplicates are dropped."""

    text: str
    digest: bytes


def is_new(hit: Hit | None, seen: set[bytes]) -> bool:
    """Whether a game matched and is no duplicate. Its digest is added to `seen`."""
    if not hit or hit.digest in seen:
        return False
    if hit.digest:
        seen.add(hit.digest)
    return True


@dataclass
class Query:
    """The conditions of `find`. Call it on a verdict. Raises `UsageError` for a wrong one.

    `describe` gives a hit's text, from its verdict and the number of the move that matched.
    """

    player: str | Sequence[str]
    won_by: str | None
    lost_by: str | None
    tags: Iterable[tuple[str, object]]
    winner: str | None
    ending: str | None
    min_moves: int
    max_moves: int | None
    opening: Opening
    position: Position | str | None
    pattern: str | None
    valid: bool | None
    unique: bool
    mirror: bool
    describe: Callable[[Verdict, int | None], str] | None = None

    def __post_init__(self) -> None:
        self._players = player_keys(self.player)
        self._tags = parse_condition("tags", _checked_tags, self.tags) or []
        self.winner = parse_condition("winner", _colour, self.winner)
        self.ending = parse_condition("ending", _ending, self.ending)
        opening = [*map(ends_of, parse_condition("opening", parse_opening, self.opening) or ())]
        self._openings = [opening, [*map(_mirrored, opening)]] if self.mirror else [opening]
        position = parse_condition("position", Pattern.whole, self.position)
        pattern = parse_condition("pattern", Pattern.partial, self.pattern)
        # A game must reach one pattern of each list.
        self._patterns = [
            [one, one.mirrored()] if self.mirror else [one] for one in (position, pattern) if one
        ]

    def __call__(self, verdict: Verdict) -> Hit | None:
        if not verdict.game.source.number or not self._matches(verdict):
            return None
        made = len(self._openings[0]) or None
        for patterns in self._patterns:
            reached = (pattern.reached_at(verdict) for pattern in patterns)
            made = min((moves for moves in reached if moves is not None), default=None)
            if made is None:
                return None
        text = self.describe(verdict, made) if self.describe else ""
        return Hit(text, _digest(verdict, self.mirror) if self.unique else b"")

    def _matches(self, verdict: Verdict) -> bool:
        routes, tags, winner = verdict.line.routes, verdict.game.tags, verdict.winner
        players = {seat: player_key(tags[seat]) for seat in board.COLOURS if seat in tags}
        losers = [players.get(seat) for seat in verdict.line.start.rules.seats if seat != winner]
        if self.won_by is not None and not (
            winner and players.get(winner) == player_key(self.won_by)
        ):
            return False
        is_lost = verdict.outcome and not verdict.outcome.is_draw
        if self.lost_by is not None and not (is_lost and player_key(self.lost_by) in losers):
            return False
        return (
            self.valid in (None, verdict.valid)
            and self.winner in (None, winner)
            and self.ending in (None, verdict.ending)
            and self.min_moves <= len(routes)
            and (self.max_moves is None or len(routes) <= self.max_moves)
            and self._players <= {*players.values()}
            and all(_has_tag(verdict, *tag) for tag in self._tags)
            and [*map(ends_of, routes[: len(self._openings[0])])] in self._openings
        )


def _checked_tags(tags: Iterable[tuple[str, object]]) -> list[tuple[str, str]]:
    return [checked_tag(*tag) for tag in tags]


def _ending(word: str) -> str:
    return one_of(word, ON_BOARD + OFF_BOARD)


def _has_tag(verdict: Verdict, name: str, value: str) -> bool:
    if is_rule(name, value) and verdict.start:  # a default counts, written or not
        return RULE_TAGS[name].text_in(verdict.start.rules) == value
    return any(
        tag.name.lower() == name.lower() and same_value(name, tag.value, value)
        for tag in verdict.game.tag_list
    )


def _digest(verdict: Verdict, mirror: bool) -> bytes:
    """A digest of the rule set, the start and the moves; for an invalid game, of its text."""
    start, source, line = verdict.start, verdict.game.source, verdict.line
    if not start or not verdict.valid:
        key = repr(source.text.strip() or (source.file, source.line, source.column)).encode()
    else:
        # A canonical route's mirror image need not be canonical, so only the ends count.
        ends = line.ends()
        key = _start_key(start) + ends
        if mirror:
            key = min(key, _start_key(start.mirrored()) + _mirrored(ends))
    return hashlib.blake2b(key, digest_size=16).digest()


@lru_cache
def _start_key(start: Position) -> bytes:
    return repr((start.rules, start.cells, start.played)).encode()


def summary_line(verdict: Verdict, made: int | None) -> str:
    """The players, the result and the move that matched."""
    line, tags = verdict.line, verdict.game.tags
    players = " v ".join(isolated(tags.get(seat) or seat) for seat in line.start.rules.seats)
    summary = f"{players}, {verdict.result if verdict.valid else 'invalid'}"
    if made:
        move = f"{round_label(line.position(made - 1))} {route_text(line.routes[made - 1])}"
        return f"{summary}, move {made} ({move})"
    return f"{summary}, at the start" if made == 0 else summary


def record_text(verdict: Verdict, _: int | None) -> str:
    """A valid game in the written form, or an invalid one as it was typed."""
    game, source = verdict.game, verdict.game.source
    if verdict.valid:
        with suppress(TooLargeToWrite):
            return write(tidy(verdict))
    if source.format == "text" and source.text:
        return source.text.rstrip() + ("\n" if game.result else "\n*\n")
    error = verdict.first_error
    if error and check(replace(game, problems=[], whole=True)).valid:
        # Mark the readable part, so that it is not mistaken for a complete, valid game.
        remark = f"{one_line(source.file)}:{error.line}: {error.message}"
        game = replace(game, closing_comments=[*game.closing_comments, remark])
        game.set_tag("Termination", "unreadable")
    return write(game)
