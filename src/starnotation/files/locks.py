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
