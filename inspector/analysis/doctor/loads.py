"""The memory files and skills that threads loaded, beside the entries that could have been loaded."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from inspector.analysis.context.origins import LoadedFile, LoadingThread, OriginFinder
from inspector.analysis.context.parts import agent_step
from inspector.analysis.context.skills import SKILL_FILE, SKILLS_CHANNEL, Skill, loaded_skills
from inspector.analysis.doctor.entries import MEMORY_FILES
from inspector.analysis.doctor.examined import AllThreads, ExaminedThread, ThreadLoads
from inspector.analysis.writes.entries import StoredEntry, StoreOrDisk
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.tree import CheckpointTree
from inspector.model.address import StoreAddress
from inspector.model.context import FileOrigin
from inspector.model.errors import NotFoundError
from inspector.model.progress import track
from inspector.model.threads import MEMORY_CHANNEL, ROOT, Checkpoint
from inspector.model.users import RunValues

MOST_WITNESSES = 100
"""So many of the newest threads are asked whether they missed an entry."""


def read_loads(thread: ExaminedThread, memory: Mapping[str, str] | None) -> ThreadLoads | None:
    """`memory` is what the outermost graph holds. None if the thread's agent asks for neither memory nor skills."""
    log, lineage = thread.log, thread.lineage
    if log.has_agent_nodes:
        lineage = log.ancestry(agent_step(CheckpointTree(log), lineage[-1], is_now=True).checkpoint_id)
    last = lineage[-1]
    skills = _loaded(thread, lineage, SKILLS_CHANNEL)
    texts = memory if last.ns == ROOT else _loaded(thread, lineage, MEMORY_CHANNEL)
    of_any_agent = (task.outputs.get(SKILLS_CHANNEL) for it in log.checkpoints if it.ns != last.ns for task in it.tasks)
    others = frozenset(skill for value in of_any_agent for skill in loaded_skills(value).values())
    has_memory, has_skills = isinstance(texts, dict), isinstance(skills, list)
    if not (has_memory or has_skills or others):
        return None
    files = [LoadedFile("skill", path, skill) for path, skill in loaded_skills(skills).items()]
    for path, text in texts.items() if isinstance(texts, dict) else ():
        files.append(LoadedFile("memory", str(path), str(text).encode(errors="surrogatepass")))
    own = {key: file.data for it in files for key in suffixes(it.path) if (file := thread.head.files.get(key))}
    loading = (it for it in reversed(lineage) if {MEMORY_CHANNEL, SKILLS_CHANNEL}.intersection(it.channels))
    at = next(loading, lineage[0]).created_at
    loader = LoadingThread(RunValues(log).at(last), own)
    # An agent that is a node starts each run with an empty state, and so loads afresh.
    keeps = last.ns == ROOT or ":" not in last.ns
    return ThreadLoads(loader, at, tuple(files), has_memory, has_skills, keeps, others)


def _loaded(thread: ExaminedThread, lineage: Sequence[Checkpoint], channel: str) -> object:
    """The channel's value at the end. Most threads' write rows tell, which spares reading their state."""
    for number in reversed(range(len(lineage))):
        if channel in lineage[number].channels:
            tasks = lineage[number - 1].tasks if number else ()
            if written := [it.outputs[channel] for it in tasks if channel in it.outputs]:
                return written[-1]
            break
    else:
        # Only steps that were deleted, or saved as one at a run's exit, can have loaded it with no row to say so.
        first = lineage[0]
        is_whole = first.source == "input" and first.parent_id is None and thread.checkpoints.keeps_writes
        if is_whole or first.channels or not any("ls_integration" in it.metadata for it in lineage):
            return None
    with suppress(NotFoundError):
        return thread.checkpoints.state(thread.log.thread_id, lineage[-1].checkpoint_id).values.get(channel)
    return None


class PromptFiles:
    """What the checks of memory and skills examine, once every thread and entry has been read."""

    def __init__(self, threads: AllThreads) -> None:
        self.threads = threads
        self._memory_names = {*MEMORY_FILES, *(_name(it.path) for _, it in self._files("memory"))}
        self._noted: list[StoreOrDisk] = []

    def note(self, address: StoreOrDisk) -> None:
        name = _name(address.path)
        if self.threads.loaded and (name in self._memory_names or name.lower() == SKILL_FILE.lower()):
            self._noted.append(address)

    @cached_property
    def finder(self) -> OriginFinder:
        threads = self.threads
        finder = OriginFinder(threads.sources, threads.given, threads.routes, threads.writes, lambda: threads.owners)
        keys = (address.path for address in self._noted if isinstance(address, StoreAddress))
        finder.prepare({*keys, *(file.path for loads in threads.loaded for file in loads.files)})
        return finder

    @cached_property
    def _origins(self) -> list[list[FileOrigin]]:
        return [self.finder.origins(loads.thread, loads.files) for loads in track(self.threads.loaded)]

    def loads(self, kind: str) -> Iterator[tuple[ThreadLoads, LoadedFile, FileOrigin]]:
        """The newest thread's first."""
        for loads, origins in zip(self.threads.loaded, self._origins, strict=True):
            yield from ((loads, it, origin) for it, origin in zip(loads.files, origins, strict=True) if it.kind == kind)

    def entries(self, kind: str) -> Iterator[StoredEntry]:
        """Those that are named as a memory file is, or as a skill's."""
        for address in track(self._noted):
            is_wanted = (_name(address.path) in self._memory_names) == (kind == "memory")
            if is_wanted and (entry := self.finder.entries.at(address)) and entry.data is not None:
                yield entry

    def owner(self, address: StoreOrDisk) -> str | None:
        return self.threads.owners.user_of_namespace(address.namespace) if isinstance(address, StoreAddress) else None

    def by_user(self, threads: Sequence[ThreadLoads]) -> dict[str | None, list[ThreadLoads]]:
        """Under None are all, since any of them may reach an entry that is nobody's."""
        groups: dict[str | None, list[ThreadLoads]] = {None: list(threads)}
        for loads in threads:
            if user := self.finder.user_of(loads.thread):
                groups.setdefault(user, []).append(loads)
        return groups

    @cached_property
    def skills_seen(self) -> set[Skill]:
        """By any agent of any thread."""
        own = (file.held for _, file in self._files("skill") if isinstance(file.held, Skill))
        return {*own, *(skill for loads in self.threads.loaded for skill in loads.other_skills)}

    def _files(self, kind: str) -> Iterator[tuple[ThreadLoads, LoadedFile]]:
        return ((loads, file) for loads in self.threads.loaded for file in loads.files if file.kind == kind)


def was_there(entry: StoredEntry, at: datetime | None) -> bool:
    """Whether the entry is known to have existed at that time."""
    since = entry.created_at or entry.modified_at
    return since is not None and at is not None and since <= at


def _name(path: str) -> str:
    return path.rpartition("/")[2]
