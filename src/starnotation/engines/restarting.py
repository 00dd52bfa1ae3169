"""An engine for hints and play, which is started again if it has failed."""

import warnings

from starnotation.analysis.limits import Limit
from starnotation.engines.subprocess_engine import SubprocessEngine
from starnotation.rules.move import Move
from starnotation.rules.position import Position


class RestartingEngine:
    """A failure raises `EngineError`, and the next request gets a new process."""

    def __init__(self, command: str, limit: Limit) -> None:
        self._command, self._limit = command, limit
        self._engine = SubprocessEngine(command)
        self._has_warned = False

    def move(self, position: Position) -> Move:
        if not self._engine.is_running:
            self._engine = SubprocessEngine(self._command)
        move = self._engine.move(position, self._limit)
        if self._engine.warning and not self._has_warned:
            self._has_warned = True
            warnings.warn(f"the engine {self._engine.name} {self._engine.warning}", stacklevel=1)
        return move

    def close(self) -> None:
        self._engine.close()
