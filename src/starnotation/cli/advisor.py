"""`--engine`: another program's moves, for the commands that advise."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from starnotation.analysis.limits import Limit
from starnotation.cli.output import Failure
from starnotation.rules.move import Move
from starnotation.rules.position import Position


@contextmanager
def advisor_from(command: str | None, limit: Limit) -> Iterator[Callable[[Position], Move] | None]:
    if command is None:
        yield None
        return
    from starnotation.engines.subprocess_engine import EngineError, SubprocessEngine

    def move(position: Position) -> Move:
        if not started[-1].is_running:  # it has failed, and the user asks again
            started.append(SubprocessEngine(command))
        return started[-1].move(position, limit)

    started: list[SubprocessEngine] = []
    try:
        started.append(SubprocessEngine(command))
        yield move
    except EngineError as error:
        raise Failure(str(error)) from None
    finally:
        for engine in started:
            engine.close()
