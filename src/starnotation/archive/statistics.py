"""Statistics of many games, collected in one pass: the standings, endings, lengths and openings."""

import hashlib
from collections import Counter
from typing import Any, NamedTuple

from starnotation.archive.batch import Sources, verdicts_in
from starnotation.checking.verdict import Findings, Verdict
from starnotation.ratings.elo import Sample
from starnotation.ratings.standings import Standings, player_key
from starnotation.record.tags import MATCH_SOURCE
from starnotation.rules.board import COLOURS, Seat
from starnotation.rules.move import kind_of, route_text

_MAX_OPENINGS = 10
_MAX_BARS = 12


class GameSummary(NamedTuple):
    """What the statistics need from a valid game besides its findings. Workers send this back."""

    players: dict[str, str]  # by seat, in turn order from the first mover
    first_round: str
    longest_chain: dict[str, Any]  # its `hops`, its `route` and the number of its `move`
    opening: str  # the same in the two games of a pair; empty if the game is in none
    digest: bytes  # the same in games with the same players, start, moves and result


def game_summary(verdict: Verdict, opening_moves: int = 0) -> GameSummary | None:
    """The digest starts after `opening_moves`, so that transposed openings count as the same."""
    start, routes = verdict.start, verdict.line.routes
    if not start or not verdict.valid:
        return None
    tags, seats = verdict.game.tags, start.rules.seats
    players: dict[str, str] = {
        seat: tags.get(seat, "") for seat in seats[start.place :] + seats[: start.place]
    }
    first_round = ""
    if len(routes) >= len(seats) and "Setup" not in tags:
        first_round = " ".join(map(route_text, routes[: len(seats)]))

    longest = max(routes, key=len, default=b"")
    if len(longest) == 2:  # a step has two holes too
        longest = next((route for route in routes if kind_of(route) == "hop"), b"")
    chain: dict[str, Any] = {"hops": len(longest) - 1}
    if longest:
        chain |= {"route": route_text(longest), "move": routes.index(longest) + 1}

    is_from_match = tags.get("Source") == MATCH_SOURCE
    digest = b""  # two results with no moves may well be two games
    if routes or is_from_match:
        names = [*map(player_key, players.values())]
        position = verdict.line.position(opening_moves)
        heading = f"{position.rules} {position.key} {names} {verdict.winner}"
        played = b"\xff".join([heading.encode(), *routes[opening_moves:]])
        digest = hashlib.blake2b(played, digest_size=8).digest()
    opening = tags.get("Round" if is_from_match else "Setup", "")
    return GameSummary(players, first_round, chain, opening, digest)


class Statistics(Standings):
    """Statistics of the valid games. `invalid` counts the others."""

    games = moves = invalid = draws = unfinished = 0

    def __init__(self) -> None:
        super().__init__()
        self._seats_used: set[str] = set()
        self._invalid_codes: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        self._first_rounds: Counter[str] = Counter()
        self._longest: dict[str, Any] = {}

    def add(self, findings: Findings, summary: GameSummary | None) -> Sample | None:
        """Returns what `add_result` does, for a finished game."""
        source = findings.source
        if summary is None:
            if source.number:
                self.invalid += 1
                errors = [one.code for one in findings.problems if one.severity == "error"]
                self._invalid_codes.update(errors[:1])
            return None
        self.games += 1
        self.moves += findings.moves
        self._lengths[findings.moves] += 1
        self._seats_used.update(summary.players)
        if summary.first_round:
            self._first_rounds[summary.first_round] += 1
        if summary.longest_chain["hops"] > self._longest.get("hops", 0):
            self._longest = summary.longest_chain | {"file": source.file, "game": source.number}
        outcome = findings.outcome
        if not outcome:
            self.unfinished += 1
            return None
        self._endings[outcome.ending] += 1
        if outcome.is_draw:
            self.draws += 1
        return self.add_result(summary.players, outcome, summary.opening, summary.digest)

    @property
    def wins(self) -> dict[Seat, int]:
        return {seat: self._seats[seat][1] for seat in COLOURS if seat in self._seats_used}

    def __repr__(self) -> str:
        return f"<Statistics: {self.games:,} games, {self.moves:,} moves>"

    def to_json(self, *, crosstable: bool = False) -> dict[str, Any]:
        """The object that `starnote stats --format json` prints."""
        openings = self._first_rounds.most_common(_MAX_OPENINGS)
        return {
            "games": self.games,
            "invalid": self.invalid,
            "invalid_codes": dict(self._invalid_codes.most_common()),
            "wins": self.wins,
            "draws": self.draws,
            "unfinished": self.unfinished,
            **super().to_json(crosstable=crosstable),
            "endings": dict(self._endings.most_common()),
            "moves": self.moves,
            "lengths": self._histogram() if self.games else [],
            "openings": [{"moves": moves, "games": games} for moves, games in openings],
            "longest_chain": self._longest or None,
        }

    def _histogram(self) -> list[dict[str, int]]:
        shortest, longest = min(self._lengths), max(self._lengths)
        widths = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        width = next(one for one in widths if longest // one - shortest // one < _MAX_BARS)
        bars = Counter(length // width for length in self._lengths.elements())
        return [
            {"from": bar * width, "to": (bar + 1) * width - 1, "games": bars[bar]}
            for bar in range(shortest // width, longest // width + 1)
        ]


def stats(sources: Sources) -> Statistics:
    """Results, endings, lengths and openings, as `starnote stats` gives them."""
    statistics = Statistics()
    for verdict in verdicts_in(sources):
        statistics.add(Findings.of(verdict, in_full=False), game_summary(verdict))
    return statistics
