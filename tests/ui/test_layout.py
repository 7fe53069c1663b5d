"""The Threads page's frame: folding, maximising, banners, remembered splits and cut names."""

import random

from PySide6.QtGui import QFontMetrics

from inspector.ui.panes.names import telling_name
from inspector.ui.preferences import save_layout
from inspector.ui.theme import font
from inspector.ui.widgets.layout import Splitter
from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, write
from tests.support.window import WindowDriver


def places(window):
    lists = [it for it in window.main.findChildren(RowList) if it.isVisible()]
    return [it.accessibleName() for it in lists if it.accessibleName() in ("State", "Store", "Disk")]


def test_the_panes_share_a_small_window(window, sqlite_storage, qt_loop):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "a"), thread="files", prompt="With files")
    agent.run(write("/memories/m.md", "m"), thread="bare", prompt="Without <i>files</i>")
    window.main.resize(1280, 720)
    window.open(*sqlite_storage.sources)
    header = window.main.header_slot.itemAt(0).widget()
    assert window.text(header) == "Without <i>files</i>" and window.find("alice")
    assert places(window) == ["Store"] and window.find("Unfold State").reason == "No files"
    assert window.find("Store", RowList).height() > 300 and window.main.viewer.isHidden()

    window.pick("Threads", "With files")
    window.pick("State", "a.md")
    assert sorted(places(window)) == ["State", "Store"] and window.main.viewer.isVisible()
    window.click("Unfold Disk")
    assert "The folder is empty" in window.text()

    store = window.find("Store", RowList)
    before = store.mapTo(window.main, store.pos()), store.size()
    window.shell.notify("Something happened. " * 20, "warning")
    window.settle()
    assert window.main.banner.isVisible() and (store.mapTo(window.main, store.pos()), store.size()) == before

    window.click("Maximise Store")
    assert places(window) == ["Store"] and store.height() > 2 * before[1].height() and window.main.tabs.isHidden()
    window.choose("Viewer")
    assert places(window) == [] and window.main.viewer.height() > 550
    window.choose("Details panel")
    assert window.main.tabs.width() > 900
    window.press("Ctrl+Shift+M")
    assert abs(store.width() - before[1].width()) <= 2 and store.height() == before[1].height()

    assert "Browsing read-only" in window.text()
    with window.shell.changing():
        assert "Changing your data…" in window.text() and "read-only" not in window.text()
    assert "Browsing read-only" in window.text()

    window.click("People")
    window.main.findChild(Splitter, "people").setSizes([400, 820])
    sizes = window.main.findChild(Splitter, "people").sizes()
    save_layout(window.main, None)
    again = WindowDriver(qt_loop)
    try:
        again.main.resize(window.main.size())
        again.open(*sqlite_storage.sources)
        again.click("People")
        assert again.main.findChild(Splitter, "people").sizes() == sizes
    finally:
        again.close()


def test_long_names_that_differ_anywhere_still_differ_when_cut(qapp):
    rng, whole = random.Random(1), "customer-success-quarterly-business-review-notes-for-the-board.md"
    for _ in range(200):
        first, second = rng.randrange(len(whole)), rng.randrange(len(whole))
        names = sorted({whole[:at] + letter + whole[at:] for at, letter in ((first, "1"), (first, "2"), (second, "3"))})
        room = rng.randrange(130, 260)
        cut = [
            telling_name(it, (*names[:at][-1:], *names[at + 1 : at + 2]), font(), room) for at, it in enumerate(names)
        ]
        assert cut[0] != cut[1] != cut[2], (names, cut)
        assert max(map(QFontMetrics(font()).horizontalAdvance, cut)) <= room + 1  # Qt rounds
