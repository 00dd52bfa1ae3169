"""Open a file, standard input or a caller's file object for reading, and decompress gzip."""

import errno
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from starnotation.paths import STANDARD_INPUT, StrPath

GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def open_input(
    path: StrPath, watch: Callable[[BinaryIO], object] = id
) -> Iterator[io.BufferedIOBase]:
    """Open a file, or standard input for `-`, and decompress gzip. Raises `OSError`.

    `watch` receives the underlying file, whose position shows the progress of reading.
    """
    with ExitStack() as stack:
        if path != STANDARD_INPUT:
            stream = stack.enter_context(open(path, "rb"))
        elif sys.stdin is None:
            raise OSError(errno.EBADF, "standard input is closed")
        elif hasattr(sys.stdin.buffer, "peek"):
            stream = cast(io.BufferedReader, sys.stdin.buffer)
        else:
            stream = binary_reader(sys.stdin.buffer)
        watch(stream)
        yield stack.enter_context(decompressed(stream))


@contextmanager
def decompressed(stream: io.BufferedReader) -> Iterator[io.BufferedIOBase]:
    if not stream.peek(2).startswith(GZIP_MAGIC):
        yield stream
        return
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=stream) as inner:
            yield inner
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OSError(f"the gzip data is damaged or cut short ({error})") from error


def binary_reader(file: IO[Any]) -> io.BufferedReader:
    """Wrap any object whose `read` returns bytes or text. The object is never closed."""
    return io.BufferedReader(_RawAdapter(file))


def reader_of_chunks(chunks: Iterable[bytes]) -> io.BufferedReader:
    remaining = filter(None, chunks)
    return binary_reader(cast(IO[bytes], SimpleNamespace(read=lambda _: next(remaining, b""))))


class _RawAdapter(io.RawIOBase):
    def __init__(self, file: IO[Any]) -> None:
        self._file, self._pending = file, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._file.read(len(buffer))
        data = data.encode(errors="surrogatepass") if isinstance(data, str) else data
        size = min(len(data), len(buffer))
        buffer[:size], self._pending = data[:size], memoryview(data)[size:]
        return size
