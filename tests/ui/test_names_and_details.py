"""The window shows which entry is meant: lookalike names, Details, Clean up's filter, and the file dialog's buttons."""

import pytest
from PySide6.QtWidgets import QFileDialog, QToolButton

from inspector.model.cleanup import WholeNamespace
from inspector.model.text import one_line
from inspector.ui.cleanup import open_cleanup, preview_deletion
from inspector.ui.cleanup.preview_list import PreviewList
from inspector.ui.theme import theme
from inspector.ui.widgets.dialogs import choose_file
from tests.cleanup.stores import open_bench
from tests.support.agents import Agent, write

KEYS = ["/a b", "/a  b", "/a b ", " /a b", "/a\tb", "/a\nb", "/a\xa0b", "/a \u200bb"]


@pytest.fixture
def bench(tmp_path):
    with open_bench("sqlite", tmp_path) as bench:
        yield bench


def drawn(view):
    """Each row's pixels, without the columns at the right."""
    areas = (view.visualRect(view.model().index(number, 0)) for number in range(len(view.rows)))
    return [view.viewport().grab(area.adjusted(0, 0, -area.width() // 3, 0)).toImage() for area in areas]


def test_lookalike_keys_differ_in_the_pane_the_viewer_and_a_preview(window, bench):
    for key in KEYS:
        bench.put("notes", key)
    window.open(bench.source)
    assert len({one_line(row.split(", ")[0]) for row in window.rows("Store")[1:]}) == len(KEYS)
    window.pick("Store", '"/a␣␣b"')
    assert '"/a␣␣b"' in window.text(window.find("Viewer"))
    preview_deletion(window.shell, WholeNamespace(("notes",)))
    view = window.until(lambda: next((it for it in window.main.findChildren(PreviewList) if it.rows), None))
    view.clearFocus()
    rows = drawn(view)
    assert [rows.count(row) for row in rows] == [1] * len(KEYS)


def test_clean_ups_filter_reaches_every_depth(window, bench):
    for namespace in ("orgs.acme.users.ann.facts", "orgs.acme.users.ann.notes", "orgs.beta.users.ann", "teams.bob"):
        bench.put(namespace, "k")
    window.open(bench.source)

    def found(text, under=()):
        open_cleanup(window.shell, under)
        window.settle()
        window.type("Filter namespaces", text)
        return [(row.split(":")[0], row[-1]) for row in window.rows("Namespaces")]

    assert found("ANN") == [("orgs › acme › users › ann", "2"), ("orgs › beta › users › ann", "1")]
    assert "The filter doesn't narrow them" in window.text()
    window.pick("Namespaces", "beta")
    assert "These act on orgs.beta.users.ann and all below it" in window.text()
    assert found("orgs.acme.users.ann.n", ("orgs", "acme")) == [("users › ann › notes", "1")]
    assert found("ac", ("orgs", "acme")) == [("users › ann › facts", "1")]
    window.find("Filter namespaces").setText("bob")
    window.settle()
    window.click("Look in all namespaces")
    assert [row.split(":")[0] for row in window.rows("Namespaces")] == ["teams › bob"]


def test_details_do_not_outlast_their_entry(window, sqlite_storage):
    Agent(sqlite_storage).run(write("/a.md", "A\n"), write("/b.md", "B\n"))
    window.open(*sqlite_storage.sources)
    window.pick("State", "a.md")
    window.click("Details")
    assert "SHA-256" in window.text()
    window.pick("State", "b.md")
    assert "SHA-256" not in window.text()
    assert window.find("Source text").accessibleDescription().strip() == "B"

    other = "This write is to /b.md, not to the entry in the viewer."
    window.choose("Last write")
    assert other not in window.text()
    window.pick("State", "a.md")
    assert other in window.text()
    window.click("Show")
    assert other not in window.text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_file_dialogs_buttons_show_their_icons(window, scheme):
    was = theme.chosen
    theme.choose(scheme)
    try:
        window.shell.start(choose_file(window.main, "Choose"), background=True)
        dialog = window.until(lambda: window.main.findChild(QFileDialog))
        for name in ("toParentButton", "listModeButton", "detailModeButton"):
            image = dialog.findChild(QToolButton, name).grab().toImage()
            inside = [(x, y) for x in range(4, image.width() - 4) for y in range(4, image.height() - 4)]
            shades = [image.pixelColor(x, y).lightness() for x, y in inside]
            assert max(shades) - min(shades) > 60, name
        dialog.reject()
    finally:
        theme.choose(was)
