"""The window when things go wrong under it: it says why, and recovers without a restart."""

import os
from functools import partial

from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from inspector.model.address import StoreAddress
from inspector.model.subjects import Entry
from inspector.ui.widgets.rows import RowList
from tests.cleanup.stores import open_bench
from tests.sources.test_postgres_faults import stopped
from tests.sources.test_sqlite_faults import fill, made, writing_flat_out
from tests.support import systems
from tests.support.agents import Agent, open_storage, write
from tests.support.postgres import PostgresServer, execute
from tests.support.systems import posix_only
from tests.worker import jobs

BOX = "Search paths and contents"


def test_a_worker_dies(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "a"))
    window.open(*sqlite_storage.sources)
    for worker in (window.shell.clicks, window.shell.jobs):
        systems.kill(window.until(lambda worker=worker: worker.pid))
    window.wait(0.2)
    agent.run(write("/b.md", "b"))
    window.press("F5")
    assert [row.split(",")[0] for row in window.rows("State")] == ["a.md", "b.md"]


@posix_only("way to move a file that the agent has open")
def test_a_store_is_deleted_and_put_back(window, sqlite_storage, tmp_path):
    sqlite_storage.store.put(("a",), "/k.md", {"content": "x"})
    Agent(sqlite_storage).run(write("/a.md", "a"))
    window.open(*sqlite_storage.sources)
    os.rename(sqlite_storage.store_source, tmp_path / "away")
    window.press("F5")
    assert "store.sqlite" in window.text() and "put it back" in window.text()
    assert window.rows("State") == ["a.md, 1 B"]
    assert not os.path.exists(sqlite_storage.store_source)
    os.rename(tmp_path / "away", sqlite_storage.store_source)
    window.press("F5")
    assert window.rows("Store")[0] == "a, 1 entry"


def test_postgres_restarts_while_following(window, tmp_path):
    with PostgresServer() as server:
        url = server.create_database()
        with open_storage("postgres", tmp_path, url) as storage:
            Agent(storage).run(write("/a.md", "a"))
        window.open(url)
        window.click("Follow")
        server.stop()
        window.until(lambda: "still trying" in window.text())
        server.start()
        with open_storage("postgres", tmp_path, url) as storage:
            Agent(storage).run(write("/b.md", "b"), thread="after", prompt="After")
        window.until(lambda: "still trying" not in window.text() and "Can't" not in window.text())
        window.until(lambda: window.rows("Threads")[0] == "After after")


def test_postgres_stalls_and_comes_back(window, tmp_path):
    with PostgresServer() as server:
        with open_bench("postgres", tmp_path, server.url) as bench:
            bench.put("n", "k")
        window.open(server.url)
        window.run(window.shell.clicks.call(jobs.lose_patience_quickly))
        backends = execute(server.url, "SELECT pid FROM pg_stat_activity WHERE application_name = 'memory-inspector'")
        postmaster = int(execute(server.url, "SELECT pg_read_file('postmaster.pid')")[0][0].split()[0])
        with stopped(postmaster, *(pid for (pid,) in backends)):
            window.shell.refresh()
            window.until(lambda: "stopped answering" in window.text())
        window.press("F5")
        assert "stopped answering" not in window.text() and window.rows("Store")[0] == "n, 1 entry"


def test_every_control_has_a_name(window, sqlite_storage):
    Agent(sqlite_storage).run(*(write(f"{prefix}/a.md", "a") for prefix in ("", "/memories", "/workspace")))
    window.open(*sqlite_storage.sources)
    window.press("Ctrl+]")
    unnamed = set()
    for name in window.main.panels:
        window.main.show_panel(name)
        window.settle()
        for widget in filter(QWidget.isVisible, window.main.findChildren(QWidget)):
            is_control = isinstance(
                widget, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QPlainTextEdit
            )
            is_inner = isinstance(widget.parent(), QLineEdit | QAbstractItemView) or widget.objectName().startswith(
                "qt_"
            )
            text = isinstance(widget, QAbstractButton) and widget.text()
            if is_control and not (is_inner or text or widget.accessibleName()):
                unnamed.add(f"{name}: {widget} in {widget.parent()}")
    assert unnamed == set()


def test_a_worker_dies_in_the_middle_of_a_search(window, sqlite_storage):
    sqlite_storage.store.put(("a",), "/k.md", {"content": "needle"})
    window.open(sqlite_storage.store_source)
    process_id = window.run(window.shell.jobs.call(jobs.process_id))
    systems.suspend(process_id)
    window.find(BOX).insert("needle")
    window.until(lambda: window.shell.tasks.busy)
    window.wait(0.4)
    systems.kill(process_id)
    window.until(lambda: "stopped; try again" in window.text())
    window.find(BOX).setFocus()
    window.press("Return")
    assert window.rows("Search results")[1] == "1: needle"


def test_a_store_is_cut_short_and_then_replaced(window, tmp_path):
    files = [made(tmp_path / text, text)[1] for text in ("one", "longer")]
    window.open(files[0])
    os.truncate(files[0], 6000)
    window.press("F5")
    assert "damaged or cut short" in window.text()
    os.replace(files[1], files[0])
    window.press("F5")
    assert "cut short" not in window.text()
    assert window.rows("Store")[-1].startswith("/m.md, 6 B")


def test_an_agent_writes_flat_out_while_we_browse_search_and_follow(window, tmp_path):
    store = made(tmp_path, "needle")[1]
    fill(store)
    window.open(store)
    window.click("Follow")
    views = partial(window.main.findChildren, RowList)
    with writing_flat_out(store):
        window.until(lambda: any(row.startswith("live") for row in window.rows("Store")))
        window.shell.go(subject=Entry(StoreAddress(("live",), "0")))
        window.until(lambda: "500 B" in window.text())
        window.find(BOX).insert("needle")
        window.until(lambda: any(view.accessibleName() == "Search results" and view.rows for view in views()))
        assert not window.errors and "locked" not in window.text()
