"""Select the game that `--game` names, and turn errors into a `Failure`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.cli.output import FOUND_PROBLEMS, Failure
from starnotation.cli.report import Reporter
from starnotation.files.read import split_file
from starnotation.formats.reading import ReadOptions, single_games, to_game
from starnotation.paths import describe_file_error
from starnotation.problems.wording import counted

if TYPE_CHECKING:
    from starnotation.files.write import StoredGame


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Turn a failed read, or a `WriteError`, into a `Failure`."""
    try:
        yield
    except OSError as error:
        raise Failure(describe_file_error(path, error)) from None


def selected_games(path: str, options: ReadOptions, number: int | None) -> Iterator[Verdict]:
    """Check game `number` without reading further, or every game if it is None."""
    count = 0
    units = single_games(split_file(path, options))
    with reading(path):
        for count, unit in enumerate(units, 1):
            if not unit.source.number:
                Reporter(sys.stderr).problems(unit.source, unit.problems)
                raise Failure("", FOUND_PROBLEMS)
            if number in (None, count):
                yield check(to_game(unit, options))
            if number == count:
                return
    if number is not None:
        raise no_such_game(path, number, count)


def open_stored_game(path: str, number: int | None, options: ReadOptions) -> "StoredGame":
    """Open game `number` for editing, or a new game if it is None."""
    from starnotation.files.write import StoredGame

    try:
        with reading(path):
            return StoredGame(path, number, options)
    except IndexError as error:
        raise no_such_game(path, number or 0, error.args[0]) from None
    except ValueError as error:
        raise Failure(f"cannot edit {path}: {error}", FOUND_PROBLEMS) from None


def no_such_game(path: str, number: int, count: int) -> Failure:
    return Failure(f"there is no game {number}: {path} has {counted(count, 'game')}, 1 to {count}")
