"""What `fmt` and `repair` share: a file with some games rewritten and the rest as they were."""

import difflib
import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from starnotation import files
from starnotation.cli.choosing import reading
from starnotation.cli.output import Failure, emit, writing
from starnotation.formats.rewriting.verbatim import Verbatim
from starnotation.notation.decode import encoding_of

_HELD_IN_MEMORY = 1 << 24


@dataclass
class Rewrite:
    """The old and the new bytes of a file, spooled, so that a large one costs no memory."""

    path: str
    old: IO[bytes]
    new: IO[bytes]
    is_changed: bool = False

    def add(self, piece: Verbatim, data: bytes) -> None:
        old = piece.encoded(piece.text)
        self.old.write(old)
        self.new.write(data)
        self.is_changed |= data != old

    def print_whole(self, *, new: bool = True) -> None:
        stream = self.new if new else self.old
        stream.seek(0)
        for line in stream:
            emit(line)

    def print_difference(self) -> None:
        old, new = (_lines(stream) for stream in (self.old, self.new))
        for line in difflib.unified_diff(old, new, self.path, self.path):
            ending = "" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            emit((line + ending).encode(errors="surrogateescape"))

    def replace(self) -> None:
        self.old.seek(0)
        with reading(self.path), files.open_input(self.path) as now:
            while (block := now.read(1 << 20)) == self.old.read(1 << 20) and block:
                pass
            if block or self.old.read(1) or now.tell() != self.old.tell():
                raise Failure(f"{self.path} was changed meanwhile, and is left as it is")
        self.new.seek(0)
        with writing(self.path), files.replace_file(self.path) as stream:
            shutil.copyfileobj(self.new, stream)


def _lines(stream: IO[bytes]) -> list[str]:
    stream.seek(0)
    data = stream.read()
    text = data.decode(encoding_of(data, None), "surrogateescape")
    return [*io.StringIO(text, newline="\n")]


@contextmanager
def rewrite_of(path: str) -> Iterator[Rewrite]:
    with (
        tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY) as old,
        tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY) as new,
    ):
        yield Rewrite(path, old, new)
