"""The lock that lets one thread or process at a time change a file."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_POLL_SECONDS = 0.005
# The lock files that are held, each with its process and thread.
_held: set[tuple[int, int, str]] = set()


@contextmanager
def locked(path: str | os.PathLike[str], role: str = "write", wait: float = -1) -> Iterator[None]:
    """Hold the lock for one role on a file. A thread may take a write lock that it holds already.

    Waits without limit by default. Raises `TimeoutError` after `wait` seconds, and `OSError` if
    the lock file cannot be made.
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
            # Deleted while it is still held, so that filelock makes a waiter open it again.
            # Windows refuses this, and there filelock deletes the file itself.
            with suppress(OSError):
                os.unlink(lock_file)


def _lock_file(path: str | os.PathLike[str], role: str) -> str:
    """A file is replaced by renaming, so the lock cannot be on the file itself."""
    folder, name = os.path.split(os.path.realpath(path))
    os.stat(folder)  # filelock would create a missing folder
    if not os.access(folder, os.W_OK):  # games can still be appended to a file in it
        folder = tempfile.gettempdir()
    # The name may be too long to add to, and some file systems ignore letter case.
    digest = hashlib.sha256(os.fsencode(name.casefold())).hexdigest()[:12]
    return os.path.join(folder, f".starnote-{digest}.{role}.lock")
