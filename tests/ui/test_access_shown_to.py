"""The Access sidebar names the threads that a listing showed another's file."""

from tests.doctor.older import search_by_first_letters
from tests.support.agents import Agent, Call, write


def test_only_the_leaked_file_has_threads_that_were_shown_it(window, sqlite_storage, monkeypatch):
    search_by_first_letters(monkeypatch)
    agent = Agent(sqlite_storage, {"/": "state", "/memories/": "store:users.{user_id}"})
    agent.run(write("/memories/pay.md", "Private"))
    agent.run(write("/memories/own.md", "Chess"), Call("ls", {"path": "/memories/"}), thread="r", user_id="al")
    window.open(*sqlite_storage.sources)
    window.main.show_panel("visibility")

    window.type("Path to follow", "/memories/own.md")
    window.until(lambda: "no other user's" in window.text())
    assert "were shown it" not in window.text()

    window.find("Path to follow").selectAll()
    window.type("Path to follow", "/memories/pay.md")
    window.type("User who asks", "alice")
    window.until(lambda: "Threads that were shown it:" in window.text())
    assert "also shown to user al:" in window.text()
