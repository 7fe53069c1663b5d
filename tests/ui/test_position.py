"""One position in every view: turns, branches and subagents, and what a step or a turn changed."""

import json
import random
import shutil
import subprocess
from types import SimpleNamespace
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from inspector.model.address import StoreAddress
from inspector.model.run.request import RunRequest
from inspector.model.secrets import MASK
from inspector.model.subjects import Moment
from inspector.ui.replay.player import Player
from inspector.ui.run.work import WorkForm
from inspector.ui.viewer.panel import Viewer
from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, config, delete, edit, open_storage, task, write

CTRL = Qt.KeyboardModifier.ControlModifier
GUIDE = "".join(f"rule {number}\n" for number in range(30))
MEMORY = StoreAddress(("users", "alice", "memories"), "/m.md")
FIRST, OLD, NEW = "Draft it", "Try it the old way", "Try it the new way"


@pytest.fixture(scope="module")
def thread(tmp_path_factory):
    """Three turns on each of two branches, with subagents in turn and side by side."""
    with open_storage("sqlite", tmp_path_factory.mktemp("position")) as storage:
        (storage.workspace / "there.txt").write_text("by hand\n")
        agent = Agent(storage)
        agent.run(write("/other.md", "other\n"), thread="other", prompt="Another thread")
        agent.run(
            write("/drafts/guide.md", GUIDE),
            write("/settings.json", json.dumps({"b": 1, "a": [1, 2]})),
            task(write("/notes/a.md", "a\n"), write("/notes/b.md", "b\n"), name="researcher"),
            write("/memories/m.md", "one\n"),
            prompt=FIRST,
        )
        fork = agent.run(
            write("/guide.md", GUIDE.replace("rule 7", "rule seven")),
            delete("/drafts/guide.md"),
            edit("/memories/m.md", "one", "two"),
            write("/workspace/there.txt", "by the agent\n"),
            prompt="Move the guide",
        )
        old = agent.run(
            write("/old.md", "old\n"),
            task(edit("/notes/a.md", "a", "old a"), name="writer"),
            write("/.env", "KEY=hunter2\n"),
            prompt=OLD,
        )
        agent.run(
            [task(write("/x.md", "x\n"), name="researcher"), task(write("/y.md", "y\n"), name="writer")],
            edit("/settings.json", '"b": 1', '"b": 2'),
            edit("/memories/m.md", "two", "three"),
            prompt=NEW,
            at=fork,
        )
        yield SimpleNamespace(sources=storage.sources, agent=agent, saver=storage.saver, fork=fork, old=old)


@pytest.fixture
def shown(window, thread):
    window.open(*thread.sources)
    window.until(lambda: (found := window.state.thread_writes.value) and not found.provisional)
    tab(window, "steps")
    return window


def tab(window, name):
    panel = window.main.show_panel(name)
    window.settle()
    return panel


def viewer(window):
    return window.main.findChild(Viewer)


def sides(window):
    diff = viewer(window).pages.diff.diff
    return diff.old.characters, diff.new.characters


def paths(window):
    return [it.path for it in window.find("Timeline").writes]


def choose_branch(window, number):
    box = window.find("Branch")
    box.setCurrentIndex(number)
    box.activated.emit(number)
    window.settle()


def click_row(window, name, number, x=None):
    rows = window.find(name, RowList)
    rows.scrollTo(index := rows.model().index(number, 0))
    centre = rows.visualRect(index).center()
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(x or centre.x(), centre.y()))
    window.settle()


def click_turn(window, text, *, caret=False):
    strip = window.find("Turns")
    box = next(box for turn, box in strip.boxes() if turn.text == text)
    QTest.mouseClick(strip, Qt.MouseButton.LeftButton, pos=QPoint(box.left() + (5 if caret else 25), 10))
    window.settle()


