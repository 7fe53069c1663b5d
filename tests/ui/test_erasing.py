"""Answering a request to be forgotten, in the real window."""

import inspector
from tests.cleanup.stores import dump
from tests.support.support_desk import support_desk


def test_erase_a_user_with_one_doubtful_item_and_undo_it(window, sqlite_storage):
    support_desk(sqlite_storage)
    for key in ("weekly", "monthly"):
        sqlite_storage.store.put(("reports",), key, {"text": "A call from ann"})
    sqlite_storage.store.put(("users", "bob", "facts"), "colleague", {"fact": "Works with ann"})
    before = dump(sqlite_storage.store_source), dump(sqlite_storage.checkpoints_source)
    window.open(*sqlite_storage.sources)
    window.click("People")
    window.pick("Users", "ann · ")
    window.click("Erase…")
    window.until_offered("Delete 3 items and 1 thread")

    window.pick("Preview", "colleague")
    window.press("Space")
    window.pick("Preview", "weekly")
    window.press("Space")
    window.click("Delete 4 items and 1 thread")
    window.until(lambda: "Deleted 4 items and 1 thread." in window.text(window.dialog()))
    assert len(window.rows("Results")) == 2
    with inspector.open(*sqlite_storage.sources) as memory:
        assert {it.key for it in memory.items()} == {"/AGENTS.md", "/RULES.md", "monthly", "colleague", "imported"}

    window.click("Undo…")
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    window.click(window.dialog().ok)
    window.until(lambda: (dump(sqlite_storage.store_source), dump(sqlite_storage.checkpoints_source)) == before)


def test_erasing_for_good_asks_again_and_keeps_no_undo(window, sqlite_storage):
    support_desk(sqlite_storage)
    window.open(*sqlite_storage.sources)
    window.click("People")
    window.pick("Users", "cy · ")
    window.click("Erase…")
    window.until_offered("Delete 1 item and 0 threads")
    window.click("Erase for good, from earlier undo files too")
    window.click("Erase 1 item and 0 threads")
    window.until(lambda: "can't be undone" in window.text(window.dialog()))
    assert sqlite_storage.store.get(("users", "cy", "facts"), "imported")
    window.click("Erase for good")
    window.until(lambda: "Erased 1 item" in window.text(window.dialog()))
    with inspector.open(*sqlite_storage.sources) as memory:
        assert (list(memory.items("users.cy")), [it.can_undo for it in memory.changes().changes]) == ([], [False])
