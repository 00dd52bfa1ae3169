"""Prepare the parameters that name files, before a command runs.

They are recognised by their metavar, FILE or FILE..., so a new one needs no registration.
"""

import glob
import os
import sys
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

from typer.models import ArgumentInfo, ParameterInfo

from starnotation.cli.options import OUTPUT_OPTION
from starnotation.cli.output import (
    CANNOT_RUN,
    FOUND_PROBLEMS,
    Failure,
    is_redirected_to,
    print_message,
)
from starnotation.paths import Selection, refuse_to_overwrite

# Windows shells leave wildcards and ~ to the program.
_SHELL_EXPANDS = sys.platform != "win32"
_OUTPUT = "out"


def with_file_parameters(command: Callable[..., int]) -> Callable[..., int]:
    """Expand file names where the shell does not, and refuse an output that is also an input."""
    parameters = {
        name: info
        for name, parameter in signature(command).parameters.items()
        for info in getattr(parameter.annotation, "__metadata__", ())
        if isinstance(info, ParameterInfo) and info.metavar in ("FILE", "FILE...")
    }

    @wraps(command)
    def run(**arguments: Any) -> int:
        given = {name: arguments[name] for name in parameters if arguments[name]}
        if not _SHELL_EXPANDS:
            given = {name: _expanded(value, parameters[name]) for name, value in given.items()}
            arguments |= given
        output = given.pop(_OUTPUT, "-")
        selection = Selection(arguments.get("include") or (), arguments.get("exclude") or ())
        for name, value in given.items():
            paths = _without_own_output([value] if isinstance(value, str) else value)
            if not isinstance(value, str):
                arguments[name] = paths
            # `destination` decides whether a command's only input may be replaced.
            is_only_input = (
                parameters.get(_OUTPUT) is OUTPUT_OPTION
                and isinstance(parameters[name], ArgumentInfo)
                and len(paths) == 1
                and os.path.isfile(paths[0])
            )
            if output != "-" and not is_only_input:
                refuse_to_overwrite(output, paths, selection)
        return command(**arguments)

    return run


def _without_own_output(paths: list[str]) -> list[str]:
    """Leave out a file that the shell sends the output to. Fail if there is no other."""
    others = [path for path in paths if not is_redirected_to(path)]
    for path in {*paths}.difference(others):
        is_empty = not os.stat(0 if path == "-" else path).st_size
        if is_empty:
            reason = "it is empty, and is also the output: > empties a file before it is read"
        else:
            reason = "it is also the output"
        if not others:
            status = FOUND_PROBLEMS if is_empty else CANNOT_RUN
            raise Failure(f"{path}: {reason}; use -o, or another file", status)
        print_message(f"{path} is skipped: {reason}")
    return others


def _expanded(value: str | list[str], parameter: ParameterInfo) -> str | list[str]:
    if not isinstance(value, str):
        return [name for pattern in value for name in _matches(pattern)]
    if not isinstance(parameter, ArgumentInfo):
        return os.path.expanduser(value)
    names = _matches(value)
    if len(names) > 1:
        raise Failure(f"{value} matches {len(names):,} files, and this command takes one")
    return names[0]


def _matches(pattern: str) -> list[str]:
    """The files in name order, or the pattern itself if there are none."""
    pattern = os.path.expanduser(pattern)
    # Brackets are common in Windows names, so try them literally first.
    for candidate in (pattern.replace("[", "[[]"), pattern):
        if names := glob.glob(candidate, recursive=True):
            return sorted(names)
    return [pattern]
