"""Closing the window in the middle of a job: the database is let go, and no process, file or row is left or lost."""

import multiprocessing
import time

import psycopg
import pytest

from inspector.api.cleanup import history
from inspector.model.cleanup import Expired
from inspector.ui.cleanup import preview_deletion
from inspector.ui.cleanup.export_dialog import ExportDialog
from inspector.ui.cleanup.undo_dialog import UndoDialog
from tests.cleanup.stores import delete, open_bench
from tests.support.reading import opened
from tests.support.window import WindowDriver

ITEMS = 2_100  # two batches
OURS = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'memory-inspector'"


@pytest.fixture
def bench(tmp_path, postgres_url):
    with open_bench("postgres", tmp_path, postgres_url) as bench:
        bench.sql(
            "INSERT INTO store (prefix, key, value, expires_at)"
            f" SELECT 'n', i, '{{}}', '2001-01-01' FROM generate_series(10001, {10000 + ITEMS}) i"
        )
        yield bench


@pytest.fixture
def other(bench):
    """Another program, whose open transaction keeps a job from finishing."""
    with psycopg.connect(bench.source) as connection:
        yield connection
        connection.rollback()


@pytest.fixture
def window(qt_loop, qtbot, bench, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    driver = WindowDriver(qt_loop)
    driver.open(bench.source)
    yield driver
    if driver.shell.clicks.pid:
        driver.close()


def close_and_check(window, bench, folder):
    process_ids = {window.shell.clicks.pid, window.shell.jobs.pid} - {None}
    workers = [child for child in multiprocessing.active_children() if child.pid in process_ids]
    window.close()
    assert [worker.exitcode for worker in workers] == [0] * len(process_ids)
    deadline = time.monotonic() + 30
    while bench.sql(OURS):
        assert time.monotonic() < deadline
    assert not list(folder.iterdir())


def confirm(window):
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    window.dialog().ok.click()


def search(window, _):
    window.find("Search paths and contents").insert("anything")


def export(window, folder):
    dialog = ExportDialog(window.shell, ())
    dialog.path.setText(str(folder / "out.jsonl"))
    dialog.present()
    dialog.format.select("lines")
    confirm(window)


@pytest.mark.parametrize(
    "start", [search, lambda window, _: window.main.show_panel("doctor"), export], ids=["search", "doctor", "export"]
)
def test_while_it_reads(window, bench, other, tmp_path, start):
    other.execute("LOCK TABLE store")
    start(window, tmp_path)
    window.until(lambda: bench.sql(f"{OURS} AND wait_event_type = 'Lock'"))
    close_and_check(window, bench, tmp_path)


def test_while_it_purges(window, bench, other, tmp_path):
    before = bench.dump()
    other.execute("SELECT 1 FROM store WHERE key = %s FOR UPDATE", [str(10000 + ITEMS)])
    preview_deletion(window.shell, Expired())
    confirm(window)
    window.until(lambda: len(bench.names()) < ITEMS)
    close_and_check(window, bench, tmp_path)
    other.rollback()
    with opened(bench.source) as sources:
        (change,) = history.list_changes(sources).changes
        assert 0 < history.undo(sources, change.id).done < ITEMS
    assert bench.dump() == before


def test_while_it_undoes(window, bench, other, tmp_path):
    before = bench.dump()
    with opened(bench.source) as sources:
        change_id = delete(sources, Expired()).undo_id
    other.execute("INSERT INTO store (prefix, key, value) VALUES ('n', %s, '{}')", [str(10000 + ITEMS)])
    UndoDialog(window.shell, change_id).present()
    confirm(window)
    window.until(bench.names)
    close_and_check(window, bench, tmp_path)
    other.rollback()
    with opened(bench.source) as sources:
        assert 0 < history.undo(sources, change_id).done < ITEMS
    assert bench.dump() == before
