"""Collect the puzzles of many games."""

from collections.abc import Iterator, Sequence

from starnotation.analysis.puzzle_maker import puzzles_in
from starnotation.checking.verdict import Verdict
from starnotation.ratings.standings import player_key
from starnotation.record.game import Game


class PuzzleSet:
    """Makes puzzles from the mistakes of some players, or of all. No position is set twice."""

    def __init__(self, players: Sequence[str] = ()) -> None:
        self._players = {*map(player_key, players)}
        self._positions: set[str] = set()
        self.games_searched = 0

    def from_game(self, verdict: Verdict) -> Iterator[Game]:
        """Yield the new puzzles of a valid game."""
        tags = verdict.game.tags
        seats = [
            seat
            for seat in verdict.line.start.rules.seats
            if not self._players or player_key(tags.get(seat, "")) in self._players
        ]
        if not seats:
            return
        self.games_searched += 1
        for puzzle in puzzles_in(verdict, seats):
            pieces_and_turn = puzzle.tags["Setup"].partition("; played")[0]
            if pieces_and_turn not in self._positions:
                self._positions.add(pieces_and_turn)
                yield puzzle
