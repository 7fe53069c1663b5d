"""Each thread's user in the list, and the pattern that corrects it."""

from PySide6.QtWidgets import QTabWidget

from inspector.ui.threads import ThreadList
from tests.owners.people import People
from tests.support.agents import write


def test_the_list_shows_and_filters_by_users_and_a_pattern_corrects_them(window, sqlite_storage):
    people = People(sqlite_storage, "users.acme.{user_id}", ann="Likes tea.")
    people.run("ann", "loaded")
    people.run("bob", "wrote", write("/memories/b.md", "Bob's notes"))
    people.run("cy", "named", user_id="cy")
    window.open(*sqlite_storage.sources)
    threads = window.find("Threads", ThreadList)

    def shown():
        return {row.thread.thread_id: threads.user(row) for row in threads.rows}

    window.until(lambda: shown() == {"loaded": "acme", "wrote": "acme", "named": "cy"})

    window.choose("Edit the connection")
    tabs = window.find("Settings", QTabWidget)
    tabs.setCurrentIndex(tabs.count() - 1)
    window.type("User patterns", "users.*")
    window.click(window.dialog().ok)
    window.until(lambda: "must have {user_id} once" in window.text())
    window.type("User patterns", ".{user_id}")
    window.click(window.dialog().ok)

    window.until(lambda: shown() == {"loaded": "ann", "wrote": "bob", "named": "cy"})
    assert "User ann, inferred from the memory that it loaded" in threads.tip(threads.rows[-1])
    window.type("Filter threads", "bob")
    window.until(lambda: shown() == {"wrote": "bob"})
