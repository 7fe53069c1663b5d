"""Follow, with a real agent in another process."""

import subprocess
import sys
from pathlib import Path

import pytest

from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, open_storage, write

WRITER = """
import sys
from pathlib import Path
from tests.support.agents import Agent, open_storage, write

with open_storage(sys.argv[1], Path(sys.argv[2]), sys.argv[3] or None) as storage:
    agent = Agent(storage)
    for number in range(8):
        agent.run(write(f"/live-{number}.md", "x"), write(f"/memories/live-{number}.md", f"memory {number}"))
    agent.run(write("/workspace/live.md", "x"), thread="new", prompt="A new thread")
"""


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_new_threads_writes_items_and_files_appear_and_the_view_stays(window, kind, tmp_path, request):
    url = request.getfixturevalue("postgres_url") if kind == "postgres" else None
    with open_storage(kind, tmp_path, url) as storage:
        Agent(storage).run([write(f"/z/{number:02}.md", "x") for number in range(40)], write("/memories/m.md", "m"))
        sources = storage.sources
    window.open(*sources)
    window.pick("State", "z,")
    window.pick("State", "30.md")
    files = window.find("State", RowList)
    chosen, top, subject = files.current.id, files.visible[0].id, window.state.subject.value
    window.click("Follow")

    command = [sys.executable, "-c", WRITER, kind, tmp_path, url or ""]
    writer = subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True)
    window.until(lambda: writer.poll() is not None)
    assert (writer.returncode, writer.communicate()[1]) == (0, "")

    window.until(lambda: window.rows("Threads")[0] == "A new thread new")
    for pane, name in (("State", "live-7.md"), ("Store", "live-7.md"), ("Disk", "live.md")):
        window.until(lambda pane=pane, name=name: any(name in row for row in window.rows(pane)))
    window.until(lambda: window.state.write_counts.value.get("t") == (48, 9, 0))
    assert (files.current.id, files.visible[0].id, window.state.subject.value) == (chosen, top, subject)
    assert window.state.thread_id.value == "t"

    (tmp_path / "workspace" / "by-hand.txt").write_text("x")
    window.until(lambda: any("by-hand.txt" in row for row in window.rows("Disk")))
    assert not window.errors
