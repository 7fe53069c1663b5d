"""A `.jsonl` export in the window."""

from tests.sources.test_export_source import STORE, THREAD
from tests.ui.test_connect import drop, opened, says


def test_dropped_exports_open(window):
    drop(window, THREAD)
    opened(window)
    drop(window, STORE)
    window.until(lambda: opened(window).store == STORE.name)
    assert opened(window).checkpoints == THREAD.name
    window.until(lambda: any("plan.md" in row for row in window.rows("State")))
    assert any("users" in row for row in window.rows("Store"))


def test_the_dialog_names_a_damaged_line_and_opens_the_rest(window, tmp_path):
    path = tmp_path / "cut.jsonl"
    path.write_text(STORE.read_text()[:-20], encoding="utf-16")
    window.press("Ctrl+O")
    window.until(window.dialog)
    window.type("Source", str(path))
    window.click("Test")
    says(window, "2 items in 2 namespaces")
    says(window, "Line 3 of cut.jsonl is left out")
    window.click("Open")
    assert opened(window).store == "cut.jsonl"
