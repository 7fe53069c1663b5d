"""A worker of its own for trying things, so that a server that doesn't answer holds up nothing else."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inspector.ui.shell import Shell
from inspector.worker.client import Worker


@asynccontextmanager
async def trial_worker(shell: Shell) -> AsyncIterator[Worker]:
    """It opens no connection by itself, so it works even while the open one is down."""
    worker = Worker()
    worker.language = shell.clicks.language
    try:
        yield worker
    finally:
        closing = shell.start(worker.close())
        # The window itself is closing, and takes no more tasks.
        if closing.cancelling():
            await worker.close()
