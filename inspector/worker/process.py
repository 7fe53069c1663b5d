"""Starting a worker's process. It imports little, so that the window can start one before it loads anything else."""

import multiprocessing
import socket
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from inspector.system.garbage import collect_rarely
from inspector.system.processes import lower_priority

# With both workers busy on two cores, the window must still get its turn to paint.
_NICENESS = 5


class WorkerProcess(NamedTuple):
    process: BaseProcess
    channel: socket.socket


def start_process() -> WorkerProcess:
    ours, theirs = socket.socketpair()
    with theirs:
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
    return WorkerProcess(process, ours)


def _serve(channel: socket.socket) -> None:
    lower_priority(_NICENESS)
    collect_rarely()
    from inspector.worker.server import serve  # Neither side imports the other's modules.

    serve(channel)
