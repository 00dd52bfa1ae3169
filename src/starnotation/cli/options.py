"""The arguments and options that several commands share."""

import io
from collections.abc import Callable, Sequence
from enum import Enum
from functools import wraps
from inspect import Signature, signature
from typing import Annotated, Any, TypeVar

import typer

from starnotation.cli.output import Failure
from starnotation.engine.limits import Limit
from starnotation.files.read import open_input, text_in
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import readable
from starnotation.paths import describe_file_error
from starnotation.problems.wording import listed

Word = TypeVar("Word", bound=str)


class ReportFormat(str, Enum):
    text = "text"
    json = "json"


File = Annotated[str, typer.Argument(metavar="FILE", help="A record file.")]
Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Files or folders; - is standard input, .gz is read."),
]
Include = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="From a folder, take only the files that match."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="From a folder, leave out what matches."),
]
OUTPUT_OPTION = typer.Option(
    "--output", "-o", metavar="FILE", help="Write to this file, whole or not at all."
)
Output = Annotated[str | None, OUTPUT_OPTION]
Format = Annotated[
    ReportFormat, typer.Option("--format", help="Text for people, or JSON for programs.")
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The file's encoding, if it is not UTF-8."),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="NAME=VALUE", help="Supply a tag to games that lack it."),
]


From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"{listed(readable())}. By default, detected from the content.",
        autocompletion=readable,
    ),
]
Coordinates = Annotated[
    str | None,
    typer.Option(metavar="SCHEME", help="A move list's coordinates, such as axial or offset."),
]
Match = Annotated[
    str | None,
    typer.Option(metavar="REGEX", help="Finds a log's moves: groups start, destination and game."),
]
Keys = Annotated[
    list[str] | None,
    typer.Option("--key", metavar="PATH", help="Path to the moves in JSON; repeat to join lists."),
]
Holes = Annotated[
    str | None, typer.Option(metavar="FILE", help="Another notation's 121 names, in hole order.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=1,
        max=256,
        metavar="N",
        help="Number of processes. By default, one for each core.",
    ),
]
GameNumber = Annotated[
    int | None, typer.Option("--game", metavar="N", help="Which game of the file, from 1.")
]
MoveNumber = Annotated[
    str | None,
    typer.Option(
        "--move",
        metavar="N",
        help="After N moves, where 0 is the start; or after a move given by round, as 37. or 37...",
    ),
]
Seat = Annotated[str | None, typer.Option(metavar="COLOUR", help="Turn this corner to the bottom.")]
Seconds = Annotated[
    float | None, typer.Option("--time", metavar="SECONDS", help="The time for each position.")
]
Nodes = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="N",
        help="Nodes to search for each position; gives the same answer every run.",
    ),
]
Engine = Annotated[
    str | None,
    typer.Option(metavar="COMMAND", help="Take moves from this CCP engine; starnote scores them."),
]
Mirror = Annotated[bool, typer.Option("--mirror", help="Count left-right mirror images as equal.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII characters only.")]


def name_and_value(pair: str, option: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    if not equals:
        raise Failure(f'{option} takes NAME=VALUE, as in Jumps=long, not "{pair}"')
    return name.strip(), value


def read_options(
    encoding: Encoding = None,
    tags: Tags = None,
    source_format: From = None,
    coordinates: Coordinates = None,
    match: Match = None,
    keys: Keys = None,
    holes: Holes = None,
) -> ReadOptions:
    given: dict[str, str] = {}
    for name, value in (name_and_value(pair, "--tag") for pair in tags or ()):
        if name.lower() in map(str.lower, given):
            raise Failure(f"--tag gives {name} twice")
        given[name] = value
    source_format = source_format or (coordinates and "moves")
    names = None if holes is None else _read_hole_names(holes)
    try:
        return ReadOptions(encoding, given, source_format, coordinates, match, keys or (), names)
    except ValueError as error:
        raise Failure(str(error)) from None


def _read_hole_names(path: str) -> list[str]:
    from starnotation.formats.logs.coordinates import parse_hole_names

    try:
        with open_input(path) as stream:
            return parse_hole_names("".join(text_in(io.BytesIO(stream.read(1 << 16)))))
    except OSError as error:
        raise Failure(describe_file_error(path, error)) from None


def with_read_options(command: Callable[..., int]) -> Callable[..., int]:
    """Add the options of `read_options` to a command, which receives the result as `read`."""
    own, shared = signature(command).parameters, signature(read_options).parameters

    @wraps(command)
    def run(**arguments: Any) -> int:
        read = read_options(**{name: arguments.pop(name) for name in shared})
        return command(**arguments, read=read)

    kept = [parameter for parameter in own.values() if parameter.name != "read"]
    run.__signature__ = Signature([*kept, *shared.values()])  # type: ignore[attr-defined]
    return run


def one_of(option: str, given: str | None, allowed: Sequence[Word]) -> Word | None:
    found = next((word for word in allowed if word.lower() == (given or "").lower()), None)
    if given is not None and found is None:
        raise Failure(f'{option} is {listed(allowed)}, not "{given}"')
    return found


def search_limit(seconds: float | None, nodes: int | None, default: Limit) -> Limit:
    if seconds is not None and nodes is not None:
        raise Failure("--time and --nodes rule each other out")
    if seconds is not None and not 0 < seconds < float("inf"):
        raise Failure("--time is a number of seconds above 0")
    return Limit(seconds, nodes) if seconds or nodes else default
