"""Replace a file atomically, or append to it, so that a failure leaves it as it was."""

import errno
import os
import stat
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, cast

from starnotation.files.errors import ChangedMeanwhile, HardLinkWarning
from starnotation.files.locks import locked
from starnotation.files.opening import GZIP_MAGIC
from starnotation.files.paths import StrPath, file_version

_SECONDS_FOR_READERS = 5
# Large, so that an append is one system call and a kill cannot interrupt it halfway.
_APPEND_BUFFER = 1 << 23


def is_compressed(path: StrPath) -> bool:
    """Whether a file is gzipped, by its first bytes. A new or empty file goes by its name."""
    with suppress(FileNotFoundError), open(path, "rb") as stream:
        if head := stream.read(2):
            return head == GZIP_MAGIC
    return _has_gzip_name(path)


def _has_gzip_name(path: StrPath) -> bool:
    return any(name.lower().endswith(".gz") for name in (os.fspath(path), os.path.realpath(path)))


@contextmanager
def replace_file(path: StrPath, *, compressed: bool | None = None) -> Iterator[BinaryIO]:
    """Yield a stream that replaces the file, but only if the block raises no exception.

    A symbolic link is followed and permissions are kept. By default, a `.gz` name is compressed.
    Raises `ChangedMeanwhile` if someone else writes to the file before the block ends.
    """
    if compressed is None:
        compressed = _has_gzip_name(path)
    with _replacement(path) as stream:
        if compressed:
            import gzip

            with gzip.GzipFile(filename="", mode="wb", fileobj=stream, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield stream


@contextmanager
def _replacement(path: StrPath) -> Iterator[BinaryIO]:
    version = file_version(path)
    old = os.stat(path) if version else None
    if old and not stat.S_ISREG(old.st_mode):
        # A device or a pipe must be written to, not renamed over.
        with open(path, "wb") as stream:
            yield stream
        return
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".starnote-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if old:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
                with suppress(OSError, AttributeError):
                    os.chown(temporary, old.st_uid, old.st_gid)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with locked(target):
            if file_version(target) != version:
                raise ChangedMeanwhile
            if warning := hard_link_warning(path):
                warnings.warn(warning, HardLinkWarning, stacklevel=1)
            _rename_over(temporary, target)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _rename_over(temporary: str, target: str) -> None:
    """Windows cannot replace an open file, so a reader or a virus scanner gets time to finish."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            return os.replace(temporary, target)
        except PermissionError as error:
            if os.name != "nt":
                raise
            if time.monotonic() > deadline:
                reason = "another program has it open, or access is denied"
                raise PermissionError(errno.EACCES, reason) from error
            time.sleep(0.01)


def can_replace(path: StrPath) -> bool:
    """Whether the file can be replaced by renaming, without breaking a hard link."""
    folder = os.path.dirname(os.path.realpath(path))
    return os.access(folder, os.W_OK) and not hard_link_warning(path)


def append_in_place(path: StrPath, blocks: Iterable[bytes]) -> None:
    """Append all the blocks, or none of them after an error. The caller must hold the lock."""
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


def hard_link_warning(path: StrPath) -> str | None:
    if os.path.isfile(path) and os.stat(path).st_nlink > 1:
        return f"{os.fspath(path)} is a hard link, and its other names will keep the old text"
    return None
