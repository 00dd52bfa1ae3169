"""Going through the files named on the command line."""

from collections.abc import Iterator

from starnotation import files
from starnotation.cli.output import CANNOT_RUN, FOUND_PROBLEMS, complain
from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import Unit, cut_file, to_game
from starnotation.record import Game


class Inputs:
    """A file that cannot be read gets one line on standard error, and the rest are still read."""

    def __init__(self, paths: list[str], options: ReadOptions) -> None:
        self.paths = paths
        self.options = options
        self.unread = 0

    def units(self) -> Iterator[Unit]:
        for path in self.paths:
            try:
                yield from cut_file(path, self.options)
            except OSError as error:
                self.unread += 1
                complain(f"cannot read {path}: {files.reason(error)}")

    def games(self) -> Iterator[Game]:
        return (to_game(unit, self.options) for unit in self.units())

    def status(self, found_problems: bool) -> int:
        return CANNOT_RUN if self.unread else FOUND_PROBLEMS if found_problems else 0
