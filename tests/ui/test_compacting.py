"""Storage by field, free space and compacting, in the real window."""

from PySide6.QtGui import QGuiApplication

from tests.support.agents import Agent, write


def test_from_the_cause_to_a_smaller_database_and_back(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    for thread in ("large", "spared"):
        agent.run(write("/a.md", "x" * 30_000), thread=thread)
    agent.run(write("/a.md", "x"), thread="busy", interrupt_before=["tools"])
    before = agent.checkpoints("large")
    window.open(*sqlite_storage.sources)
    window.main.show_panel("storage")
    window.settle()
    window.click("By field")
    assert {row.partition(":")[0] for row in window.rows("State by field")[:2]} == {"messages", "files"}

    window.click("Compact…")
    window.until(window.dialog().ok.isEnabled)
    assert window.rows("Skipped threads") == ["busy: Skipped: a run may be under way"]
    assert "can no longer be replayed" in window.text(window.dialog())
    window.find("Checkpoints to keep").setValue(2)
    window.until(window.dialog().ok.isEnabled)
    window.pick("Threads to compact", "spared")
    window.press("Space")
    window.click("Compact 1 thread")
    window.until(lambda: "Compacted 1 thread" in window.text(window.dialog()))
    assert agent.checkpoints("large") == before[-2:]
    assert len(agent.checkpoints("spared")) == len(before)
    window.click("Close")

    window.settle()
    window.click("Measure again")
    window.click("Give it back…")
    window.click("Copy the statement")
    assert QGuiApplication.clipboard().text() == "VACUUM;"

    window.choose("Undo the last change")
    window.until(lambda: window.dialog() and window.dialog().ok.isEnabled())
    window.click("Undo")
    window.until(lambda: agent.checkpoints("large") == before)


def test_it_is_greyed_out_with_the_reason(window, corpus):
    window.open(*corpus("pg-shallow").sources)
    window.main.show_panel("cleanup")
    window.settle()
    assert not window.find("Compact threads…").isEnabled()
    assert "keeps no history" in window.text()
