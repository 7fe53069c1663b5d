"""What has gone wrong on one system, tried on whichever this is."""

import os
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

import inspector
from inspector.sandbox.guest import system as guest
from inspector.sources.cancellation import Cancellation
from inspector.sources.sqlite.database import SqliteDatabase
from inspector.system.locks import lock_file
from inspector.system.paths import verbatim_path
from inspector.system.processes import ProcessTree
from inspector.system.scratch import scratch_folder
from tests.sandbox.runs import agent_from, landing, run, write
from tests.support.reading import execute
from tests.support.systems import WINDOWS, WINE, eventually, is_running, not_on_wine, windows_only

PROGRAM = [sys.executable, "-m", "inspector"]
HOLDER = """
import sys
from inspector.system.locks import lock_file
from inspector.system.scratch import scratch_folder

with open(sys.argv[1], "r+b") as file, scratch_folder() as folder:
    (folder / "copy").touch(0o400)
    print(lock_file(file.fileno()), folder, flush=True)
    input()
"""
AGENT = """
import getpass, pathlib, sqlite3
from deepagents import create_deep_agent
from deepagents.backends import FilesystemBackend

here = pathlib.Path({folder!r})
print("read", *sqlite3.connect((here / "app.db").as_uri(), uri=True).execute("SELECT name FROM users").fetchone())
print("user", getpass.getuser())
agent = create_deep_agent("anthropic:any", backend=FilesystemBackend(here / "workspace", virtual_mode=True))
"""


@pytest.fixture
def store(sqlite_storage):
    sqlite_storage.store.put(("a",), "/k.md", {"content": "prefs: 短"})
    return sqlite_storage.store_source


def test_an_argument_is_never_expanded_and_any_text_is_printed(store, tmp_path):
    (tmp_path / "prefs.txt").touch()
    found = subprocess.check_output([*PROGRAM, "search", store, "--regex", "--text", "prefs.*"], cwd=tmp_path)
    assert "prefs: 短" in found.decode()


@not_on_wine("a GetFinalPathNameByHandle that takes long paths")
def test_a_database_at_a_long_path_is_read_changed_and_exported(store, tmp_path, cli):
    folder = tmp_path.joinpath(*["folder" * 10] * 5)
    os.makedirs(verbatim_path(folder))
    execute(store, "VACUUM INTO ?", [verbatim_path(folder / "store.sqlite")])
    for path in {str(folder / "store.sqlite"), verbatim_path(folder / "store.sqlite")}:
        assert [item["key"] for item in cli("items", path, "--json").json] == ["/k.md"]
    assert cli("export", path, "--namespace=a", "--to", folder / "out").exit_code == 0
    assert Path(verbatim_path(folder / "out" / "k.md")).read_bytes().decode() == "prefs: 短"
    assert cli("purge", path, "--namespace=a", "--all", "--yes").exit_code == 0
    assert cli("items", path, "--json").json == []


def test_a_database_that_is_shown_can_be_deleted(store, tmp_path):
    execute(store, "VACUUM INTO ?", [str(shown := tmp_path / "shown.sqlite")])

    def deleted():
        with suppress(PermissionError):
            shown.unlink()
        return not shown.exists()

    with inspector.open(shown) as memory:
        assert [item.key for item in memory.items()] == ["/k.md"]
        assert eventually(deleted)


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_a_database_that_was_let_go_is_stamped_by_its_commits(tmp_path, monkeypatch, mode):
    monkeypatch.setattr("inspector.sources.sqlite.database.OPEN_FILES_STAY", True)
    monkeypatch.setattr("inspector.sources.sqlite.resting.IDLE_SECONDS", 0.01)
    path = tmp_path / "a.sqlite"
    with (
        closing(sqlite3.connect(path, isolation_level=None)) as agent,
        closing(SqliteDatabase(path, Cancellation())) as ours,
    ):
        agent.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE t (n); INSERT INTO t VALUES (0)")
        stamps = set()
        for number in range(1, 20):
            agent.execute("UPDATE t SET n = ?", [number])
            stamps.add(ours.stamp())
            assert ours.query("SELECT n FROM t") == [(number,)]
            assert eventually(lambda: ours._connection is None)
            stamps.add(ours.stamp())
            assert len(stamps) == number


def test_a_killed_process_leaves_neither_its_lock_nor_its_scratch_folder(tmp_path, monkeypatch):
    (locked := tmp_path / "locked").write_text("readable")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("inspector.system.scratch._YOUNG_SECONDS", -60)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    tree = ProcessTree([sys.executable, "-c", HOLDER, locked], 512, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes)
    with tree.process as holder, locked.open("r+b") as file:
        took, _, folder = holder.stdout.readline().strip().partition(" ")
        with scratch_folder():
            assert (took, lock_file(file.fileno()), file.read(), os.path.isdir(folder)) == (
                "True",
                False,
                b"readable",
                True,
            )
        tree.kill()
        holder.wait()
        with scratch_folder():
            assert (lock_file(file.fileno()), os.path.isdir(folder)) == (True, False)


def test_a_tree_ends_with_a_child_whose_parent_has_gone():
    parent = (
        "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid)"
    )
    tree = ProcessTree([sys.executable, "-c", parent], 512, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    with tree.process as process:
        child = int(process.stdout.readline())
        process.wait()
        tree.kill()
    assert eventually(lambda: not is_running(child))


def test_with_no_os_sandbox_an_agent_has_its_user_and_its_database_and_each_write_counts_once(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")
    for name in ("USERNAME",) if WINDOWS else ("USER", "LOGNAME"):
        monkeypatch.setenv(name, "ada")
    (tmp_path / "workspace").mkdir()
    execute(tmp_path / "app.db", "CREATE TABLE users AS SELECT 'alice' AS name")
    events = run(write("/a.md", "one"), agent=agent_from(tmp_path, AGENT.format(folder=str(tmp_path))))
    events.assert_clean()
    assert list(map(landing, events.writes)) == ["disk /a.md"]
    assert {"read alice", "user ada"} <= set(events.log)
    assert not list((tmp_path / "workspace").iterdir())
    # Wine accepts the limit, and ignores it.
    assert ("doesn't enforce the run's memory limit" in events.notices) == (WINE or sys.platform == "darwin")


def test_a_limit_that_was_not_set_is_seen_to_be_exceeded():
    assert guest.can_exceed(64)


@windows_only
def test_the_window_starts_with_no_console(store, tmp_path):
    launcher = Path(sysconfig.get_path("scripts"), "memory-inspector-window.exe")
    header = int.from_bytes((data := launcher.read_bytes())[60:64], "little")
    assert data[header + 92] == 2, "the subsystem of programs that get no console"
    subprocess.run(
        [launcher, store, "--screenshot", tmp_path / "a.png"], check=True, creationflags=subprocess.DETACHED_PROCESS
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
