"""The `--engine` option of `hint`, `review` and `play`: take moves from an external engine."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from starnotation.cli.output import Failure
from starnotation.engine.limits import Limit
from starnotation.rules.move import Move
from starnotation.rules.position import Position


@contextmanager
def advisor_from(command: str | None, limit: Limit) -> Iterator[Callable[[Position], Move] | None]:
    if command is None:
        yield None
        return
    from starnotation.matches.protocol import EngineError, RestartingEngine

    try:
        with closing(RestartingEngine(command, limit)) as engine:
            yield engine.move
    except EngineError as error:
        raise Failure(str(error)) from None
