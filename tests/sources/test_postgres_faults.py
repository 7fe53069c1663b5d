"""A server that restarts, stalls or refuses. Each gets a clear message, and then recovers by itself."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from inspector.api.cleanup import history
from inspector.model.cleanup import Expired
from inspector.model.connection import Connection
from inspector.model.errors import CancelledError, SourceError
from inspector.sources.cancellation import Cancellation
from inspector.sources.opening import open_sources
from inspector.sources.postgres.writing import PostgresWriter
from tests.cleanup.stores import delete, open_bench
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


def frozen(sources, *, whole_server):
    (backend,) = sources.store.database.query("SELECT pg_backend_pid()")[0]
    lock_file = sources.store.database.query("SELECT pg_read_file('postmaster.pid')")[0][0]
    return stopped(backend, int(lock_file.split()[0])) if whole_server else stopped(backend)


@contextmanager
def stopped(*processes):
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


def test_cancel_works_while_a_stalled_server_is_being_checked_on(sources, monkeypatch):
    monkeypatch.setattr("inspector.sources.postgres.watched_connection.SILENCE_SECONDS", 0)

    def never_answers(_):
        sources.cancellation.request()
        answered.wait()

    answered = threading.Event()
    with monkeypatch.context() as patch, pytest.raises(CancelledError):
        patch.setattr("inspector.sources.postgres.watched_connection.WatchedConnection._server_answers", never_answers)
        sources.store.database.query(SLEEP)
    answered.set()


def test_connecting_can_be_cancelled_and_leaves_no_connection(server, sources):
    cancellation = Cancellation()
    with frozen(sources, whole_server=True), pytest.raises(CancelledError):
        threading.Timer(0.1, cancellation.request).start()
        open_sources(Connection((f"{server.url}?connect_timeout=3600&application_name=late",)), cancellation)
    while postgres.execute(server.url, "SELECT 1 FROM pg_stat_activity WHERE application_name = 'late'"):
        pass


@pytest.mark.parametrize("step", ["delete", "_commit"])
def test_a_restart_in_the_middle_of_a_purge_loses_nothing(server, tmp_path, monkeypatch, step):
    url = server.create_database()
    with open_bench("postgres", tmp_path, url) as bench:
        for key in "abc":
            bench.put("n", key, expires_in=-5)
    before, real = bench.dump(), getattr(PostgresWriter, step)

    def restarting(writer, *arguments):
        if len(bench.names()) == 2:
            server.restart()
        return real(writer, *arguments)

    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 1)
    with opened(url) as sources:
        with monkeypatch.context() as patch, pytest.raises(SourceError, match=r"Can't reach .* before that: 1 of 3"):
            patch.setattr(PostgresWriter, step, restarting)
            delete(sources, Expired())
        (change,) = history.list_changes(sources).changes
        assert history.undo(sources, change.id).done == 1
    assert bench.dump() == before


def test_stalled_server_is_given_up_on(sources, monkeypatch):
    monkeypatch.setattr("inspector.sources.postgres.watched_connection.SILENCE_SECONDS", 1)
    with frozen(sources, whole_server=True), pytest.raises(SourceError, match="stopped answering"):
        sources.checkpoints.threads()


def test_slow_query_on_a_live_server_is_waited_for(sources, monkeypatch):
    monkeypatch.setattr("inspector.sources.postgres.watched_connection.SILENCE_SECONDS", 1)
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
