import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, Expired, WholeNamespace
from inspector.model.subjects import Entry, Moment
from inspector.ui.cleanup import open_cleanup, preview_deletion, put_back
from inspector.ui.state import Selection
from tests.cleanup.stores import INDEX, delete, dump, open_bench
from tests.support.agents import Agent, edit, write
from tests.support.reading import opened

NOTE = StoreAddress(("users", "a"), "/note.md")


@pytest.fixture
def bench(tmp_path):
    with open_bench("sqlite", tmp_path, index=INDEX) as bench:
        yield bench


def press(window, text):
    """Dialogs fill in as their worker answers."""

    def ready():
        try:
            return window.find(text).isEnabled()
        except AssertionError:
            return False

    window.until(ready, 30)
    window.click(text)


def says(window, text):
    window.until(lambda: text in window.text(), 30)


def menu(window, entry, **selection):
    window.shell.show_menu(Selection(**selection), QPoint(200, 200))
    window.choose(entry)


def test_delete_what_expired_under_users_and_undo_it(window, bench):
    for namespace, key in (("users.a", "1"), ("users.a", "2"), ("users.b", "3"), ("users.b", "4"), ("teams", "5")):
        bench.put(namespace, key, expires_in=-5)
    bench.put("users.a", "live", expires_in=500)
    window.open(bench.source)
    window.click("Clean up")
    assert window.rows("Namespaces")[1] == "users: Expired 4, Within 7 days 1, Will expire 0, No TTL 0"
    window.pick("Namespaces", "users")
    press(window, "Delete 4 expired…")
    says(window, "4 of 4 ticked")
    assert bench.source in window.text(window.dialog())
    window.pick("Preview", "users.a 2")
    window.find("Preview").setFocus()
    window.press("Space")
    bench.put("users.b", "4", "rewritten", expires_in=500)
    original = bench.dump()

    press(window, "Delete 3 items")
    window.until(lambda: "Deleted 2 items. Skipped 1" in window.text(window.dialog()))
    assert window.rows("Results") == ["users.b 4: Skipped: renewed or rewritten since the preview"]
    assert {key for _, key in bench.names()} == {"2", "4", "5", "live"}
    press(window, "Close")

    changes = window.find("Changes")
    assert window.rows("Changes") == ["Deleted 2 items: expired under users."]
    QTest.mouseClick(changes.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(changes.viewport().width() - 30, 24))
    window.until(lambda: window.dialog() and window.dialog().renew.isVisible())
    press(window, "Undo")
    says(window, "Undid the change to 2 items.")
    window.settle()
    assert bench.dump() == original
    assert window.rows("Changes") == ["Deleted 2 items: expired under users. Undone"]


def test_edit_race_ttl_put_back_and_add(window, bench):
    def stored(key=NOTE.key):
        return bench.store.get(NOTE.namespace, key).value["content"]

    bench.put("users.a", NOTE.key, "one\u00a0\r\ntwo\r\n")
    window.open(bench.source)
    window.shell.go(subject=Entry(NOTE))
    window.choose("Edit this memory")
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    window.type("Contents", "<b>")
    press(window, "Review…")
    says(window, "embedding would be out of date")
    bench.put("users.a", NOTE.key, "the agent's")
    press(window, "Save")
    says(window, "Not saved")
    assert "the agent's" in window.dialog().diff.diff.new.characters
    assert stored() == "the agent's"
    for step in ("Back", "Review…", "Save"):
        press(window, step)
    says(window, "Saved users.a")
    assert stored() == "<b>one\u00a0\r\ntwo\r\n"

    menu(window, "Set or clear the TTL", entries=(NOTE,))
    press(window, "Review…")
    says(window, "is not an age")
    window.type("Time to live", "2h")
    for step in ("Review…", "Save"):
        press(window, step)
    window.until(lambda: not window.dialog())
    assert bench.sql("SELECT ttl_minutes FROM store") == [(120,)]

    put_back(window.shell, NOTE, b"mixed\r\nends\n")
    press(window, "Save")
    window.until(lambda: not window.dialog())
    assert stored() == "mixed\r\nends\n"

    menu(window, "Add a memory here", namespaces=(NOTE.namespace,))
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    window.type("Key", "/new.md")
    window.type("Contents", "fresh")
    for step in ("Review…", "Save"):
        press(window, step)
    window.until(lambda: not window.dialog())
    assert stored("/new.md") == "fresh"
    for step in ("Undo…", "Undo"):
        press(window, step)
    says(window, "Undid")
    assert bench.names() == {("users.a", NOTE.key)}


