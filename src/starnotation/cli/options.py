"""The arguments and options that several commands share."""

from enum import Enum
from typing import Annotated

import typer

from starnotation.cli.output import Failure
from starnotation.formats.options import ReadOptions


class ReportFormat(str, Enum):
    text = "text"
    json = "json"


Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Record files; - is standard input, and .gz is read."),
]
Format = Annotated[ReportFormat, typer.Option("--format", help="For people, or for programs.")]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The encoding of every line, if it is not UTF-8."),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="NAME=VALUE", help="Supply a tag to games that lack it."),
]


def name_and_value(pair: str, option: str) -> tuple[str, str]:
    name, sign, value = pair.partition("=")
    if not sign:
        raise Failure(f'{option} takes NAME=VALUE, as in Jumps=long, not "{pair}"')
    return name.strip(), value


def read_options(encoding: str | None, tags: list[str] | None) -> ReadOptions:
    given: dict[str, str] = {}
    for name, value in (name_and_value(pair, "--tag") for pair in tags or ()):
        if name.lower() in map(str.lower, given):
            raise Failure(f"--tag gives {name} twice")
        given[name] = value
    try:
        return ReadOptions(encoding, given)
    except ValueError as error:
        raise Failure(str(error)) from None
