"""Finding the user's agents without running their code."""

import ast
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.request import Agent
from inspector.settings.langgraph_config import CONFIG_NAME, LangGraphConfig, read_config
from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.code import ProjectCode
from inspector.sources.projects.files import ProjectFiles

_PROJECT_MARKS = (CONFIG_NAME, "pyproject.toml", "setup.py", "requirements.txt", ".venv", ".git")


def find_agent(text: str, python: str | None = None) -> Agent:
    text = os.path.expanduser(text.strip())
    place, _, name = text.rpartition(":")
    if os.path.exists(text) or not place:
        place, name = text, ""
    path = Path(place).resolve()
    if name and not path.exists() and all(part.isidentifier() for part in place.split(".")) and path.suffix != ".py":
        agent = _agent(name, f"{place}:{name}", Path.cwd(), _config_in(Path.cwd()))
    elif name and path.is_file() and path.suffix != ".json":
        agent = _in_file(path, name)
    else:
        agents = list_agents(path)
        chosen = [agent for agent in agents if name in ("", agent.name)]
        if len(chosen) != 1:
            names = ", ".join(agent.name for agent in agents)
            if not agents and path.is_file() and is_program(path):
                raise BadInputError(tr("{0} builds its agent as it runs; record it instead (--program).").format(place))
            if not agents:
                raise BadInputError(tr("{0} shows no agent; write {1}:NAME.").format(place, place))
            if name:
                raise BadInputError(
                    tr("{0} has no graph {1!r}; write {2}:NAME, with one of {3}.").format(place, name, place, names)
                )
            raise BadInputError(
                tr("{0} has several agents; write {1}:NAME, with one of {2}.").format(place, place, names)
            )
        agent = chosen[0]
    return replace(agent, python=python)


def list_agents(path: Path) -> tuple[Agent, ...]:
    path = path.expanduser().resolve()
    if path.is_dir() and not (path / CONFIG_NAME).exists():
        return tuple(_in_folder(path))
    path = path / CONFIG_NAME if path.is_dir() else path
    if not path.exists():
        raise BadInputError(
            tr("There is no file {0}; name the agent as FILE:NAME, or give a {1}.").format(path, CONFIG_NAME)
        )
    if path.suffix != ".json":
        return tuple(_in_file(path, name) for name in _likely_names(path))
    config = read_config(path)
    if not config.graphs:
        raise BadInputError(tr("{0} lists no graphs; name the agent as FILE:NAME.").format(path))
    return tuple(_agent(name, target, path.parent, config) for name, target in config.graphs.items())


def _in_file(file: Path, name: str, folder: Path | None = None) -> Agent:
    """`folder` is the project as the user named it, which holds unless the file is in a project within it."""
    project = _project_of(file)
    if folder and not (_is_marked(project) and project.is_relative_to(folder)):
        project = folder
    return _agent(name, f"{file}:{name}", project, _config_in(project))


def _agent(name: str, target: str, project: Path, config: LangGraphConfig) -> Agent:
    module, colon, attribute = target.rpartition(":")
    if not colon or not attribute.isidentifier():
        raise BadInputError(tr("The agent {0!r} is given as {1!r}; it must look like FILE:NAME.").format(name, target))
    if module.endswith((".ts", ".js", ".mjs", ".mts")):
        raise BadInputError(
            tr("The agent {0!r} is written in JavaScript, and the sandbox runs only Python agents.").format(name)
        )
    if module.endswith(".py") or "/" in module or os.sep in module:
        module = os.path.realpath(project / module)
    local = [project / folder for folder in config.local_dependencies]
    folders = (it for folder in (project, *local) for it in (folder, folder / "src") if it.is_dir())
    env_file = project / (config.env_file or ".env")
    paths = tuple(dict.fromkeys(map(os.path.realpath, folders)))
    variables = tuple(config.variables.items())
    return Agent(name, module, attribute, str(project), paths, os.path.abspath(env_file), variables=variables)


def _project_of(file: Path) -> Path:
    """The nearest folder that looks like a project, short of the home folder; or else the one above its package."""
    for folder in file.parents:
        if folder in (Path.home(), folder.parent) or folder.parent == folder.parent.parent:
            break
        if _is_marked(folder):
            return folder
    return next(folder for folder in file.parents if not (folder / "__init__.py").exists())


def _is_marked(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _PROJECT_MARKS)


def _config_in(project: Path) -> LangGraphConfig:
    """An agent that is named by its file runs without one."""
    try:
        return read_config(project / CONFIG_NAME)
    except BadInputError:
        return LangGraphConfig()


def _likely_names(file: Path) -> list[str]:
    """Top-level names that are given a graph, or else the functions that make one."""
    try:
        ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError) as error:
        raise BadInputError(
            tr("Can't read {0} as Python ({1}); name the agent as FILE:NAME.").format(file, error)
        ) from None
    return [agent.name for agent in _code_of(file).agents_in(file)]


def is_program(file: Path) -> bool:
    """Whether the file runs an agent when it is started."""
    return file in _code_of(file).programs()


def _code_of(file: Path) -> ProjectCode:
    return ProjectCode(_project_of(file), [file], {}, Cancellation())


def _in_folder(folder: Path) -> Iterator[Agent]:
    files = ProjectFiles(folder, Cancellation())
    listing = [path for path, config in files.configs.items() if config.graphs]
    for path in listing:
        yield from list_agents(path)
    for graph in () if listing else files.graphs():
        file, _, name = graph.agent.rpartition(":")
        yield replace(_in_file(Path(file), name, folder), name=graph.name)
