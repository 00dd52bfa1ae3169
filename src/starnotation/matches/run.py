"""Running a match: it counts the games that its file has, and plays those that are missing."""

import math
import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

from starnotation.archive.statistics import Statistics, game_summary
from starnotation.checking.check import check
from starnotation.checking.verdict import Findings, Verdict
from starnotation.files.read import parse_games
from starnotation.files.replace import locked
from starnotation.matches.match_file import MatchFile, open_log, open_match_file
from starnotation.matches.openings import Book, GameKey, Openings, Schedule
from starnotation.matches.players import PerPlayer, Players, entrants_for, with_controls
from starnotation.matches.process import Log
from starnotation.matches.protocol import DEFAULT_TIMEOUT
from starnotation.matches.referee import EnginePool, PlayedGame, Referee, pool_for
from starnotation.paths import StrPath, refuse_to_overwrite
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, one_line, shortened
from starnotation.ratings.sprt import Z_AFTER_VERDICT, Series, Sprt
from starnotation.ratings.standings import player_key
from starnotation.record.move_data import number_of

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 100, 20_000
# A move overruns if it takes longer than its limit times the factor, plus these seconds. The
# seconds allow for the delay of talking to an engine through pipes.
_OVERRUN_FACTOR, _OVERRUN_SECONDS = 1.1, 0.02


class Overrun(NamedTuple):
    """How many of a player's moves were late, and the seconds that the slowest took."""

    moves: int
    slowest: float


