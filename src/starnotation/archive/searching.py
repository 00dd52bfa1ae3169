"""The library's calls over archives: the games that match, figures, and the moves played."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from starnotation.archive.explorer import Exploration, Lookout
from starnotation.archive.query import Query
from starnotation.archive.statistics import Statistics, facts_of
from starnotation.checking.check import verdict_of
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.files import StrPath
from starnotation.formats.reading import read_games
from starnotation.record.game import Game
from starnotation.rules.board import Seat
from starnotation.rules.outcome import Ending
from starnotation.rules.position import Position

Sources = Iterable[StrPath | Game | Verdict] | StrPath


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
    opening: str = "",
    position: Position | str | None = None,
    pattern: str | None = None,
    valid: bool | None = None,
    unique: bool = False,
    mirror: bool = False,
) -> Iterator[Game]:
    """The games of some files, folders or games that meet every condition, as `starnote find`."""
    query = Query.of(
        tags=[*(tags or {}).items()],
        players=[player] if isinstance(player, str) else player,
        won_by=won_by,
        lost_by=lost_by,
        pattern=pattern,
        winner=winner,
        ending=ending,
        min_moves=min_moves,
        max_moves=max_moves,
        opening=opening,
        position=position.setup if isinstance(position, Position) else position,
        valid=valid,
        mirror=mirror,
        wants_identity=unique,
        wants_text=False,
    )
    found = ((verdict.game, query(verdict)) for verdict in _verdicts(sources))
    return (game for game, match in found if query.is_new(match))


def stats(sources: Sources) -> Statistics:
    """Results, endings, lengths and openings, as `starnote stats` gives them."""
    statistics = Statistics()
    for verdict in _verdicts(sources):
        statistics.add(Findings.of(verdict, in_full=False), facts_of(verdict))
    return statistics


def explore(
    sources: Sources,
    *,
    opening: str = "",
    position: Position | str | None = None,
    mirror: bool = False,
) -> Exploration:
    """The moves played from a position, by default the start, as `starnote explore` gives them."""
    setup = position.setup if isinstance(position, Position) else position
    lookout, exploration = Lookout.of(opening, setup, mirror), Exploration()
    for verdict in _verdicts(sources):
        exploration.add(lookout(verdict))
        exploration.invalid += not verdict.valid and bool(verdict.game.source.number)
    if not exploration.games:
        lookout.refuse_an_illegal_opening()
    return exploration


def _verdicts(sources: Sources) -> Iterator[Verdict]:
    for source in [sources] if isinstance(sources, str | os.PathLike | Game | Verdict) else sources:
        is_game = isinstance(source, Game | Verdict)
        yield from map(verdict_of, [source] if is_game else read_games(source))  # type: ignore[arg-type]
