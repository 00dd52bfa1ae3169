"""Refuse an output file that is also one of the inputs."""

import os
from collections.abc import Iterable

from starnotation.files.folders import Selection, search_folder
from starnotation.files.paths import StrPath, same_file
from starnotation.problems.problem import UsageError


def refuse_to_overwrite(
    output: StrPath, inputs: Iterable[StrPath], selection: Selection | None = None
) -> None:
    """Raise `UsageError` if `output` is an input, a link to one, or a file of an input folder."""
    if not os.path.isfile(output):
        return
    for path in inputs:
        names = search_folder(path, selection or Selection()).names
        if any(same_file(name, output) for name in names):
            raise UsageError(
                f"{os.fspath(output)} is also an input, and would be destroyed; name another file"
            )
