"""A match: every pair of players plays each opening from both seats, into one file."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice

from starnotation.analysis.limits import Limit
from starnotation.archive.statistics import Statistics, game_summary
from starnotation.archive.workers import interrupts_held
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.engines.subprocess_engine import DEFAULT_TIMEOUT
from starnotation.files.overwriting import refuse_to_overwrite
from starnotation.files.paths import StrPath
from starnotation.formats.reading import parse_games
from starnotation.matches.engine_pool import ENGINE_POOL, Conditions
from starnotation.matches.match_file import MatchFile, open_match_file
from starnotation.matches.openings import Openings
from starnotation.matches.players import Player
from starnotation.matches.referee import Pairing
from starnotation.matches.result import Match
from starnotation.matches.schedule import GameKey, Schedule, named_players
from starnotation.matches.sprt import Sprt
from starnotation.problems.printable import one_line
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, shortened

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 100, 20_000


def match(
    players: Sequence[Player] | Mapping[str, Player],
    path: StrPath,
    *,
    games: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    openings: Openings | None = None,
    sprt: tuple[float, float] | None = None,
    tags: Mapping[str, str] | None = None,
    executor: Executor | None = None,
    in_flight: int = 32,
    on_game: Callable[[Match, Verdict | None], object] | None = None,
) -> Match:
    """Play the games that the file lacks, as `starnote match` does.

    A player is a command, `"level:N"`, or a function from a `Position` to a move; a mapping gives
    their names. `on_game` is called with None before the first game, and then with each.
    """
    if seconds is not None and nodes is not None:
        raise UsageError("a limit in time and one in nodes rule each other out")
    games = (DEFAULT_SPRT_GAMES if sprt else DEFAULT_GAMES) if games is None else games
    if isinstance(games, bool) or not isinstance(games, int) or games < 1:
        raise UsageError(f"games is a whole number from 1, not {games!r}")
    if isinstance(openings, str | os.PathLike):
        refuse_to_overwrite(path, [openings])
    limit = None if seconds is None and nodes is None else Limit(seconds, nodes)
    conditions = Conditions(limit, _checked_timeout(timeout), os.urandom(8).hex())
    try:
        named = named_players(players, conditions)
        if executor:  # its workers start their own engines, and must not inherit ours
            ENGINE_POOL.clear(conditions.run)
        if sprt is not None and len(named) != 2:
            raise UsageError("a sequential test is between two players")
        schedule = Schedule(named, games, conditions, seed, openings, tags or {})
        test = Sprt(*sprt) if sprt else None
        state = Match([*named], schedule.size, test, notes=schedule.notes)
        with open_match_file(path) as file:
            _Run(schedule, state, file, on_game or (lambda *_: None)).play(executor, in_flight)
    finally:
        ENGINE_POOL.clear(conditions.run)
    return state


def _checked_timeout(timeout: float) -> float:
    if not 0 < timeout < math.inf:
        raise UsageError(f"the timeout is a number of seconds above 0, not {timeout!r}")
    return min(timeout, 1e6)


class _Run:
    def __init__(
        self,
        schedule: Schedule,
        state: Match,
        file: MatchFile,
        on_game: Callable[[Match, Verdict | None], object],
    ) -> None:
        self._schedule, self._state, self._file, self._on_game = schedule, state, file, on_game
        self._start_counting()

    def _start_counting(self) -> None:
        state = self._state
        state.statistics, state.played, state.repeated = Statistics(), 0, 0
        state.test = state.test and Sprt(state.test.elo0, state.test.elo1)
        self._points: dict[GameKey, float] = {}  # the first seat's points in each game
        self._seen: set[int] = set()
        self._others: set[str] = set()
        self._pairs_tested = 0

    def play(self, executor: Executor | None, in_flight: int) -> None:
        state = self._state
        state.notes += self._file.resume(self._count)
        state.resumed = state.played
        if others := [shortened(one_line(name)) for name in sorted(self._others)[:4]]:
            state.notes.append(f"the file also has games of {listed(others, 'and')}")
        self._on_game(state, None)
        while self._play_missing_games(executor, in_flight):
            pass

    def _play_missing_games(self, executor: Executor | None, in_flight: int) -> bool:
        """Returns whether games are due again, because someone took them out of the file."""
        has_lost_games = False
        for text in _play_all(self._missing_games(), executor, in_flight):
            verdict = check(next(parse_games(text)))
            if self._file.add(text):
                self._count(verdict)
            else:
                has_lost_games |= self._count_again()
            self._on_game(self._state, verdict)
        return (self._file.has_changed and self._count_again()) or has_lost_games

    def _count_again(self) -> bool:
        """Returns whether a game that had been counted is no longer in the file."""
        counted_before = {*self._points}
        self._start_counting()
        self._file.read_again(self._count)
        lost = counted_before - {*self._points}
        note = f"{self._file.path} was changed during the match, and was read again"
        if lost:
            note += f"; {counted(len(lost), 'game')} that it no longer has will be played again"
        if note not in self._state.notes:
            self._state.notes.append(note)
        return bool(lost)

    def _missing_games(self) -> Iterator[Pairing]:
        for key in self._schedule.keys():  # noqa: SIM118
            if self._state.accepted:
                return
            if key not in self._points:
                yield self._schedule.pairing(key)

    def _count(self, verdict: Verdict) -> None:
        state, key = self._state, self._schedule.key_of(verdict)
        self._schedule.require_same_conditions(key, verdict)
        state.statistics.add(Findings.of(verdict, in_full=False), game_summary(verdict))
        played = hash((key[1:], verdict.start, *verdict.line.routes))
        state.repeated += played in self._seen and verdict.ending != "forfeit"
        self._seen.add(played)
        self._others |= {*key[1:]} - {*state.names}
        if not self._schedule.has(key) or key in self._points:
            return
        seats = verdict.line.start.rules.seats
        self._points[key] = float(verdict.winner == seats[0]) if verdict.winner else 0.5
        state.played += 1
        # Pairs enter the test in schedule order. Short games end first, which would bias it.
        while state.test:
            number, (one, other) = str(self._pairs_tested + 1), state.names
            first, second = (
                self._points.get(key) for key in ((number, one, other), (number, other, one))
            )
            if first is None or second is None:
                break
            state.test.add(first + 1 - second)
            self._pairs_tested += 1


def _play_all(
    pairings: Iterator[Pairing], executor: Executor | None, in_flight: int
) -> Iterator[str]:
    """Yield each game's text when that game ends."""
    if executor is None:
        yield from (pairing() for pairing in pairings)
        return
    pending: set[Future[str]] = set()
    try:
        while True:
            for pairing in islice(pairings, max(1, in_flight) - len(pending)):
                with interrupts_held():
                    pending.add(executor.submit(pairing))
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (
                future.result() for future in sorted(done, key=lambda one: bool(one.exception()))
            )
    finally:
        for future in pending:
            future.cancel()
