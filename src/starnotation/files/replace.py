"""The lock that lets one thread or process at a time change a file.

Replace a file atomically, or append to it, so that a failure leaves it as it was.
"""

import errno
import hashlib
import os
import stat
import tempfile
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, cast

from starnotation.files.read import GZIP_MAGIC
from starnotation.paths import ChangedMeanwhile, HardLinkWarning, StrPath, file_version

_POLL_SECONDS = 0.005
# The lock files that are held, each with its process and thread.
_held: set[tuple[int, int, str]] = set()


@contextmanager
def locked(path: str | os.PathLike[str], role: str = "write", wait: float = -1) -> Iterator[None]:
    """Hold an exclusive lock on a file, between threads and between processes.

    Each `role` is a separate lock: "write" covers one change to the file and is reentrant, and
    "match" covers a whole match. Waits without limit by default. Raises `TimeoutError` after `wait`
    seconds, and `OSError` if the lock file cannot be made.
    """
    from filelock import FileLock  # slow to import, and reading never needs it

    lock_file = _lock_file(path, role)
    holder = (os.getpid(), threading.get_ident(), lock_file)
    if role == "write" and holder in _held:
        yield
        return
    with FileLock(lock_file).acquire(wait, poll_interval=_POLL_SECONDS):
        _held.add(holder)
        try:
            yield
        finally:
            _held.remove(holder)
            # Delete the lock file before releasing it, so that a waiter locks a new file and not
            # the deleted one. Windows refuses this, and there filelock deletes the file itself.
            with suppress(OSError):
                os.unlink(lock_file)


def _lock_file(path: str | os.PathLike[str], role: str) -> str:
    """Return the path of a separate lock file, since the file itself is replaced by renaming."""
    folder, name = os.path.split(os.path.realpath(path))
    # Raise if the folder is missing, because filelock would create it.
    os.stat(folder)
    # A file in a read-only folder can still be appended to, so it still needs a lock.
    if not os.access(folder, os.W_OK):
        folder = tempfile.gettempdir()
    # Hash the name, which may be too long for a suffix. Fold its case, as some file systems do.
    digest = hashlib.sha256(os.fsencode(name.casefold())).hexdigest()[:12]
    return os.path.join(folder, f".starnote-{digest}.{role}.lock")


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
