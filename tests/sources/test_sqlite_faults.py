"""Things that happen to a SQLite file while it is open. Each gets a clear message, and then recovers by itself."""

import _thread
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from inspector.model.errors import CancelledError, SourceError
from inspector.model.store import ItemQuery
from tests.support.agents import Agent, open_storage, write
from tests.support.reading import contents, execute, opened
from tests.support.systems import WINDOWS, once_let_go

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
FLAT_OUT = """
import sys, threading
from langgraph.store.sqlite import SqliteStore

with SqliteStore.from_conn_string(sys.argv[1]) as store:
    written = 0
    waiting = threading.Thread(target=sys.stdin.read)
    waiting.start()
    print(flush=True)
    while waiting.is_alive():
        store.put(("live",), str(written), {"content": "x" * 500})
        written += 1
    print(written)
"""


def made(folder, text):
    with open_storage("sqlite", folder) as storage:
        Agent(storage).run(write("/a.md", text), write("/memories/m.md", text))
    return Path(storage.checkpoints_source), Path(storage.store_source)


def seen(sources):
    assert sources.checkpoints.log("t").head == sources.checkpoints.threads().rows[0].head
    return contents(sources.checkpoints.files("t").files)["/a.md"], next(sources.store.items(ItemQuery())).data


@pytest.fixture
def files(tmp_path):
    return made(tmp_path / "first", "one")


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile])
def test_replaced(files, tmp_path, put):
    with opened(*files) as sources:
        assert seen(sources) == (b"one", b"one")
        stamps = sources.checkpoints.stamp(), sources.store.stamp()
        for other, file in zip(made(tmp_path / "second", "two"), files, strict=True):
            once_let_go(put, other, file)
        assert sources.checkpoints.stamp() != stamps[0]
        assert sources.store.stamp() != stamps[1]
        assert seen(sources) == (b"two", b"two")


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (os.remove, "put it back"),
        (lambda file: os.truncate(file, 0), "emptied or replaced"),
        (lambda file: os.truncate(file, 6000), "damaged or cut short"),
        (lambda file: file.write_text("Some other program's notes. " * 100), "not a SQLite database"),
    ],
)
def test_harmed_and_put_back(files, harm, said):
    with opened(*files) as sources:
        seen(sources)
        for file in files:
            saved = file.read_bytes()
            once_let_go(harm, file)
            with pytest.raises(SourceError, match=said):
                seen(sources)
            assert file.exists() == (harm is not os.remove)
            file.write_bytes(saved)
            assert seen(sources) == (b"one", b"one")


def test_locked(files, monkeypatch):
    with opened(*files) as sources, closing(sqlite3.connect(files[1], check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with monkeypatch.context() as patch, pytest.raises(SourceError, match="locked by another program"):
            patch.setattr("inspector.sources.sqlite.database.BUSY_SECONDS", 0.05)
            seen(sources)

        monkeypatch.setattr("inspector.sources.sqlite.database.BUSY_SECONDS", 3600)
        threading.Timer(0.05, sources.cancellation.request).start()
        with pytest.raises(CancelledError):
            seen(sources)

        sources.cancellation.clear()
        threading.Timer(0.05, other.rollback).start()
        assert seen(sources) == (b"one", b"one")


def test_cancel_breaks_off_a_query(files):
    with opened(*files) as sources:
        threading.Timer(0.1, sources.cancellation.request).start()
        with pytest.raises(CancelledError):
            sources.store.database.query(ENDLESS)
        sources.cancellation.clear()
        assert seen(sources) == (b"one", b"one")


def test_ctrl_c_breaks_off_a_query(files, request):
    # Tests that a shell started in the background ignore the signal.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    with opened(*files) as sources, pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        sources.store.database.query(ENDLESS)


def test_what_a_crashed_writer_left_is_read_from_a_copy_that_has_no_name(files, tmp_path, monkeypatch):
    scratch, crashed = tmp_path / "scratch", tmp_path / "crashed.sqlite"
    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with closing(sqlite3.connect(files[1])) as writer:
        writer.execute("PRAGMA cache_size = 1")
        writer.execute("UPDATE store SET value = zeroblob(1000000)")
        for suffix in ("", "-journal"):
            shutil.copyfile(f"{files[1]}{suffix}", f"{crashed}{suffix}")
    left = crashed.read_bytes()
    with opened(files[0], crashed) as sources:
        assert WINDOWS or not list(scratch.iterdir())  # where an open file keeps its name
        assert seen(sources) == (b"one", b"one")
    assert not list(scratch.iterdir())
    assert crashed.read_bytes() == left


def fill(store):
    execute(
        store,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 25000)"
        " INSERT INTO store (prefix, key, value) SELECT 'old.' || (i % 3000), i, '{}' FROM n",
    )


@contextmanager
def writing_flat_out(store):
    """Afterwards, checks that the writer saw no error and lost no write."""
    command, pipe = [sys.executable, "-c", FLAT_OUT, store], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as writer:
        writer.stdout.readline()
        yield writer
        written, complaints = writer.communicate(b"stop")
    assert (writer.returncode, complaints) == (0, b"")
    assert execute(store, "SELECT count(*) FROM store WHERE prefix = 'live'") == [(int(written),)] != [(0,)]


def test_agent_that_writes_flat_out_sees_no_error(files):
    fill(files[1])
    with opened(files[1]) as sources, writing_flat_out(files[1]) as writer:
        store = sources.store
        half_read = store.items(ItemQuery(("old",)))
        next(half_read)
        stamps = set()
        while len(stamps) < 3 and writer.poll() is None:
            stamps.add(store.stamp())
            assert sum(count.items for count in store.namespaces()) > 25000
            assert not list(store.items(ItemQuery(expired_only=True)))
            assert sum(1 for _ in store.items(ItemQuery(("old",)), limit=3000)) == 3000
        assert sum(1 for _ in half_read) == 24999
