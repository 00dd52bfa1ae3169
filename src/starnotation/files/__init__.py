"""Opening what the user names, and replacing a file whole or not at all."""

import errno
import io
import os
import stat
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from starnotation.files.locks import locked

STANDARD_INPUT = "-"
StrPath = str | os.PathLike[str]
_SECONDS_FOR_READERS = 5
_GZIP_MAGIC = b"\x1f\x8b"
# Large, so that an addition is one system call and a kill cannot fall between two.
_APPEND_BUFFER = 1 << 23


class WriteError(OSError):
    """Tells a failed write from a failed read, where one call does both."""


class ChangedMeanwhile(WriteError):
    def __init__(self) -> None:
        super().__init__("it was changed meanwhile by someone else, and is left as it is")


class HardLinkWarning(UserWarning):
    """A file that has several names is being replaced under only one of them."""


@contextmanager
def as_write_error() -> Iterator[None]:
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        raise WriteError(reason(error)) from error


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
            stream = bytes_of(sys.stdin.buffer)
        watch(stream)
        yield stack.enter_context(unpacked(stream))


@contextmanager
def unpacked(stream: io.BufferedReader) -> Iterator[io.BufferedIOBase]:
    if not stream.peek(2).startswith(_GZIP_MAGIC):
        yield stream
        return
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=stream) as inner:
            yield inner
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OSError(f"the gzip data is damaged or cut short ({error})") from error


def bytes_of(file: IO[Any]) -> io.BufferedReader:
    """Anything with a `read`, of bytes or of text, which is left open."""
    return io.BufferedReader(_Borrowed(file))


def stream_of(chunks: Iterable[bytes]) -> io.BufferedReader:
    remaining = filter(None, chunks)
    return bytes_of(cast(IO[bytes], SimpleNamespace(read=lambda _: next(remaining, b""))))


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


def is_compressed(path: StrPath) -> bool:
    """Told from the file's bytes; only for a new or empty file, from its name."""
    with suppress(FileNotFoundError), open(path, "rb") as stream:
        if head := stream.read(2):
            return head == _GZIP_MAGIC
    return _is_named_compressed(path)


def _is_named_compressed(path: StrPath) -> bool:
    return any(name.lower().endswith(".gz") for name in (os.fspath(path), os.path.realpath(path)))


def ending_of(path: StrPath) -> str:
    """What the name says the file holds: `.txt` for `a.txt` and for `A.TXT.GZ`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


@contextmanager
def replace_file(path: StrPath, *, compressed: bool | None = None) -> Iterator[BinaryIO]:
    """A stream whose bytes take the file's place only if the block ends without an exception.

    A symbolic link is followed and permissions are kept. By default, a `.gz` name is compressed.
    Raises `ChangedMeanwhile` if someone else writes to the file before the block ends.
    """
    if compressed is None:
        compressed = _is_named_compressed(path)
    with _replacement(path) as stream:
        if compressed:
            import gzip

            with gzip.GzipFile(filename="", mode="wb", fileobj=stream, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield stream


@contextmanager
def _replacement(path: StrPath) -> Iterator[BinaryIO]:
    version = version_of(path)
    old = os.stat(path) if version else None
    if old and not stat.S_ISREG(old.st_mode):
        # A device or a pipe must be written to, not renamed over.
        with open(path, "wb") as stream:
            yield stream
        return
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".starnote-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as stream:
            if old:
                os.chmod(scratch, stat.S_IMODE(old.st_mode))
                with suppress(OSError, AttributeError):
                    os.chown(scratch, old.st_uid, old.st_gid)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with locked(target):
            if version_of(target) != version:
                raise ChangedMeanwhile
            if warning := hard_link_warning(path):
                warnings.warn(warning, HardLinkWarning, stacklevel=1)
            _rename_over(scratch, target)
    finally:
        with suppress(OSError):
            os.unlink(scratch)


def _rename_over(scratch: str, target: str) -> None:
    """Windows cannot replace an open file, so a reader or a virus scanner gets time to finish."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            return os.replace(scratch, target)
        except PermissionError as error:
            if os.name != "nt":
                raise
            if time.monotonic() > deadline:
                why = "another program has it open, or access is denied"
                raise PermissionError(errno.EACCES, why) from error
            time.sleep(0.01)


def can_replace(path: StrPath) -> bool:
    """Whether a new file can take this one's place, under every name that it has."""
    folder = os.path.dirname(os.path.realpath(path))
    return os.access(folder, os.W_OK) and not hard_link_warning(path)


def append_in_place(path: StrPath, blocks: Iterable[bytes]) -> None:
    """Add all the blocks, or after an error none. The caller holds the lock."""
    size = os.path.getsize(path)
    try:
        with open(path, "ab", buffering=_APPEND_BUFFER) as stream:
            stream.writelines(blocks)
            stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        if os.path.getsize(path) > size:
            os.truncate(path, size)
        raise


def version_of(path: StrPath) -> tuple[int, int, int] | None:
    """A value that changes whenever the file is written or replaced; None if there is no file."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def hard_link_warning(path: StrPath) -> str | None:
    if os.path.isfile(path) and os.stat(path).st_nlink > 1:
        return f"{os.fspath(path)} is a hard link, and its other names will keep the old text"
    return None


def same_file(one: StrPath, other: StrPath) -> bool:
    """Whether two names are one file, through any link; `-` is the file behind standard input."""
    try:
        first = os.fstat(sys.stdin.fileno()) if one == STANDARD_INPUT else os.stat(one)
        return stat.S_ISREG(first.st_mode) and os.path.samestat(first, os.stat(other))
    except (OSError, AttributeError):
        return False


def trouble_with(path: str, error: OSError) -> str:
    return f"cannot {'write' if isinstance(error, WriteError) else 'read'} {path}: {reason(error)}"


def reason(error: OSError) -> str:
    """Why a file could not be read or written, in a few plain words."""
    if isinstance(error, IsADirectoryError):
        return "it is a folder, not a file"
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
