"""The tasks of the tutorial and the how-to pages, on the demo, with exactly the clicks that they give."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from inspector.api.demo import demo_connection
from inspector.ui.connect.route_table import RouteEditor


def shows(window, text):
    window.until(lambda: text in window.text())


def pick(window, name, text, **how):
    window.until(lambda: any(text in row for row in window.rows_if_shown(name)))
    window.pick(name, text, **how)


def click(window, name):
    def ready():
        try:
            return window.find(name).isEnabled()
        except AssertionError:
            return False

    window.until(ready)
    window.click(name)


def confirm(window):
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    window.click(window.dialog().ok)


def why_the_preference_was_forgotten(window):
    window.click("Doctor")
    pick(window, "Findings", "/memory/formatting.md")
    shows(window, "only paths under /memories/ go to the Store")


def what_changed_in_the_draft(window):
    window.click("Threads")
    pick(window, "Threads", "Compare vector databases")
    pick(window, "State", "draft.md", button=Qt.MouseButton.RightButton)
    window.choose("Show history")
    pick(window, "Versions", "researcher")
    assert ["editor" in row for row in window.rows("Versions")[:3]] == [True, True, False]
    shows(window, "+6")


def who_wrote_the_wrong_fact(window):
    window.press("Ctrl+K")
    window.type("Search paths and contents", "Asia/Singapore")
    window.press("Return")
    pick(window, "Search results", "Time zone")
    window.press("Alt+5")
    window.until(lambda: "Singapore office" in "".join(window.rows("Versions")[:1]))
    window.pick("Versions", window.rows("Versions")[1])
    click(window, "Put back…")
    click(window, "Save")
    shows(window, "Saved")


def whether_users_see_each_others_memories(window):
    window.click("Doctor")
    pick(window, "Findings", "assistant.contacts")
    shows(window, "see what the others keep there")


def delete_the_expired_and_undo(window):
    window.click("Clean up")
    pick(window, "Namespaces", "users")
    expired = next(row for row in window.rows("Namespaces") if row.startswith("users")).split()[2].rstrip(",")
    click(window, f"Delete {expired} expired…")
    click(window, f"Delete {expired} items")
    click(window, "Undo…")
    click(window, "Undo")
    shows(window, f"Undid the change to {expired} items.")


def where_writes_would_go(window):
    window.click("Threads")
    pick(window, "Threads", "Compare vector databases")
    window.click("Run")
    window.click("What if")
    memories = next(row for row in window.find("Routes", RouteEditor).rows if row.prefix.text() == "/memories/")
    memories.detail.selectAll()
    QTest.keyClicks(memories.detail, "team.memories")
    window.click("Start the run")
    shows(window, "5 of 25 writes would land elsewhere")
    click(window, "Close")
    click(window, "Discard")


def what_takes_the_space(window):
    window.click("Clean up")
    window.click("Storage")
    pick(window, "Largest in Store", "users")
    window.until(lambda: window.rows("Largest in State"))


def why_a_record_is_not_recalled(window):
    window.click("Memories")
    window.type("Namespace pattern", "orgs.acme.users.u_2001.semantic")
    window.click("By meaning")
    window.type("Question to recall for", "What must invoices show?")
    window.press("Return")
    click(window, "Embed…")
    confirm(window)
    window.until(lambda: not window.dialog() and "VAT number" in "".join(window.rows("Memories")[:1]))
    window.click("By meaning")


def trace_a_record(window):
    window.click("Memories")
    pick(window, "Namespace tree", "All memories")
    window.type("Filter memories", "Administers")
    pick(window, "Memories", "Administers single sign-on")
    click(window, "Open the conversation")
    shows(window, "How do I turn on single sign-on?")
    window.click("Back")
    click(window, "Edit…")
    window.click("Cancel")


def forget_a_user(window):
    window.click("People")
    pick(window, "Users", "u_3001")
    click(window, "Erase…")
    confirm(window)
    shows(window, "Deleted 2 items and 1 thread.")
    click(window, "Close")


def shrink_the_database(window):
    window.click("Clean up")
    window.click("Storage")
    click(window, "Compact…")
    confirm(window)
    shows(window, "Compacted ")
    click(window, "Close")


TASKS = (
    why_the_preference_was_forgotten,
    what_changed_in_the_draft,
    who_wrote_the_wrong_fact,
    whether_users_see_each_others_memories,
    delete_the_expired_and_undo,
    where_writes_would_go,
    what_takes_the_space,
    why_a_record_is_not_recalled,
    trace_a_record,
    forget_a_user,
    shrink_the_database,
)


def test_the_tasks_of_the_manual(window):
    window.open(window.run(window.shell.clicks.call(demo_connection)))
    for task in TASKS:
        task(window)
    assert not window.errors
