"""Change the bytes of a file: one writer at a time, and wholly or not at all.

Each file has a hidden lock file beside it while it is changed. A *replacement* is written to a
hidden temporary file, which is then renamed. Both have names that follow from the file's own, and
the temporary file exists only under the lock, so the next writer removes what a killed one left.
"""

import errno
import gzip
import hashlib
import os
import shutil
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from starnotation.files.read import GZIP_MAGIC, chunks_of
from starnotation.paths import ChangedMeanwhile, RewriteWarning, StrPath, file_version

_POLL_SECONDS = 0.005
_SECONDS_FOR_ACCESS = 5
_LONG_APPEND = 1 << 16
# A file that is this many times larger than the addition costs too much to copy.
_MAX_COPY_RATIO = 100
_READ_AND_WRITE = 0o6
# The lock files that are held, each with its process and thread.
_held: set[tuple[int, int, str]] = set()


@contextmanager
def locked(path: StrPath, role: str = "write", wait: float = -1) -> Iterator[None]:
    """Hold an exclusive lock on a file, between threads, processes and users.

    Each `role` is a separate lock: "write" covers one change to the file and is reentrant, and
    "match" covers a whole match. Waits without limit by default. Raises `TimeoutError` after `wait`
    seconds, and `OSError` if the lock file cannot be made.
    """
    lock_file = _hidden_file(path, f"{role}.lock")
    folder, name = os.path.split(lock_file)
    os.stat(folder)  # raises if it is missing, where filelock would create it
    if not os.access(folder, os.W_OK):  # a file there can still be appended to
        lock_file = os.path.join(tempfile.gettempdir(), name)
    holder = (os.getpid(), threading.get_ident(), lock_file)
    if role == "write" and holder in _held:
        yield
        return
    # Other users can open a lock file only a moment after it is made.
    with _patiently(partial(_acquire, lock_file, wait)):
        _held.add(holder)
        try:
            if role == "write":
                _remove(_hidden_file(path, "tmp"))
            yield
        finally:
            _held.remove(holder)
            # Delete the lock file before releasing it, so that a waiter locks a new file and not
            # the deleted one. Windows refuses this, and there filelock deletes the file itself.
            _remove(lock_file)


