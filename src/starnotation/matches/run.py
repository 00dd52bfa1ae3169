"""A match: pairs of players play each opening from both seats, into one file."""

import math
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice

from starnotation.archive.statistics import game_summary
from starnotation.archive.workers import interrupts_held
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.engines.subprocess_engine import DEFAULT_TIMEOUT
from starnotation.engines.transcript import WriteLine
from starnotation.files.overwriting import refuse_to_overwrite
from starnotation.files.paths import StrPath
from starnotation.formats.reading import parse_games
from starnotation.matches.engine_pool import ENGINE_POOL, Conditions
from starnotation.matches.log_file import open_log
from starnotation.matches.match_file import MatchFile, open_match_file
from starnotation.matches.openings import Openings
from starnotation.matches.pairs import Pairs
from starnotation.matches.players import Entrant, Player
from starnotation.matches.referee import Pairing, PlayedGame
from starnotation.matches.result import Match
from starnotation.matches.schedule import GameKey, Schedule, named_players
from starnotation.matches.sprt import Sprt
from starnotation.matches.time_controls import PerPlayer, controls_for
from starnotation.problems.printable import one_line
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, shortened

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 100, 20_000


def match(
    players: Sequence[Player] | Mapping[str, Player],
    path: StrPath,
    *,
    games: int | None = None,
    seconds: PerPlayer[float] = None,
    nodes: PerPlayer[int] = None,
    clock: PerPlayer[str] = None,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    openings: Openings | None = None,
    sprt: tuple[float, float] | None = None,
    gauntlet: bool = False,
    tags: Mapping[str, str | float] | None = None,
    log: StrPath | None = None,
    executor: Executor | None = None,
    in_flight: int = 32,
    on_game: Callable[[Match, Verdict | None], object] | None = None,
) -> Match:
    """Play the games that the file lacks, as `starnote match` does.

    A player is a command, `"level:N"`, or a function from a `Position` to a move, or to a move and
    its data; a mapping gives their names. A limit is one value for all players, a list, or a
    mapping by name. `on_game` is called with None before the first game, and then with each.
    """
    games = (DEFAULT_SPRT_GAMES if sprt else DEFAULT_GAMES) if games is None else games
    if isinstance(games, bool) or not isinstance(games, int) or games < 1:
        raise UsageError(f"games is a whole number from 1, not {games!r}")
    inputs = [openings] if isinstance(openings, str | os.PathLike) else []
    refuse_to_overwrite(path, inputs)
    conditions = Conditions(_checked_timeout(timeout), os.urandom(8).hex())
    with ExitStack() as stack:
        write_log = None if log is None else stack.enter_context(open_log(log, path, inputs))
        stack.callback(ENGINE_POOL.clear, conditions.run)
        named = named_players(players, conditions, write_log)
        if executor:  # its workers start their own engines, and must not inherit ours
            ENGINE_POOL.clear(conditions.run)
        if sprt is not None and len(named) != 2:
            raise UsageError("a sequential test is between two players")
        controls = controls_for([*named], seconds, nodes, clock)
        entrants = [*map(Entrant, named, named.values(), controls)]
        schedule = Schedule(entrants, games, conditions, seed, openings, tags or {}, gauntlet)
        state = Match([*named], schedule.size, Sprt(*sprt) if sprt else None, notes=schedule.notes)
        with open_match_file(path) as file:
            run = _Run(schedule, state, file, write_log, on_game or (lambda *_: None))
            run.play(executor, in_flight)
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
        log: WriteLine | None,
        on_game: Callable[[Match, Verdict | None], object],
    ) -> None:
        self._schedule, self._state, self._file, self._on_game = schedule, state, file, on_game
        self._log = log
        self._warned: set[tuple[str, str]] = set()
        self._start_counting()

    def _start_counting(self) -> None:
        state, schedule = self._state, self._schedule
        state.clear()
        self._played: set[GameKey] = set()
        self._others: set[str] = set()
        self._pairs = {
            frozenset(names): Pairs(schedule.opening_count, state.test)
            for names in schedule.opponents
        }

    def play(self, executor: Executor | None, in_flight: int) -> None:
        state = self._state
        state.notes += self._file.resume(self._count)
        state.resumed = state.played
        if others := [shortened(one_line(name)) for name in sorted(self._others)[:4]]:
            state.notes.append(f"the file also has games of {listed(others, 'and')}")
        self._warn_of_earlier_forfeits()
        self._on_game(state, None)
        while self._play_missing_games(executor, in_flight):
            pass
        # Nothing else leaves a planned game unplayed.
        state.only_repeats = state.played < state.planned and not state.accepted
        if state.only_repeats and len(self._pairs) > 1:
            state.notes += [
                f"the games of {one} and {other} only repeat"
                for one, other in self._schedule.opponents
                if self._pairs[frozenset((one, other))].only_repeat
            ]

    def _play_missing_games(self, executor: Executor | None, in_flight: int) -> bool:
        """Returns whether games are due again, because someone took them out of the file."""
        has_lost_games = False
        for game in _play_all(self._missing_games(), executor, in_flight, self._log):
            record, number = next(parse_games(game.text)), self._state.statistics.games + 1
            record.source = replace(record.source, file=self._file.path, number=number)
            verdict = check(record)
            if self._file.add(game.text):
                self._count(verdict)
            else:
                has_lost_games |= self._count_again()
            self._pass_on_messages(game)
            self._on_game(self._state, verdict)
        return (self._file.has_changed and self._count_again()) or has_lost_games

    def _warn_of_earlier_forfeits(self) -> None:
        """Without this, a function that has been corrected would seem to fail again."""
        for name, entrant in self._schedule.entrants.items():
            if callable(entrant.player) and (games := self._state.forfeits.get(name)):
                warnings.warn(
                    f"{one_line(name)} forfeited {counted(games, 'game')} that the file already "
                    "has; those still count, so use a new file to play them again",
                    stacklevel=4,  # the caller of `match`
                )

    def _pass_on_messages(self, game: PlayedGame) -> None:
        if self._log and game.log:
            self._log("\n".join(game.log))
        for (name, cause), text in game.warnings.items():
            if (name, cause) not in self._warned:
                self._warned.add((name, cause))
                warnings.warn(f"{one_line(name)} {text}", stacklevel=5)  # the caller of `match`

    def _count_again(self) -> bool:
        """Returns whether a game that had been counted is no longer in the file."""
        counted_before = self._played
        self._start_counting()
        self._file.read_again(self._count)
        lost = counted_before - self._played
        note = f"{self._file.path} was changed during the match, and was read again"
        if lost:
            note += f"; {counted(len(lost), 'game')} that it no longer has will be played again"
        if note not in self._state.notes:
            self._state.notes.append(note)
        return bool(lost)

    def _missing_games(self) -> Iterator[Pairing]:
        """A pair of games is never split, since its first game alone would favour a player."""
        for names, keys in self._schedule.pairs():
            if self._state.accepted or all(pairs.only_repeat for pairs in self._pairs.values()):
                return
            if not self._pairs[frozenset(names)].only_repeat:
                yield from (self._schedule.pairing(key) for key in keys if key not in self._played)

    def _count(self, verdict: Verdict) -> None:
        state, schedule = self._state, self._schedule
        key = schedule.key_of(verdict)
        opening_moves = len(schedule.opening_of(key, verdict).moves)
        summary = game_summary(verdict, min(opening_moves, len(verdict.line.routes)))
        assert summary
        state.statistics.add(Findings.of(verdict, in_full=False), summary)
        self._others |= {*key[1:]} - {*state.names}
        if not schedule.has(key) or key in self._played:
            return
        self._played.add(key)
        number, *names = key
        state.add(verdict, [schedule.entrants[name] for name in names])
        seat = verdict.line.start.rules.seats[names[1] == state.names[0]]
        points = float(verdict.winner == seat) if verdict.winner else 0.5
        self._pairs[frozenset(names)].add(int(number), points, summary.digest)


def _play_all(
    pairings: Iterator[Pairing], executor: Executor | None, in_flight: int, log: WriteLine | None
) -> Iterator[PlayedGame]:
    """Yield each game when it ends."""
    if executor is None:
        yield from (pairing.play(log) for pairing in pairings)
        return
    pending: set[Future[PlayedGame]] = set()
    try:
        while True:
            for pairing in islice(pairings, max(1, in_flight) - len(pending)):
                with interrupts_held():
                    pending.add(executor.submit(pairing.play_with_log if log else pairing.play))
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (
                future.result() for future in sorted(done, key=lambda one: bool(one.exception()))
            )
    finally:
        for future in pending:
            future.cancel()
