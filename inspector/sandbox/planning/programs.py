"""A program to record, checked before it starts: its project, and the folders that it is shown."""

import ast
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.request import Agent, Program, RunRequest
from inspector.sandbox.isolation import bubblewrap
from inspector.sandbox.planning.agents import find_agent
from inspector.system.paths import is_on_network

_LONGEST_PATH = 1_000


def with_project(request: RunRequest, program: Program) -> RunRequest:
    """A program has a project, an interpreter and a `.env` file, found as an agent's are. So it gets an `agent` too."""
    if request.agent or request.script or request.replay or request.prompt or request.fork:
        raise BadInputError(tr("A program runs by itself; leave out the agent, script, replay, prompt and fork."))
    if any("\0" in text for text in (program.file, *program.arguments)):
        raise BadInputError(tr("A program's path and arguments can't hold a null character."))
    file = Path(os.path.realpath(os.path.expanduser(program.file)))
    if not file.is_file():
        raise BadInputError(tr("There is no file {0}; check the program's path.").format(program.file))
    if file.suffix in (".ipynb", ".json", ".js", ".ts"):
        raise BadInputError(tr("{0} is no Python program; give a .py file.").format(file.name))
    folder, *others = (_folder(it) for it in (program.folder or str(file.parent), *program.other_folders))
    agent = find_agent(f"{file}:__main__", program.python)
    program = replace(program, file=str(file), folder=folder, other_folders=tuple(others))
    return replace(request, program=program, agent=replace(agent, env_file=_env_file(file, agent)))


def named_paths(program: Program) -> Iterator[str]:
    """The files and folders that the program's text or arguments spell out, short of those that may hold keys."""
    try:
        nodes = ast.walk(ast.parse(Path(program.file).read_bytes()))
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    except (OSError, SyntaxError, ValueError, RecursionError):
        texts = []  # Python itself will say what is wrong with it.
    # One label, such as /workspace, is far more often a route than a folder.
    spelled = (text.replace(os.sep, "/") for text in texts if not is_on_network(text))
    paths = [
        text
        for text in spelled
        if (os.path.isabs(text) or text.startswith(("/", "~/", "../"))) and "/" in text.strip("/")
    ]
    for text in dict.fromkeys([*paths, *(argument.rpartition("=")[2] for argument in program.arguments)]):
        if 0 < len(text) < _LONGEST_PATH and "\0" not in text:
            path = os.path.normpath(os.path.join(program.folder or "", os.path.expanduser(text)))
            if os.path.exists(path) and not is_too_broad(path) and not _may_hold_keys(path):
                yield path


def is_too_broad(folder: str) -> bool:
    """Whether it holds the home folder, the temporary one or the system's own."""
    return bubblewrap.is_system(folder) or any(
        Path(os.path.realpath(wide)).is_relative_to(folder) for wide in (Path.home(), tempfile.gettempdir())
    )


def _may_hold_keys(path: str) -> bool:
    real = Path(os.path.realpath(path))
    of_the_system = bubblewrap.is_provided(str(real)) or bubblewrap.is_system(os.path.join(*real.parts[:2]))
    return of_the_system or any(part.startswith(".") for part in (*Path(path).parts, *real.parts))


def _folder(text: str) -> str:
    if not os.path.isdir(folder := os.path.realpath(os.path.expanduser(text))):
        raise BadInputError(tr("There is no folder {0}; check the path.").format(text))
    return folder


def _env_file(program: Path, agent: Agent) -> str | None:
    """The nearest one above the program, which is the one that `load_dotenv()` finds."""
    nearby = (folder / ".env" for folder in program.parents if folder.is_relative_to(agent.project))
    return next((str(file) for file in nearby if file.is_file()), agent.env_file)
