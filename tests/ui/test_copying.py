"""Copying, moving, importing and comparing, in the real window."""

import inspector
from tests.cleanup.stores import open_bench
from tests.support.agents import Agent, write


def keys(store, *namespace):
    return sorted(it.key for it in store.search(namespace))


def test_seed_another_store(window, sqlite_storage, tmp_path):
    for key in ("tea", "pet"):
        sqlite_storage.store.put(("users", "ann"), key, {"text": "From production"})
    (tmp_path / "staging").mkdir()
    with open_bench("sqlite", tmp_path / "staging") as staging:
        staging.store.put(("users", "ann"), "tea", {"text": "From a test"})
        window.open(sqlite_storage.store_source)
        window.choose("Copy the Store into another")
        window.type("To: Store", staging.source)
        window.click("Preview")
        window.until_offered("Copy 1 item")
        assert "Skipped, differs: 1" in window.text(window.dialog())
        window.click("Replace items that the target has under the same name")
        window.until_offered("Copy 2 items, replacing 1")
        window.click("Copy 2 items, replacing 1")
        window.until(lambda: not window.dialog())
        assert {it.value["text"] for it in staging.store.search(("users",))} == {"From production"}

        window.click("Undo…")
        window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
        window.click(window.dialog().ok)
        window.until(lambda: [it.value["text"] for it in staging.store.search(("users",))] == ["From a test"])


def test_move_the_selected_memories(window, sqlite_storage):
    for key in ("tea", "pet"):
        sqlite_storage.store.put(("drafts",), key, {"text": f"About {key}"})
    window.open(sqlite_storage.store_source)
    window.click("Memories")
    window.pick("Memories", "About pet")
    window.press("Space")
    window.click("Move…")
    window.find("To: namespace").selectAll()
    window.type("To: namespace", "facts")
    window.click("Preview")
    window.until_offered("Move 1 item")
    window.click("Move 1 item")
    window.until(lambda: not window.dialog())
    assert (keys(sqlite_storage.store, "drafts"), keys(sqlite_storage.store, "facts")) == (["tea"], ["pet"])


def test_compare_with_an_export_and_import_what_was_lost(window, sqlite_storage, tmp_path):
    store, export = sqlite_storage.store, str(tmp_path / "last-week.jsonl")
    for key in ("tea", "pet", "job"):
        store.put(("facts",), key, {"text": f"About {key}"})
    with inspector.open(sqlite_storage.store_source) as memory:
        memory.export(export, namespace=())
    store.delete(("facts",), "pet")
    store.put(("facts",), "tea", {"text": "About coffee"})
    window.open(sqlite_storage.store_source)

    window.choose("Compare Stores")
    window.type("Second: Store", export)
    window.click("Compare")
    window.until(lambda: "Only in the second: 1  ·  Modified: 1  ·  The same: 1" in window.text(window.dialog()))
    window.click("Close")

    window.choose("Import an export")
    window.type("From: Store", export)
    window.click("Preview")
    window.until_offered("Import 1 item")
    window.click("Import 1 item")
    window.until(lambda: keys(store, "facts") == ["job", "pet", "tea"])
    assert store.get(("facts",), "tea").value == {"text": "About coffee"}


def test_a_file_that_missed_its_route_is_copied_from_the_finding(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/kept.md", "Kept\n"), write("/memory/lost.md", "Likes tea\n"))
    window.open(*sqlite_storage.sources)
    window.click("Doctor")
    window.until(lambda: any("lost.md" in row for row in window.rows("Findings")))
    window.pick("Findings", "lost.md")
    window.click("Copy into the Store…")
    window.until_offered("Copy into the Store")
    window.click("Copy into the Store")
    copy = window.until(lambda: sqlite_storage.store.get(("users", "alice", "memories"), "/lost.md"))
    assert copy.value["content"] == "Likes tea\n"
