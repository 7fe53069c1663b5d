"""The window when things go wrong under it: it says why, and recovers without a restart."""

import os
import signal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel, QLineEdit, QPlainTextEdit, QWidget

from tests.support.agents import Agent, open_storage, write
from tests.support.postgres import PostgresServer

MARKUP = "<img src=x><b>&\x1b[31m"


def test_a_worker_dies(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "a"))
    window.open(*sqlite_storage.sources)
    for worker in (window.shell.clicks, window.shell.jobs):
        os.kill(window.until(lambda worker=worker: worker.pid), signal.SIGKILL)
    window.wait(0.2)
    agent.run(write("/b.md", "b"))
    window.press("F5")
    assert [row.split(",")[0] for row in window.rows("Thread files")] == ["a.md", "b.md"]


def test_a_store_is_deleted_and_put_back(window, sqlite_storage, tmp_path):
    sqlite_storage.store.put(("a",), "/k.md", {"content": "x"})
    Agent(sqlite_storage).run(write("/a.md", "a"))
    window.open(*sqlite_storage.sources)
    os.rename(sqlite_storage.store_source, tmp_path / "away")
    window.press("F5")
    assert "store.sqlite" in window.text() and "put it back" in window.text()
    assert window.rows("Thread files") == ["a.md, 1 B"]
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


def test_stored_markup_stays_text_and_every_control_has_a_name(window, sqlite_storage):
    calls = [write(f"{prefix}/{MARKUP}.md", MARKUP) for prefix in ("", "/memories", "/workspace")]
    Agent(sqlite_storage).run(*calls, thread=MARKUP, prompt=MARKUP)
    window.open(*sqlite_storage.sources)
    window.press("Ctrl+]")
    unnamed, marked_up = set(), set()
    for name in window.main.panels:
        window.main.show_panel(name)
        window.settle()
        for widget in filter(QWidget.isVisible, window.main.findChildren(QWidget)):
            if "<img" in widget.toolTip() or "\x1b" in widget.toolTip():
                marked_up.add(widget.toolTip())
            if isinstance(widget, QLabel) and (
                widget.textFormat() != Qt.TextFormat.PlainText or "\x1b" in widget.text()
            ):
                marked_up.add(widget.text())
            is_control = isinstance(
                widget, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QPlainTextEdit
            )
            is_inner = isinstance(widget.parent(), QLineEdit | QAbstractItemView) or widget.objectName().startswith(
                "qt_"
            )
            text = isinstance(widget, QAbstractButton) and widget.text()
            if is_control and not (is_inner or text or widget.accessibleName()):
                unnamed.add(f"{name}: {widget} in {widget.parent()}")
    assert (marked_up, unnamed) == (set(), set())
