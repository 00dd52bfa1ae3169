"""Kill a subprocess and all its descendants, on request or when this process dies."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE

if sys.platform == "win32":
    from starnotation.engines.windows_job import CREATE_SUSPENDED, Job

    class ProcessTree:
        """The tree is a job object, which Windows kills when our handle to it closes."""

        def __init__(self, words: list[str]) -> None:
            # Suspended, so that it starts nothing before it is in the job. In a new group, so
            # that Ctrl-C reaches only us.
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.process = subprocess.Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=flags
            )
            try:
                self._job = Job(self.process.pid)
            except BaseException:
                with self.process:
                    self.process.kill()
                raise

        def kill(self) -> None:
            self._job.kill()
            self.process.wait()

else:
    _GUARD = "import posix, sys; posix.read(0, 1); posix.killpg(int(sys.argv[1]), 9)"

    class ProcessTree:
        """The tree is a process group. A guard process kills it if we die, even by SIGKILL."""

        def __init__(self, words: list[str]) -> None:
            self.process = subprocess.Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
            guard = [sys.executable, "-I", "-S", "-c", _GUARD, str(self.process.pid)]
            self._guard = subprocess.Popen(
                guard, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

        def kill(self) -> None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
            with self._guard:
                self._guard.kill()
                self._guard.wait()
            self.process.kill()
            self.process.wait()