def _acquire(lock_file: str, wait: float) -> Any:
    """Take the lock, and return a context that releases it."""
    from filelock import FileLock  # slow to import, and reading never needs it

    try:
        return FileLock(lock_file, mode=0o666).acquire(wait, _POLL_SECONDS)
    except PermissionError:
        # filelock refuses the file that another user's killed process left in a sticky folder,
        # where we cannot delete it either. Take the same kind of lock on it ourselves.
        with suppress(OSError, ImportError), ExitStack() as stack:
            import fcntl

            file = stack.enter_context(open(lock_file, "rb"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(file.fileno()).st_nlink:
                return stack.pop_all()
        raise


def _hidden_file(path: StrPath, ending: str) -> str:
    folder, name = os.path.split(os.path.realpath(path))
    # Hash the name, which may be too long for a suffix. Fold its case, as some file systems do.
    digest = hashlib.sha256(os.fsencode(name.casefold())).hexdigest()[:12]
    return os.path.join(folder, f".starnote-{digest}.{ending}")


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def _patiently(action: Callable[[], Any]) -> Any:
    """Call `action` until it is not denied, for a few seconds at most."""
    deadline = time.monotonic() + _SECONDS_FOR_ACCESS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(_POLL_SECONDS)
    return action()


@contextmanager
def replace_file(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a stream that replaces the file, but only if the block raises no exception.

    A `.gz` name is compressed. Raises `ChangedMeanwhile` if someone else writes to the file before
    the block ends.
    """
    version = file_version(path)
    if version and not os.path.isfile(path):
        # A device or a pipe must be written to, not renamed over.
        with open(path, "wb") as device, _packing(device, _has_gzip_name(path)) as stream:
            yield stream
        return
    _require_writable(path)
    # The lock is taken only at the end, so that a slow writer keeps nobody waiting.
    with tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))) as unnamed:
        yield unnamed
        unnamed.seek(0)
        with locked(path):
            if file_version(path) != version:
                raise ChangedMeanwhile
            replace_with(path, chunks_of(unnamed), compress=_has_gzip_name(path))


def replace_with(path: StrPath, chunks: Iterable[bytes], *, compress: bool) -> None:
    """Replace a file, or the one that it links to, at one stroke. The caller holds the lock."""
    _require_writable(path)
    temporary = _hidden_file(path, "tmp")
    exists = os.path.exists(path)
    # Nobody else may open it before it has the old file's permissions.
    opener = partial(os.open, mode=0o600 if exists else 0o666)
    try:
        with open(temporary, "xb", opener=opener) as file:
            if exists:
                _copy_access(path, temporary)
            with _packing(file, compress) as stream:
                stream.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        warning = hard_link_warning(path)
        if warning:
            warnings.warn(warning, RewriteWarning, stacklevel=1)
        _rename_over(temporary, os.path.realpath(path))
    finally:
        _remove(temporary)


def _require_writable(path: StrPath) -> None:
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "permission denied")


def _copy_access(path: StrPath, temporary: str) -> None:
    """Copy the group, the mode, the extended attributes and, if this user may, the owner.

    Raises `PermissionError` if what cannot be copied would shut someone out, or let someone in.
    """
    old = os.stat(path)
    with suppress(OSError, AttributeError):  # Windows has no chown
        os.chown(temporary, -1, old.st_gid)
        os.chown(temporary, old.st_uid, -1)
    with suppress(OSError, AttributeError):  # the folder may have given it an access list
        os.removexattr(temporary, "system.posix_acl_access")
    shutil.copystat(path, temporary)
    os.utime(temporary)
    new = os.stat(temporary)
    group_rights = old.st_mode >> 3 & _READ_AND_WRITE
    if group_rights == old.st_mode & _READ_AND_WRITE:
        return  # everyone has the same rights as the group
    if new.st_gid != old.st_gid:
        raise PermissionError(errno.EPERM, "you are not in its group, so it would lose that group")
    if new.st_uid != old.st_uid and _is_outside_group(old):
        raise PermissionError(errno.EPERM, "its owner is not in its group, and would lose access")


def _is_outside_group(status: os.stat_result) -> bool:
    """Whether the owner is a user, other than root, who is known not to be in the file's group."""
    import pwd

    try:
        owner = pwd.getpwuid(status.st_uid)
    except KeyError:
        return False
    return owner.pw_uid > 0 and status.st_gid not in os.getgrouplist(owner.pw_name, owner.pw_gid)


def _rename_over(temporary: str, target: str) -> None:
    if os.name != "nt":
        os.replace(temporary, target)
        return
    # Windows cannot replace an open file, so a reader or a virus scanner gets time to finish.
    try:
        _patiently(partial(os.replace, temporary, target))
    except PermissionError:
        reason = "another program has it open, or access is denied"
        raise PermissionError(errno.EACCES, reason) from None


def append_bytes(path: StrPath, chunks: Iterable[bytes], size: int) -> None:
    """Append chunks of `size` bytes in all, or none after an error. The caller holds the lock.

    A kill could cut a long append short, so it is made to a copy where that does no harm. Otherwise
    each chunk is one system call, and should be whole games.
    """
    old_size = os.path.getsize(path)
    if is_compressed(path):
        chunks = (gzip.compress(chunk, mtime=0) for chunk in chunks)
    if size > max(_LONG_APPEND, old_size // _MAX_COPY_RATIO) and _can_replace(path):
        replace_with(path, chain(_bytes_of(path), chunks), compress=False)
        return
    try:
        with open(path, "ab") as stream:
            for chunk in chunks:
                stream.write(chunk)
                stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        if os.path.getsize(path) > old_size:
            os.truncate(path, old_size)
        raise


def _bytes_of(path: StrPath) -> Iterator[bytes]:
    with open(path, "rb") as file:
        yield from chunks_of(file)


def _can_replace(path: StrPath) -> bool:
    """Whether a replacement is possible, and would keep the file's owner, group and other names."""
    status = os.stat(path)
    is_own = os.name == "nt" or (
        status.st_uid == os.geteuid() and status.st_gid in (os.getegid(), *os.getgroups())
    )
    folder = os.path.dirname(os.path.realpath(path))
    return is_own and status.st_nlink == 1 and os.access(folder, os.W_OK)


def hard_link_warning(path: StrPath) -> str | None:
    if os.path.isfile(path) and os.stat(path).st_nlink > 1:
        return f"{path} is a hard link, and its other names will keep the old text"
    return None


def is_compressed(path: StrPath) -> bool:
    """Whether a file is gzipped, by its first bytes. A new or empty file goes by its name."""
    with suppress(FileNotFoundError), open(path, "rb") as stream:
        head = stream.read(2)
        if head:
            return head == GZIP_MAGIC
    return _has_gzip_name(path)


def _has_gzip_name(path: StrPath) -> bool:
    return any(name.lower().endswith(".gz") for name in (str(path), os.path.realpath(path)))


def _packing(file: BinaryIO, compress: bool) -> Any:
    """A context with a stream that writes to `file`, through gzip if `compress`."""
    return gzip.GzipFile("", "wb", fileobj=file, mtime=0) if compress else nullcontext(file)
