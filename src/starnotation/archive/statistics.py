"""Statistics of many games, collected in one pass."""

import hashlib
from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from starnotation.checking.verdict import Findings, Verdict
from starnotation.ratings.elo import DigestSet, Lead
from starnotation.ratings.standings import Standing, Standings, player_key
from starnotation.record.tags import MATCH_SOURCE
from starnotation.rules import board
from starnotation.rules.move import kind_of, route_text
from starnotation.rules.position import Position

_MAX_OPENINGS = 10
_MAX_BARS = 12


class GameSummary(NamedTuple):
    """What the statistics need from a valid game besides its findings. Workers send this back."""

    players: dict[str, str | None]  # by seat, in turn order from the first mover
    opening: str
    longest_chain: str
    longest_chain_move: int  # the move at which the longest chain was played
    pair: str  # the same in the two games of one opening; empty if the game is in no such pair
    digest: bytes  # the same in games with the same players, start, moves and result


def game_summary(verdict: Verdict, opening_moves: int = 0) -> GameSummary | None:
    """The digest starts after `opening_moves`, so that transposed openings count as the same."""
    start, routes = verdict.start, verdict.line.routes
    if not start or not verdict.valid:
        return None
    tags, seats = verdict.game.tags, start.rules.seats
    has_opening = not start.played and len(routes) >= len(seats) and "Setup" not in tags
    longest = max(routes, key=len, default=b"")
    if len(longest) == 2:  # a step has two holes too
        longest = next((route for route in routes if kind_of(route) == "hop"), b"")
    in_turn = seats[start.place :] + seats[: start.place]
    players: dict[str, str | None] = {seat: tags.get(seat) for seat in in_turn}
    is_from_match = tags.get("Source") == MATCH_SOURCE
    names = [player_key(name or "") for name in players.values()]
    heading = f"{_position_key(verdict.line.position(opening_moves))} {names} {verdict.winner}"
    played = b"\xff".join([heading.encode(), *routes[opening_moves:]])
    return GameSummary(
        players,
        " ".join(map(route_text, routes[: len(seats)])) if has_opening else "",
        route_text(longest) if longest else "",
        routes.index(longest) + 1 if longest else 0,
        tags.get("Round", "") if is_from_match else tags.get("Setup", ""),
        hashlib.blake2b(played, digest_size=8).digest() if routes or is_from_match else b"",
    )


@lru_cache(maxsize=64)
def _position_key(position: Position) -> str:
    return f"{position.rules} {position.key}"


class Statistics:
    """Statistics of the valid games. `invalid` counts the others.

    `repeated` counts the finished games that have the players, moves and result of an earlier one.
    """

    def __init__(self) -> None:
        self.invalid = self.draws = self.unfinished = self.repeated = 0
        self._invalid_codes: Counter[str] = Counter()
        self._digests = DigestSet()
        self._wins: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        self._openings: Counter[str] = Counter()
        self._players = Standings()
        self._longest: dict[str, Any] | None = None

    def add(self, findings: Findings, summary: GameSummary | None) -> None:
        if summary is None:
            if findings.source.number:
                self.invalid += 1
                errors = [one.code for one in findings.problems if one.severity == "error"]
                self._invalid_codes.update(errors[:1])
            return
        self._lengths[findings.moves] += 1
        if summary.opening:
            self._openings[summary.opening] += 1
        if (hops := summary.longest_chain.count("-")) > (
            self._longest["hops"] if self._longest else 0
        ):
            place = {"file": findings.source.file, "game": findings.source.number}
            self._longest = {
                "hops": hops,
                "route": summary.longest_chain,
                **place,
                "move": summary.longest_chain_move,
            }
        winner = findings.winner
        self.unfinished += not findings.ending
        for seat in summary.players:
            self._wins[seat] += seat == winner
        if findings.ending:
            self._players.add(summary.players, winner, summary.pair, summary.digest)
            if findings.moves and findings.ending != "forfeit":
                self.repeated += not self._digests.add(summary.digest)
            self._endings[findings.ending] += 1
            self.draws += not winner

    @property
    def games(self) -> int:
        return self._lengths.total()

    @property
    def moves(self) -> int:
        return sum(length * games for length, games in self._lengths.items())

    @property
    def wins(self) -> dict[board.Seat, int]:
        return {seat: self._wins[seat] for seat in board.COLOURS if seat in self._wins}

    @property
    def players(self) -> dict[str, Standing]:
        """The players by name, in order of rating. Each access fits the ratings again."""
        return self._players.ranked()

    def points(self, player: str) -> float:
        return self._players.points(player)

    def lead(self, player: str, opponent: str, *, after_verdict: bool = False) -> Lead:
        """`after_verdict` says that a sequential test chose when the games stopped."""
        return self._players.lead(player, opponent, after_verdict=after_verdict)

    def __repr__(self) -> str:
        return f"<Statistics: {self.games:,} games, {self.moves:,} moves>"

    def to_json(self, *, crosstable: bool = False) -> dict[str, Any]:
        """The object that `starnote stats --format json` prints."""
        return {
            "games": self.games,
            "invalid": self.invalid,
            "invalid_codes": dict(self._invalid_codes.most_common()),
            "repeated": self.repeated,
            "wins": self.wins,
            "draws": self.draws,
            "unfinished": self.unfinished,
            **self._players.to_json(crosstable),
            "endings": dict(self._endings.most_common()),
            "moves": self.moves,
            "lengths": self._histogram(),
            "openings": [
                {"moves": moves, "games": games}
                for moves, games in self._openings.most_common(_MAX_OPENINGS)
            ],
            "longest_chain": self._longest,
        }

    def _histogram(self) -> list[dict[str, int]]:
        if not self._lengths:
            return []
        shortest, longest = min(self._lengths), max(self._lengths)
        widths = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        width = next(w for w in widths if longest // w - shortest // w < _MAX_BARS)
        bars: Counter[int] = Counter()
        for length, games in self._lengths.items():
            bars[length // width] += games
        return [
            {"from": bar * width, "to": (bar + 1) * width - 1, "games": bars[bar]}
            for bar in range(shortest // width, longest // width + 1)
        ]
