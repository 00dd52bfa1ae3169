"""Figures about many games, gathered in one pass."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.rules import board
from starnotation.rules.move import kind_of, route_text

_Z_95 = 1.959964
_OPENINGS_SHOWN = 10
_MOST_BARS = 12


class Facts(NamedTuple):
    """What the figures need of one valid game, besides its findings."""

    players: dict[str, str | None]  # by seat
    opening: str
    chain: str
    chain_at: int


def facts_of(verdict: Verdict) -> Facts | None:
    start, routes = verdict.start, verdict.line.routes
    if not start or not verdict.valid:
        return None
    tags, seats = verdict.game.tags, start.rules.seats
    is_opened = not start.played and len(routes) >= len(seats) and "Setup" not in tags
    longest = max(routes, key=len, default=b"")
    if len(longest) == 2:
        longest = next((route for route in routes if kind_of(route) == "hop"), b"")
    return Facts(
        {seat: tags.get(seat) for seat in seats},
        " ".join(map(route_text, routes[: len(seats)])) if is_opened else "",
        route_text(longest) if longest else "",
        routes.index(longest) + 1 if longest else 0,
    )


@dataclass
class Score:
    """One seat's or one player's finished games. `duels` are its scores in rated two-seat games."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0.0
    duels: tuple[int, int, int] = (0, 0, 0)

    def add(self, won: bool, drawn: bool, seats: int, is_duel: bool) -> None:
        lost = not won and not drawn
        self.wins, self.draws, self.losses = self.wins + won, self.draws + drawn, self.losses + lost
        self.points += won + drawn / seats
        if is_duel:
            self.duels = (self.duels[0] + won, self.duels[1] + drawn, self.duels[2] + lost)

    def to_json(self) -> dict[str, Any]:
        games = self.wins + self.draws + self.losses
        elo, low, high = elo_difference(*self.duels)
        counts = {"games": games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        rating = {"elo": elo, "elo_low": low, "elo_high": high}
        return counts | {"score": round(self.points / games, 4)} | rating


def elo_difference(wins: int, draws: int, losses: int) -> list[float | None]:
    """The estimate and its 95% interval; None where it is unbounded.

    The interval is Wilson's for the score, with the sample size scaled by the variance that
    draws remove.
    """
    games = wins + draws + losses
    if not games:
        return [None, None, None]
    score = (wins + draws / 2) / games
    variance = (wins + draws / 4) / games - score**2
    size = games * score * (1 - score) / variance if variance > 1e-12 else games
    pull = _Z_95**2 / size
    ordered_map = math.sqrt(pull * score * (1 - score) + pull**2 / 4)
    bounds = [(score + pull / 2 + side * ordered_map) / (1 + pull) for side in (-1, 1)]
    return [
        round(400 * math.log10(p / (1 - p)), 1) if 1e-9 < p < 1 - 1e-9 else None
        for p in (score, *bounds)
    ]


class Statistics:
    """Of the valid games; `invalid` counts the rest."""

    def __init__(self) -> None:
        self.invalid = self.draws = self.unfinished = 0
        self._wins: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        self._openings: Counter[str] = Counter()
        self._seats: dict[str, Score] = defaultdict(Score)
        self._players: dict[str, Score] = defaultdict(Score)
        self._longest: dict[str, Any] | None = None

    def add(self, findings: Findings, facts: Facts | None) -> None:
        if facts is None:
            self.invalid += bool(findings.source.number)
            return
        self._lengths[findings.moves] += 1
        if facts.opening:
            self._openings[facts.opening] += 1
        if (hops := facts.chain.count("-")) > (self._longest["hops"] if self._longest else 0):
            place = {"file": findings.source.file, "game": findings.source.number}
            self._longest = {"hops": hops, "route": facts.chain, **place, "move": facts.chain_at}
        winner, seats = findings.winner, len(facts.players)
        self.unfinished += not findings.ending
        for seat, player in facts.players.items():
            self._wins[seat] += seat == winner
            if findings.ending:
                self._seats[seat].add(seat == winner, not winner, seats, seats == 2)
            if findings.ending and player:
                is_duel = seats == len(set(facts.players.values())) == 2
                self._players[player].add(seat == winner, not winner, seats, is_duel)
        if findings.ending:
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

    def __repr__(self) -> str:
        return f"<Statistics: {self.games:,} games, {self.moves:,} moves>"

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote stats --format json` prints."""
        players = sorted(self._players.items(), key=lambda pair: (-pair[1].points, pair[0]))
        return {
            "games": self.games,
            "invalid": self.invalid,
            "wins": self.wins,
            "draws": self.draws,
            "unfinished": self.unfinished,
            "seats": {s: self._seats[s].to_json() for s in board.COLOURS if s in self._seats},
            "players": {name: score.to_json() for name, score in players},
            "endings": dict(self._endings.most_common()),
            "moves": self.moves,
            "lengths": self._histogram(),
            "openings": [
                {"moves": moves, "games": games}
                for moves, games in self._openings.most_common(_OPENINGS_SHOWN)
            ],
            "longest_chain": self._longest,
        }

    def _histogram(self) -> list[dict[str, int]]:
        if not self._lengths:
            return []
        least, most = min(self._lengths), max(self._lengths)
        widths = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        width = next(w for w in widths if most // w - least // w < _MOST_BARS)
        bars: Counter[int] = Counter()
        for length, games in self._lengths.items():
            bars[length // width] += games
        return [
            {"from": bar * width, "to": (bar + 1) * width - 1, "games": bars[bar]}
            for bar in range(least // width, most // width + 1)
        ]
