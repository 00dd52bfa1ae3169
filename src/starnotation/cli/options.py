"""The arguments and options that several commands share.

A *group* is a parameter that stands for several options. Its type is annotated with a function or
class, whose own parameters are those options, and whose result the command receives.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from enum import Enum
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from starnotation.cli.output import Failure, reading
from starnotation.files.read import open_input, text_in
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import readable
from starnotation.paths import Selection
from starnotation.problems import wording
from starnotation.problems.wording import listed
from starnotation.rules.move import Move
from starnotation.rules.position import Position

if TYPE_CHECKING:
    from starnotation.engine.limits import Limit

Word = TypeVar("Word", bound=str)


def option(metavar: str | None, text: str, *names: str, default: Any = None, **more: Any) -> Any:
    """Declare an option, as its parameter's default. Without `names`, it has the parameter's."""
    return typer.Option(default, *names, metavar=metavar, help=text, **more)


def flag(name: str, text: str) -> Any:
    return option(None, text, name, default=False)


File = Annotated[str, typer.Argument(metavar="FILE", help="A record file.")]
Paths = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Files or folders; - is standard input, .gz is read."),
]
OUTPUT = option("FILE", "Write to this file, whole or not at all.", "--output", "-o")
ENCODING = option("NAME", "The file's encoding, if it is not UTF-8.")
JOBS = option(
    "N", "Number of processes. By default, one for each core.", "--jobs", "-j", min=1, max=256
)
GAME = option("N", "Which game of the file, from 1.")
MOVE = option(
    "N", "After N moves, where 0 is the start; or after a move given by round, as 37. or 37..."
)
SEAT = option("COLOUR", "Turn this corner to the bottom.")
ASCII = flag("--ascii", "Draw with ASCII characters only.")


class _Format(str, Enum):
    text = "text"
    json = "json"


def _is_json(
    format: _Format = option(None, "Text for people, or JSON for programs.", default="text"),
) -> bool:
    return format == "json"


def text_options(
    encoding: str | None = ENCODING,
    tags: list[str] | None = option("NAME=VALUE", "Supply a tag to games that lack it.", "--tag"),
) -> ReadOptions:
    given: dict[str, str] = {}
    for name, value in named_values("--tag", tags):
        if name.lower() in map(str.lower, given):
            raise Failure(f"--tag gives {name} twice")
        given[name] = value
    with _as_usage_error():
        return ReadOptions(encoding, given)


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Failure(str(error)) from None


ReadText = Annotated[ReadOptions, text_options]


def _read_options(
    text: ReadText,
    source_format: str | None = option(
        "FORMAT",
        f"{listed(readable())}. By default, detected from the content.",
        "--from",
        autocompletion=readable,
    ),
    coordinates: str | None = option(
        "SCHEME", "A move list's coordinates, such as axial or offset."
    ),
    match: str | None = option("REGEX", "Finds a log's moves: groups start, destination and game."),
    key: list[str] | None = option("PATH", "Path to the moves in JSON; repeat to join lists."),
    holes: str | None = option("FILE", "Another notation's 121 names, in hole order."),
) -> ReadOptions:
    with _as_usage_error():
        return replace(
            text,
            format=source_format or (coordinates and "moves"),
            coordinates=coordinates,
            match=match,
            keys=key or (),
            holes=None if holes is None else _hole_names(holes),
        )


def _hole_names(path: str) -> list[str]:
    from starnotation.formats.logs.coordinates import parse_hole_names

    with reading(path), open_input(path) as stream:
        return parse_hole_names("".join(text_in(io.BytesIO(stream.read(1 << 16)))))


def _selection(
    include: list[str] | None = option("GLOB", "From a folder, take only the files that match."),
    exclude: list[str] | None = option("GLOB", "From a folder, leave out what matches."),
) -> Selection:
    return Selection(include or (), exclude or ())


Selected = Annotated[Selection, _selection]
IsJson = Annotated[bool, _is_json]
Read = Annotated[ReadOptions, _read_options]


def with_groups(command: Callable[..., Any]) -> Callable[..., Any]:
    """Return the command with each group replaced by its options."""
    parameters, groups = [], {}
    for parameter in signature(command).parameters.values():
        build = getattr(parameter.annotation, "__metadata__", [None])[0]
        if callable(build):
            groups[parameter.name] = with_groups(build)
        else:
            parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))
    for group in groups.values():
        parameters += signature(group).parameters.values()

    @wraps(command, updated=())
    def run(**arguments: Any) -> Any:
        for name, group in groups.items():
            arguments[name] = group(
                **{key: arguments.pop(key) for key in signature(group).parameters}
            )
        return command(**arguments)

    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return run


def named_values(name: str, pairs: list[str] | None) -> Iterator[tuple[str, str]]:
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise Failure(f'{name} takes NAME=VALUE, as in Jumps=long, not "{pair}"')
        yield key.strip(), value


def one_of(name: str, given: str | None, allowed: Sequence[Word]) -> Word | None:
    try:
        return None if given is None else wording.one_of(given, allowed)
    except ValueError:
        raise Failure(f'{name} is {listed(allowed)}, not "{given}"') from None


@contextmanager
def advisor_from(
    command: str | None, limit: "Limit"
) -> Iterator[Callable[[Position], Move] | None]:
    """Yield what gives the moves of the external engine that `--engine` names."""
    if command is None:
        yield None
        return
    from starnotation.matches.protocol import EngineError, RestartingEngine

    try:
        with closing(RestartingEngine(command, limit)) as engine:
            yield engine.move
    except EngineError as error:
        raise Failure(str(error)) from None