def test_all_views_agree_after_each_random_move(shown, thread):
    window, state, dice = shown, shown.state, random.Random(18)
    player = window.shell.findChild(Player)
    saved = {it.checkpoint["id"]: it for it in thread.saver.list({"configurable": {"thread_id": "t"}})}
    head = thread.agent.checkpoints()[-1]
    tab(window, "run")
    what_if = window.main.findChild(WorkForm)
    what_if.choose("replay")
    tab(window, "threads")

    def line(tip):
        return {tip} | (line(it["configurable"]["checkpoint_id"]) if (it := saved[tip].parent_config) else set())

    def pick_step():
        tab(window, "steps")
        click_row(window, "Steps", dice.randrange(len(window.rows("Steps"))))

    def pick_call():
        tab(window, "chat")
        calls = [number for number, row in enumerate(window.rows("Conversation")) if row.startswith("Call: task")]
        if calls:
            click_row(window, "Conversation", dice.choice(calls))

    def scrub():
        branch = state.branch.value
        window.press(dice.choice(("Ctrl+]", "Ctrl+[")))
        assert state.branch.value == branch

    def pick_write():
        lanes = window.find("Timeline")
        at = lanes.centre_of(dice.randrange(len(lanes.writes))).toPoint()
        QTest.mouseClick(lanes, Qt.MouseButton.LeftButton, pos=at)

    def back_and_forward():
        here = state.moment.value, state.branch.value, state.subject.value, player.selected
        if window.shell.navigation.behind:
            window.press("Alt+Left")
            check()
            window.press("Alt+Right")
            assert (state.moment.value, state.branch.value, state.subject.value, player.selected) == here

    def check():
        """Against what the library itself saved."""
        window.settle()
        at, tip = state.moment.value.checkpoint_id or head, state.branch.value or head
        metadata = saved[at].metadata
        caller = metadata["parents"].get("")
        step, agent = (
            (saved[caller].metadata["step"] + 1, metadata["lc_agent_name"]) if caller else (metadata["step"], None)
        )
        assert tip in (head, thread.old) and (caller or at) in line(tip)
        name = OLD if tip == thread.old else NEW
        assert window.find("Branch").currentText().startswith(name)
        assert ("/old.md" in paths(window), "/x.md" in paths(window)) == (name == OLD, name == NEW)
        assert what_if.first(RunRequest()).replay_branch == state.branch.value

        (row,) = tab(window, "steps").list.selected
        assert row.is_heading or (row.step.checkpoint_id, row.step.number, row.step.agent) == (at, step, agent)
        assert window.find("Turns").current == row.turn
        chat = window.text(tab(window, "chat"))
        assert (f"Subagent {agent}" if agent else "Main agent") in chat and name in chat
        pane = window.find("State", RowList) if window.rows_if_shown("State") else None  # An empty one folds.
        if state.moment.value.checkpoint_id:
            assert f"Step {step} " in chat
            assert (f"{agent}, step {step}\n" if agent else f"as of step {step}\n") in window.text()
            assert player.selected is None or (player.selected.step, player.selected.subagent) == (step, agent)
            done = [it.step for it in player.shown[: player.position + 1]]
            later = [it.step for it in player.shown[player.position + 1 :]]
            assert max(done, default=step) <= step <= min(later, default=step)
        if not caller and player.selected is None and pane:
            listed = {it.id.path for it in pane.rows if it.kind == "file" and it.change != "deleted"}
            files = thread.agent.files(at=at)
            assert {it for it in files if it.count("/") == 1} <= listed <= files.keys()
        return name, agent

    moves = [pick_step, pick_step, pick_call, scrub, scrub, pick_write, back_and_forward]
    moves += [lambda: choose_branch(window, dice.randrange(2)), lambda: window.press("Alt+Up")]
    moves += [lambda: window.press("Alt+Left"), lambda: window.press("Ctrl+T")]
    moves *= 4
    dice.shuffle(moves)
    visited = set()
    for move in moves:
        move()
        visited.add(check())
    for _ in range(100):  # The order of parallel subagents' steps differs from run to run.
        if len({agent for _, agent in visited}) < 3:
            dice.choice((pick_step, pick_write, scrub))()
            visited.add(check())
    assert {name for name, _ in visited} == {OLD, NEW}
    assert {agent for _, agent in visited} == {None, "researcher", "writer"}


