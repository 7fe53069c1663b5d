"""One pass over a project folder: its files, its environments and its langgraph.json."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.model.projects import Graph
from inspector.settings.langgraph_config import CONFIG_NAME, LangGraphConfig, read_config
from inspector.settings.variables import read_variables
from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.code import ProjectCode
from inspector.sources.server.dev_server import DEV_SERVER_FOLDER

_SKIPPED = re.compile(r"\.(git|hg|svn|tox|nox|cache|next|\w+_cache)|node_modules|__pycache__|site-packages")
_TESTS = {"test", "tests", "fixtures"}
_SAMPLES = {*_TESTS, "examples", "backup", "backups"}
_MOST_ENTRIES = 50_000


class ProjectFiles:
    def __init__(self, folder: Path, cancellation: Cancellation) -> None:
        self.folder = folder
        self.notes: list[str] = []
        self.has_dev_server = False
        self._cancellation = cancellation
        self._environments: list[Path] = []
        self.files = list(self._walk())
        self.configs = dict(self._read_configs())
        self.env_file = self._env_file()

    def short(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix() if path.is_relative_to(self.folder) else str(path)

    def is_sample(self, path: Path, folders: set[str] = _SAMPLES) -> bool:
        return bool(folders & set(Path(self.short(path)).parts[:-1])) or path.name.startswith(("test_", "conftest."))

    @cached_property
    def variables(self) -> dict[str, str]:
        """What the project's own files set. The inspector's environment isn't the agent's."""
        try:
            values, problems = read_variables(self.env_file) if self.env_file else ({}, [])
        except InspectorError as error:
            values, problems = {}, [str(error)]
        self.notes += problems
        return values

    @cached_property
    def code(self) -> ProjectCode:
        files = (file for file in self.files if file.suffix == ".py" and not self.is_sample(file, _TESTS))
        return ProjectCode(self.folder, files, self.variables, self._cancellation)

    def graphs(self) -> list[Graph]:
        """Those that a langgraph.json lists, or else those that the code shows, the likeliest first."""
        listed = [
            Graph(name, _agent(target, path.parent))
            for path, config in self.configs.items()
            for name, target in config.graphs.items()
        ]
        if listed:
            return listed
        found = sorted(self.code.agents(), key=lambda agent: self.is_sample(agent.file))
        names = [agent.name for agent in found]
        return [
            Graph(
                it.name if names.count(it.name) == 1 else f"{self._module(it.file)}.{it.name}", f"{it.file}:{it.name}"
            )
            for it in found
        ]

    def python(self) -> str | None:
        nearest = sorted(self._environments, key=lambda folder: (len(folder.parts), folder.name != ".venv"))
        programs = (folder / name for folder in nearest for name in ("bin/python", "Scripts/python.exe", "python.exe"))
        return next((str(program) for program in programs if os.path.isfile(program)), None)

    def _module(self, file: Path) -> str:
        return self.short(file.with_suffix("")).replace("/", ".")

    def _walk(self) -> Iterator[Path]:
        """Nearest first, so that a huge folder deep inside can't hide the rest. Links are not followed."""
        folders, seen = deque([self.folder]), 0
        while folders and seen < _MOST_ENTRIES:
            self._cancellation.check()
            with suppress(OSError), os.scandir(folders.popleft()) as listing:
                for entry in sorted(listing, key=lambda entry: entry.name):
                    seen += 1
                    path = Path(entry.path)
                    if entry.is_file(follow_symlinks=False):
                        yield path
                    elif entry.name == DEV_SERVER_FOLDER:
                        self.has_dev_server = True
                    elif any(os.path.exists(path / mark) for mark in ("pyvenv.cfg", "conda-meta")):
                        self._environments.append(path)
                    elif entry.is_dir(follow_symlinks=False) and not _SKIPPED.fullmatch(entry.name):
                        folders.append(path)
        if folders:
            self.notes.append(
                tr("Only the nearest {0:,} files were looked at; open a smaller folder.").format(_MOST_ENTRIES)
            )

    def _read_configs(self) -> Iterator[tuple[Path, LangGraphConfig]]:
        for path in (path for path in self.files if path.name == CONFIG_NAME):
            try:
                yield path, read_config(path)
            except InspectorError as error:
                self.notes.append(str(error))
                yield path, LangGraphConfig()

    def _env_file(self) -> Path | None:
        """That of the first langgraph.json with graphs, which is the file itself where its `env` is inline."""
        candidates = [self.folder / ".env"]
        for path, config in self.configs.items():
            candidates += [path.parent / name for name in (".env", config.env_file) if name]
            candidates += [path] if config.variables else []
            if config.graphs:
                break
        return next((Path(os.path.normpath(path)) for path in reversed(candidates) if os.path.isfile(path)), None)


def _agent(target: str, folder: Path) -> str:
    """`./agent.py:graph` or `package.agent:graph`, with the file's absolute path where it is in the project."""
    module, colon, name = target.rpartition(":") if ":" in target else (target, "", "")
    as_path = module.replace(".", "/")
    files = [folder / module]
    files += [base / f"{as_path}{end}" for base in (folder, folder / "src") for end in (".py", "/__init__.py")]
    return os.path.normpath(next(filter(os.path.isfile, files), files[0])) + colon + name
