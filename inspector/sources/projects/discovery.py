"""What a project folder suggests opening."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from inspector.model.address import Place
from inspector.model.errors import InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.projects import Offer, Project
from inspector.settings.addresses import Location, locate, without_password
from inspector.settings.connections import DEFAULT_NAME, load_connection
from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.code import Mention
from inspector.sources.projects.files import ProjectFiles
from inspector.sources.projects.recorded_folders import recorded_folders
from inspector.sources.server.dev_server import DEV_SERVER_URL, dev_server_advice
from inspector.sources.sqlite.files import is_sqlite, is_thread_folder, places_in

_WORKSPACES = re.compile(r"(agent[_-]?)?(workspace|workdir|sandbox|fs|files|outputs?)")
_SERVER_VARIABLE = re.compile(r"(LANGGRAPH|DEPLOYMENT|AGENT).*_UR[LI]")
_DATABASES_ASKED = 5
_MOST_THREAD_FOLDERS = 5


def discover(folder: Path, cancellation: Cancellation) -> Project:
    if not folder.is_dir():
        raise SourceError(tr("There is no folder {0}; give the project's own folder.").format(folder))
    return _Survey(folder.resolve(), cancellation).project()


class _Survey:
    def __init__(self, folder: Path, cancellation: Cancellation) -> None:
        self._folder = folder
        self._cancellation = cancellation
        self._project = ProjectFiles(folder, cancellation)
        self._files, self._notes, self._short = self._project.files, self._project.notes, self._project.short

    def project(self) -> Project:
        project = self._project
        found = [*self._saved(), *self._databases(), *self._addresses()]
        offers = [offer for at, offer in enumerate(found) if all(offer.source != it.source for it in found[:at])]
        if project.has_dev_server:
            self._notes.append(dev_server_advice())
        is_served = project.has_dev_server or any(config.graphs for config in project.configs.values())
        if is_served and not any(offer.kind == "server" for offer in offers):
            url = DEV_SERVER_URL
            offers.append(Offer("server", url, url, tr("where `langgraph dev` usually listens"), ("state", "store")))
        return Project(
            folder=str(self._folder),
            name=self._folder.name or str(self._folder),
            offers=(*offers, *self._workspaces(offers)),
            graphs=tuple(project.graphs()),
            python=project.python(),
            env_file=str(project.env_file) if project.env_file else None,
            notes=tuple(self._notes),
            programs=tuple(map(str, sorted(project.code.programs(), key=project.is_sample))),
        )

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
        for path in filter(is_sqlite, self._files):
            self._cancellation.check()
            try:
                if places := places_in(path):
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
        serious = [offer for offer in offers if not self._project.is_sample(self._folder / offer.label / "-")] or offers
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
            if len(paths) > 1 and folder.is_relative_to(self._folder) and is_thread_folder(folder)
        }

    def _addresses(self) -> Iterator[Offer]:
        """What the variables and the code name on the network, or outside the folder."""
        named: set[Location] = set()
        env_file = self._project.env_file or self._folder / ".env"
        for name, value in self._project.variables.items():
            with suppress(InspectorError):
                location = locate(value, env_file.parent)
                reason = tr("{0} in {1}").format(name, self._short(env_file))
                if not name.isidentifier():
                    continue
                named.add(location)
                if location.kind == "server" and _SERVER_VARIABLE.fullmatch(name):
                    yield Offer("server", f"env:{name}", location.label, reason, ("state", "store"))
                yield from self._database_at(location, f"env:{name}", reason)
        for mention in self._project.code.databases():
            with suppress(InspectorError):
                locations = [locate(mention.text, base) for base in self._working_folders(mention)]
                location = next((it for it in locations if os.path.exists(it.text)), locations[0])
                if location not in named and not self._project.is_sample(mention.file):
                    reason = tr("opened in {0}, line {1}").format(self._short(mention.file), mention.line)
                    yield from self._database_at(location, without_password(location.source), reason)

    def _database_at(self, location: Location, source: str, reason: str) -> Iterator[Offer]:
        if location.has_login:
            yield Offer("url", source, location.label, reason)
        elif location.kind == "path":
            path = Path(os.path.normpath(location.text))
            if path not in self._files and is_sqlite(path) and (places := places_in(path)):
                yield Offer("database", str(path), self._short(path), reason, places)

    def _working_folders(self, mention: Mention) -> list[Path]:
        """Where a relative path may start: at the project, or at any folder down to the file's own."""
        return [folder for folder in reversed(mention.file.parents) if folder.is_relative_to(self._folder)]

    def _workspaces(self, databases: list[Offer]) -> list[Offer]:
        reasons: dict[Path, str] = {}
        for mention in self._project.code.disk_roots():
            path = os.path.expanduser(mention.text)
            roots = (Path(os.path.normpath(base / path)) for base in self._working_folders(mention))
            if not self._project.is_sample(mention.file) and (root := next(filter(os.path.isdir, roots), None)):
                reason = tr("the root of a disk backend in {0}, line {1}")
                reasons.setdefault(root, reason.format(self._short(mention.file), mention.line))
        if not reasons:
            with suppress(OSError):
                named = (path for path in sorted(self._folder.iterdir()) if _WORKSPACES.fullmatch(path.name.lower()))
                reasons = dict.fromkeys(filter(Path.is_dir, named), tr("a guess from its name"))
        chosen = set(reasons)
        ran_in = self._folders_of_threads(databases)
        for folder in ran_in:
            reasons.setdefault(folder, tr("the folder that threads record as their cwd"))
        chosen = {root for root in chosen or ran_in[:1] if root.resolve().is_relative_to(self._folder)}
        reasons.setdefault(self._folder, tr("the whole project folder"))
        return [
            Offer("workspace", f"disk:{root}", self._folder_label(root), reason, ("disk",), root in chosen)
            for root, reason in reasons.items()
        ]

    def _folders_of_threads(self, offers: list[Offer]) -> list[Path]:
        """Where the latest threads ran, the commonest first."""
        counts: Counter[str] = Counter()
        files = [offer for offer in offers if offer.kind == "database" and "state" in offer.gives]
        for offer in sorted(files, key=lambda offer: not offer.chosen)[:_DATABASES_ASKED]:
            with suppress(SourceError):  # Opening it will say why, and may ask for its key.
                counts.update(recorded_folders(Path(offer.source), self._cancellation))
        return [Path(folder) for folder, _ in counts.most_common() if os.path.isdir(folder)][:_MOST_THREAD_FOLDERS]

    def _folder_label(self, folder: Path) -> str:
        return f"{self._folder.name if folder == self._folder else self._short(folder)}/"
