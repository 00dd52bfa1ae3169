"""A Windows job object: a process and all its descendants, even those whose parent has ended.

Walking the tree of parents would miss those, and could not be done once we have been killed.
"""

import ctypes
import struct
import subprocess
import sys

assert sys.platform == "win32"

# Suspended, so that it starts nothing before it is in the job. In a new group, so that Ctrl-C
# reaches only us.
CREATION_FLAGS = 0x4 | subprocess.CREATE_NEW_PROCESS_GROUP
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMIT_INFORMATION = 9
_ACCESS = 0x901  # to terminate, set quotas and resume

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose third field has the flags.
_LIMITS = struct.pack("2q L 2N L N 2L 6Q 4N", 0, 0, _KILL_ON_JOB_CLOSE, *[0] * 16)


class ProcessTree:
    """Puts a suspended process into a new job object, and resumes it. Raises `OSError`.

    Windows kills the job when our handle to it closes. A handle fits in a C `int`.
    """

    def __init__(self, pid: int) -> None:
        self._job = _checked(_kernel32.CreateJobObjectW(None, None))
        _checked(
            _kernel32.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, _LIMITS, len(_LIMITS)
            )
        )
        process = _checked(_kernel32.OpenProcess(_ACCESS, False, pid))
        _checked(_kernel32.AssignProcessToJobObject(self._job, process))
        # subprocess closes the thread's handle, which ResumeThread would need.
        _checked(ctypes.WinDLL("ntdll").NtResumeProcess(process) == 0)
        _kernel32.CloseHandle(process)

    def kill(self) -> None:
        _kernel32.TerminateJobObject(self._job, 1)
        _kernel32.CloseHandle(self._job)


def _checked(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
