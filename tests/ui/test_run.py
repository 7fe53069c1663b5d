"""The Run panel, with a real agent in the real sandbox."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTabWidget

from inspector.ui.connect.route_table import RouteEditor
from inspector.ui.run.panel import RunPanel
from inspector.ui.widgets.rows import RowList
from tests.sandbox.test_models import openai_reply, serving
from tests.support.agents import Agent, edit, write
from tests.support.corpus import fingerprint

OWN_AGENT = """
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, StateBackend, StoreBackend

print("<b>loading</b>")
routes = {"/notes/": StoreBackend(namespace=lambda runtime: ("team", "notes"))}
graph = create_deep_agent("anthropic:never-called", backend=CompositeBackend(StateBackend(), routes))
"""


def open_panel(window, storage):
    Agent(storage).run(write("/a.md", "one"), write("/memories/m.md", "tea\n"), edit("/a.md", "one", "two"))
    before = fingerprint(storage.sources)
    window.open(*storage.sources)
    window.press("Ctrl+2")
    return window.main.findChild(RunPanel).session, before


def run(window, session, *ends):
    window.click("Start the run")
    window.until(lambda: session.phase in (*ends, "idle", "failed"))
    window.wait(0.1)
    window.settle()
    return window.rows("Activity")


def fill(window, name, text):
    editor = window.find(name)
    editor.setPlainText(text) if isinstance(editor, QPlainTextEdit) else editor.setText(text)


def show_tab(window, title):
    tabs = window.find("Run details", QTabWidget)
    tabs.setCurrentIndex(next(index for index in range(tabs.count()) if tabs.tabText(index) == title))


def test_a_script_lands_in_all_three_panes_and_changes_nothing(window, sqlite_storage):
    session, before = open_panel(window, sqlite_storage)
    activity = run(window, session)
    assert "write_file /memories/style.md: /memories/ → Store users.alice.memories /style.md, as expected" in activity
    for pane, name in (("State", "draft.md"), ("Store", "/style.md"), ("Disk", "summary.md")):
        assert any(row.startswith(name) and "in the sandbox only" in row for row in window.rows(pane))
    assert {write.backend for write in window.state.run_writes.value} == {"state", "store", "disk"}

    window.click("Discard")
    assert not any("style.md" in row for row in window.rows("Store"))
    assert [row.split(",")[0] for row in window.rows("State")] == ["a.md"]
    assert fingerprint(sqlite_storage.sources) == before


def test_typed_calls_share_a_run_on_a_fork_that_reads_real_data(window, sqlite_storage):
    session, before = open_panel(window, sqlite_storage)
    window.click("One call")
    window.click("Start the run")
    assert "write_file needs its file_path" in window.text()

    window.click("Fork thread t, at the chosen step")
    window.find("Tool", QComboBox).setCurrentText("edit_file")
    for path, old, new in (("/memories/m.md", "tea", "coffee"), ("/a.md", "two", "three")):
        for name, text in (("file_path", path), ("old_string", old), ("new_string", new)):
            fill(window, name, text)
        run(window, session)
    assert [(it.before.data, it.after.data) for it in session.writes] == [(b"tea\n", b"coffee\n"), (b"two", b"three")]
    window.click("Stop")
    assert session.phase == "stopped"
    assert fingerprint(sqlite_storage.sources) == before


def test_what_if_shows_the_writes_that_moved(window, sqlite_storage):
    session, _ = open_panel(window, sqlite_storage)
    window.click("What if")
    table = window.find("Routes", RouteEditor)
    next(row for row in table.rows if row.prefix.text() == "/memories/").place.setCurrentIndex(0)
    window.click("Start the run")
    window.until(lambda: window.dialog() or session.phase == "failed")
    assert "1 of 3 writes would land elsewhere" in window.text()
    assert window.rows("Writes compared") == [
        "write_file /memories/m.md: Store users.alice.memories /m.md → State /m.md, moved"
    ]
    window.click("Only the writes that moved")
    assert len(window.rows("Writes compared")) == 3
    window.click("Close")
    window.click("Compare…")
    assert len(window.rows("Writes compared")) == 1
    window.click("Close")
    show_tab(window, "Routes")
    window.click("Undo my edits")
    assert "/memories/=store:users.{user_id}.memories" in map(str, table.routes())


def test_what_if_after_a_script_runs_as_the_threads_user(window, sqlite_storage):
    Agent(sqlite_storage).run(write("/memories/m.md", "tea"), user_id="bob")
    window.open(*sqlite_storage.sources)
    window.press("Ctrl+2")
    session = window.main.findChild(RunPanel).session
    run(window, session)
    assert session.request.identity.user == "alice"
    window.pick("Activity", "write_file /memories/style.md")
    window.find("Activity", RowList).menu_wanted.emit(QPoint())
    window.choose("Copy")
    assert QGuiApplication.clipboard().text().startswith("write_file /memories/style.md: /memories/ → Store")

    window.click("What if")
    window.click("Start the run")
    window.until(lambda: window.dialog() or session.phase == "failed")
    assert "0 of 1 writes would land elsewhere" in window.text()


def test_a_paused_call_can_be_edited_before_it_runs(window, sqlite_storage, tmp_path):
    session, _ = open_panel(window, sqlite_storage)
    script = tmp_path / "ask.toml"
    call = '[[call]]\ntool = "write_file"\nargs = {{ file_path = "/{0}.md", content = "{0}" }}\n'
    script.write_text("version = 1")
    window.run(window.main.findChild(RunPanel).work.scripts.add_file(str(script)))
    # Edited after it was opened, and for another user than the open thread's.
    top = 'version = 1\ninterrupt_on = ["write_file", "ls"]\ncontext = { user_id = "bob" }\n'
    script.write_text(top + "".join(map(call.format, "abc")) + '[[call]]\ntool = "ls"\nargs = { path = "/" }\n')
    run(window, session, "asking")
    assert session.request.identity.values["user_id"] == "bob"
    assert "Waiting for you" in window.text() and "write_file /a.md" in window.text()
    window.click("Approve")
    window.until(lambda: "write_file /b.md" in window.text() and session.phase == "asking")
    window.click("Edit…")
    fill(window, "Arguments", '{"file_path": "/edited.md", "content": "x"}')
    window.click("Run it")
    window.until(lambda: "write_file /c.md" in window.text() and session.phase == "asking")
    window.click("Reject")
    window.until(lambda: '{"path": "/"}' in window.text() and session.phase == "asking")
    window.click("Approve")
    window.until(lambda: session.phase == "idle")
    outcomes = [(write.path, write.outcome) for write in session.writes]
    assert outcomes == [("/a.md", "ok"), ("/edited.md", "ok"), ("/c.md", "refused")]


@pytest.fixture
def no_os_sandbox(monkeypatch):
    """Name it before `window`, whose workers take the environment as they start."""
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")


def test_own_agent_needs_consent_and_shows_its_routes_log_and_failure(no_os_sandbox, window, sqlite_storage, tmp_path):
    session, _ = open_panel(window, sqlite_storage)
    project = tmp_path / "project"
    project.mkdir()
    (project / "agent.py").write_text(OWN_AGENT)
    show_tab(window, "Agent")
    window.type("Your agent", f"{project / 'agent.py'}:graph")
    window.click("One call")  # without Return: what was typed must still be what runs
    fill(window, "file_path", "/notes/n.md")
    window.click("Start the run")
    window.until(window.dialog)
    window.until(lambda: "with deepagents" in window.text())
    assert "turns it off" in window.text() and "can change any of your files" in window.text()
    window.click("Cancel")
    assert session.phase == "none"
    window.click("Start the run")
    window.until(window.dialog)
    window.click("Run it unprotected")
    window.until(lambda: session.phase in ("idle", "failed") and window.rows("Activity"))
    window.until(lambda: "write_file /notes/n.md: /notes/ → Store team.notes /n.md" in window.rows("Activity"))
    show_tab(window, "Routes")
    assert "/notes/=store:team.notes" in map(str, window.find("Routes", RouteEditor).routes())
    window.click("Use for this data")
    window.until(lambda: "/notes/=store:team.notes" in map(str, window.state.routes.value))
    show_tab(window, "Log")
    assert "<b>loading</b>" in window.find("Log").toPlainText()

    window.click("Stop")
    (project / "agent.py").write_text("raise RuntimeError('no settings')")
    assert "no settings" in run(window, session)[-1]
    show_tab(window, "Log")
    log = window.find("Log").toPlainText()
    assert "Traceback" in log and "agent.py" in log and "guest" not in log
    window.choose("Threads")
    assert len(window.rows("Threads")) == 1


def test_a_prompt_is_kept_until_it_is_sent_and_a_follow_up_shares_the_run(window, sqlite_storage):
    session, before = open_panel(window, sqlite_storage)
    window.click("Prompt")
    box = window.find("What should the agent do?")
    box.setPlainText("first")
    assert "has no model of its own" in run(window, session)[-1]
    assert box.toPlainText() == "first"

    with serving(openai_reply) as (url, requests):
        fill(window, "OpenAI-compatible URL (optional)", f"{url}/v1")
        run(window, session)
        assert box.toPlainText() == ""
        box.setPlainText("second")
        activity = run(window, session)
    assert [it["content"] for it in requests[-1][1]["messages"] if it["role"] == "user"] == ["first", "second"]
    assert activity[-3] == "second" and activity[-2].startswith("write_file /workspace/second.md: ")
    assert activity[-1].startswith("Saved it")
    assert fingerprint(sqlite_storage.sources) == before


def test_the_lab_shows_each_result_as_it_comes_and_stops_when_closed(window):
    window.choose("Storage lab")
    rows = window.until(lambda: window.dialog() and window.rows("Lab results"))
    assert rows[0] == "New process, new in-memory saver, same thread: 3 of 3 not found, as expected"
    window.pick("Lab results", "in-memory saver")
    assert "/sources/a.txt in thread a: wrote " in window.text() and "read nothing" in window.text()
    window.click("Close")
    assert window.dialog() is None
