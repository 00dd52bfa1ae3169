"""Which games match a query, and which are the same game."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from starnotation.archive.checked import Checked
from starnotation.checking.check import check
from starnotation.checking.rule_tags import RULE_TAGS
from starnotation.checking.setup import setup_parts
from starnotation.checking.tag_values import same_value
from starnotation.editing.tidy import tidy
from starnotation.notation.spelling import fold, route_of
from starnotation.notation.write import write
from starnotation.problems.printable import one_line
from starnotation.problems.wording import listed, shortened
from starnotation.record import Game
from starnotation.rules import board

_MIRRORED = {name: board.NAMES[board.MIRRORED[hole]] for name, hole in board.NUMBERS.items()}
_MIRRORED |= {colour: board.COLOURS[-place] for place, colour in enumerate(board.COLOURS)}
_MIRRORED_FILES = str.maketrans(board.FILES, board.FILES[::-1])


def _ends(route: str) -> tuple[str, str]:
    return route.partition("-")[0], route.rpartition("-")[2]


class Arrangement(NamedTuple):
    """Whose piece stands on each hole, and whose turn it is if that matters."""

    owners: dict[str, str]
    seat: str | None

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
        return cls(owners, seat)

    def mirrored(self) -> "Arrangement":
        owners = {_MIRRORED[name]: _MIRRORED[seat] for name, seat in self.owners.items()}
        return Arrangement(owners, self.seat and _MIRRORED[self.seat])

    def is_reached(self, checked: Checked) -> bool:
        start, owners = checked.start, self.owners
        if not start or len(owners) != start.rules.pieces * len(start.rules.seats):
            return False
        seats, place = start.rules.seats, start.place
        misplaced = sum(start.owner(board.NUMBERS[name]) != seat for name, seat in owners.items())
        for route in checked.routes:
            seat = seats[place]
            if not misplaced and self.seat in (None, seat):
                return True
            misplaced += owners.get(route.partition("-")[0]) == seat
            misplaced -= owners.get(route.rpartition("-")[2]) == seat
            place = (place + 1) % len(seats)
        return not misplaced and self.seat in (None, seats[place])


def read_opening(text: str) -> list[str]:
    """The routes of some moves, with or without round numbers. Raises `ValueError`."""
    words = re.sub(r"(?<![\w-])[0-9]+[.)…]+|[,;!?]", " ", re.sub(r" *([->→]) *", r"\1", fold(text)))
    routes = [route_of(word) for word in words.split()]
    for name in {name for route in routes for name in route} - board.NUMBERS.keys():
        raise ValueError(f"{shortened(name)} is not a hole")
    return ["-".join(route) or "pass" for route in routes]


class Match(NamedTuple):
    text: str
    identity: bytes


@dataclass
class Query:
    """A game matches if it meets every condition that is set. Call it on a checked game."""

    tags: Sequence[tuple[str, str]] = ()
    players: Sequence[str] = ()
    winner: str | None = None
    ending: str | None = None
    min_moves: int = 0
    max_moves: int | None = None
    opening: list[str] = field(default_factory=list)
    position: Arrangement | None = None
    valid: bool | None = None
    mirror: bool = False
    wants_identity: bool = False
    wants_text: bool = True

    def __post_init__(self) -> None:
        self._openings = [[_ends(route) for route in self.opening]]
        self._positions = [self.position] if self.position else []
        if self.mirror:
            self._openings.append([_ends(_mirrored_route(route)) for route in self.opening])
            self._positions += [position.mirrored() for position in self._positions]

    def __call__(self, checked: Checked) -> Match | None:
        if not checked.findings.source.number or not self._matches(checked):
            return None
        return Match(
            _text(checked) if self.wants_text else "",
            _identity(checked, self.mirror) if self.wants_identity else b"",
        )

    def _matches(self, checked: Checked) -> bool:
        findings = checked.findings
        return (
            self.valid in (None, findings.valid)
            and self.winner in (None, findings.winner)
            and self.ending in (None, findings.ending)
            and self.min_moves <= findings.moves
            and (self.max_moves is None or findings.moves <= self.max_moves)
            and all(_has_tag(checked, name, value) for name, value in self.tags)
            and all(_has_player(checked, player) for player in self.players)
            and [_ends(route) for route in checked.routes[: len(self.opening)]] in self._openings
            and (not self._positions or any(one.is_reached(checked) for one in self._positions))
        )


def _has_tag(checked: Checked, name: str, value: str) -> bool:
    if name in RULE_TAGS and checked.start:  # a default counts, written or not
        rule = RULE_TAGS[name]
        return rule.write(getattr(checked.start.rules, rule.field)) == value
    return any(
        own.lower() == name.lower() and same_value(name, held, value)
        for own, held in checked.tags.items()
    )


def _has_player(checked: Checked, player: str) -> bool:
    names = (name for colour, name in checked.tags.items() if colour in board.COLOURS)
    return player.casefold() in map(str.casefold, names)


def _mirrored_route(route: str) -> str:
    return route if route == "pass" else route.translate(_MIRRORED_FILES)


def _identity(checked: Checked, mirror: bool) -> bytes:
    """Equal for games with the same rules, start and moves. An invalid game is its text."""
    start = checked.start
    if not start or not checked.findings.valid:
        source = checked.findings.source
        forms = [source.text.strip() or f"{source.file}:{source.line}:{source.column}"]
    elif not mirror:
        forms = [f"{start.rules} {start.cells!r} {start.played} {' '.join(checked.routes)}"]
    else:
        # A canonical route's mirror image need not be canonical, so only the ends count.
        ends = " ".join([f"{r.partition('-')[0]}-{r.rpartition('-')[2]}" for r in checked.routes])
        ends = ends.replace("pass-pass", "")
        rules = replace(start.rules, seats=tuple(_MIRRORED[seat] for seat in start.rules.seats))
        cells = bytes(map(start.cells.__getitem__, board.MIRRORED))
        forms = [
            f"{start.rules} {start.cells!r} {start.played} {ends}",
            f"{rules} {cells!r} {start.played} {ends.translate(_MIRRORED_FILES)}",
        ]
    return hashlib.blake2b(min(forms).encode(errors="replace"), digest_size=16).digest()


def _text(checked: Checked) -> str:
    """A valid game in the written form, unless it is plain already; an invalid one as typed."""
    source = checked.findings.source
    if checked.is_as_typed:
        return source.text.rstrip() + "\n"
    game: Game = checked.verdict.game
    if checked.findings.valid:
        return write(tidy(checked.verdict))
    if source.format == "text" and source.text:
        return source.text.rstrip() + ("\n" if game.result else "\n*\n")
    written = write(game)
    if check(replace(game, problems=[], whole=True)).valid and (
        error := checked.verdict.first_error
    ):
        # What could be read must not pass for a whole game.
        place = f"{one_line(source.file)}:{error.line}"
        game = replace(game, closing_comments=[*game.closing_comments, f"{place}: {error.message}"])
        game.set_tag("Termination", "unreadable")
        written = write(game)
    return written
