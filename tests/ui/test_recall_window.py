"""Searching by meaning, in the real window."""

import pytest

from inspector.sandbox.isolation.bubblewrap import probe
from inspector.ui.widgets.rows import RowList
from tests.cleanup.stores import open_bench
from tests.support import embedders


@pytest.fixture
def bench(window, tmp_path):
    with open_bench("sqlite", tmp_path, index=embedders.index) as made:
        for key, text in {"a": "has a dog", "b": "likes green tea", "c": "green tea likes"}.items():
            made.store.put(("facts",), key, {"text": text})
        made.store.put(("facts",), "d", {"text": "pays in euro"}, index=False)
        window.open(made.source)
        window.click("Memories")
        window.click("By meaning")
        yield made


def listed(window):
    return [row.preview for row in window.find("Memories", RowList).rows]


def test_find_why_a_memory_is_not_recalled_and_mend_it(window, bench, tmp_path):
    window.type("Question to recall for", "pays in euro")
    window.press("Return")
    window.until(window.dialog)
    window.type("Embedder", embedders.embedder_in(tmp_path, "index"))
    window.click("Use it")
    if probe().level == "none":
        window.until_offered("Run it unprotected")
        window.click("Run it unprotected")
    window.until(lambda: "Without a vector, and so never returned: 1. The embedder matches" in window.text())
    assert "The agent gets 3 items." in window.text()
    assert [row.preview for row in window.find("Memories", RowList).rows if row.left_out] == ["pays in euro"]

    window.click("Embed…")
    window.until_offered("Embed 1 item")
    window.click("Embed 1 item")
    window.until(lambda: "The agent gets 4 items." in window.text())
    assert listed(window)[0] == "pays in euro"


def test_near_duplicates_need_no_embedder(window, bench):
    window.click("Near-duplicates")
    window.until(lambda: "1 group." in window.text())
    assert listed(window) == ["likes green tea", "green tea likes"]
