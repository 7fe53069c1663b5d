"""The limits that a guest sets on its own process, and so on its children."""

import sys
from contextlib import suppress


def limit_memory(megabytes: int) -> None:
    if sys.platform != "win32":
        import resource

        # macOS refuses this limit.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
