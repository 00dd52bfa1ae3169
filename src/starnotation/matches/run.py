"""Running a match: it counts the games that its file has, and plays those that are missing.

Two *opponents* play each opening from both seats. The games are in order of opening, then of
opponents, then of seat. A game's *key* is its opening's number, which is its `Round` tag, and its
players' names in turn order.
"""

import math
import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from typing import Any, NamedTuple

from starnotation.archive.batch import wait_for_any
from starnotation.archive.statistics import Statistics, game_summary
from starnotation.checking.check import check
from starnotation.checking.verdict import Findings, Verdict
from starnotation.files.read import parse_games
from starnotation.files.replace import locked
from starnotation.matches.match_file import MatchFile, open_log, open_match_file
from starnotation.matches.openings import Book, Openings
from starnotation.matches.players import Entrant, PerPlayer, Players, entrants_for, set_controls
from starnotation.matches.process import Log, no_log
from starnotation.matches.protocol import DEFAULT_TIMEOUT, require_ccp_rules
from starnotation.matches.referee import EnginePool, PlayedGame, Referee, pool_for
from starnotation.paths import StrPath, refuse_to_overwrite
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed
from starnotation.ratings.sprt import Z_AFTER_VERDICT, Series, Sprt
from starnotation.ratings.standings import Lead, player_key
from starnotation.record.move_data import number_of
from starnotation.rules.board import Seat

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 100, 20_000
# A move overruns if it takes longer than its limit times the factor, plus these seconds. The
# seconds allow for the delay of talking to an engine through pipes.
_OVERRUN_FACTOR, _OVERRUN_SECONDS = 1.1, 0.02


class Overrun(NamedTuple):
    """How many of a player's moves were late, and the seconds that the slowest took."""

    moves: int
    slowest: float


class _GameKey(NamedTuple):
    number: int
    names: tuple[str, ...]


