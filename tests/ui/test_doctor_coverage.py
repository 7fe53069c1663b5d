"""The doctor's sidebar says what it checked, unless there is something grave to look at."""

from tests.support.agents import Agent, write


def test_what_was_checked_gives_way_to_findings(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/a.md", "Tea"))
    window.open(sqlite_storage.checkpoints_source, sqlite_storage.store_source)
    window.press("Ctrl+3")
    for said in ("Nothing is wrong in what was checked", "Read 1 thread, 1 Store item.", "No workspace is open: "):
        assert said in window.text()
    assert "tool calls left with no result" in window.text()
    agent.run(write("/memories/b.md", "Tea"))
    window.click("Check again")
    assert "1 note" in window.text() and "Read 1 thread, 2 Store items." in window.text()
    window.pick("Findings", "the same text")
    assert "THE FIX" in window.text() and "CHECKED FOR" not in window.text()
    window.click("Dismiss for good")
    assert "Nothing else is wrong" in window.text() and "CHECKED FOR" in window.text()
    sqlite_storage.store.put(("cache",), "old", {}, ttl=-1)
    window.click("Check again")
    assert "1 warning" in window.text() and "CHECKED FOR" not in window.text()
