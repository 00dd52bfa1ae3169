"""A Windows job object: a process and all its descendants, even those whose parent has ended.

Walking the tree of parents would miss those, and could not be done once we have been killed.
"""

import ctypes
import subprocess
import sys
from ctypes import wintypes

assert sys.platform == "win32"

# Suspended, so that it starts nothing before it is in the job. In a new group, so that Ctrl-C
# reaches only us.
CREATION_FLAGS = 0x4 | subprocess.CREATE_NEW_PROCESS_GROUP
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMIT_INFORMATION = 9
_ACCESS = 0x901  # to terminate, set quotas and resume

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("UserTimeLimits", ctypes.c_int64 * 2),
        ("LimitFlags", wintypes.DWORD),
        ("WorkingSetSizes", ctypes.c_size_t * 2),
        ("ActiveProcessLimit", wintypes.DWORD),
        ("Affinity", ctypes.c_size_t),
        ("PriorityAndSchedulingClasses", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("BasicLimitInformation", _BasicLimits),
        ("IoInfo", ctypes.c_uint64 * 6),
        ("MemoryLimits", ctypes.c_size_t * 4),
    )


class ProcessTree:
    """Puts a suspended process into a new job object, and resumes it. Raises `OSError`.

    Windows kills the job when our handle to it closes.
    """

    def __init__(self, pid: int) -> None:
        self._job = wintypes.HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
        limits = _ExtendedLimits(_BasicLimits(LimitFlags=_KILL_ON_JOB_CLOSE))
        _checked(
            _kernel32.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )
        process = wintypes.HANDLE(_checked(_kernel32.OpenProcess(_ACCESS, False, pid)))
        try:
            _checked(_kernel32.AssignProcessToJobObject(self._job, process))
            # subprocess closes the thread's handle, which ResumeThread would need.
            if ctypes.WinDLL("ntdll").NtResumeProcess(process):
                raise OSError("the process cannot be resumed")
        finally:
            _kernel32.CloseHandle(process)

    def kill(self) -> None:
        _kernel32.TerminateJobObject(self._job, 1)
        _kernel32.CloseHandle(self._job)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
