"""The edit dialog saves what its review shows."""

import json

import pytest

from inspector.model.address import StoreAddress
from inspector.ui.cleanup import edit_dialog
from tests.cleanup.stores import INDEX, open_bench
from tests.ui.test_cleanup import menu, press, says

FACTS = ("facts",)


@pytest.fixture
def bench(tmp_path, window):
    with open_bench("sqlite", tmp_path, index=INDEX) as bench:
        bench.store.put(FACTS, "k", {"title": "drinks", "text": "tea"}, index=["title", "text"])
        bench.put("files", "/a.md")
        window.open(bench.source)
        yield bench


def opened_dialog(window, entry, **selection):
    menu(window, entry, **selection)
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    return window.dialog()


def review_and_save(window, said):
    """Returns the new side of the diff."""
    press(window, "Review…")
    says(window, said)
    shown = window.dialog().diff.diff.new.characters
    press(window, "Save")
    window.until(lambda: not window.dialog())
    return shown


@pytest.mark.parametrize("namespace", [FACTS, ("files",)])
def test_json_under_a_plain_key_is_saved_as_that_record(window, bench, namespace):
    dialog = opened_dialog(window, "Add a memory here", namespaces=(namespace,))
    assert dialog.kind.is_file == (namespace != FACTS)
    window.type("Key", "profile")
    window.type("Contents", '{"city": "Oslo"}')
    shown = review_and_save(window, "It will be a JSON record.")
    assert bench.store.get(namespace, "profile").value == json.loads(shown) == {"city": "Oslo"}


def test_a_file_chosen_for_a_plain_key_is_reviewed_as_its_whole_value(window, bench):
    opened_dialog(window, "Add a memory here", namespaces=(FACTS,))
    window.click("File")
    window.type("Key", "profile")
    window.type("Contents", "tea")
    shown = review_and_save(window, "no leading slash")
    assert bench.store.get(FACTS, "profile").value == json.loads(shown)
    assert json.loads(shown)["content"] == "tea"


def test_a_refused_value_can_be_corrected_and_the_review_names_its_embeddings(window, bench):
    dialog = opened_dialog(window, "Edit", entries=(StoreAddress(FACTS, "k"),))
    dialog.contents.text.setPlainText('{"title": "drinks", "text": 1e999}')
    press(window, "Review…")
    says(window, "can't read the number 1e999")
    dialog.contents.text.setPlainText('{"title": "drinks", "text": "coffee"}')
    review_and_save(window, "kept, since their text is unchanged: title")
    assert bench.sql("SELECT field_name FROM store_vectors WHERE key = 'k'") == [("title",)]


def test_a_loaded_utf16_file_opens_as_text(window, bench, tmp_path, monkeypatch):
    async def choose(*_):
        return str(tmp_path / "saved.md")

    monkeypatch.setattr(edit_dialog, "choose_file", choose)
    dialog = opened_dialog(window, "Add a memory here", namespaces=(("files",),))
    (tmp_path / "saved.md").write_bytes("Café\n".encode("cp1252"))
    press(window, "Load a file…")
    says(window, "save the file as UTF-8")
    (tmp_path / "saved.md").write_bytes("Café\n".encode("utf-16"))
    press(window, "Load a file…")
    window.until(lambda: dialog.contents.text.toPlainText() == "Café\n")
    review_and_save(window, "It will be a file.")
    assert bench.store.get(("files",), "/saved.md").value["content"] == "Café\n"
