"""Problems as one line each, for editors and CI systems."""

import os
from pathlib import Path

from starnotation.problems.problem import Problem, advice_for
from starnotation.problems.wording import one_line

# GitHub's workflow commands escape these in a message, and two more in a property.
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def concise_line(file: str, problem: Problem) -> str:
    place = f"{file}:{problem.line}:{problem.column}"
    return one_line(f"{place}: {problem.severity}[{problem.code}]: {problem.message}")


def _in_repository(file: str) -> str:
    """GitHub attaches a problem only to a path that starts at the repository's root."""
    path = Path(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
    checkouts = [folder for folder in path.parents if os.path.exists(folder / ".git")]
    for root in (*checkouts, Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()):
        if file != "-" and path.is_relative_to(root):
            return path.relative_to(root).as_posix()
    return file


def github_line(file: str, problem: Problem) -> str:
    file = _in_repository(file)
    properties = {
        "file": file,
        "line": problem.line,
        "col": problem.column,
        "endLine": problem.end_line,
        "endColumn": problem.end_column,
        "title": f"starnote ({problem.code})",
    }
    if problem.end_line != problem.line:  # GitHub takes columns only within one line
        del properties["col"], properties["endColumn"]
    listed = ",".join(
        f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items()
    )
    # A job's log shows only the message, so the message repeats the file, line and column.
    message = "\n".join([concise_line(file, problem), *map(one_line, advice_for(problem))])
    return one_line(f"::{problem.severity} {listed}::{message.translate(_MESSAGE_ESCAPES)}")
