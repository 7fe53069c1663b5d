"""One pass over a project folder, and what it suggests opening."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from inspector.model.address import Place
from inspector.model.errors import InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.projects import Graph, Offer, Project
from inspector.settings.addresses import locate
from inspector.settings.connections import DEFAULT_NAME, load_connection
from inspector.settings.langgraph_config import CONFIG_NAME, LangGraphConfig, read_config
from inspector.settings.text_files import read_env
from inspector.sources import sniffing
from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.roots import backend_roots

_SKIPPED = re.compile(r"\.(git|hg|svn|tox|nox|cache|next|\w+_cache)|node_modules|__pycache__|site-packages")
_SAMPLES = {"test", "tests", "fixtures", "examples", "backup", "backups"}
_WORKSPACES = re.compile(r"(agent[_-]?)?(workspace|workdir|sandbox|fs|files|outputs?)")
_SERVER_VARIABLE = re.compile(r"(LANGGRAPH|DEPLOYMENT|AGENT).*_UR[LI]")
_MOST_ENTRIES = 50_000


def discover(folder: Path, cancellation: Cancellation) -> Project:
    if not folder.is_dir():
        raise SourceError(tr("There is no folder {0}; give the project's own folder.").format(folder))
    return _Survey(folder.resolve(), cancellation).project()


class _Survey:
    def __init__(self, folder: Path, cancellation: Cancellation) -> None:
        self._folder = folder
        self._cancellation = cancellation
        self._notes: list[str] = []
        self._environments: list[Path] = []
        self._dev_server = False
        self._files = list(self._walk())

    def project(self) -> Project:
        graphs, env_file = self._langgraph_json()
        offers = [*self._saved(), *self._databases(), *self._addresses(env_file)]
        if self._dev_server:
            self._notes.append(sniffing.dev_server_advice())
        if (graphs or self._dev_server) and not any(offer.kind == "server" for offer in offers):
            url = sniffing.DEV_SERVER_URL
            offers.append(Offer("server", url, url, tr("where `langgraph dev` usually listens"), ("state", "store")))
        return Project(
            folder=str(self._folder),
            name=self._folder.name or str(self._folder),
            offers=(*offers, *self._workspaces()),
            graphs=tuple(graphs),
            python=self._python(),
            env_file=str(env_file) if env_file.is_file() else None,
            notes=tuple(self._notes),
        )

    def _walk(self) -> Iterator[Path]:
        """Nearest first, so that a huge folder deep inside can't hide the rest. Links are not followed."""
        folders, seen = deque([self._folder]), 0
        while folders and seen < _MOST_ENTRIES:
            self._cancellation.check()
            with suppress(OSError), os.scandir(folders.popleft()) as listing:
                for entry in sorted(listing, key=lambda entry: entry.name):
                    seen += 1
                    path = Path(entry.path)
                    if entry.is_file(follow_symlinks=False):
                        yield path
                    elif entry.name == sniffing.DEV_SERVER_FOLDER:
                        self._dev_server = True
                    elif any(os.path.exists(path / mark) for mark in ("pyvenv.cfg", "conda-meta")):
                        self._environments.append(path)
                    elif entry.is_dir(follow_symlinks=False) and not _SKIPPED.fullmatch(entry.name):
                        folders.append(path)
        if folders:
            self._notes.append(
                tr("Only the nearest {0:,} files were looked at; open a smaller folder.").format(_MOST_ENTRIES)
            )

    def _short(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix() if path.is_relative_to(self._folder) else str(path)

    def _is_sample(self, path: Path) -> bool:
        return bool(_SAMPLES & set(Path(self._short(path)).parts[:-1])) or path.name.startswith("test_")

    def _langgraph_json(self) -> tuple[list[Graph], Path]:
        graphs: list[Graph] = []
        env_files = [self._folder / ".env"]
        for path in (path for path in self._files if path.name == CONFIG_NAME):
            try:
                config = read_config(path)
            except InspectorError as error:
                self._notes.append(str(error))
                config = LangGraphConfig()
            if not graphs:
                env_files += [path.parent / name for name in (".env", config.env_file) if name]
            graphs += (Graph(name, _agent(target, path.parent)) for name, target in config.graphs.items())
        return graphs, Path(os.path.normpath(next(filter(os.path.isfile, reversed(env_files)), env_files[0])))

    def _saved(self) -> Iterator[Offer]:
        for path in self._files:
            if path.suffix == ".toml" and len(path.relative_to(self._folder).parts) <= 2:
                try:
                    saved = load_connection(path)
                except InspectorError as error:
                    self._notes += [str(error)] if path.name == DEFAULT_NAME else []
                    continue
                opens = ", ".join(locate(source).label for source in saved.sources)
                reason = tr("a saved connection to {0}").format(opens)
                if saved.api_key_env:
                    reason = tr("a saved connection to {0}, sending the key in {1}").format(opens, saved.api_key_env)
                yield Offer("saved", str(path), self._short(path), reason)

    def _databases(self) -> list[Offer]:
        found: dict[Path, tuple[Place, ...]] = {}
        for path in filter(sniffing.is_sqlite, self._files):
            self._cancellation.check()
            try:
                if places := sniffing.places_in(path):
                    found[path] = places
            except SourceError as error:
                self._notes.append(str(error))
        offers = []
        for folder, paths in self._thread_folders([path for path in found if "state" in found[path]]).items():
            reason = tr("{0:,} checkpointers, as one list of threads").format(len(paths))
            offers.append(Offer("threads", f"threads:{folder}", f"{self._short(folder)}/", reason, ("state",)))
            found = {path: places for path, places in found.items() if path not in paths}
        for path, places in found.items():
            reason = tr("has checkpointer tables") if "state" in places else tr("has Store tables")
            reason = tr("has checkpointer and Store tables") if len(places) > 1 else reason
            offers.append(Offer("database", str(path), self._short(path), reason, places))
        # An offer is chosen only if nothing else could fill its places: several are for the user to decide between.
        serious = [offer for offer in offers if not self._is_sample(self._folder / offer.label / "-")] or offers
        rivals = {offer: sum(bool({*offer.gives} & {*other.gives}) for other in serious) - 1 for offer in serious}
        return [replace(offer, chosen=rivals.get(offer) == 0) for offer in offers]

    def _thread_folders(self, checkpointers: list[Path]) -> dict[Path, set[Path]]:
        """Folders of `ID.db`, or of `ID/NAME.db`."""
        groups: dict[tuple[Path, str], set[Path]] = {}
        for path in checkpointers:
            groups.setdefault((path.parent, ""), set()).add(path)
            groups.setdefault((path.parent.parent, path.name), set()).add(path)
        return {
            folder: {path for path in checkpointers if folder in path.parents[:2]}
            for (folder, _), paths in groups.items()
            if len(paths) > 1 and folder.is_relative_to(self._folder) and sniffing.is_thread_folder(folder)
        }

    def _addresses(self, env_file: Path) -> Iterator[Offer]:
        if not env_file.is_file():
            return
        try:
            values, problems = read_env(env_file)
        except InspectorError as error:
            values, problems = {}, [str(error)]
        self._notes += problems
        for name, value in values.items():
            with suppress(InspectorError):
                location = locate(value, env_file.parent)
                reason = tr("{0} in {1}").format(name, self._short(env_file))
                if not name.isidentifier():
                    continue
                if location.kind == "postgres":
                    yield Offer("url", f"env:{name}", location.label, reason)
                elif location.kind == "server" and _SERVER_VARIABLE.fullmatch(name):
                    yield Offer("server", f"env:{name}", location.label, reason, ("state", "store"))
                elif location.kind == "path" and self._is_database_elsewhere(Path(location.text)):
                    yield Offer(
                        "database", location.text, location.text, reason, sniffing.places_in(Path(location.text))
                    )

    def _is_database_elsewhere(self, path: Path) -> bool:
        return not path.is_relative_to(self._folder) and sniffing.is_sqlite(path) and bool(sniffing.places_in(path))

    def _workspaces(self) -> list[Offer]:
        reasons: dict[Path, str] = {}
        for file in self._files:
            self._cancellation.check()
            if file.suffix == ".py" and not self._is_sample(file):
                for root, line in backend_roots(file, self._folder):
                    if os.path.isdir(root):
                        reason = tr("the root of a disk backend in {0}, line {1}").format(self._short(file), line)
                        reasons.setdefault(root, reason)
        if not reasons:
            with suppress(OSError):
                named = (path for path in sorted(self._folder.iterdir()) if _WORKSPACES.fullmatch(path.name.lower()))
                reasons = dict.fromkeys(filter(Path.is_dir, named), tr("a guess from its name"))
        chosen = {root for root in reasons if root.resolve().is_relative_to(self._folder)}
        reasons.setdefault(self._folder, tr("the whole project folder"))
        return [
            Offer("workspace", f"disk:{root}", self._folder_label(root), reason, ("disk",), root in chosen)
            for root, reason in reasons.items()
        ]

    def _folder_label(self, folder: Path) -> str:
        return f"{self._folder.name if folder == self._folder else self._short(folder)}/"

    def _python(self) -> str | None:
        nearest = sorted(self._environments, key=lambda folder: (len(folder.parts), folder.name != ".venv"))
        programs = (folder / name for folder in nearest for name in ("bin/python", "Scripts/python.exe", "python.exe"))
        return next((str(program) for program in programs if os.path.isfile(program)), None)


def _agent(target: str, folder: Path) -> str:
    """`./agent.py:graph` or `package.agent:graph`, with the file's absolute path where it is in the project."""
    module, colon, name = target.rpartition(":") if ":" in target else (target, "", "")
    as_path = module.replace(".", "/")
    files = [folder / module]
    files += [base / f"{as_path}{end}" for base in (folder, folder / "src") for end in (".py", "/__init__.py")]
    return os.path.normpath(next(filter(os.path.isfile, files), files[0])) + colon + name
