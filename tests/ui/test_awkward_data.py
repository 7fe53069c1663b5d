"""Every panel, every row and every command, on content and folders that are meant to trip them."""

import json
import os
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QMenu, QWidget

from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.cleanup import ChosenItems, ChosenThreads
from inspector.model.subjects import Entry, Moment
from inspector.ui.cleanup import preview_deletion
from inspector.ui.cleanup.export_dialog import ExportDialog
from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, edit, task, write

MARKUP = "=1+1<img src=x>![a](x)&\x1b]0;\a\u202e"
USER = ("users", "alice", "memories")
BOX = "Search paths and contents"


def acted_on(window):
    """The texts in view that Qt would read as markup, or that keep a character which acts on what follows."""
    rich, plain = [], []
    for widget in filter(QWidget.isVisible, window.main.findChildren(QWidget)):
        rich.append(widget.toolTip())
        plain.append(widget.windowTitle())
        if isinstance(widget, QLabel):
            (plain if widget.textFormat() == Qt.TextFormat.PlainText else rich).append(widget.text())
        elif isinstance(widget, QAbstractButton):
            plain.append(widget.text())
        elif isinstance(widget, QComboBox):
            plain += map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QMenu):
            plain += map(QAction.text, widget.actions())
        elif isinstance(widget, RowList):
            model = widget.model()
            rich += (model.index(row, 0).data(Qt.ItemDataRole.ToolTipRole) or "" for row in range(model.rowCount()))
    return {text for text in rich if "<img" in text} | {text for text in rich + plain if {*text} & {*"\x1b\a\u202e"}}


def tour(window):
    """Shows each panel, and picks the first and last row of each list. Yields wherever there is something new."""
    for name in window.main.panels:
        window.main.show_browser()
        panel = window.main.show_panel(name)
        window.settle()
        yield
        for view in filter(QWidget.isVisible, panel.findChildren(RowList)):
            for end in (0, -1):
                if view.rows and not window.dialog():
                    view.picked.emit(view.rows[end])
                    window.settle()
                    yield
    window.main.grab()


@pytest.fixture
def marked_up(sqlite_storage):
    name = MARKUP + ".md"
    calls = [write(f"{prefix}/{name}", MARKUP) for prefix in ("", "/memories", "/workspace", f"/memory/{MARKUP}")]
    calls += edit(f"/memories/{name}", MARKUP, MARKUP * 2), edit(f"/{name}", "absent" + MARKUP, "")
    Agent(sqlite_storage).run(*calls, task(write("/b.md", MARKUP)), thread=MARKUP, prompt=MARKUP)
    sqlite_storage.store.put((MARKUP,), MARKUP, {MARKUP: MARKUP}, ttl=-1)
    return sqlite_storage


def test_markup_stays_text_in_the_window(window, marked_up):
    memory = StoreAddress(USER, f"/{MARKUP}.md")
    window.open(*marked_up.sources)
    window.shell.go(subject=Entry(memory))
    window.find(BOX).insert("img")
    found = set().union(*(acted_on(window) for _ in tour(window)))
    for show in (
        lambda: preview_deletion(window.shell, ChosenItems((memory,))),
        lambda: preview_deletion(window.shell, ChosenThreads((MARKUP,))),
        lambda: ExportDialog(window.shell, (MARKUP,)).present(),
        lambda: ExportDialog(window.shell, Moment(MARKUP)).present(),
    ):
        show()
        window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
        assert "<img src=x>" in window.text(window.dialog())
        found |= acted_on(window)
        window.dialog().reject()
        window.settle()
    assert found == set()


def test_markup_stays_text_in_every_table_and_export(marked_up, cli, tmp_path):
    thread, namespace = f"--thread={MARKUP}", f"--namespace={'.'.join(USER)}"
    marked_up.store.put((MARKUP, "gone"), "k", {}, ttl=-1)
    cli("purge", marked_up.store_source, "--yes", f"--namespace={MARKUP}.gone")
    for command, *options in (
        *([name] for name in ("threads", "namespaces", "items", "writes", "doctor", "storage", "purge", "changes")),
        *([name, thread] for name in ("history", "files", "state", "delete-threads")),
        ["search", "--text=img"],
        ["who-can-see", namespace, f"--key=/{MARKUP}.md"],
        ["export", thread, f"--to={tmp_path / 'files'}"],
    ):
        result = cli(command, *marked_up.sources, *options)
        assert "img" in result.stdout + result.stderr, command
        assert not {*result.stdout, *result.stderr} & {*"\x1b\a\u202e"}, command
    assert not [path for path in (tmp_path / "files").rglob("*") if {*path.name} & {*"\x1b\a\u202e<"}]
    cli("export", *marked_up.sources, namespace, "--to", tmp_path / "out.jsonl")
    line = (tmp_path / "out.jsonl").read_text().rstrip()
    assert line.isascii() and line.isprintable() and json.loads(line)["value"]["content"] == MARKUP * 2


@pytest.fixture
def awkward_folder(tmp_path):
    if sys.platform != "linux":
        pytest.skip("It needs FIFOs, links, and names that are any bytes.")
    root = tmp_path / "root"
    root.mkdir()
    (tmp_path / "outside.txt").write_text("needle outside")
    (root / os.fsdecode(b"caf\xe9.txt")).write_text("needle inside")
    os.mkfifo(root / "pipe.md")
    for name, target in (("loop", "loop"), ("again", "."), ("out.txt", "../outside.txt"), ("up", "..")):
        (root / name).symlink_to(target)
    return root


def test_an_awkward_workspace_in_the_window(window, awkward_folder):
    window.open(awkward_folder)
    for name, said in (
        ("pipe.md", "not a regular file"),
        ("loop", "symbolic links"),
        ("out.txt", "outside the workspace"),
        ("up", "outside the workspace"),
        ("caf", "13 B"),
    ):
        window.pick("Disk", name)
        window.until(lambda said=said: said in window.text())
    assert window.state.subject.value == Entry(DiskAddress(str(awkward_folder), os.fsdecode(b"/caf\xe9.txt")))
    window.type(BOX, "needle")
    window.press("Return")
    assert window.rows("Search results")[1:] == ["1: needle inside"]
    for _ in tour(window):
        assert not window.errors


def test_an_awkward_workspace_in_the_terminal(awkward_folder, cli):
    assert [row["text"] for row in cli("search", awkward_folder, "--text=needle", "--json").json] == ["needle inside"]
    for command in ("doctor", "storage", "check", "project"):
        assert cli(command, awkward_folder).exit_code == 0
