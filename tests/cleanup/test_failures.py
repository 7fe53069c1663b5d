import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import psycopg
import pytest

from inspector.api.cleanup import deleting
from inspector.cleanup.undo_file import BATCH, UndoFile
from inspector.model.cleanup import Expired, Ticks
from inspector.model.errors import SourceError
from tests.cleanup.crashing import crashing
from tests.support.agents import Agent, write
from tests.support.reading import execute, opened
from tests.support.systems import posix_only

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr("inspector.sources.sql.writing.connection.PATIENCE_SECONDS", 0.2)


def fill(bench, expired=5):
    for number in range(expired):
        bench.put("n", str(number), expires_in=-5)
    bench.put("n", "live", expires_in=500)
    return bench.dump()


def undo_everything(cli, bench):
    for change in cli("changes", bench.source, "--json").json:
        assert cli("undo", bench.source, "--id", change["id"]).exit_code == 0
        cli("changes", "--forget", change["id"])


def test_a_purge_killed_at_any_step_loses_nothing(ttl_bench, cli):
    original, left = fill(ttl_bench), set()
    with crashing() as killed:
        for step in count():
            if not killed(step, "purge", ttl_bench.source, "--yes"):
                break
            undone_later = cli("changes", ttl_bench.source, "--json").json
            left.add(sum(change["count"] for change in undone_later))
            undo_everything(cli, ttl_bench)
            assert ttl_bench.dump() == original, step
    assert step > 25
    assert left == {0, 2, 4, 5}


def test_an_undo_killed_at_any_step_can_be_finished(ttl_bench, cli, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 2)
    original = fill(ttl_bench)
    with crashing() as killed:
        for step in count():
            change = cli("purge", ttl_bench.source, "--yes", "--json").json["undo"]
            if not killed(step, "undo", ttl_bench.source, "--id", change):
                break
            undo_everything(cli, ttl_bench)
            assert ttl_bench.dump() == original, step
    assert step > 12


def test_a_full_disk_stops_the_purge_before_unsaved_rows_go(ttl_bench, cli, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 2)
    original, sync, batches = fill(ttl_bench), os.fsync, count()
    append = UndoFile.append

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def full_after_one_batch(self, kind, *args, **options):
        patch.setattr(os, "fsync", full if kind == BATCH and next(batches) else sync)
        append(self, kind, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(UndoFile, "append", full_after_one_batch)
        result = cli("purge", ttl_bench.source, "--yes")
    assert result.exit_code == 2
    assert "No space left on device" in result.stderr
    assert "Deleted before that: 2 of 5" in result.stderr
    assert len(ttl_bench.names()) == 4
    undo_everything(cli, ttl_bench)
    assert ttl_bench.dump() == original


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_database_that_cannot_be_written_for_lack_of_room_loses_nothing(sqlite_bench, cli):
    import resource

    original = fill(sqlite_bench)
    result = subprocess.run(
        [sys.executable, "-B", "-m", "inspector", "purge", sqlite_bench.source, "--yes"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "free some space" in result.stderr
    assert sqlite_bench.dump() == original


def test_a_locked_database_says_so(ttl_bench, cli):
    original = fill(ttl_bench)
    sqlite = ttl_bench.kind == "sqlite"
    with closing((sqlite3 if sqlite else psycopg).connect(ttl_bench.source)) as other:
        other.execute("UPDATE store SET ttl_minutes = 1 WHERE key = '3'")
        result = cli("purge", ttl_bench.source, "--yes")
    assert (result.exit_code, ttl_bench.dump()) == (2, original)
    assert "is locked by another program" in result.stderr


def test_a_role_needs_delete_and_no_more(postgres_bench, postgres_server, cli):
    original = fill(postgres_bench)
    url = postgres_server.create_reader(postgres_bench.source)
    result = cli("purge", url, "--yes")
    assert (result.exit_code, postgres_bench.dump(), cli("changes", "--json").json) == (2, original, [])
    assert "use a role with DELETE" in result.stderr

    postgres_bench.sql(f"GRANT DELETE ON store, store_vectors TO {psycopg.conninfo.conninfo_to_dict(url)['user']}")
    assert cli("purge", url, "--yes", "--json").json["deleted"] == 5
    undo_everything(cli, postgres_bench)
    assert postgres_bench.dump() == original


def test_a_cascade_that_undo_could_not_restore_is_refused(postgres_bench, cli):
    fill(postgres_bench)
    postgres_bench.sql("CREATE TABLE tags (p text, k text, FOREIGN KEY (p, k) REFERENCES store ON DELETE CASCADE)")
    assert "table tags" in cli("purge", postgres_bench.source, "--yes").stderr
    assert len(postgres_bench.names()) == 6


@posix_only("way to delete a file that the agent has open")
def test_a_file_that_has_gone_is_not_created(sqlite_bench):
    fill(sqlite_bench)
    with opened(sqlite_bench.source) as sources:
        preview = deleting.preview(sources, Expired())
        os.unlink(sqlite_bench.source)
        with pytest.raises(SourceError, match="check that it exists"):
            deleting.apply(sources, preview.id, Ticks())
    assert not os.path.exists(sqlite_bench.source)


def test_a_folder_of_thread_databases_says_what_to_open(sqlite_storage, cli, tmp_path):
    Agent(sqlite_storage).run(write("/a.md", "a"))
    (tmp_path / "threads").mkdir()
    execute(sqlite_storage.checkpoints_source, "VACUUM INTO ?", [str(tmp_path / "threads/t.db")])
    refused = cli("delete-threads", f"threads:{tmp_path / 'threads'}", "--thread", "t", "--yes")
    assert (refused.exit_code, "open the one file that holds it" in refused.stderr) == (2, True)
