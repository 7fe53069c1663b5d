"""Recording a program in the window, from the drop to the opened recording."""

import socket

from inspector.settings import recordings
from inspector.ui.run.panel import RunPanel
from tests.sandbox.programs import opened, write_program
from tests.sandbox.runs import needs_bubblewrap
from tests.ui.test_connect import drop, says

CHAT = """
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

def remember(state, *, store):
    store.put(("facts",), state["messages"][-1].text, {"liked": True})

builder = StateGraph(MessagesState).add_node(remember).add_edge(START, "remember")
graph = builder.compile(InMemorySaver(), store=InMemoryStore())
while True:
    graph.invoke({"messages": [("user", input("<b>You:</b> "))]}, {"configurable": {"thread_id": "chat"}})
"""


def log(window):
    return window.find("Log").toPlainText()


@needs_bubblewrap
def test_a_dropped_program_is_answered_stopped_and_opened(window, tmp_path):
    drop(window, write_program(tmp_path / "project", CHAT))
    session = window.main.findChild(RunPanel).session
    window.until(lambda: session.phase == "working" and log(window) == "<b>You:</b> ")
    window.type("Program input", "tea")
    window.press("Return")
    window.until(lambda: window.state.run_writes.value and log(window).count("You:") == 2)
    assert [(write.node, write.key) for write in window.state.run_writes.value] == [("remember", "tea")]

    window.click("Stop")
    window.until(lambda: session.phase == "stopped" and window.state.thread_id.value == "chat")
    window.settle()
    assert window.state.run_writes.value is None
    assert any("facts" in row for row in window.rows("Store"))
    assert log(window) == "<b>You:</b> tea\n<b>You:</b> "

    recordings.copy(session.request.keep_in, str(tmp_path / "kept"))
    drop(window, tmp_path / "kept")
    window.until(lambda: str(tmp_path / "kept") in window.state.opened.value.connection.sources[0])
    with opened(tmp_path / "kept") as sources:
        assert sources.store.get(("facts",), "tea").value == {"liked": True}


def test_with_no_os_sandbox_it_asks_and_a_refused_host_is_one_click_away(window, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")
    with socket.create_server(("127.0.0.1", 0)) as server:
        host = f"127.0.0.1:{server.getsockname()[1]}"
        source = f"import socket; socket.create_connection({server.getsockname()}); print('reached')"
        drop(window, write_program(tmp_path / "project", source))
        session = window.main.findChild(RunPanel).session
        says(window, "shell commands, other programs and native libraries")
        assert session.phase == "none"
        window.click("Run it unprotected")
        window.until(lambda: session.phase == "failed")
        assert f"stopped a connection to {host}" in log(window)

        window.click(f"Allow {host} and run again")
        says(window, "shell commands")
        window.click("Run it unprotected")
        window.until(lambda: session.phase == "ended")
    assert log(window).endswith("reached\n") and "stopped" not in log(window)


def test_only_the_latest_recordings_stay(inspector_home):
    made = [recordings.new_folder() for _ in range(recordings.LATEST_KEPT + 2)]
    assert sorted(map(str, (inspector_home / "data" / "recordings").iterdir())) == made[2:]