class Match(Lead):
    """The state of a match, which is also its result. `statistics` cover all the file's games.

    `played` is how many of the `planned` games are in the file, and `resumed` is how many were
    there when this run began. `notes` are for the user, and give the whole cause of each forfeit.
    `only_repeats` is true if the match stopped early because the players kept repeating earlier
    games. `forfeits`, `time_losses` and `overruns` are by name, and leave out players with none.
    """

    def __init__(self, names: list[str], planned: int) -> None:
        self.names, self.planned = names, planned
        self.resumed, self.only_repeats = 0, False
        self.notes: list[str] = []

    def start_counting(self, test: Sprt | None) -> None:
        self.test, self.statistics, self.played = test, Statistics(), 0
        self.forfeits: Counter[str] = Counter()
        self.time_losses: Counter[str] = Counter()
        self.overruns: dict[str, Overrun] = {}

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

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote match --format json` prints."""
        keys = (*vars(Lead()), "resumed", "undecided", "only_repeats", "forfeits", "time_losses")
        return self.statistics.to_json(crosstable=True) | {
            **{key: getattr(self, key) for key in keys},
            "sprt": self.test and self.test.to_json(),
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
    pool = pool_for(os.urandom(8), timeout)
    with open_match_file(os.fspath(path)) as file, closing(pool):
        write_log = open_log(os.fspath(log), file) if log else no_log
        entrants = entrants_for(players, partial(pool.engine_name, write_log))
        set_controls(entrants, seconds, nodes, clock)
        if executor:  # its workers start their own engines, and must not inherit ours
            pool.close()
        if any(entrant.command for entrant in entrants.values()):
            for rules in book.rule_sets:
                require_ccp_rules(rules)
        opponents: list[tuple[str, ...]] = [*combinations(entrants, 2)]
        if gauntlet:
            del opponents[len(entrants) - 1 :]
        state = Match([*entrants], games * len(opponents))
        run = _Run(entrants, opponents, games, book, file, pool, sprt, state)
        run.resume(are_named=isinstance(players, Mapping))
        for verdict in run.play(partial(_play_all, executor, in_flight, write_log)):
            if on_game:
                on_game(state, verdict)
    return state


@dataclass
class _Run:
    """One run of a match. Its counts start afresh whenever it reads the file."""

    entrants: dict[str, Entrant]
    opponents: list[tuple[str, ...]]
    games: int
    book: Book
    file: MatchFile
    pool: EnginePool
    sprt: tuple[float, float] | None
    state: Match

    def _read(self, *, is_resuming: bool) -> None:
        test = Sprt(*self.sprt) if self.sprt else None
        self.state.start_counting(test)
        spellings = self.state.statistics.spellings
        for name, entrant in self.entrants.items():
            # Earlier releases named some engines by their commands.
            spellings.setdefault(player_key(entrant.command), name)
            spellings[player_key(name)] = name
        self._played: set[_GameKey] = set()
        self._fingerprints: dict[str, set[str]] = defaultdict(set)
        self._series = {
            names: Series(names[0], len(self.book.given), test) for names in self.opponents
        }
        for verdict in self.file.games(is_resuming=is_resuming):
            self._count(verdict)
        self._update_lead()

    def _update_lead(self) -> None:
        state = self.state
        if state.accepted:
            state.statistics.quantile = Z_AFTER_VERDICT
        vars(state).update(vars(state.statistics.lead(*state.names)))

    def resume(self, *, are_named: bool) -> None:
        """Raises `UsageError`, and changes nothing, if the file's games are not this match's."""
        path, note = self.file.path, self.state.notes.append
        with locked(path):
            self._read(is_resuming=True)
            for name, entrant in self.entrants.items():
                changes = entrant.changes_since(self._fingerprints.pop(name, set()))
                if not changes:
                    continue
                other = f"{entrant} is not as it was in the games of {path} ({changes} changed)"
                if not are_named:
                    raise UsageError(
                        f"{other}; name another file, or if it is the same engine, say so with "
                        "--name for each engine, or with a dictionary of players"
                    )
                warnings.warn(f"{other}; its name says that it is the same", stacklevel=3)
            if self.file.drop_torn_game():
                note(f"the end of {path} was cut off, and the broken part is removed")
        self.state.resumed = self.state.played
        if self._fingerprints:
            note(f"the file also has games of {listed([*self._fingerprints][:4], 'and')}")
        given = len(self.book.given)
        if 0 < 2 * given < self.games:
            note(f"with {counted(given, 'opening')}, some are played more than once")

    def play(self, play_all: Callable[..., Iterator[PlayedGame]]) -> Iterator[Verdict | None]:
        """Yield None, and then each new game once it is counted."""
        yield None
        state, path = self.state, self.file.path
        warned: set[str] = set()
        self._are_games_due = True
        while self._are_games_due:
            self._are_games_due = False
            for game in play_all(self._missing_games()):
                number = state.statistics.games + 1
                record = next(parse_games(game.text))
                record.source.file, record.source.number = path, number
                verdict = check(record)
                if self.file.add(game.text):
                    self._count(verdict)
                    self._update_lead()
                else:
                    self._read_again()
                if game.forfeit:
                    state.notes.append(f"{path}, game {number}: {game.forfeit}")
                for cause in game.warnings.keys() - warned:
                    warnings.warn(game.warnings[cause], stacklevel=3)  # the caller of `match`
                    warned.add(cause)
                yield verdict
            if self.file.has_changed:
                self._read_again()
        # Nothing else leaves a planned game unplayed.
        state.only_repeats = state.played < state.planned and not state.accepted
        for names, series in self._series.items():
            if series.only_repeats:
                state.notes.append(f"the games of {listed(names, 'and')} only repeat")

    def _read_again(self) -> None:
        counted_before = self._played
        with locked(self.file.path):
            self._read(is_resuming=False)
        lost = counted_before - self._played
        note = f"{self.file.path} was changed during the match, and was read again"
        if lost:
            self._are_games_due = True
            note += f"; {counted(len(lost), 'game')} that it no longer has will be played again"
        self.state.notes.append(note)

    def _is_missing(self, key: _GameKey) -> bool:
        # With an odd number of games, the last opening is played from one seat only.
        game = 2 * key.number - 1 if key.names in self._series else 2 * key.number
        return 0 < game <= self.games and key not in self._played

    def _missing_games(self) -> Iterator[Referee]:
        """A pair of games is never split, since its first game alone would favour a player."""
        for number in range(1, self.games // 2 + 2):
            if self.state.accepted or all(one.only_repeats for one in self._series.values()):
                return
            for names, series in self._series.items():
                if not series.only_repeats:
                    keys = _GameKey(number, names), _GameKey(number, names[::-1])
                    yield from map(self._referee, filter(self._is_missing, keys))

    def _referee(self, key: _GameKey) -> Referee:
        opening = self.book.opening(key.number)
        seated = zip(opening.start.rules.seats, key.names, strict=True)
        entrants = {seat: self.entrants[name] for seat, name in seated}
        tags = self.book.tags | {"Round": str(key.number)}
        return Referee(entrants, opening, tags, self.pool, f"{self.book.seed} {key}")

    def _count(self, verdict: Verdict) -> None:
        state, tags, seats = self.state, verdict.game.tags, verdict.line.start.rules.seats
        names = {seat: state.statistics.spelling(tags.get(seat, "")) for seat in seats}
        found = re.fullmatch("[1-9][0-9]{0,5}", tags.get("Round", ""))
        key = _GameKey(int(found[0]) if found else 0, tuple(names.values()))
        self._require_same_terms(verdict, key.number, names)
        opening = self.book.opening(key.number).moves if found else []
        summary = game_summary(verdict, min(len(opening), len(verdict.line.routes)))
        pair = state.statistics.add(Findings.of(verdict, in_full=False), summary)
        series = self._series.get(key.names) or self._series.get(key.names[::-1])
        if not series or not self._is_missing(key):
            return
        self._played.add(key)
        state.played += 1
        for seat, name in names.items():
            self._count_faults(verdict, seat, name)
        if pair is not None:
            series.add(key.number, pair)

    def _require_same_terms(self, verdict: Verdict, number: int, names: dict[Seat, str]) -> None:
        """If neither player is in this match, each must have had the control of one who is.

        The fingerprints are only collected, since any one game can vouch for an engine.
        """
        tags, source, other = verdict.game.tags, verdict.game.source, ""
        if number and not self.book.began(verdict, number):
            other = "another seed, or other openings or rules"
        are_strangers = self.entrants.keys().isdisjoint(names.values())
        for seat, name in names.items():
            self._fingerprints[name].add(tags.get(f"{seat}Engine", ""))
            control = tags.get(f"{seat}TimeControl") or tags.get("TimeControl")
            entrants = [one for one in self.entrants.values() if one.name == name or are_strangers]
            if entrants and not any(one.had(control) for one in entrants):
                other = "another limit for a move, or another clock"
        if other:
            raise UsageError(
                f"game {source.number} of {source.file} was played with {other}; "
                "give the same options to resume, or name another file"
            )

    def _count_faults(self, verdict: Verdict, seat: Seat, name: str) -> None:
        state, limit = self.state, self.entrants[name].limit
        if verdict.winner != seat and verdict.ending in ("forfeit", "time"):
            losses = state.forfeits if verdict.ending == "forfeit" else state.time_losses
            losses[name] += 1
        if not limit or not limit.seconds:
            return
        first = 0 if verdict.line.start.seat == seat else 1
        for move in verdict.game.moves[first::2]:
            seconds = number_of(move.data.get("emt", "")) or 0  # an opening's moves are not timed
            if seconds > _OVERRUN_FACTOR * limit.seconds + _OVERRUN_SECONDS:
                moves, slowest = state.overruns.get(name, (0, 0))
                state.overruns[name] = Overrun(moves + 1, max(slowest, seconds))


def _play_all(
    executor: Executor | None, in_flight: int, log: Log, referees: Iterator[Referee]
) -> Iterator[PlayedGame]:
    """Yield each game when it ends."""
    if executor is None:
        yield from (referee.play(log) for referee in referees)
        return
    pending: set[Future[Any]] = set()
    try:
        while True:
            for referee in islice(referees, max(1, in_flight) - len(pending)):
                pending.add(executor.submit(referee.play_elsewhere, log is not no_log))
            if not pending:
                return
            done = wait_for_any(pending)
            pending -= done
            # A failure comes last, so that it costs no finished game.
            for future in sorted(done, key=lambda one: bool(one.exception())):
                game, lines = future.result()
                log("\n".join(lines))
                yield game
    finally:
        for future in pending:
            future.cancel()
