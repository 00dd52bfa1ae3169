"""Open a file, standard input or a caller's file object for reading, and decompress gzip."""

import errno
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from starnotation.files.paths import STANDARD_INPUT, StrPath

GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def open_input(
    path: StrPath, watch: Callable[[BinaryIO], object] = id
) -> Iterator[io.BufferedIOBase]:
    """The bytes of a file, or of standard input for `-`; gzip is unpacked. Raises `OSError`.

    `watch` is handed the file as it lies on disk, to see how far reading has got.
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
    """Anything with a `read`, of bytes or of text, which is left open."""
    return io.BufferedReader(_Borrowed(file))


def reader_of_chunks(chunks: Iterable[bytes]) -> io.BufferedReader:
    remaining = filter(None, chunks)
    return binary_reader(cast(IO[bytes], SimpleNamespace(read=lambda _: next(remaining, b""))))


class _Borrowed(io.RawIOBase):
    def __init__(self, file: IO[Any]) -> None:
        self._file, self._held = file, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._held or self._file.read(len(buffer))
        data = data.encode(errors="surrogatepass") if isinstance(data, str) else data
        size = min(len(data), len(buffer))
        buffer[:size], self._held = data[:size], memoryview(data)[size:]
        return size