def test_rules_orphans_erasure_export_and_a_never_writable_connection(window, bench, tmp_path, inspector_home):
    bench.put("users.a.episodic", "old", updated_ago=8)
    bench.put("users.a.episodic", "swept", expires_in=-5)
    bench.put("users.a", NOTE.key, "private")
    bench.store.sweep_ttl()
    window.open(bench.source, never_writable=True)
    preview_deletion(window.shell, ChosenItems((NOTE,)))
    says(window, "1 of 1 ticked")
    assert "never writable" in window.text(window.dialog())
    assert not window.dialog().ok.isEnabled()
    press(window, "Cancel")

    window.open(bench.source)
    open_cleanup(window.shell, ("users",))
    says(window, "No checkpointer is open")
    window.type("Namespace of the rule", "users.*.episodic")
    window.type("Age of the rule", "7d")
    for step in ("Save the rule", "Apply the rules…", "Delete 1 item", "Close"):
        press(window, step)
    for step in ("Delete leftovers…", "Delete 1 orphaned embedding", "Close"):
        press(window, step)
    assert bench.names() == bench.names("store_vectors") == {("users.a", NOTE.key)}

    menu(window, "Export the namespace", namespaces=(("users",),))
    window.find("Destination").setText(str(tmp_path / "out"))
    for step in ("JSON Lines", "Export"):
        press(window, step)
    says(window, "Exported 1 to")
    assert json.loads((tmp_path / "out.jsonl").read_text())["value"]["content"] == "private"

    menu(window, "Delete 1 item", entries=(NOTE,))
    for step in ("Erase for good, with no undo", "Erase 1 item", "Erase for good"):
        press(window, step)
    says(window, "Erased 1 item.")
    assert not bench.names()
    assert not any(b"private" in file.read_bytes() for file in inspector_home.rglob("*.undo"))


def test_delete_the_open_thread_and_undo_it(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    for thread in ("kept", "going"):
        agent.run(write("/a.md", "a"), thread=thread, prompt=f"About {thread}")
    original = dump(sqlite_storage.checkpoints_source)
    window.open(*sqlite_storage.sources)
    window.shell.go(Moment("going"))
    window.settle()
    menu(window, "Delete 1 thread", threads=("going",))
    says(window, "1 of 1 ticked")
    assert window.rows("Preview")[0].startswith("going About going, ")
    press(window, "Delete 1 thread")
    says(window, "Deleted 1 thread.")
    window.run(window.shell.tasks.quiet())
    assert window.state.thread_id.value != "going"
    assert not window.errors
    for step in ("Undo…", "Undo"):
        press(window, step)
    says(window, "Undid")
    assert dump(sqlite_storage.checkpoints_source) == original


def test_a_long_preview_is_read_as_it_scrolls_and_can_be_stopped(window, bench):
    bench.sql(
        "WITH RECURSIVE n(i) AS (SELECT 10000 UNION ALL SELECT i + 1 FROM n WHERE i < 29999)"
        " INSERT INTO store (prefix, key, value, expires_at) SELECT 'n', i, '{}', '2001-01-01 00:00:00' FROM n"
    )
    window.open(bench.source)
    preview_deletion(window.shell, Expired())
    says(window, "20,000 of 20,000 ticked")
    dialog = window.dialog()
    assert dialog.list.describe(19_999) == "Loading…"
    dialog.list.scrollToBottom()
    window.until(lambda: dialog.list.describe(19_999).startswith("n 29999"))

    dialog.bar.valueChanged.connect(dialog.cancel.click)
    press(window, "Delete 20,000 items")
    window.until(lambda: "Stopped before the other" in window.text(dialog))
    assert f"Deleted {20_000 - len(bench.names()):,} items." in window.text(dialog)


def test_typed_text_is_not_discarded_by_escape(window, bench):
    bench.store.put(NOTE.namespace, NOTE.key, {"api_key": "hush", "age": 3})
    window.open(bench.source)
    menu(window, "Edit…", entries=(NOTE,))
    press(window, "Show and edit")
    editor = window.dialog()
    assert '"api_key": "hush"' in editor.contents.text.toPlainText()
    window.type("Contents", "x")
    press(window, "Review…")
    says(window, "not valid JSON")
    editor.reject()
    says(window, "Discard your edit?")
    press(window, "Discard")
    window.until(lambda: not window.dialog())


def test_put_back_a_version_from_the_history(window, sqlite_storage):
    Agent(sqlite_storage).run(write("/memories/m.md", "first\n"), edit("/memories/m.md", "first", "second"))
    address = StoreAddress(("users", "alice", "memories"), "/m.md")
    window.open(*sqlite_storage.sources)
    window.shell.go(subject=Entry(address))
    window.main.show_panel("history")
    says(window, "2 versions")
    window.pick("Versions", window.rows("Versions")[0])
    assert "differs from what the Store holds" not in window.text()
    window.pick("Versions", window.rows("Versions")[-1])
    says(window, "differs from what the Store holds")
    for step in ("Put back…", "Save"):
        press(window, step)
    says(window, "Saved")
    window.until(lambda: "differs from what the Store holds" not in window.text())
    assert sqlite_storage.store.get(address.namespace, address.key).value["content"] == "first\n"


def test_undo_into_a_replaced_file_waits_for_the_user_to_be_sure(window, bench):
    bench.put("n", "k")
    with opened(bench.source) as sources:
        delete(sources, WholeNamespace(("n",)))
    bench.put("from.elsewhere", "k", updated_ago=9)
    window.open(bench.source)
    window.click("Clean up")
    changes = window.find("Changes")
    changes.opened.emit(changes.rows[0])
    says(window, "holds a different database")
    assert not window.dialog().ok.isEnabled()
    for step in ("I am sure that it is the same database", "Undo"):
        press(window, step)
    says(window, "Undid the change to 1 item.")


def test_the_undo_shortcut_previews_the_last_change(window, bench):
    bench.put("users.a", "1", expires_in=-5)
    original = bench.dump()
    window.open(bench.source)
    window.press("Ctrl+Z")
    says(window, "There is no change to undo")
    with opened(bench.source) as sources:
        delete(sources, Expired())
    window.press("Ctrl+Z")
    window.until(window.dialog)
    assert bench.dump() != original
    press(window, "Undo")
    says(window, "Undid the change to 1 item.")
    assert bench.dump() == original
