"""Starting other programs, and ending them with all that they started."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_CREATE_SUSPENDED = 4
_ENDING_SECONDS = 5


class ProcessTree:
    """A process in a group of its own, which Ctrl+C doesn't reach. On Windows that is a job.

    A job ends with this process, and limits the memory. Elsewhere the guest sees to both itself.
    """

    def __init__(self, command: Sequence[str], memory_mb: int, **options: Any) -> None:
        self.process: subprocess.Popen[bytes]
        if sys.platform == "win32":
            # It starts suspended, or it could start another before it is in the job.
            flags = creation_flags() | subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
            self.process = subprocess.Popen(command, creationflags=flags, **options)
            self._job = _resume_in_job(self.process, memory_mb)
        else:
            self.process = subprocess.Popen(command, start_new_session=True, **options)

    def kill(self) -> None:
        if sys.platform == "win32":
            _end_job(self._job)
        else:
            # A group's id can't go to another process while any member is left.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)


def creation_flags() -> int:
    """For `subprocess`. Where we have no console, Windows would open a window for each program's."""
    if sys.platform == "win32":
        import ctypes

        return 0 if ctypes.windll.kernel32.GetConsoleWindow() else subprocess.CREATE_NO_WINDOW
    return 0


def own_python() -> str:
    """Not `pythonw.exe`: it has no console to hand on, so each program that it starts would open one."""
    folder, name = os.path.split(sys.executable)
    usual = os.path.join(folder, "python.exe")
    return usual if name.lower() == "pythonw.exe" and os.path.isfile(usual) else sys.executable


def lower_priority(niceness: int) -> None:
    """Windows favours the window in front by itself."""
    if sys.platform != "win32":
        os.nice(niceness)


def signal_that_ended(status: int) -> str | None:
    """Its name. A shell, or bubblewrap, reports one as 128 more than its number."""
    if sys.platform != "win32":
        with suppress(ValueError):
            return signal.Signals(-status if status < 0 else status - 128).name
    return None


if sys.platform == "win32":

    def _resume_in_job(process: "subprocess.Popen[bytes]", memory_mb: int) -> Any:
        import ctypes

        import pywintypes
        import win32job

        jobs: Any = win32job
        handle = int(vars(process)["_handle"])
        try:
            job = jobs.CreateJobObject(None, "")
            limits = jobs.QueryInformationJobObject(job, jobs.JobObjectExtendedLimitInformation)
            flags = jobs.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | jobs.JOB_OBJECT_LIMIT_PROCESS_MEMORY
            limits["BasicLimitInformation"]["LimitFlags"], limits["ProcessMemoryLimit"] = flags, memory_mb << 20
            jobs.SetInformationJobObject(job, jobs.JobObjectExtendedLimitInformation, limits)
            jobs.AssignProcessToJobObject(job, handle)
        except pywintypes.error as error:
            with process:
                process.kill()
            raise OSError(None, error.strerror, None, error.winerror) from None
        ctypes.windll.ntdll.NtResumeProcess(ctypes.c_void_p(handle))
        return job

    def _end_job(job: Any) -> None:
        """Waits, since their files can't be removed while any of its processes is left."""
        import win32job

        jobs: Any = win32job
        jobs.TerminateJobObject(job, 1)
        deadline = time.monotonic() + _ENDING_SECONDS
        while jobs.QueryInformationJobObject(job, jobs.JobObjectBasicAccountingInformation)["ActiveProcesses"]:
            if time.monotonic() > deadline:
                return
            time.sleep(0.01)
