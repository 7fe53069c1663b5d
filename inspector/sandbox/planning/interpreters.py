"""Which Python runs an agent, and which folders that Python needs."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.events import Interpreter
from inspector.model.run.request import Agent
from inspector.model.text import one_line
from inspector.sandbox.isolation.helpers import link_chain
from inspector.system.processes import creation_flags, own_python

_OLDEST = {"deepagents": (0, 3), "langgraph": (1, 0)}
_PROGRAMS = ("bin/python", "Scripts/python.exe", "python.exe")
# It imports nothing of the project's, since it runs outside the sandbox.
_QUESTION = """
import sys
sys.path = [path for path in sys.path if path]
import glob, json, os
from urllib.parse import urlsplit
from urllib.request import url2pathname
folders, releases = [sys.prefix, sys.base_prefix] + sys.path, {}
for path in map(glob.escape, sys.path):
    for name in ("deepagents", "langgraph"):
        for info in glob.glob(os.path.join(path, name + "-*.dist-info")):
            releases.setdefault(name, os.path.basename(info)[len(name) + 1 : -len(".dist-info")])
    for file in glob.glob(os.path.join(path, "*.dist-info", "direct_url.json")):
        origin = json.load(open(file, encoding="utf-8"))
        if origin.get("dir_info", {}).get("editable"):
            folders.append(url2pathname(urlsplit(origin["url"]).path))
print(json.dumps([sys.executable, "%d.%d.%d" % sys.version_info[:3], releases, folders]))
"""


def find(agent: Agent | None) -> Interpreter:
    if agent and agent.python:
        given = Path(agent.python).expanduser()
        program = _program_in(given) if given.is_dir() else shutil.which(given)
        if program is None:
            raise BadInputError(
                tr("There is no Python at {0}; give an interpreter or an environment's folder.").format(agent.python)
            )
        return _describe(os.path.abspath(program), tr("the interpreter that you gave"))
    project = Path(agent.project) if agent else None
    for folder, found in _environments(project) if project else ():
        if program := _program_in(folder):
            try:
                return _describe(program, found)
            except BadInputError:
                if folder.parent == project:
                    raise
    return _own()


@cache
def _own() -> Interpreter:
    return _describe(own_python(), tr("the inspector's own environment"))


def _environments(project: Path) -> Iterator[tuple[Path, str]]:
    yield from ((project / name, tr("the project's {0}").format(name)) for name in (".venv", "venv", "env"))
    for folder in project.parents[:3]:
        if (folder / "pyproject.toml").exists():
            yield folder / ".venv", tr("the .venv of {0}").format(folder)
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if active := os.environ.get(variable):
            yield Path(active), tr("the active environment")


def _program_in(folder: Path) -> str | None:
    return next((str(folder / name) for name in _PROGRAMS if (folder / name).is_file()), None)


def _describe(program: str, found: str) -> Interpreter:
    try:
        done = subprocess.run(
            [program, "-E", "-B", "-c", _QUESTION],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=20,
            creationflags=creation_flags(),
        )
        executable, version, releases, folders = json.loads(done.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInputError(
            tr("{0} doesn't run ({1}); choose the interpreter in which the agent runs.").format(
                program, one_line(str(error))
            )
        ) from error
    except (ValueError, IndexError, TypeError):
        raise BadInputError(
            tr("{0} doesn't answer as Python 3 does; choose the interpreter in which the agent runs.").format(program)
        ) from None
    if not releases:
        raise BadInputError(
            tr("LangGraph is not installed in {0}; choose the interpreter in which the agent runs.").format(program)
        )
    for name, release in releases.items():
        if tuple(map(int, re.findall(r"\d+", release)[:2])) < _OLDEST[name]:
            said = tr("{0} has {1} {2}, and the sandbox needs {3} or later; upgrade it.")
            raise BadInputError(said.format(program, name, release, ".".join(map(str, _OLDEST[name]))))
    folders += map(os.path.dirname, list(link_chain(executable))[1:])
    needed = tuple(dict.fromkeys(filter(os.path.isdir, folders)))
    return Interpreter(
        executable, version, releases.get("deepagents", ""), found, needed, releases.get("langgraph", "")
    )
