"""From a search result to its message in the chat, and the chat as Markdown."""

from deepagents.backends.utils import create_file_data
from PySide6.QtGui import QGuiApplication

from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, task, write

BOX = "Search paths and contents"


def search(window, text):
    window.find(BOX).clear()
    window.type(BOX, text)
    window.press("Return")
    return window.rows("Search results")


def chosen_in_chat(window):
    chat = window.find("Conversation", RowList)
    return [chat.describe(row) for row in chat.selected]


def test_a_result_opens_the_chat_at_its_message(window, sqlite_storage):
    sqlite_storage.store.put(("users", "alice", "memories"), "/AGENTS.md", create_file_data("Food\nNo walnuts"))
    agent = Agent(sqlite_storage, memory=["/memories/AGENTS.md"])
    agent.run(task(write("/kumquat.md", "x"), name="writer"), prompt="Some <b>porridge</b>?")
    agent.run([write(f"/{number}.md", "x") for number in range(45)], prompt="More")
    agent.run(thread="newer")
    window.open(*sqlite_storage.sources)

    assert search(window, "porridge") == [
        "Some <b>porridge</b>?, Chat · alice · user's message",
        "1: Some <b>porridge</b>?",
    ]
    window.pick("Search results", "1: Some")
    assert chosen_in_chat(window) == ["User: Some <b>porridge</b>?"]
    window.click("Copy the conversation as Markdown")
    copied = QGuiApplication.clipboard().text()
    assert "```text\nSome <b>porridge</b>?\n```" in copied and "/44.md" in copied

    search(window, "kumquat")
    window.pick("Search results", "call to write_file, subagent writer")
    assert "Subagent writer" in window.text() and chosen_in_chat(window) == ["Call: write_file /kumquat.md"]

    search(window, "walnuts")
    window.pick("Search results", "loaded memory")
    subject = window.state.subject.value
    assert (subject.side.version.data, subject.line) == (b"Food\nNo walnuts", 2)


def test_a_write_copies_as_markdown(window, sqlite_storage):
    Agent(sqlite_storage).run(write("/a.md", "tea\npassword=hunter22"))
    window.open(*sqlite_storage.sources)
    window.choose("Next write")
    window.main.show_panel("write")
    window.settle()
    window.click("Copy Markdown")
    copied = QGuiApplication.clipboard().text()
    assert "- Path: `/a.md`" in copied and "The checkpoint holds the write" in copied and "hunter22" not in copied
