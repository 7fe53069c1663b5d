"""A server that restarts, stalls or refuses. Each gets a clear message, and then recovers by itself."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from inspector.model.errors import CancelledError, SourceError
from tests.support import postgres
from tests.support.agents import Agent, open_storage, write
from tests.support.reading import opened

SLEEP = "SELECT pg_sleep(600)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with postgres.PostgresServer() as server:
        with open_storage("postgres", tmp_path_factory.mktemp("faults"), server.url) as storage:
            Agent(storage).run(write("/a.md", "a"))
        yield server


@pytest.fixture
def sources(server):
    with opened(server.url) as sources:
        yield sources
        sources.cancellation.clear()
        assert list(sources.checkpoints.files("t").files) == ["/a.md"]


def sleepers(server):
    return postgres.execute(server.url, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")


@contextmanager
def sleeping(server, sources):
    with ThreadPoolExecutor() as pool:
        query = pool.submit(sources.store.database.query, SLEEP)
        while not sleepers(server):
            assert not query.done()
        try:
            yield query
        finally:
            sources.cancellation.request()


@contextmanager
def frozen(sources, *, whole_server):
    (backend,) = sources.store.database.query("SELECT pg_backend_pid()")[0]
    lock_file = sources.store.database.query("SELECT pg_read_file('postmaster.pid')")[0][0]
    processes = [backend, int(lock_file.split()[0])] if whole_server else [backend]
    for process in processes:
        os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.kill(process, signal.SIGCONT)


def test_restart_between_queries_goes_unnoticed(server, sources):
    server.restart()
    assert sources.checkpoints.threads().total == 1


def test_shutdown_in_the_middle_of_a_query(server, sources):
    with sleeping(server, sources) as query:
        server.stop()
        try:
            with pytest.raises(SourceError, match="check that it is running"):
                query.result()
        finally:
            server.start()


def test_cancel_ends_the_query_in_the_database_and_keeps_the_connection(server, sources):
    backend = sources.store.database.query("SELECT pg_backend_pid()")
    with sleeping(server, sources) as query:
        sources.cancellation.request()
        with pytest.raises(CancelledError):
            query.result()
    sources.cancellation.clear()
    assert sleepers(server) == []
    assert sources.store.database.query("SELECT pg_backend_pid()") == backend


@pytest.mark.parametrize("whole_server", [False, True])
def test_cancel_works_on_a_stalled_server(sources, whole_server):
    with frozen(sources, whole_server=whole_server), pytest.raises(CancelledError):
        threading.Timer(0.1, sources.cancellation.request).start()
        sources.checkpoints.threads()


def test_stalled_server_is_given_up_on(sources, monkeypatch):
    monkeypatch.setattr("inspector.sources.postgres.patience.SILENCE_SECONDS", 1)
    with frozen(sources, whole_server=True), pytest.raises(SourceError, match="stopped answering"):
        sources.checkpoints.threads()


def test_slow_query_on_a_live_server_is_waited_for(sources, monkeypatch):
    monkeypatch.setattr("inspector.sources.postgres.patience.SILENCE_SECONDS", 1)
    assert sources.store.database.query("SELECT 7 FROM pg_sleep(1.3)") == [(7,)]


def test_refusals_name_the_cause_and_hide_the_password(server, cli):
    wrong_password = postgres.with_login(server.url, "postgres", "hunter2")
    server.stop()
    try:
        down = cli("threads", wrong_password)
    finally:
        server.start()
    for result, said in (
        (down, "check that it is running"),
        (cli("threads", wrong_password), "refused the password"),
        (cli("threads", server.url + "_typo"), "does not exist"),
        (cli("threads", server.create_database()), "no LangGraph tables"),
        (cli("threads", server.url, "--schema=other"), "try 'public'"),
    ):
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert said in result.stderr
        assert "hunter2" not in result.stderr
        assert server.password not in result.stderr
