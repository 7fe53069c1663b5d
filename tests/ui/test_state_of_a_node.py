from inspector.model.subjects import Moment
from tests.analysis.writes.test_nested_agents import nested
from tests.support.agents import write


def test_the_state_pane_names_the_node_whose_files_it_shows(window, sqlite_storage):
    nested(sqlite_storage).run(write("/plan.md", "one\n"))
    window.open(*sqlite_storage.sources)
    window.until(lambda: "node agent, now" in window.text())
    head = sqlite_storage.saver.get_tuple({"configurable": {"thread_id": "t", "checkpoint_ns": ""}})
    window.state.moment.set(Moment("t", head.checkpoint["id"]))
    window.until(lambda: f"node agent, as of step {head.metadata['step']}" in window.text())
