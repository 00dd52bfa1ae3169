"""The engines that are running between the games of a match."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from starnotation.engines.subprocess_engine import SubprocessEngine
from starnotation.engines.transcript import Transcript

_SECONDS_IDLE = 2.0


class Conditions(NamedTuple):
    """The settings that all the engines of a match share.

    `timeout` is how many seconds a move may go over its limit. `run` is a unique id for this run
    of the match, which keeps its engines apart from those of other matches in the pool.
    """

    timeout: float
    run: str


class _EnginePool:
    """Keeps engines running between games, because starting one can take longer than a game.

    A worker on another machine is never told that a match is over. So the pool closes a match's
    engines once none of them has been in use for `_SECONDS_IDLE`.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[tuple[str, str], list[SubprocessEngine]] = defaultdict(list)
        self._busy_counts: dict[str, int] = defaultdict(int)
        self._close_timers: dict[str, threading.Timer] = {}

    @contextmanager
    def engine(
        self, command: str, conditions: Conditions, transcript: Transcript | None
    ) -> Iterator[SubprocessEngine]:
        with self._lock:
            self._busy_counts[conditions.run] += 1
            if timer := self._close_timers.pop(conditions.run, None):
                timer.cancel()
            idle = self._idle[conditions.run, command]
            engine = idle.pop() if idle else None
        try:
            if not engine or not engine.is_running:
                engine = SubprocessEngine(command, conditions.timeout, transcript)
            engine.transcript = transcript
            yield engine
        finally:
            self._release(engine, command, conditions.run)

    def _release(self, engine: SubprocessEngine | None, command: str, run: str) -> None:
        with self._lock:
            self._idle[run, command] += [engine] if engine else []
            self._busy_counts[run] -= 1
            if not self._busy_counts[run]:
                timer = self._close_timers[run] = threading.Timer(_SECONDS_IDLE, self.clear, [run])
                timer.daemon = True
                timer.start()

    def clear(self, run: str) -> None:
        with self._lock:
            if timer := self._close_timers.pop(run, None):
                timer.cancel()
            keys = [key for key in self._idle if key[0] == run]
            engines = [engine for key in keys for engine in self._idle.pop(key)]
        for engine in engines:
            engine.close()


ENGINE_POOL = _EnginePool()
