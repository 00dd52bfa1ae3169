"""`--engine`: another program's moves, for the commands that advise."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from starnotation.analysis.budget import Limit
from starnotation.cli.output import Failure
from starnotation.rules.move import Move
from starnotation.rules.position import Position


@contextmanager
def advisor_from(command: str | None, limit: Limit) -> Iterator[Callable[[Position], Move] | None]:
    if command is None:
        yield None
        return
    from starnotation.engines.outside import EngineError, OutsideEngine

    try:
        with closing(OutsideEngine(command)) as engine:
            yield partial(engine.move, limit=limit)
    except EngineError as error:
        raise Failure(str(error)) from None
