"""Collect the puzzles of many games, with no position set twice."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from starnotation.archive.batch import Sources, verdicts_in
from starnotation.archive.find import player_keys
from starnotation.checking.verdict import Verdict
from starnotation.ratings.standings import player_key
from starnotation.record.game import Game
from starnotation.reviewing.puzzles import puzzles_in


def puzzles(
    sources: Sources, *, player: str | Sequence[str] = (), limit: int | None = None
) -> Iterator[Game]:
    """Puzzles from the mistakes in the valid games, as `starnote puzzles` makes them."""
    if limit is not None and (type(limit) is not int or limit < 1):
        raise ValueError(f"limit is a whole number from 1, not {limit!r}")
    valid = (verdict for verdict in verdicts_in(sources) if verdict.valid)
    return islice(chain.from_iterable(map(PuzzleSet(player).from_game, valid)), limit)


class PuzzleSet:
    """Makes puzzles from the mistakes of some players, or of all. No position is set twice."""

    def __init__(self, players: str | Sequence[str]) -> None:
        self._players = player_keys(players)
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
