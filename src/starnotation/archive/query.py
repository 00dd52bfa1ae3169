"""Which games match a query, and which are the same game."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from starnotation.archive.conditions import read_condition, read_opening
from starnotation.archive.position_pattern import Arrangement
from starnotation.archive.standings import same_player
from starnotation.checking.check import check
from starnotation.checking.tag_values import checked_tag, same_value
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import tidy
from starnotation.notation.write import TooLargeToWrite, write
from starnotation.problems.printable import one_line
from starnotation.problems.wording import one_of
from starnotation.record.tag_names import OFF_BOARD, ON_BOARD, is_rule
from starnotation.rules import board
from starnotation.rules.move import route_text
from starnotation.rules.position import Position
from starnotation.rules.ruleset import RULE_TAGS

_MIRRORED_HOLES = bytes([*board.MIRRORED, *range(len(board.HOLES), 256)])


def _ends(route: bytes) -> bytes:
    return route[:1] + route[-1:]


class Hit(NamedTuple):
    """`summary` has the players, the result and the move that matched."""

    text: str
    identity: bytes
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
    position: Arrangement | None = None
    pattern: Arrangement | None = None
    valid: bool | None = None
    mirror: bool = False
    wants_identity: bool = False
    wants_text: bool = True
    wants_summary: bool = False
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
        pattern: str | None,
        **plain: Any,
    ) -> "Query":
        """From conditions as a user words them. Raises `BadCondition`."""
        return cls(
            tags=[read_condition("tags", lambda pair: checked_tag(*pair), pair) for pair in tags],
            winner=winner
            and read_condition("winner", partial(one_of, allowed=board.COLOURS), winner),
            ending=ending
            and read_condition("ending", partial(one_of, allowed=ON_BOARD + OFF_BOARD), ending),
            opening=read_condition("opening", read_opening, opening),
            position=None
            if position is None
            else read_condition("position", Arrangement.read, position),
            pattern=None
            if pattern is None
            else read_condition("pattern", Arrangement.read_part, pattern),
            **plain,
        )

    def is_new(self, match: Hit | None) -> bool:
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
        self._arrangements = [[one] for one in (self.position, self.pattern) if one]
        if self.mirror:
            self._openings.append([ends.translate(_MIRRORED_HOLES) for ends in self._openings[0]])
            self._arrangements = [[one, one.mirrored()] for (one,) in self._arrangements]

    def __call__(self, verdict: Verdict) -> Hit | None:
        if not verdict.game.source.number or not self._matches(verdict):
            return None
        made = len(self.opening) or None
        for either in self._arrangements:
            if not (moves := [n for one in either if (n := one.reached_at(verdict)) is not None]):
                return None
            made = min(moves)
        return Hit(
            _text(verdict, not self.has_supplied_tags) if self.wants_text else "",
            _identity(verdict, self.mirror) if self.wants_identity else b"",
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
            and (self.won_by is None or _is_decided_for(verdict, self.won_by, True))
            and (self.lost_by is None or _is_decided_for(verdict, self.lost_by, False))
        )


def _has_tag(verdict: Verdict, name: str, value: str) -> bool:
    if is_rule(name, value) and verdict.start:  # a default counts, written or not
        return RULE_TAGS[name].text_in(verdict.start.rules) == value
    return any(
        own.lower() == name.lower() and same_value(name, held, value)
        for own, held in verdict.game.tags.items()
    )


def _has_player(verdict: Verdict, player: str) -> bool:
    names = (name for colour, name in verdict.game.tags.items() if colour in board.COLOURS)
    return same_player(player) in map(same_player, names)


def _is_decided_for(verdict: Verdict, player: str, has_won: bool) -> bool:
    tags, winner = verdict.game.tags, verdict.winner
    seats = (
        seat for seat in verdict.line.start.rules.seats if winner and (seat == winner) == has_won
    )
    return any(seat in tags and same_player(tags[seat]) == same_player(player) for seat in seats)


def _summary(verdict: Verdict, made: int | None) -> str:
    line, tags = verdict.line, verdict.game.tags
    players = " v ".join(tags.get(seat) or seat for seat in line.start.rules.seats)
    facts = [players, verdict.result if verdict.valid else "invalid"]
    if made:
        before = line.position(made - 1)
        move = f"{before.round}{'...' if before.place else '.'} {route_text(line.routes[made - 1])}"
        facts.append(f"move {made} ({move})")
    return ", ".join([*facts, "at the start"] if made == 0 else facts)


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
        ends = verdict.line.ends()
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
        with suppress(TooLargeToWrite):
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
