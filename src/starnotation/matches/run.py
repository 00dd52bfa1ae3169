"""The state of a match, which is also its result.

A match: pairs of players play each opening from both seats, into one file.
"""

import math
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from starnotation.archive.batch import interrupts_held
from starnotation.archive.statistics import Statistics, game_summary
from starnotation.checking.check import check
from starnotation.checking.verdict import Findings, Verdict
from starnotation.formats.reading import parse_games
from starnotation.matches.match_file import MatchFile, open_log, open_match_file
from starnotation.matches.openings import Openings
from starnotation.matches.players import (
    ENGINE_POOL,
    Conditions,
    Entrant,
    PerPlayer,
    Player,
    controls_for,
)
from starnotation.matches.protocol import DEFAULT_TIMEOUT, WriteLine
from starnotation.matches.referee import Pairing, PlayedGame
from starnotation.matches.schedule import GameKey, Schedule, named_players
from starnotation.paths import StrPath, refuse_to_overwrite
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, one_line, shortened
from starnotation.ratings.elo import Lead
from starnotation.ratings.sprt import Pairs, Sprt
from starnotation.record.move_data import data_in

# A move overruns if it takes longer than its limit times the factor, plus these seconds. The
# seconds allow for the delay of talking to an engine through pipes.
_OVERRUN_FACTOR, _OVERRUN_SECONDS = 1.1, 0.02


class Overrun(NamedTuple):
    """How many of a player's moves were late, and the seconds that the slowest took."""

    moves: int
    slowest: float


@dataclass(repr=False)
class Match:
    """The state of a match. `statistics` cover all the games in its file.

    `played` is how many of the `planned` games are in the file, and `resumed` is how many were
    there when this run began. `only_repeats` is true if the match stopped early because the players
    kept repeating earlier games. `forfeits`, `time_losses` and `overruns` are keyed by player name,
    and leave out the players who have none.
    """

    names: list[str]
    planned: int
    test: Sprt | None
    statistics: Statistics = field(default_factory=Statistics)
    played: int = 0
    resumed: int = 0
    notes: list[str] = field(default_factory=list)
    only_repeats: bool = False
    forfeits: Counter[str] = field(default_factory=Counter)
    time_losses: Counter[str] = field(default_factory=Counter)
    overruns: dict[str, Overrun] = field(default_factory=dict)

    @property
    def repeated(self) -> int:
        """How many games have the players and moves of an earlier one."""
        return self.statistics.repeated

    @property
    def accepted(self) -> str | None:
        """The hypothesis that the SPRT has accepted, "H0" or "H1", or None without a verdict."""
        return self.test.accepted if self.test else None

    @property
    def llr(self) -> float | None:
        """The SPRT's log-likelihood ratio."""
        return self.test.llr if self.test else None

    @property
    def undecided(self) -> bool:
        """Whether the SPRT has no verdict, or the match stopped because its games only repeat."""
        return self.only_repeats or (self.test is not None and not self.accepted)

    @property
    def _lead(self) -> Lead:
        if len(self.names) != 2:
            return Lead()
        return self.statistics.lead(*self.names, after_verdict=bool(self.accepted))

    @property
    def pentanomial(self) -> list[int] | None:
        """The numbers of distinct pairs in which the first player scored 0, ½, 1, 1½ and 2."""
        return self._lead.pentanomial

    @property
    def lead(self) -> float | None:
        """The first player's lead in Elo, if the match has exactly two players."""
        return self._lead.elo

    @property
    def lead_low(self) -> float | None:
        """The lower end of the lead's 95% interval, where the games can give one."""
        return self._lead.low

    @property
    def lead_high(self) -> float | None:
        return self._lead.high

    def clear(self) -> None:
        """Forget all games, to count them again."""
        self.statistics, self.played = Statistics(), 0
        self.test = self.test and Sprt(self.test.elo0, self.test.elo1)
        self.forfeits, self.time_losses, self.overruns = Counter(), Counter(), {}

    def add(self, verdict: Verdict, entrants: Sequence[Entrant]) -> None:
        """Count a planned game, with any forfeit, loss on time or overruns in it.

        `entrants` are in the order of the seats.
        """
        self.played += 1
        start = verdict.line.start
        for place, (name, _, _) in enumerate(entrants):
            if verdict.winner != start.rules.seats[place] and verdict.ending == "forfeit":
                self.forfeits[name] += 1
            if verdict.winner != start.rules.seats[place] and verdict.ending == "time":
                self.time_losses[name] += 1
            if (limit := entrants[place].limit) and limit.seconds:
                for move in verdict.game.moves[(place - start.place) % 2 :: 2]:
                    with suppress(KeyError, ValueError):  # an opening's moves are not timed
                        self._count_if_overrun(
                            name, float(data_in(move.comments)["emt"]), limit.seconds
                        )

    def _count_if_overrun(self, name: str, seconds: float, limit: float) -> None:
        if seconds > _OVERRUN_FACTOR * limit + _OVERRUN_SECONDS:
            moves, slowest = self.overruns.get(name, (0, 0.0))
            self.overruns[name] = Overrun(moves + 1, max(slowest, seconds))

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote match --format json` prints."""
        test = self.test and {"elo0": self.test.elo0, "elo1": self.test.elo1}
        sprt = test and test | {"llr": round(self.llr or 0, 3), "accepted": self.accepted}
        return self.statistics.to_json(crosstable=True) | {
            "resumed": self.resumed,
            **self._lead.to_json(),
            "sprt": sprt,
            "undecided": self.undecided,
            "only_repeats": self.only_repeats,
            "forfeits": dict(self.forfeits),
            "time_losses": dict(self.time_losses),
            "overruns": {name: overrun._asdict() for name, overrun in self.overruns.items()},
        }

    def __repr__(self) -> str:
        forfeits = f", {self.forfeits.total():,} forfeited" if self.forfeits else ""
        undecided = ", undecided" if self.undecided else ""
        return f"<Match: {self.played:,} of {counted(self.planned, 'game')}{forfeits}{undecided}>"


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
