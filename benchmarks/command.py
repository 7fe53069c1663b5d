"""Runs a command of the inspector, and ends its standard error with the process's peak memory."""

import resource
import sys
from pathlib import Path


def peak_bytes() -> int:
    if sys.platform == "linux":  # where `ru_maxrss` starts at the parent's peak
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    from inspector.__main__ import main

    try:
        main()
    except SystemExit as ended:
        if ended.code not in (0, 1):  # The doctor ends with 1 after a warning.
            raise
    print("peak", peak_bytes(), file=sys.stderr)
