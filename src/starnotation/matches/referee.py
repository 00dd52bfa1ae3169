"""Playing one game of a match under our rules, in any process, and writing its record.

A player with a fault *forfeits*. The record gives only the kind of fault, since it may be shared.
What the player said goes to the log, and back to the caller.
"""

import random
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, partial
from typing import Any, NamedTuple

from starnotation.editing.compose import new_game
from starnotation.editing.tidy import to_text
from starnotation.engine.evaluation import score_data
from starnotation.engine.hints import hints_for
from starnotation.engine.levels import Opponent
from starnotation.engine.limits import Limit
from starnotation.matches.players import DEFAULT_LIMIT, NO_LIMIT, Entrant
from starnotation.matches.process import Log, no_log, program_name
from starnotation.matches.protocol import EngineError, EngineTimeout, SubprocessEngine
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import one_line, shortened
from starnotation.record.game import Game
from starnotation.record.move_data import data_comment, data_in, with_data
from starnotation.record.moves import WrittenMove
from starnotation.rules.board import Seat
from starnotation.rules.legality import IllegalMoveError, legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import result_for

# A move, and the move data that its player gave with it, such as a score.
Answer = tuple[Move, dict[str, str]]

_SECONDS_IDLE = 2.0


class EnginePool:
    """Keeps a match's engines running between games, since a start can take longer than a game.

    Each process has its own pool for a `run`. A worker on another machine is never told that the
    match is over, so a pool closes its engines once none has been in use for a while.
    """

    def __init__(self, run: bytes, timeout: float) -> None:
        self._run, self._timeout = run, timeout
        self._lock, self._busy = threading.Lock(), 0
        self._idle: dict[str, list[SubprocessEngine]] = defaultdict(list)
        self._timer = threading.Timer(0, self.close)

    def __reduce__(self) -> tuple[Any, ...]:
        return pool_for, (self._run, self._timeout)

    @contextmanager
    def engine(self, command: str, name: str, log: Log) -> Iterator[SubprocessEngine]:
        own_log = partial(_log_with_time, log, name)
        with self._lock:
            self._busy += 1
            self._timer.cancel()
            engine = self._idle[command].pop() if self._idle[command] else None
        try:
            engine = engine or SubprocessEngine(command, self._timeout, own_log)
            engine.revive(own_log)
            yield engine
        finally:
            with self._lock:
                if engine:
                    self._idle[command].append(engine)
                self._busy -= 1
                if not self._busy:
                    self._timer = threading.Timer(_SECONDS_IDLE, self.close)
                    self._timer.daemon = True
                    self._timer.start()

    def engine_name(self, log: Log, command: str) -> str:
        """Start an engine, so that a bad command fails at once. Raises `UsageError`."""
        try:
            with self.engine(command, program_name(command), log) as engine:
                return engine.name
        except EngineError as error:
            raise UsageError(f'cannot start the engine "{command}": it {error.fault}') from None

    def close(self) -> None:
        with self._lock:
            self._timer.cancel()
            for engines in self._idle.values():
                while engines:
                    engines.pop().close()


@cache
def pool_for(run: bytes, timeout: float) -> EnginePool:
    return EnginePool(run, timeout)


def _log_with_time(log: Log, name: str, line: str) -> None:
    if log is not no_log:
        log(f"{datetime.now().time().isoformat('milliseconds')} {name} {line}")


class Opening(NamedTuple):
    start: Position
    moves: list[Move]
    final: Position


class PlayedGame(NamedTuple):
    """What a worker sends back.

    `forfeit` is the whole cause of one. `warnings` are by their player and cause.
    """

    text: str
    forfeit: str
    warnings: dict[str, str]


