"""What `hint`, `review` and `play` share.

An *advisor* gives the moves of the external engine that `--engine` names.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli.output import Failure
from starnotation.engine.limits import Limit
from starnotation.formats.json.writer import Json, json_line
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


def json_report(verdict: Verdict, fields: Json) -> str:
    """Return a game's line of `--format json`."""
    report = Findings.of(verdict).to_json()
    head = {key: report[key] for key in ("file", "game", "valid", "problems")}
    return json_line(head | fields) + "\n"
