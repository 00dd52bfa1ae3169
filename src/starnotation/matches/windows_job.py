"""A Windows job object: a process and all its descendants, even those whose parent has ended.

Walking the tree of parents would miss those, and could not be done once we have been killed.
"""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMIT_INFORMATION = 9
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA, _PROCESS_SUSPEND_RESUME = 0x1, 0x100, 0x800

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE
_ntdll = ctypes.WinDLL("ntdll")


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("UserTimeLimits", ctypes.c_int64 * 2),
        ("LimitFlags", wintypes.DWORD),
        ("WorkingSetSizes", ctypes.c_size_t * 2),
        ("ActiveProcessLimit", wintypes.DWORD),
        ("Affinity", ctypes.c_size_t),
        ("PriorityClass", wintypes.DWORD),
        ("SchedulingClass", wintypes.DWORD),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("BasicLimitInformation", _BasicLimits),
        ("IoInfo", ctypes.c_uint64 * 6),
        ("MemoryLimits", ctypes.c_size_t * 4),
    )


class Job:
    """Puts a suspended process into a new job object, and resumes it. Raises `OSError`."""

    def __init__(self, pid: int) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
        try:
            self._kill_on_close()
            self._assign_and_resume(pid)
        except BaseException:
            self.kill()
            raise

    def _kill_on_close(self) -> None:
        limits = _ExtendedLimits(_BasicLimits(LimitFlags=_KILL_ON_JOB_CLOSE))
        _checked(
            _kernel32.SetInformationJobObject(
                self._handle,
                _EXTENDED_LIMIT_INFORMATION,
                ctypes.byref(limits),
                ctypes.sizeof(limits),
            )
        )

    def _assign_and_resume(self, pid: int) -> None:
        access = _PROCESS_TERMINATE | _PROCESS_SET_QUOTA | _PROCESS_SUSPEND_RESUME
        process = wintypes.HANDLE(_checked(_kernel32.OpenProcess(access, False, pid)))
        try:
            _checked(_kernel32.AssignProcessToJobObject(self._handle, process))
            # subprocess closes the thread's handle, which ResumeThread would need.
            if status := _ntdll.NtResumeProcess(process):
                raise ctypes.WinError(_ntdll.RtlNtStatusToDosError(status))
        finally:
            _kernel32.CloseHandle(process)

    def kill(self) -> None:
        _kernel32.TerminateJobObject(self._handle, 1)
        _kernel32.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
