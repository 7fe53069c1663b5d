"""Finding the user's agents without running their code."""

import ast
import os
from dataclasses import replace
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.request import Agent
from inspector.settings.langgraph_config import CONFIG_NAME, LangGraphConfig, read_config

_PROJECT_MARKS = (CONFIG_NAME, "pyproject.toml", "setup.py", "requirements.txt", ".venv", ".git")
_BUILDERS = ("create_deep_agent", "create_agent", "compile")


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


def _in_file(file: Path, name: str) -> Agent:
    project = _project_of(file)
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
        if any((folder / mark).exists() for mark in _PROJECT_MARKS):
            return folder
    return next(folder for folder in file.parents if not (folder / "__init__.py").exists())


def _config_in(project: Path) -> LangGraphConfig:
    """An agent that is named by its file runs without one."""
    try:
        return read_config(project / CONFIG_NAME)
    except BadInputError:
        return LangGraphConfig()


def _likely_names(file: Path) -> list[str]:
    """Top-level names that are given a graph, or else the functions that make one."""
    try:
        module = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError) as error:
        raise BadInputError(
            tr("Can't read {0} as Python ({1}); name the agent as FILE:NAME.").format(file, error)
        ) from None

    def builds(node: ast.AST, builders: tuple[str, ...]) -> bool:
        called = (ast.unparse(inner.func) for inner in ast.walk(node) if isinstance(inner, ast.Call))
        return any(name.rpartition(".")[2] in builders and name != "re.compile" for name in called)

    definitions = (node for node in module.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    functions = [node.name for node in definitions if builds(node, _BUILDERS)]
    variables = [
        target.id
        for node in module.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and builds(node, (*_BUILDERS, *functions))
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    ]
    return list(dict.fromkeys(variables or functions))
