"""Statistics of many games, collected in one pass."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from starnotation.archive.standings import Score, Standing, Standings
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.rules import board
from starnotation.rules.move import kind_of, route_text

_MAX_OPENINGS = 10
_MAX_BARS = 12


class GameSummary(NamedTuple):
    """What the statistics need from a valid game besides its findings. Workers send this back."""

    players: dict[str, str | None]  # by seat, in turn order from the first mover
    opening: str
    longest_chain: str
    longest_chain_move: int  # the move at which the longest chain was played


def game_summary(verdict: Verdict) -> GameSummary | None:
    start, routes = verdict.start, verdict.line.routes
    if not start or not verdict.valid:
        return None
    tags, seats = verdict.game.tags, start.rules.seats
    has_opening = not start.played and len(routes) >= len(seats) and "Setup" not in tags
    longest = max(routes, key=len, default=b"")
    if len(longest) == 2:  # a step has two holes too
        longest = next((route for route in routes if kind_of(route) == "hop"), b"")
    return GameSummary(
        {seat: tags.get(seat) for seat in seats[start.place :] + seats[: start.place]},
        " ".join(map(route_text, routes[: len(seats)])) if has_opening else "",
        route_text(longest) if longest else "",
        routes.index(longest) + 1 if longest else 0,
    )


class Statistics:
    """Statistics of the valid games. `invalid` counts the others."""

    def __init__(self) -> None:
        self.invalid = self.draws = self.unfinished = 0
        self._wins: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        self._openings: Counter[str] = Counter()
        self._seats: dict[str, Score] = defaultdict(Score)
        self._players = Standings()
        self._longest: dict[str, Any] | None = None

    def add(self, findings: Findings, summary: GameSummary | None) -> None:
        if summary is None:
            self.invalid += bool(findings.source.number)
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
        winner, seats = findings.winner, len(summary.players)
        self.unfinished += not findings.ending
        for seat in summary.players:
            self._wins[seat] += seat == winner
            if findings.ending:
                self._seats[seat].add(seat == winner, not winner, seats, seats == 2)
        if findings.ending:
            self._players.add(summary.players, winner)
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

    def __repr__(self) -> str:
        return f"<Statistics: {self.games:,} games, {self.moves:,} moves>"

    def to_json(self, *, crosstable: bool = False) -> dict[str, Any]:
        """The object that `starnote stats --format json` prints."""
        return {
            "games": self.games,
            "invalid": self.invalid,
            "wins": self.wins,
            "draws": self.draws,
            "unfinished": self.unfinished,
            "seats": {s: self._seats[s].to_json() for s in board.COLOURS if s in self._seats},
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
