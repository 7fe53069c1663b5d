"""However a worker is ended, its jobs tidy up and it goes."""

import os
import signal
import socket

import pytest

from inspector.model.connection import Connection
from inspector.worker.process import start_process
from inspector.worker.wire import HEADER, Request, frame
from tests.support.systems import WINDOWS
from tests.worker import jobs
from tests.worker.test_worker import with_worker


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "half a request", "a request of another release"])
def test_a_worker_tidies_up_and_ends(tmp_path, ending):
    if WINDOWS and ending.startswith("SIG"):
        pytest.skip("Windows has no signals that a process can catch from another.")
    farewell = tmp_path / "farewell"
    request = frame(Request(0, Connection(), 0, None, jobs.count_until_closed, (str(farewell),), {}))
    worker, ours = start_process()
    with ours:
        try:
            ours.sendall(request)
            assert ours.recv(HEADER.size)
            if ending == "half a request":
                ours.sendall(request[:-20])
                ours.shutdown(socket.SHUT_WR)
            elif ending == "a request of another release":
                ours.sendall(request.replace(b"count_until_closed", b"count_until_opened"))
            else:
                os.kill(worker.pid, getattr(signal, ending))
            worker.join(60)
            assert (worker.exitcode, farewell.read_text()) == (0, "tidied")
        finally:
            worker.kill()


def test_only_a_worker_limits_the_size_of_a_value():
    async def scenario(worker):
        assert "only values of up to 200 MB" in await worker.call(jobs.decoded_size, 200_000_001)

    with_worker(scenario)
    assert jobs.decoded_size(None, 200_000_001) == 200_000_001
