from inspector.model.address import StateAddress
from inspector.model.subjects import Entry, Moment
from tests.support.agents import Agent, write


def test_a_thread_files_other_branches_and_namesakes_are_a_click_away(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    left, theirs = write("/plan.md", "left\n"), write("/plan.md", "theirs\n")
    fork = agent.run(write("/plan.md", "one\n"), prompt="Plan a trip")
    agent.run(left)
    agent.run(write("/plan.md", "right\n"), at=fork)
    agent.run(theirs, thread="u", prompt="Plan a party")
    window.open(*sqlite_storage.sources)
    window.shell.go(Moment("t"), Entry(StateAddress("t", "/plan.md")))
    window.main.show_panel("history")
    window.settle()
    assert (len(window.rows("Versions")), len(window.rows("On other branches"))) == (2, 1)
    window.pick("On other branches", "Plan a trip")
    assert window.state.call_id.value == left.id
    window.pick("Separate files at this path in other threads", "Plan a party")
    assert (window.state.thread_id.value, window.state.call_id.value) == ("u", theirs.id)
    assert [row.split(" · ")[0] for row in window.rows("Separate files at this path in other threads")] == [
        "Plan a trip"
    ]
