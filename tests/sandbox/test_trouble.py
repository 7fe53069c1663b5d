"""Agents that can't be found, won't load, hang, flood or crash, and runs that are stopped."""

import json
import os
import sys
import sysconfig
import tempfile
import time
import uuid
import venv
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from inspector.api import run as api
from inspector.model.errors import BadInputError
from inspector.model.run.events import Failed, Finished, Logged, Ready
from inspector.model.run.script import Call
from inspector.system.scratch import scratch_folder
from tests.sandbox.runs import agent_from, needs_bubblewrap, run, shell, write
from tests.support.systems import WINDOWS

TROUBLE = """
import ctypes, os, subprocess, sys, time
from deepagents import create_deep_agent
from deepagents.backends import LocalShellBackend
from langchain_core.language_models import FakeListChatModel

def trouble(code: str) -> str:
    "Runs the test's code."
    exec(code)
    return "Survived."

model = FakeListChatModel(responses=[])
agent = create_deep_agent(model, [trouble], backend=LocalShellBackend(virtual_mode=True, inherit_env=True))
"""


def trouble(code, **options):
    return Call("trouble", {"code": code}, **options)


def test_agents_are_found_without_running_them(tmp_path):
    (tmp_path / "src" / "app").mkdir(parents=True)
    file = tmp_path / "src" / "app" / "graph.py"
    file.write_text("raise SystemExit\ndef make():\n    return create_deep_agent()\nagent = make()\n")
    graphs = {"main": "./src/app/graph.py:agent", "other": {"path": "app.graph:make"}}
    config = tmp_path / "langgraph.json"
    config.write_text(json.dumps({"graphs": graphs, "dependencies": ["."], "env": "local.env"}), "utf-8-sig")

    main, other = api.list_agents(None, str(tmp_path))
    assert (main.target, main.attribute, other.target, other.attribute) == (str(file), "agent", "app.graph", "make")
    assert (main.import_paths, main.env_file) == ((str(tmp_path), str(tmp_path / "src")), str(tmp_path / "local.env"))
    assert api.find_agent(None, f"{config}:other") == other
    assert api.find_agent(None, str(file)) == replace(main, name="agent")
    with pytest.raises(BadInputError, match=r"has several agents.*main, other"):
        api.find_agent(None, str(config))
    venv.create(tmp_path / ".venv", symlinks=not WINDOWS)
    with pytest.raises(BadInputError, match="LangGraph is not installed in"):
        api.find_interpreter(None, main)
    assert api.find_interpreter(None, replace(main, python=sys.executable)).found == "the interpreter that you gave"


def test_the_users_code_needs_an_opt_in_where_there_is_no_os_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")
    with pytest.raises(BadInputError, match=r"shell commands, subprocesses.*--allow-unprotected"):
        run(agent=agent_from(tmp_path, ""), allow_unprotected=False)


def test_a_failed_import_gives_its_own_error_and_log(tmp_path):
    events = run(agent=agent_from(tmp_path, "import os\nprint('about to connect')\nos.environ['DATABASE_URL']\n"))
    (failed,) = events.of(Failed)
    assert "KeyError: 'DATABASE_URL'" in failed.message and "allow DATABASE_URL" in failed.message
    assert "at line 3 of agent.py" in failed.message and 'agent.py", line 3' in failed.details
    assert (events.log, events[-1]) == (["about to connect"], Finished(True, 0))


def test_a_broken_hook_refuses_the_run_before_the_agent_is_imported(tmp_path):
    venv.create(tmp_path / ".venv", symlinks=not WINDOWS)
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / ".venv"}))
    (packages / "libraries.pth").write_text(f"{sysconfig.get_path('purelib')}\n")
    # As if a later release had kept the hooked method, but no longer called it.
    (packages / "sitecustomize.py").write_text(
        "import sys\n"
        "if 'boot.py' in sys.orig_argv[-1]:\n"
        "    from langgraph.prebuilt import ToolNode\n"
        "    init, run_one = ToolNode.__init__, ToolNode._run_one\n"
        "    def unhookable(self, *args, **options):\n"
        "        self._run_one = run_one.__get__(self)\n"
        "        init(self, *args, **options)\n"
        "    ToolNode.__init__ = unhookable\n"
    )
    events = run(agent=agent_from(tmp_path, "print('imported')\n"))
    assert "self-test" in events.of(Failed)[0].message
    assert not events.of(Ready) and "imported" not in events.log


@needs_bubblewrap
def test_an_agent_that_floods_overeats_escapes_and_crashes(tmp_path):
    events = run(
        trouble("for n in range(50_000): print(n, 'x' * 100); os.write(1, b'{not json\\n')"),
        trouble("bytearray(3 << 30)", id="memory"),
        shell("echo x > /usr/escape.txt; echo y > ../beside.txt", id="escape"),
        write("/kept.md", "kept", id="kept"),
        trouble("open('last.txt', 'w').write('words'); ctypes.string_at(0)", id="crash"),
        agent=agent_from(tmp_path / "project", TROUBLE),
        memory_mb=2048,
    )

    assert len(events.log) == 2_001 and "left out" in events.log[-1]
    memory, crash = events.of(Failed)
    assert "MemoryError" in memory.message and "2048 MB" in memory.message and not memory.fatal
    assert [(it.origin, it.outcome, it.path) for it in events.by("escape")] == [
        ("outside", "ok", str(tmp_path / "beside.txt")),
        ("outside", "refused", "/usr/escape.txt"),
    ]
    assert [it.path for it in events.by("kept") + events.by("crash")] == ["/kept.md", "/last.txt"]
    assert "SIGSEGV" in crash.message and "Segmentation fault" in crash.details
    assert [path.name for path in tmp_path.rglob("*")] == ["project", "agent.py"]


def test_a_hang_ends_at_the_time_limit(tmp_path):
    events = run(agent=agent_from(tmp_path, "import time\ntime.sleep(600)\n"), seconds=0.5)
    assert events.of(Failed)[0].message.startswith("The agent didn't load in 0.5 s")


def running(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path] if word.encode() in path.read_bytes() else []
    return found


@needs_bubblewrap
def test_stop_ends_the_whole_process_tree_and_removes_the_scratch_folder(tmp_path, monkeypatch):
    scratch, mark = tmp_path / "scratch", uuid.uuid4().hex
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    child = f"[sys.executable, '-c', 'import time; print(7, flush=True); time.sleep(600)', '{mark}']"

    class StopError(Exception):
        pass

    def user(sources, run_id, event):
        if event == Logged(("7",)):
            assert running(mark) and list(scratch.iterdir())
            raise StopError

    with pytest.raises(StopError):
        call = trouble(f"subprocess.Popen({child}, start_new_session=True); time.sleep(600)")
        run(call, agent=agent_from(tmp_path / "project", TROUBLE), on_event=user)

    deadline = time.monotonic() + 10
    while running(mark) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not running(mark) and not list(scratch.iterdir())


def test_a_killed_runs_scratch_folder_is_swept_but_a_live_one_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    left = tmp_path / "memory-inspector-run-left"
    (left / "work").mkdir(parents=True)
    (left / "work").chmod(0)
    with scratch_folder() as live:
        for folder in (left, live):
            os.utime(folder, (0, 0))
        with scratch_folder() as new:
            assert set(tmp_path.iterdir()) == {live, new}
