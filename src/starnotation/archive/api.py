"""The public functions for archives: `find`, `stats`, `explore` and `puzzles`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

from starnotation.archive.explore import Exploration, PositionSearch
from starnotation.archive.find import Query
from starnotation.archive.puzzles import PuzzleSet
from starnotation.archive.statistics import Statistics, game_summary
from starnotation.checking.check import verdict_of
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.formats.reading import read_games
from starnotation.paths import StrPath
from starnotation.record.game import Game
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.outcome import Ending
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES

Sources = Iterable[StrPath | Game | Verdict] | StrPath | IO[Any]
Opening = str | Iterable[Move | str]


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
    query = Query.of(
        tags=[*(tags or {}).items()],
        players=_string_list(player, "player"),
        won_by=won_by,
        lost_by=lost_by,
        pattern=pattern,
        winner=winner,
        ending=ending,
        min_moves=min_moves,
        max_moves=max_moves,
        opening=_opening_text(opening),
        position=position.setup if isinstance(position, Position) else position,
        valid=valid,
        mirror=mirror,
        unique=unique,
        wants_text=False,
    )
    found = ((verdict.game, query(verdict)) for verdict in _verdicts(sources))
    return (game for game, match in found if query.is_new(match))


def stats(sources: Sources) -> Statistics:
    """Results, endings, lengths and openings, as `starnote stats` gives them."""
    statistics = Statistics()
    for verdict in _verdicts(sources):
        statistics.add(Findings.of(verdict, in_full=False), game_summary(verdict))
    return statistics


def explore(
    sources: Sources,
    *,
    opening: Opening = "",
    position: Position | str | None = None,
    mirror: bool = False,
) -> Exploration:
    """The moves played from a position, by default the start, as `starnote explore` gives them.

    Only games under one rule set are counted. A `Position` chooses its own.
    """
    setup = position.setup if isinstance(position, Position) else position
    search = PositionSearch.of(_opening_text(opening), setup, mirror)
    rules = position.rules if isinstance(position, Position) else DEFAULT_RULES
    exploration = Exploration(rules, is_exact=isinstance(position, Position))
    for verdict in _verdicts(sources):
        exploration.add(search(verdict))
        exploration.invalid += not verdict.valid and bool(verdict.game.source.number)
    if not exploration.games:
        search.require_legal_opening(rules)
    return exploration


def puzzles(
    sources: Sources, *, player: str | Sequence[str] = (), limit: int | None = None
) -> Iterator[Game]:
    """Puzzles from the mistakes in the valid games, as `starnote puzzles` makes them."""
    if limit is not None and (not isinstance(limit, int) or isinstance(limit, bool) or limit < 1):
        raise ValueError(f"limit is a whole number from 1, not {limit!r}")
    puzzle_set = PuzzleSet(_string_list(player, "player"))
    valid = (verdict for verdict in _verdicts(sources) if verdict.valid)
    return islice(chain.from_iterable(map(puzzle_set.from_game, valid)), limit)


def _opening_text(opening: Opening) -> str:
    return opening if isinstance(opening, str) else " ".join(map(str, opening))


def _string_list(given: str | Sequence[str], name: str) -> Sequence[str]:
    texts = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f"{name} is a text or a list of texts, not {given!r}")
    return texts


def _verdicts(sources: Sources) -> Iterator[Verdict]:
    is_single = isinstance(sources, str | os.PathLike | Game | Verdict) or hasattr(sources, "read")
    for source in [sources] if is_single else sources:  # type: ignore[union-attr]
        is_game = isinstance(source, Game | Verdict)
        yield from map(verdict_of, [source] if is_game else read_games(source))  # type: ignore[arg-type]
