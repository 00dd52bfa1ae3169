"""The three kinds of player in a match: one of our levels, a command, or a Python function."""

import random
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from starnotation.analysis.annotation import score_data
from starnotation.analysis.levels import MAX_LEVEL, Opponent
from starnotation.analysis.limits import Limit
from starnotation.checking.illegal_moves import IllegalMoveError, legal_move
from starnotation.engines.subprocess_engine import EngineError, SubprocessEngine
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules.move import Move
from starnotation.rules.position import Position

Player = str | Callable[[Position], Move | str]
# A move, and the move data that its player gave with it, such as a score.
Answer = tuple[Move, dict[str, str]]

_DEFAULT_ENGINE_LIMIT = Limit(seconds=0.1)
_SECONDS_IDLE = 2.0


class Forfeit(Exception):
    """The message is what the player did, as in `gave no bestmove within 10 seconds`."""


@dataclass(frozen=True)
class Conditions:
    """How every move is timed. Without a `limit` a level uses its own. `run` is the match's id."""

    limit: Limit | None
    timeout: float
    run: str


def level_of(player: Player) -> int | None:
    """The N of `level:N`, or None for another player. Raises `UsageError` if N is no level."""
    if not isinstance(player, str) or not player.lower().startswith("level:"):
        return None
    if not re.fullmatch(f"[1-{MAX_LEVEL}]", number := player[len("level:") :]):
        raise UsageError(f'a level is from level:1 to level:{MAX_LEVEL}, not "{shortened(player)}"')
    return int(number)


def is_command(player: Player) -> bool:
    return isinstance(player, str) and not level_of(player)


class _EnginePool:
    """Keeps engines running between games, because starting one can take longer than a game.

    A worker on another machine is never told that a match is over, so idle engines are closed.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[tuple[str, str], list[SubprocessEngine]] = defaultdict(list)
        self._busy: dict[str, int] = defaultdict(int)
        self._timers: dict[str, threading.Timer] = {}

    @contextmanager
    def engine(self, command: str, conditions: Conditions) -> Iterator[SubprocessEngine]:
        with self._lock:
            self._busy[conditions.run] += 1
            if timer := self._timers.pop(conditions.run, None):
                timer.cancel()
            idle = self._idle[conditions.run, command]
            engine = idle.pop() if idle else None
        try:
            if not engine or not engine.is_running:
                engine = SubprocessEngine(command, conditions.timeout)
            yield engine
        finally:
            self._release(engine, command, conditions.run)

    def _release(self, engine: SubprocessEngine | None, command: str, run: str) -> None:
        with self._lock:
            self._idle[run, command] += [engine] if engine else []
            self._busy[run] -= 1
            if not self._busy[run]:
                timer = self._timers[run] = threading.Timer(_SECONDS_IDLE, self.clear, [run])
                timer.daemon = True
                timer.start()

    def clear(self, run: str) -> None:
        with self._lock:
            if timer := self._timers.pop(run, None):
                timer.cancel()
            keys = [key for key in self._idle if key[0] == run]
            engines = [engine for key in keys for engine in self._idle.pop(key)]
        for engine in engines:
            engine.close()


ENGINE_POOL = _EnginePool()


@contextmanager
def open_player(
    player: Player, conditions: Conditions, rng: random.Random
) -> Iterator[Callable[[Position], Answer]]:
    """Give a function that asks the player for a move. Both it and this can raise `Forfeit`."""
    if level := level_of(player):
        yield partial(_level_move, Opponent(level, rng), conditions.limit)
    elif not isinstance(player, str):
        yield partial(_function_move, player)
    else:
        with ExitStack() as stack:
            try:
                engine = stack.enter_context(ENGINE_POOL.engine(player, conditions))
            except (EngineError, UsageError) as error:
                raise Forfeit(f"could not be started again: {error}") from None
            yield partial(_engine_move, engine, conditions.limit or _DEFAULT_ENGINE_LIMIT)


def _level_move(opponent: Opponent, limit: Limit | None, position: Position) -> Answer:
    hint = opponent.hint(position, limit)
    return hint.move, score_data(hint.outlook)


def _engine_move(engine: SubprocessEngine, limit: Limit, position: Position) -> Answer:
    try:
        return engine.move(position, limit), engine.last_info
    except EngineError as error:
        raise Forfeit(error.fault) from None


def _function_move(function: Callable[[Position], Move | str], position: Position) -> Answer:
    try:
        move = function(position)
    except Exception as error:
        raise Forfeit(f"raised {shortened(repr(error), 120)}") from None
    try:
        return legal_move(position, move), {}
    except IllegalMoveError as error:
        raise Forfeit(f"played an illegal move: {error}") from None
