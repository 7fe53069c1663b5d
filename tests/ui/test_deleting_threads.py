"""What the window ticks after a memory is deleted, and what it asks before a long lock."""

from dataclasses import replace

from inspector.api.cleanup import deleting, history
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, ChosenThreads, LongLock, WholeNamespace
from inspector.ui.cleanup import preview_deletion
from tests.cleanup.stores import dump
from tests.cleanup.test_surviving_copies import DEFAULT, Users, learn
from tests.support.agents import Agent, write
from tests.support.reading import execute
from tests.ui.test_cleanup import press, says


def test_only_threads_that_the_data_decides_are_ticked(window, sqlite_storage):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    users.run("bob", "doubtful")
    users.run("ann", "hers", learn("Likes tea."))
    users.run("bob", "his", learn("Likes coffee."))
    window.open(*sqlite_storage.sources)
    preview_deletion(window.shell, WholeNamespace(("users", "ann")))
    press(window, "Delete 1 item")
    window.until(lambda: len(window.dialog().results.rows) == 2)
    assert window.rows("Results")[-1].startswith("In doubt: 1 thread")

    press(window, "Review those in doubt…")
    says(window, "0 of 1 ticked")
    assert ("none is ticked" in window.text(), window.dialog().ok.isEnabled()) == (True, False)
    press(window, "Cancel")
    press(window, "Delete those threads…")
    press(window, "Delete 1 thread")
    says(window, "Deleted 1 thread.")
    left = execute(sqlite_storage.checkpoints_source, "SELECT DISTINCT thread_id FROM checkpoints ORDER BY 1")
    assert left == [("doubtful",), ("his",)]


def test_doubtful_items_start_unticked(window, sqlite_storage):
    Users(sqlite_storage, ann=DEFAULT)
    window.open(sqlite_storage.store_source)
    preview_deletion(window.shell, ChosenItems((StoreAddress(("users", "ann"), "/AGENTS.md"),), doubtful=True))
    says(window, "0 of 1 ticked")
    window.pick("Preview", "users.ann")
    window.find("Preview").setFocus()
    window.press("Space")
    says(window, "1 of 1 ticked")
    assert window.dialog().ok.isEnabled()


def test_a_long_lock_is_asked_about_before_deleting_and_before_restoring(window, sqlite_storage, monkeypatch):
    Agent(sqlite_storage).run(write("/a.md", "a"))
    source = sqlite_storage.checkpoints_source
    original, call, lock = dump(source), window.shell.jobs.call, LongLock(source, 600_000_000)

    async def as_if_large(function, *arguments):
        answer = await call(function, *arguments)
        if function is deleting.lock_needed:
            return lock
        return replace(answer, long_lock=lock) if function is history.preview_undo else answer

    def declined_then_agreed(button):
        before = dump(source)
        for answer in ("Cancel", "Lock and continue"):
            press(window, button)
            says(window, "changes 600 MB in one transaction")
            assert dump(source) == before
            press(window, answer)

    window.open(source)
    monkeypatch.setattr(window.shell.jobs, "call", as_if_large)
    preview_deletion(window.shell, ChosenThreads(("t",)))
    declined_then_agreed("Delete 1 thread")
    says(window, "Deleted 1 thread.")
    press(window, "Undo…")
    declined_then_agreed("Undo")
    says(window, "Undid the change to 1 thread.")
    assert dump(source) == original