def test_a_step_and_a_turn_show_their_changes_in_all_places(shown):
    shown.pick("Steps", "edit_file /memories/m.md, Step")
    assert sides(shown) == ("two\n", "three\n")
    shown.pick("Steps", "write_file /memories/m.md")
    assert shown.state.overlay.value.patches[MEMORY].version.data == b"one\n"
    shown.pick("Steps", "write_file /notes/b.md, researcher")
    assert shown.rows("Changed files") == ["/notes/b.md added +1 −0", "messages modified, state field"]

    shown.pick("Steps", "Turn 2: Move the guide")
    listed = [
        "/guide.md renamed +1 −1, from /drafts/guide.md",
        "/memories/m.md modified +1 −1, Store, before is rebuilt",
        "/workspace/there.txt written, Disk, before is unknown",
        "messages modified, state field",
    ]
    assert shown.rows("Changed files") == listed
    assert sides(shown) == (GUIDE, GUIDE.replace("rule 7", "rule seven"))
    shown.press("Ctrl+0")
    click_turn(shown, "Move the guide")
    assert shown.rows("Changed files") == listed

    click_turn(shown, "Move the guide", caret=True)
    assert "/guide.md" not in paths(shown) and "/workspace/there.txt" in paths(shown)
    assert not any("/guide.md" in row for row in shown.rows("Steps") if "drafts" not in row)
    assert shown.find("Steps", RowList).selected[0].folded
    shown.type("Filter steps", "DELETE")
    assert [row.split(",")[0] for row in shown.rows("Steps")] == ["Turn 2: Move the guide", "delete /drafts/guide.md"]
    shown.find("Filter steps").clear()
    shown.settle()
    click_row(shown, "Steps", next(n for n, row in enumerate(shown.rows("Steps")) if "folded" in row), x=20)
    assert "/guide.md" in paths(shown)
    funnel = shown.find("Filter by agent, outcome or turn").menu()
    funnel.aboutToShow.emit()
    next(it for it in funnel.actions()[-1].menu().actions() if NEW in it.text()).trigger()
    assert sorted(paths(shown)) == ["/memories/m.md", "/settings.json", "/x.md", "/y.md"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_two_steps_or_branches_are_compared_swapped_and_saved_as_a_patch(shown, thread, tmp_path):
    shown.pick("Steps", "write_file /.env")
    shown.pick("Steps", "write_file /settings.json", CTRL)
    trees = shown.state.subject.value
    assert trees.before.checkpoint_id < trees.after.checkpoint_id
    assert len(shown.find("Steps", RowList).selected) == 2
    shown.choose("Copy as a patch")
    copied = QApplication.clipboard().text()
    assert "rename from drafts/guide.md" in copied and MASK in copied and "hunter2" not in copied

    shown.choose("Save as a patch")
    dialog = shown.until(shown.dialog)
    assert isinstance(dialog, QFileDialog)
    dialog.setDirectory(str(tmp_path))
    dialog.accept()
    shown.until(lambda: "Saved" in shown.text())
    folder = tmp_path / "files"
    for path, data in thread.agent.files(at=trees.before.checkpoint_id).items():
        (folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (folder / path[1:]).write_bytes(data)
    subprocess.run(["git", "apply", str(tmp_path / "changes.patch")], cwd=folder, check=True)
    patched = {f"/{it.relative_to(folder)}": it.read_bytes() for it in folder.rglob("*") if it.is_file()}
    outside = {"/memories/m.md": b"two\n", "/workspace/there.txt": b"by the agent\n"}
    assert patched == thread.agent.files(at=trees.after.checkpoint_id) | outside

    others = shown.find("Compare with another branch").menu()
    others.aboutToShow.emit()
    (other,) = others.actions()
    assert other.text() == f"Compare with {NEW}"
    other.trigger()
    shown.settle()
    assert "/old.md deleted +0 −1" in shown.rows("Changed files")
    shown.pick("Changed files", "/settings.json")
    assert "Compared by structure, with keys sorted. Changed: b" in shown.text()
    assert sides(shown)[1].splitlines()[-2] == '  "b": 2'
    shown.click("Compare JSON by structure")
    assert sides(shown) == ('{"b": 1, "a": [1, 2]}', '{"b": 2, "a": [1, 2]}')
    shown.click("Swap before and after")
    assert "/old.md added +1 −0" in shown.rows("Changed files")


def test_chat_goes_into_a_subagent_and_back_up(shown):
    player = shown.shell.findChild(Player)
    player.seek(paths(shown).index("/notes/a.md"))
    chat = tab(shown, "chat").list
    assert shown.rows("Conversation")[1:] == ["Call: write_file /notes/a.md", "Result: Updated file /notes/a.md"]
    assert chat.current.call_id == player.selected.tool_call_id
    shown.click("Up from the subagent")
    assert (shown.rows("Conversation")[0], chat.current.text) == (f"User: {FIRST}", "task researcher")
    shown.pick("Conversation", "task researcher")
    assert shown.rows("Conversation")[-3:-1] == ["Call: write_file /notes/b.md", "Result: Updated file /notes/b.md"]

    shown.pick("State", "b.md")
    versions = tab(shown, "history")
    shown.until(lambda: "1 version" in shown.text(versions))
    assert len(shown.find("Versions", RowList).selected) == 1


def test_the_position_stays_on_its_branch_while_the_thread_grows(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    fork = agent.run(write("/a.md", "a"), prompt="Begin")
    left = agent.run(write("/left.md", "left"), prompt="Left")
    window.open(sqlite_storage.checkpoints_source)
    window.press("Ctrl+End")
    agent.graph.update_state(config("t", fork), {"files": {"/a.md": None}})
    window.shell.refresh()
    window.settle()
    box = window.find("Branch")
    assert [box.itemText(it) for it in range(box.count())] == ["Edit of /a.md (latest)", "Left", "All branches"]
    assert (window.state.branch.value, paths(window)) == (left, ["/a.md", "/left.md"])
    window.press("Ctrl+Home")
    agent.run(write("/more.md", "more"), at=left, prompt="More")
    window.shell.refresh()
    window.settle()
    assert (box.currentText(), paths(window)) == ("Left (latest)", ["/a.md", "/left.md", "/more.md"])


def test_steps_name_their_nodes_and_fields_and_diff_any_field(window, sqlite_storage):
    class Order(TypedDict, total=False):
        price: int
        note: str

    graph = StateGraph(Order).add_sequence(
        [("quote", lambda _: {"price": 100, "note": "list price\n"}), ("discount", lambda _: {"price": 90})]
    )
    graph.add_edge(START, "quote").compile(sqlite_storage.saver).invoke({"note": ""}, config("t"))
    window.open(sqlite_storage.checkpoints_source)
    tab(window, "steps")
    assert window.rows("Steps")[1].startswith("discount → price, Step 2")
    window.pick("Steps", "discount")
    assert (window.rows("Changed files"), sides(window)) == (["price modified, state field"], ("100\n", "90\n"))
    window.pick("Steps", "quote → ")
    window.pick("Changed files", "note")
    assert sides(window) == ("", "list price\n")
    assert window.state.moment.value != Moment("t")