@dataclass
class Referee:
    """Plays one game. `entrants` are by seat."""

    entrants: dict[Seat, Entrant]
    opening: Opening
    tags: dict[str, str]
    pool: EnginePool
    seed: str

    def play(self, log: Log) -> PlayedGame:
        self._log = log
        self._warnings: dict[str, str] = {}
        self._clocks = {seat: one.clock for seat, one in self.entrants.items() if one.clock}
        game = new_game(self.opening.moves, tags=self._tags(), start=self.opening.start)
        one, other = self.entrants.values()
        log(f"# Round {self.tags['Round']}: {one} against {other}")
        position, players, forfeit = self.opening.final, {}, ""
        try:
            with ExitStack() as stack:
                for seat, entrant in self.entrants.items():
                    players[seat] = self._seat_player(entrant, stack)
                while not position.outcome:
                    seat = position.seat
                    began = time.perf_counter()
                    move, data = players[seat](position)
                    data |= self._time_data(seat, time.perf_counter() - began)
                    comment = data_comment(data.items())
                    game.moves.append(WrittenMove(move.route, comments=[comment]))
                    position = position.after(move)
        except EngineError as error:
            forfeit = self._record_loss(game, seat, error)
        return PlayedGame(to_text(game), forfeit, self._warnings)

    def play_elsewhere(self, keep_log: bool) -> tuple[PlayedGame, list[str]]:
        """Return the log's lines too, since a worker may not reach the file."""
        lines: list[str] = []
        return self.play(lines.append if keep_log else no_log), lines

    def _tags(self) -> dict[str, str]:
        names: dict[str, str] = {seat: entrant.name for seat, entrant in self.entrants.items()}
        tags = self.tags | {"Date": f"{date.today():%Y.%m.%d}", **names, "Result": "*"}
        controls = {entrant.control for entrant in self.entrants.values()}
        for seat, entrant in self.entrants.items():
            if entrant.name not in entrant.fingerprint:  # a level's own name says it all
                tags[f"{seat}Engine"] = " ".join(entrant.fingerprint)
            if len(controls) > 1:
                tags[f"{seat}TimeControl"] = entrant.control
        if len(controls) == 1 or controls == {DEFAULT_LIMIT, NO_LIMIT}:
            tags["TimeControl"] = max(controls)
        return tags

    def _record_loss(self, game: Game, seat: Seat, error: EngineError) -> str:
        """Returns the whole cause."""
        ending, loses = "forfeit", "forfeits"
        if isinstance(error, EngineTimeout) and seat in self._clocks:
            ending, loses = "time", "loses on time"
        (winner,) = self.entrants.keys() - {seat}
        game.set_tag("Result", result_for(self.opening.start.rules, winner))
        game.set_tag("Termination", ending)
        loss = f"{seat} ({self.entrants[seat]}) {loses}: it"
        game.closing_comments.append(f"{loss} {error.kind}.")
        cause = one_line(f"{loss} {error.fault}.")
        self._log(f"# {cause}")
        return cause

    def _time_data(self, seat: Seat, seconds: float) -> dict[str, str]:
        data, clock = {"emt": f"{seconds:.3f}"}, self._clocks.get(seat)
        if clock:
            if seconds > clock.seconds:
                raise EngineTimeout(f"took {seconds:.3f} s with {clock.seconds:.3f} left")
            clock = self._clocks[seat] = clock.after_move(seconds)
            data["clk"] = clock.reading()
        return data

    def _seat_player(self, entrant: Entrant, stack: ExitStack) -> Callable[[Position], Answer]:
        if entrant.level:
            # Load the search now, so that the first move is not charged for it.
            hints_for(self.opening.final, Limit(nodes=1))
            opponent = Opponent(entrant.level, random.Random(f"{self.seed} {entrant}"))
            return partial(self._level_move, opponent, entrant)
        if not entrant.command:
            return partial(self._function_move, entrant)
        try:
            engine = stack.enter_context(self.pool.engine(entrant.command, entrant.name, self._log))
        except (EngineError, UsageError) as error:
            raise EngineError("could not be started again", str(error)) from None
        return partial(self._engine_move, engine, entrant)

    def _level_move(self, opponent: Opponent, entrant: Entrant, position: Position) -> Answer:
        clock = self._clocks.get(position.seat)
        hint = opponent.hint(position, Limit(clock.seconds_for_move()) if clock else entrant.limit)
        return hint.move, score_data(hint.outlook)

    def _engine_move(
        self, engine: SubprocessEngine, entrant: Entrant, position: Position
    ) -> Answer:
        warn = partial(self._warn, entrant, "nodes")
        return engine.move(position, entrant.limit or self._clocks, warn), engine.last_info

    def _function_move(self, entrant: Entrant, position: Position) -> Answer:
        warn = partial(self._warn, entrant)
        try:
            answer = entrant.function(position)
        except Exception as error:
            kind, trace = f"raised {type(error).__name__}", traceback.format_exc().rstrip()
            cause = f"{kind} {traceback.format_tb(error.__traceback__)}"
            warn(cause, f"forfeits each game in which it raises this:\n{trace}")
            raise EngineError(kind, shortened(str(error), 400)) from None
        given, pairs = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, {})
        try:
            move = legal_move(position, given)
        except IllegalMoveError as error:
            warn("illegal", f"forfeits each game in which it plays an illegal move: {error}")
            raise EngineError("played an illegal move", shortened(str(given))) from None
        # Bad data does not forfeit the game, since that would bias the match.
        if not isinstance(pairs, Mapping):
            warn("data", f"returned {shortened(repr(pairs))} with its move; data is a dictionary")
            pairs = {}
        comments: list[str] = []
        for name, value in pairs.items():
            try:
                comments = with_data(comments, name, value)
            except ValueError as error:
                warn(f"data {name}", f"returned move data that is left out: {error}")
        return move, data_in(comments)

    def _warn(self, entrant: Entrant, cause: str, text: str) -> None:
        self._warnings.setdefault(f"{entrant} {cause}", f"{entrant} {text}")
