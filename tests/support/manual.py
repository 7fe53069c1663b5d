"""Runs a page's examples as its reader would: in order, in the current folder, which holds a demo."""

import doctest
import os
import re
import runpy
import shlex
from pathlib import Path

from click.testing import CliRunner

import inspector
from inspector.cli import main
from inspector.sandbox.isolation.bubblewrap import probe
from inspector.sources.opening import open_sources

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = "checkpoints.sqlite", "store.sqlite", "workspace"

_RUN_YOUR_CODE = {"--agent", "--program", "--embedder"}
_INSTALL = (["uv", "tool", "install", "."], ["pipx", "install", "."])


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def run_examples(page):
    """Returns how many there were."""
    for _, text in (block for any_page in PAGES for block in blocks(any_page)):
        if name := _file_name(text):
            Path(name).write_text(text, encoding="utf-8")
    count = 0
    for language, text in blocks(page):
        if language == "python" and not _file_name(text):
            _run_python(text)
            count += 1
        elif language in ("sh", "console"):
            examples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)" if language == "console" else r"(.+)()", text, re.M)
            for line, shown in examples:
                printed = _run_line(line)
                assert not shown or doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
            count += len(examples)
    return count


def _file_name(text):
    found = re.match(r"# (\w+\.(?:py|toml))\n", text)
    return found and found[1]


def _run_python(text):
    with inspector.open(*SOURCES) as memory:
        exec(text, {"inspector": inspector, "memory": memory})


def _run_line(line):
    words, piped = [os.path.expandvars(word) for word in shlex.split(line, comments=True)], None
    if words[0] == "echo":
        piped, words = words[1], words[3:]
    if words[0] == "cd":
        os.chdir(words[1])
    elif words[:2] == ["python3", "dev.py"]:
        assert f"dev.py {words[2]} " in runpy.run_path(str(ROOT / "dev.py"))["__doc__"]
    elif "pytest" in words:
        assert all((ROOT / word).exists() for word in words if word.startswith("tests/"))
    elif words not in _INSTALL:
        assert words[0] == "memory-inspector", f"No test runs {line}"
        return _run_command([_filled(word) for word in words[1 : words.index(">") if ">" in words else None]], piped)
    return ""


def _run_command(arguments, piped):
    if _RUN_YOUR_CODE.intersection(arguments) and probe().level == "none":
        arguments.insert(1, "--allow-unprotected")
    done = CliRunner().invoke(main, arguments, input=piped, obj=_open_window, catch_exceptions=False)
    assert done.exit_code in (0, arguments[0] == "doctor"), f"{arguments}: {done.output}"
    return done.stdout


def _open_window(launch):
    """What the window would open. tests/ui has the window itself."""
    with open_sources(launch.connection) as sources:
        assert launch.demo or launch.project or sources.checkpoints or sources.store
    return 0


def _filled(word):
    if word not in ("THREAD", "CHECKPOINT", "CHANGE"):
        return word
    with inspector.open(*SOURCES) as memory:
        if word == "CHANGE":
            return memory.changes().changes[0].id
        thread_id = memory.threads(limit=1)[0].thread_id
        return thread_id if word == "THREAD" else memory.history(thread_id)[0].checkpoint_id
