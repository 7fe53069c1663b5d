"""Ctrl+D compares the versions that were chosen, and says what a comparison leaves out."""

import pytest
from PySide6.QtCore import Qt

from tests.support.agents import Agent, edit, write

PLACES = {"State": "/plan.md", "Store": "/memories/plan.md", "Disk": "/workspace/plan.md"}


def open_three_versions(window, storage, pane):
    path = PLACES[pane]
    steps = write(path, "one\n"), edit(path, "one", "two\n2"), edit(path, "two\n2", "three\n3\nIII")
    Agent(storage).run(*steps, user_id="ann")
    window.open(*storage.sources)
    window.pick(pane, "plan.md")
    window.main.show_panel("history")
    window.until(lambda: "3 versions" in window.text())
    window.settle()


def compared(window):
    diff = window.find("Differences").parent().parent().diff
    return diff.old.characters.split()[0], diff.new.characters.split()[0]


@pytest.mark.parametrize("pane", PLACES)
def test_two_versions_are_compared_one_after_the_other(window, sqlite_storage, pane):
    open_three_versions(window, sqlite_storage, pane)
    window.pick("Versions", "+1 −0")
    window.press("Ctrl+D")
    assert "(version 1 · " in window.text()
    window.pick("Versions", "+3 −2")
    window.press("Ctrl+D")
    assert compared(window) == ("one", "three")
    assert "identical" not in window.text()


def test_two_highlighted_versions_are_compared_oldest_first(window, sqlite_storage):
    open_three_versions(window, sqlite_storage, "Store")
    window.pick("Versions", "+3 −2")
    window.pick("Versions", "+1 −0", Qt.KeyboardModifier.ControlModifier)
    window.press("Ctrl+D")
    assert compared(window) == ("one", "three")
    assert len(window.find("Versions").selected) == 2


def test_a_mark_keeps_its_version_while_the_replay_moves_on(window, sqlite_storage):
    open_three_versions(window, sqlite_storage, "Store")
    for move in ("First write", "Last write"):
        window.choose(move)
        window.pick("Store", "plan.md")
        window.press("Ctrl+D")
    assert compared(window) == ("one", "three")


def test_the_diff_command_says_that_the_store_and_the_disk_are_left_out(sqlite_storage, cli):
    agent = Agent(sqlite_storage)
    first = agent.run(write("/a.md", "a"), user_id="ann")
    second = agent.run(write("/memories/m.md", "m"), write("/workspace/w.md", "w"), user_id="ann")

    command = "diff", sqlite_storage.checkpoints_source, "--thread", "t", "--from", first, "--to", second
    done, as_json = cli(*command), cli(*command, "--json")
    assert (done.stdout, as_json.json, as_json.stderr) == ("", [], "")
    assert "No State files differ. The Store and the disk are not compared" in done.stderr
