from PySide6.QtCore import Qt

from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.api.versions import trace_entry
from inspector.model.address import DiskAddress, StateAddress
from inspector.model.secrets import MASK
from inspector.model.subjects import Entry, Moment
from inspector.model.writes import UNKNOWN
from tests.support.agents import Agent, task, write
from tests.support.reading import opened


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
    window.pick("Versions", "write_file", button=Qt.MouseButton.RightButton)
    window.choose("Open the conversation")
    assert window.main.panels["chat"].isVisible()


def test_blame_names_the_agent_and_never_shows_a_secret_unasked(window, sqlite_storage):
    Agent(sqlite_storage).run(task(write("/plan.md", "Go.\npassword: hunter22x\n"), name="writer"))
    window.open(*sqlite_storage.sources)
    window.shell.go(Moment("t"), Entry(StateAddress("t", "/plan.md")))
    window.settle()
    window.click("Blame")
    for revealed, password in ((False, MASK), (True, "hunter22x"), (False, MASK)):
        window.state.revealed.set(revealed)
        assert revealed or "hunter22x" not in "".join(window.rows("Lines and who set them"))
        window.settle()
        assert window.rows("Lines and who set them")[1] == f"writer · write_file · Step 3: password: {password}"


def test_a_huge_version_is_listed_without_its_contents(sqlite_storage):
    (sqlite_storage.workspace / "huge.log").write_bytes(b"x" * (TEXT_BYTES + 1))
    with opened(*sqlite_storage.sources) as sources:
        *_, history = filter(None, trace_entry(sources, DiskAddress(sources.workspaces[0].root, "/huge.log")))
    (revision,) = history.revisions
    assert (revision.too_large, revision.version) == (True, UNKNOWN)
