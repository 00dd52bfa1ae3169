"""Read and check the files that are named on the command line."""

import os
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated, BinaryIO

from starnotation.archive.batch import (
    OrderedMap,
    Segments,
    Task,
    Value,
    WorkerFailed,
    Workers,
    run_batches,
)
from starnotation.checking.check import check
from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli.options import Paths, Read, Selected
from starnotation.cli.output import (
    CANNOT_RUN,
    FOUND_PROBLEMS,
    Failure,
    print_message,
    progress,
    reading,
)
from starnotation.cli.report import Reporter
from starnotation.files.read import split_file
from starnotation.formats.reading import ReadOptions, single_games, to_game
from starnotation.paths import (
    STANDARD_INPUT,
    describe_file_error,
    same_file,
    search_folder,
)
from starnotation.problems.wording import counted, listed

if TYPE_CHECKING:
    from starnotation.files.write import StoredGame

# Below this, starting workers costs more than they save.
_MIN_BYTES_FOR_WORKERS = 1_000_000

# A pipe or a compressed file shows that it is large only as it is read.
_BATCHES_BEFORE_WORKERS = 8


@contextmanager
def ordered_mapping(jobs: int | None, done_here: int) -> Iterator[OrderedMap]:
    """A `map` over `jobs` processes, by default one for each core. Its end hides the progress."""
    count = jobs or _cores()
    workers = Workers(count)
    try:
        yield OrderedMap(workers if count > 1 else None, 2 * count + 1, done_here)
    except WorkerFailed as error:
        raise Failure(f"a worker process failed, so games are missing: {error}") from None
    finally:
        workers.close()
        progress.hide()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Inputs:
    """A file that cannot be read gets one line on standard error, and the rest are still read."""

    def __init__(self, paths: Paths, options: Read, selection: Selected) -> None:
        self.options, self.reporter = options, Reporter(sys.stderr)
        names = []
        for path in paths:
            found = search_folder(path, selection)
            names += found.names
            for error in found.errors:
                self.fail(error.filename, error)
            if found.skipped_by_extension:
                print_message(
                    f"{path}: passed over {counted(found.skipped_by_extension, 'file')} not named "
                    f"{listed(selection.extensions)}; --include takes others"
                )
            elif not found.names and not found.errors:
                which = "that --include and --exclude leave" if found.skipped_by_glob else "in it"
                self.fail(path, OSError(f"it is a folder with no files {which}"))
        self.names = without_own_output(names)
        self._stream: BinaryIO | None = None
        self._bytes_done = 0

    @property
    def status(self) -> int:
        return self.reporter.status

    def fail(self, name: str, error: OSError) -> None:
        print_message(describe_file_error(name, error))
        self.reporter.status, self.reporter.has_unread_input = CANNOT_RUN, True

    def checked(
        self, task: Task[Value] | None, jobs: int | None, *, in_full: bool = False
    ) -> Generator[tuple[Findings, Value], None, None]:
        """Yield each game's findings and the value of `task`, in order, however many `jobs` run."""
        total = sum(map(_size, self.names))
        done_here = 0 if jobs or total >= _MIN_BYTES_FOR_WORKERS else _BATCHES_BEFORE_WORKERS
        with ordered_mapping(jobs, done_here) as ordered_map:
            segments = self._segments(in_runs=bool(ordered_map.executor))
            results = run_batches(segments, task, self.options, ordered_map, in_full=in_full)
            for games, result in enumerate(results, 1):
                yield result
                if progress.is_on_a_terminal:
                    progress.draw(counted(games, "game"), self._bytes_read(), total or None)

    def searched(self, task: Task[Value], jobs: int | None) -> Iterator[tuple[Findings, Value]]:
        """Like `checked`, but report how the files were read. An invalid game is not reported."""
        for findings, value in self.checked(task, jobs):
            self.reporter.errors(findings, only_reading=True)
            yield findings, value

    def _segments(self, in_runs: bool) -> Segments:
        for name in self.names:
            yield None
            try:
                yield from split_file(name, self.options, in_runs=in_runs, watch=self._watch)
            except OSError as error:
                self.fail(name, error)
            self._stream = None
            self._bytes_done += _size(name)

    def _watch(self, stream: BinaryIO) -> None:
        self._stream = stream

    def _bytes_read(self) -> int:
        with suppress(OSError):
            return self._bytes_done + (self._stream.tell() if self._stream else 0)
        return self._bytes_done


Files = Annotated[Inputs, Inputs]


def _size(name: str) -> int:
    try:
        return os.stat(0 if name == STANDARD_INPUT else name).st_size
    except OSError:
        return 0


def without_own_output(names: list[str]) -> list[str]:
    """Leave out a file that the shell sends the output to. Fail if there is no other."""
    others = []
    for name in names:
        if not same_file(name, 1) and not same_file(name, 2):
            others.append(name)
            continue
        reason, status = "it is also the output", CANNOT_RUN
        if not _size(name):
            reason = "it is empty, and is also the output: > empties a file before it is read"
            status = FOUND_PROBLEMS
        if len(names) == 1:
            raise Failure(f"{name}: {reason}; use -o, or another file", status)
        print_message(f"{name} is skipped: {reason}")
    return others


def selected_games(path: str, options: ReadOptions, number: int | None) -> Iterator[Verdict]:
    """Check game `number` without reading further, or every game if it is None."""
    count = 0
    with reading(path):
        for count, unit in enumerate(single_games(split_file(path, options)), 1):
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
