"""A record's writes in the window: on the timeline, while following, in History and in Blame."""

from inspector.model.address import StoreAddress
from inspector.model.subjects import Entry, Moment
from tests.support.records import Project, asked, call, put

FACT = StoreAddress(("facts", "ada"), "fact-0001")


def keep(text: str, id: str = "") -> str:
    """Keep a fact."""
    put("facts", FACT.key, {"kind": "Fact", "text": text})
    return f"Saved {FACT.key}"


def reflect(state):
    put("episodes", asked(state)[:5], {"asked": asked(state)})


def test_records_are_followed_and_have_a_history_and_a_blame(window, sqlite_storage, monkeypatch):
    project = Project(sqlite_storage, monkeypatch, exact=True)
    graph = project.graph(keep, after=[reflect])

    def turn(prompt, **arguments):
        project.turn(graph, "t", "ada", call("keep", **arguments), prompt=prompt)
        project.open().close()

    def dots():
        return [(it.tool or it.node, it.key) for it in window.find("Timeline").writes]

    turn("Remember my drink", text="Likes green tea")
    window.open(*sqlite_storage.sources)
    window.shell.go(Moment("t"))
    window.until(lambda: dots() == [("keep", FACT.key), ("reflect", "Remem")])

    window.click("Follow")
    turn("Change my drink", text="Likes black coffee", id=FACT.key)
    window.until(lambda: dots()[2:] == [("keep", FACT.key), ("reflect", "Chang")])
    window.click("Follow")

    window.shell.go(subject=Entry(FACT))
    window.main.show_panel("history")
    window.settle()
    assert [row.split(" · ")[1:] for row in window.rows("Versions")] == [
        ["keep", "Step 8", "+1 −1"],
        ["keep", "Step 2", "+4 −0"],
    ]
    window.click("Blame")
    assert window.rows("Lines and who set them")[2] == 'Remember my drink · keep:   "text": "Likes black coffee"'