@dataclass(repr=False)
class Match:
    """The state of a match, which is also its result. `statistics` cover all the file's games.

    `played` is how many of the `planned` games are in the file, and `resumed` is how many were
    there when this run began. `notes` are for the user, and give the whole cause of each forfeit.
    `only_repeats` is true if the match stopped early because the players kept repeating earlier
    games. `forfeits`, `time_losses` and `overruns` are by name, and leave out players with none.
    """

    names: list[str]
    planned: int
    test: Sprt | None
    resumed: int
    notes: list[str]
    statistics: Statistics = field(default_factory=Statistics)
    played: int = 0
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
        return self.only_repeats or bool(self.test and not self.accepted)

    @property
    def pentanomial(self) -> list[int] | None:
        """The numbers of distinct pairs in which the first player scored 0, ½, 1, 1½ and 2."""
        return self.statistics.lead(*self.names).pentanomial

    @property
    def lead(self) -> float | None:
        """The first player's lead in Elo, if the match has exactly two players."""
        return self.statistics.lead(*self.names).lead

    @property
    def lead_low(self) -> float | None:
        """The lower end of the lead's 95% interval, where the games can give one."""
        return self.statistics.lead(*self.names).lead_low

    @property
    def lead_high(self) -> float | None:
        return self.statistics.lead(*self.names).lead_high

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote match --format json` prints."""
        test = self.test
        return self.statistics.to_json(crosstable=True) | {
            "resumed": self.resumed,
            **self.statistics.lead(*self.names)._asdict(),
            "sprt": test
            and {
                "elo0": test.elo0,
                "elo1": test.elo1,
                "llr": round(test.llr, 3),
                "accepted": test.accepted,
            },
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


def match(
    players: Players,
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
    if games is None:
        games = DEFAULT_SPRT_GAMES if sprt else DEFAULT_GAMES
    if type(games) is not int or games < 1:
        raise UsageError(f"games is a whole number from 1, not {games!r}")
    if not 0 < timeout < math.inf:
        raise UsageError(f"the timeout is a number of seconds above 0, not {timeout!r}")
    if sprt and len(players) != 2:
        raise UsageError("a sequential test is between two players")
    if isinstance(openings, str | os.PathLike):
        refuse_to_overwrite(path, [openings])
    book = Book(openings, tags or {}, seed)
    with ExitStack() as stack:
        file = stack.enter_context(open_match_file(os.fspath(path)))
        write_log = stack.enter_context(open_log(os.fspath(log), file)) if log else None
        pool = stack.enter_context(closing(pool_for(os.urandom(8), timeout)))
        entrants = entrants_for(players, partial(pool.engine_name, write_log))
        if executor:  # its workers start their own engines, and must not inherit ours
            pool.close()
        schedule = Schedule(with_controls(entrants, seconds, nodes, clock), book, games, gauntlet)
        run = _Run(schedule, sprt, file, pool, write_log)
        run.resume(are_named=isinstance(players, Mapping))
        if 0 < 2 * len(book.given) < games:
            given = counted(len(book.given), "opening")
            run.notes.append(f"with {given}, some are played more than once")
        for verdict in run.play(executor, in_flight):
            if on_game:
                on_game(run.state, verdict)
    return run.state


@dataclass
class _Run:
    """One run of a match. Its counts start afresh whenever it reads the file."""

    schedule: Schedule
    sprt: tuple[float, float] | None
    file: MatchFile
    pool: EnginePool
    log: Log | None
    notes: list[str] = field(default_factory=list)
    resumed: int = 0

    def _read(self, *, is_resuming: bool) -> None:
        schedule, test = self.schedule, Sprt(*self.sprt) if self.sprt else None
        self.state = Match([*schedule.entrants], schedule.size, test, self.resumed, self.notes)
        # Earlier releases named some engines by their commands.
        self._names = {player_key(one.command): one.name for one in schedule.entrants.values()}
        self._names |= {player_key(name): name for name in schedule.entrants}
        self._played: set[GameKey] = set()
        self._fingerprints: dict[str, set[str]] = defaultdict(set)
        self._series = {
            frozenset(names): Series(names[0], len(schedule.book.given), test)
            for names in schedule.opponents
        }
        for verdict in self.file.games(is_resuming=is_resuming):
            self._count(verdict)

    def resume(self, *, are_named: bool) -> None:
        """Raises `UsageError`, and changes nothing, if the file's games are not this match's."""
        path, entrants = self.file.path, self.schedule.entrants
        with locked(path):
            self._read(is_resuming=True)
            for name in entrants:
                self._require_same_engine(name, are_named)
            if self.file.drop_torn_game():
                self.notes.append(f"the end of {path} was cut off, and the broken part is removed")
        self.resumed = self.state.resumed = self.state.played
        others = sorted(map(shortened, self._fingerprints.keys() - entrants))
        if others:
            self.notes.append(f"the file also has games of {listed(others[:4], 'and')}")
        for name, games in self.state.forfeits.items():
            # Without this, a function that has been corrected would seem to fail again.
            if callable(entrants[name].player):
                warnings.warn(
                    f"{one_line(name)} forfeited {counted(games, 'game')} that the file already "
                    "has; those still count, so use a new file to play them again",
                    stacklevel=3,  # the caller of `match`
                )

    def _require_same_engine(self, name: str, is_named: bool) -> None:
        """A player is the same if it still has every part that it had in one of its games."""
        parts = self.schedule.entrants[name].fingerprint
        stored = [{*text.split()} for text in self._fingerprints[name] if text]
        if not stored or any(digests <= parts.keys() for digests in stored):
            return
        changed = [parts[digest] for digest in parts if digest not in set.union(*stored)]
        if len(changed) == len(parts) > 1:
            changed = ["the engine, the user or the machine"]
        other = f"{name} is not as it was in the games of {self.file.path}"
        other += f" ({listed(changed, 'and') or 'a file'} changed)"
        if not is_named:
            raise UsageError(
                f"{other}; name another file, or if it is the same engine, say so with --name "
                "for each engine, or with a dictionary of players"
            )
        self.notes.append(f"{other}; its name says that it is the same, so they still count")

    def play(self, executor: Executor | None, in_flight: int) -> Iterator[Verdict | None]:
        """Yield None, and then each new game once it is counted."""
        yield None
        warned: set[str] = set()
        has_lost_games = True
        while has_lost_games:
            has_lost_games = False
            for game in _play_all(self._missing_games(), executor, in_flight, self.log):
                record, number = next(parse_games(game.text)), self.state.statistics.games + 1
                record.source = replace(record.source, file=self.file.path, number=number)
                verdict = check(record)
                if self.file.add(game.text):
                    self._count(verdict)
                else:
                    has_lost_games |= self._read_again()
                if self.log and game.log:
                    self.log("\n".join(game.log))
                if game.forfeit:
                    self.notes.append(f"{self.file.path}, game {number}: {game.forfeit}")
                for cause in game.warnings.keys() - warned:
                    warnings.warn(game.warnings[cause], stacklevel=3)  # the caller of `match`
                warned.update(game.warnings)
                yield verdict
            if self.file.has_changed:
                has_lost_games |= self._read_again()
        # Nothing else leaves a planned game unplayed.
        self.state.only_repeats = len(self._played) < self.schedule.size and not self.state.accepted
        for names, series in self._series.items():
            if series.only_repeats and len(self._series) > 1:
                self.notes.append(f"the games of {listed(sorted(names), 'and')} only repeat")

    def _read_again(self) -> bool:
        """Returns whether a game that had been counted is no longer in the file."""
        counted_before = self._played
        with locked(self.file.path):
            self._read(is_resuming=False)
        lost = counted_before - self._played
        note = f"{self.file.path} was changed during the match, and was read again"
        if lost:
            note += f"; {counted(len(lost), 'game')} that it no longer has will be played again"
        self.notes.append(note)
        return bool(lost)

    def _missing_games(self) -> Iterator[Referee]:
        """A pair of games is never split, since its first game alone would favour a player."""
        for number in count(1):
            for keys in self.schedule.pairs(number):
                only_repeats = all(series.only_repeats for series in self._series.values())
                if not keys or only_repeats or self.state.accepted:
                    return
                if not self._series[frozenset(keys[0].names)].only_repeats:
                    for key in keys:
                        if key not in self._played:
                            yield self.schedule.referee(key, self.pool)

    def _count(self, verdict: Verdict) -> None:
        state, tags = self.state, verdict.game.tags
        names: dict[str, str] = {}
        for seat in verdict.line.start.rules.seats:
            stored = tags.get(seat, "")
            name = names[seat] = self._names.get(player_key(stored), stored)
            self._fingerprints[name].add(tags.get(f"{seat}Engine", ""))
        number = re.fullmatch("[1-9][0-9]{0,5}", tags.get("Round", ""))
        key = GameKey(int(number[0]) if number else 0, tuple(names.values()))
        summary = game_summary(verdict, self.schedule.opening_length(key, verdict))
        assert summary
        summary.players.update(names)
        pair = state.statistics.add(Findings.of(verdict, in_full=False), summary)
        if not self.schedule.has(key) or key in self._played:
            return
        self._played.add(key)
        state.played += 1
        for place, name in enumerate(summary.players.values()):
            self._count_overruns(name, verdict, place)
        for seat in names.keys() - {verdict.winner}:
            if verdict.ending == "forfeit":
                state.forfeits[names[seat]] += 1
            elif verdict.ending == "time":
                state.time_losses[names[seat]] += 1
        if pair is not None:
            self._series[frozenset(key.names)].add(key.number, pair)
        if state.accepted:
            state.statistics.quantile = Z_AFTER_VERDICT

    def _count_overruns(self, name: str, verdict: Verdict, first_move: int) -> None:
        limit, overruns = self.schedule.entrants[name].limit, self.state.overruns
        if not limit or not limit.seconds:
            return
        for move in verdict.game.moves[first_move::2]:
            seconds = number_of(move.data.get("emt", "")) or 0  # an opening's moves are not timed
            if seconds > _OVERRUN_FACTOR * limit.seconds + _OVERRUN_SECONDS:
                moves, slowest = overruns.get(name, (0, 0))
                overruns[name] = Overrun(moves + 1, max(slowest, seconds))


def _play_all(
    referees: Iterator[Referee], executor: Executor | None, in_flight: int, log: Log | None
) -> Iterator[PlayedGame]:
    """Yield each game when it ends."""
    if executor is None:
        yield from (referee.play(log) for referee in referees)
        return
    pending: set[Future[PlayedGame]] = set()
    try:
        while True:
            for referee in islice(referees, max(1, in_flight) - len(pending)):
                pending.add(executor.submit(partial(referee.play, keep_log=bool(log))))
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            # A failure comes last, so that it costs no finished game.
            for future in sorted(done, key=lambda one: bool(one.exception())):
                yield future.result()
    finally:
        for future in pending:
            future.cancel()
