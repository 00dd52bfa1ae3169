"""Read and check the files that are named on the command line."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import BinaryIO

from starnotation.archive.batch import (
    OrderedMap,
    Segments,
    Task,
    Value,
    WorkerFailed,
    Workers,
    run_batches,
)
from starnotation.checking.verdict import Findings
from starnotation.cli.output import (
    CANNOT_RUN,
    FOUND_PROBLEMS,
    Failure,
    is_redirected_to,
    print_message,
)
from starnotation.cli.progress import ProgressBar
from starnotation.files.read import split_file
from starnotation.formats.reading import ReadOptions
from starnotation.paths import Selection, describe_file_error, search_folder
from starnotation.problems.wording import counted, listed

# Below this, starting workers costs more than they save.
_MIN_BYTES_FOR_WORKERS = 1_000_000
# A pipe or a compressed file shows that it is large only as it is read.
_BATCHES_BEFORE_WORKERS = 8


@contextmanager
def ordered_mapping(jobs: int | None, done_here: int) -> Iterator[OrderedMap]:
    """A `map` over `jobs` processes, by default one for each core."""
    count = jobs or _cores()
    with closing(Workers(count)) as workers:
        try:
            yield OrderedMap(workers if count > 1 else None, 2 * count + 1, done_here)
        except WorkerFailed as error:
            raise Failure(f"a worker process failed, so games are missing: {error}") from None


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Inputs:
    """A file that cannot be read gets one line on standard error, and the rest are still read."""

    def __init__(self, paths: list[str], options: ReadOptions, selection: Selection) -> None:
        self.options = options
        self.failed = 0
        self.names = [name for path in paths for name in self._files_in(path, selection)]
        self._stream: BinaryIO | None = None
        self._bytes_done = 0

    def _files_in(self, path: str, selection: Selection) -> list[str]:
        found = search_folder(path, selection)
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
        own_output = [*filter(is_redirected_to, found.names)]
        for name in own_output:
            print_message(f"{name} is skipped: it is also the output")
        return [name for name in found.names if name not in own_output]

    def fail(self, name: str, error: OSError) -> None:
        self.failed += 1
        print_message(describe_file_error(name, error))

    def checked(
        self, task: Task[Value] | None, jobs: int | None, *, in_full: bool = False
    ) -> Generator[tuple[Findings, Value], None, None]:
        """Yield each game's findings and the value of `task`, in order, however many `jobs` run."""
        total = sum(map(_size, self.names))
        done_here = 0 if jobs or total >= _MIN_BYTES_FOR_WORKERS else _BATCHES_BEFORE_WORKERS
        with ordered_mapping(jobs, done_here) as ordered_map, ProgressBar() as bar:
            segments = self._segments(ordered_map)
            results = run_batches(segments, task, self.options, ordered_map, in_full=in_full)
            for games, result in enumerate(results, 1):
                yield result
                if bar.is_on_a_terminal and bar.is_due:
                    bar.draw(counted(games, "game"), self._bytes_read(), total or None)

    def _segments(self, ordered_map: OrderedMap) -> Segments:
        in_runs = ordered_map.executor is not None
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

    def status(self, found_problems: bool) -> int:
        return CANNOT_RUN if self.failed else FOUND_PROBLEMS if found_problems else 0


def _size(name: str) -> int:
    try:
        return os.path.getsize(name)
    except OSError:
        return 0
