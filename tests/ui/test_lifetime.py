"""The real program, started and ended as a user would."""

import configparser
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from tests.support.agents import Agent, write
from tests.support.systems import not_on_wine

PROGRAM = [sys.executable, "-m", "inspector"]

# Starts a sandbox run whose agent never finishes loading, and says when it is under way.
BUSY_WINDOW = """
import sys
from inspector.__main__ import main
from inspector.model.run.events import Logged
from inspector.model.run.request import Agent, RunRequest
from inspector.ui.startup import lifetime

async def open_and_run(shell, open_launch=lifetime.open_launch):
    shell.tasks.failed.connect(lambda error: print(error, flush=True))
    await open_launch(shell)
    session = shell.window.show_panel("run").session
    session.happened.connect(lambda event: isinstance(event, Logged) and print("busy", flush=True))
    agent = Agent("stuck", sys.argv[1] + "/agent.py", "graph", sys.argv[1])
    request = RunRequest(agent=agent, stay_alive=True, allow_unprotected=True)
    session.start(request, request)

if __name__ == "__main__":
    lifetime.open_launch = open_and_run
    main()
"""

WARM_WINDOW = """
import json, sys
from inspector.__main__ import main
from inspector.ui.startup import warming
from PySide6.QtCore import QCoreApplication, QPointF
from PySide6.QtGui import QEnterEvent

def build_and_report(shell, build=warming._build_panels):
    tasks = []
    shell.tasks.start = lambda work, *_, **__: tasks.append(repr(work))
    for _ in build(shell):
        pass
    unbuilt = [name for name, panel in shell.window.panels.items() if not panel.layout().count()]
    warming._in_steps, shell.start = list, lambda *_, **__: None
    for button in shell.window.rail_buttons.values():
        QCoreApplication.sendEvent(button, QEnterEvent(QPointF(), QPointF(), QPointF()))
    unbuilt = unbuilt, [name for name, panel in shell.window.panels.items() if not panel.layout().count()]
    heavy = [name for name in ("deepagents", "langgraph", "psycopg") if name in sys.modules]
    print(json.dumps({"unbuilt": unbuilt, "tasks": tasks, "heavy imports": heavy}))
    shell.window.close()
    return ()

if __name__ == "__main__":
    warming._build_panels = build_and_report
    main()
"""


def start(*arguments, **environment):
    variables = {name: value for name, value in (os.environ | environment).items() if value is not None}
    return subprocess.run([*PROGRAM, *map(str, arguments)], capture_output=True, text=True, env=variables)


def descendants(process_id):
    lists = Path(f"/proc/{process_id}/task").glob("*/children")
    children = [int(child) for found in lists for child in found.read_text().split()]
    return [*children, *(further for child in children for further in descendants(child))]


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@not_on_wine("functions that Qt's own Windows plug-in calls")
def test_a_screenshot_needs_no_display(sqlite_storage, tmp_path):
    Agent(sqlite_storage).run(write("/a.md", "a"), thread="wanted")
    picture = tmp_path / "window.png"
    no_display = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    done = start(*sqlite_storage.sources, "--thread=wanted", "--theme=dark", "--screenshot", picture, **no_display)
    assert (done.returncode, done.stderr) == (0, "")
    image = QImage(str(picture))
    assert (image.width(), image.height()) == (1440, 900)
    assert image.pixelColor(700, 3).lightness() < 80


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["{folder}/typo.sqlite", "--screenshot={folder}/a.png"], "typo.sqlite"),
        (["{saver}", "--thread=nobody", "--screenshot={folder}/a.png"], "no thread 'nobody'"),
        (["{saver}", "--screenshot={folder}/missing/a.png"], "Can't write the screenshot"),
    ],
)
def test_bad_input_is_one_sentence(sqlite_storage, tmp_path, arguments, cause):
    done = start(*(it.format(folder=tmp_path, saver=sqlite_storage.checkpoints_source) for it in arguments))
    assert done.returncode == 2
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "typo.sqlite").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_so():
    done = start(**dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    assert done.returncode == 2 and "no display" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGTERM, getattr(signal, "SIGKILL", None)], ids=["closed", "killed"])
def test_ending_the_window_during_a_run_leaves_nothing(tmp_path, ending):
    project, scratch, program = tmp_path / "project", tmp_path / "scratch", tmp_path / "busy.py"
    for folder in (project, scratch):
        folder.mkdir()
    (project / "agent.py").write_text("import time\nprint('loading', flush=True)\ntime.sleep(600)\n")
    program.write_text(BUSY_WINDOW)
    variables = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, program, project], stdout=subprocess.PIPE, env=variables) as window:
        try:
            assert window.stdout.readline() == b"busy\n"
            started = descendants(window.pid)
            assert len(started) >= 3 and list(scratch.iterdir())
        finally:
            window.send_signal(ending)
    assert window.returncode == (0 if ending == signal.SIGTERM else -ending)
    deadline = time.monotonic() + 60
    while any(map(is_running, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(filter(is_running, started))
    assert not list(scratch.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="a Linux desktop's menu")
def test_the_desktop_entry_starts_this_installation(window, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    window.run(window.shell.clicks.close())  # The next worker sees the variable.
    window.choose("Add to the applications menu")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications" / "memory-inspector.desktop", encoding="utf-8")
    command = shlex.split(entry["Desktop Entry"]["Exec"].replace("%F", "--version"))
    assert "memory-inspector" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert list(tmp_path.rglob(entry["Desktop Entry"]["Icon"] + ".svg"))


def test_a_real_start_builds_panels_ahead_and_reads_nothing_for_them(sqlite_storage, tmp_path):
    Agent(sqlite_storage).run(write("/a.md", "a"))
    program = tmp_path / "warm.py"
    program.write_text(WARM_WINDOW)
    done = subprocess.run([sys.executable, program, *sqlite_storage.sources], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    at_first, once_pointed_at = ["people", "activity", "run", "cleanup", "storage"], ["run"]
    assert json.loads(done.stdout) == {"unbuilt": [at_first, once_pointed_at], "tasks": [], "heavy imports": []}
