"""From a project folder to its agent's first write, in the window."""

import pytest
from PySide6.QtWidgets import QComboBox, QPushButton

from inspector.ui.connect.flows import Flows
from inspector.ui.run.panel import RunPanel
from tests.sandbox.runs import needs_bubblewrap
from tests.sandbox.test_loading import PLAIN
from tests.support.agents import Agent, write
from tests.ui.test_run import fill, run

pytestmark = needs_bubblewrap

FACTORY = """
def make_agent(team: str):
    os.environ["REGION"]
    return looping().compile()
"""


def offered(window, text):
    return any(button.isVisible() and button.text() == text for button in window.main.findChildren(QPushButton))


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/bot.py").write_text(PLAIN + FACTORY)
    (tmp_path / "shop/.env").write_text("REGION=eu\n")
    return tmp_path / "shop"


def test_buttons_lead_from_a_failure_to_a_call_of_the_agents_own_tool(window, sqlite_storage, project):
    Agent(sqlite_storage).run(write("/a.md", "one"), prompt="An earlier question")
    window.open(*sqlite_storage.sources, agent=f"{project}/bot.py:make_agent", project=str(project))
    window.press("Alt+3")
    assert "User: An earlier question" in window.rows("Conversation")
    window.press("Ctrl+2")
    session = window.main.findChild(RunPanel).session
    window.until(lambda: offered(window, "List the agent's own tools"))
    assert session.phase == "none"

    window.click("List the agent's own tools")
    window.until(lambda: session.phase == "failed")
    fill(window, "Value of team", "blue")
    window.click("Set and run again")
    window.until(lambda: offered(window, "Allow .env files and run again"))
    window.click("Allow .env files and run again")
    window.until(lambda: session.phase == "idle")
    assert not offered(window, "Allow .env files and run again")
    assert window.find("Tool", QComboBox).currentText() == "remember"

    fill(window, "fact", "tea")
    fill(window, "times", "twice")
    window.click("Start the run")
    assert "times takes JSON" in window.text()
    fill(window, "times", "2")
    run(window, session)
    assert b"teatea" in session.writes[0].after.data
    window.until(lambda: "Result: kept" in window.rows("Conversation"))
    assert "User: An earlier question" not in window.rows("Conversation")

    window.click("Discard")
    assert "User: An earlier question" in window.rows("Conversation")


def test_a_project_with_no_database_opens_on_run_with_its_agent(window, project):
    window.shell.findChild(Flows).open_project(str(project))
    window.until(window.dialog)
    window.find("Agent", QComboBox).setCurrentText("make_agent (bot.py:make_agent)")
    window.click("Open")
    window.until(lambda: offered(window, "List the agent's own tools"))
    assert window.state.opened.value.connection.agent == f"{project}/bot.py:make_agent"
    assert window.main.findChild(RunPanel).session.phase == "none"
