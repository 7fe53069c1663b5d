"""Skills that the library passes over, and threads whose list of skills is out of date."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspector.analysis.context.skills import SKILL_FILE, Skill, read_skill, source_folder
from inspector.analysis.doctor.evidence import about, in_threads
from inspector.analysis.doctor.examined import ThreadLoads
from inspector.analysis.doctor.loads import MOST_WITNESSES, PromptFiles, was_there
from inspector.analysis.writes.entries import StoreOrDisk
from inspector.analysis.writes.paths import folders_of
from inspector.model.address import StateAddress
from inspector.model.findings import Finding, Severity

_Folder = tuple[object, str]
"""A namespace or a workspace, and a folder in it."""


class _SkillSources:
    """The folders that threads loaded skills from. No checkpoint records `skills=` itself."""

    def __init__(self, files: PromptFiles) -> None:
        self.threads: dict[_Folder, dict[str, ThreadLoads]] = defaultdict(dict)
        self.loaded: set[StoreOrDisk] = set()
        self.names: dict[tuple[_Folder, str], StoreOrDisk] = {}
        """The file that still gives each loaded name."""
        self.skill_folders: set[_Folder] = set()
        for loads, file, origin in files.loads("skill"):
            if (address := origin.address) and not isinstance(address, StateAddress):
                self.threads[_source_of(address)][loads.thread.id] = loads
                self.loaded.add(address)
                self.skill_folders.add((address.home, posixpath.dirname(address.path) + "/"))
                if isinstance(file.held, Skill) and not origin.stale:
                    self.names[_source_of(address), file.held.name] = address


def skipped_skills(files: PromptFiles) -> Iterator[Finding]:
    sources = _SkillSources(files)
    asking = files.by_user([it for it in files.threads.loaded if it.asks_skills])
    empty = files.by_user([it for it in asking[None] if not it.paths("skill")])
    untraced = {_tail(file.path) for _, file, origin in files.loads("skill") if origin.address is None}
    for entry in files.entries("skill"):
        address, owner = entry.address, files.owner(entry.address)
        skill, source = read_skill(entry.data or b""), _source_of(address)
        fault = None if isinstance(skill, Skill) else skill
        above = [(address.home, folder) for folder in folders_of(address.path)]
        with_none = empty.get(owner, [])[:MOST_WITNESSES]
        if not fault and (address in sources.loaded or _tail(address.path) in untraced):
            continue
        if source in sources.threads and address.path.count("/") > 1:
            twin = sources.names.get((source, skill.name)) if isinstance(skill, Skill) else None
            misnamed = posixpath.basename(address.path) != SKILL_FILE
            if why := fault or ("file name" if misnamed else "same name" if twin else None):
                yield _skipped(address, why, "warning", twin.path if twin else "")
        elif skill in files.skills_seen or not sources.skill_folders.isdisjoint(above):
            continue  # A copy, or an example that a skill brings with it.
        elif outer := next((it for it in reversed(above) if it in sources.threads and it[1] != "/"), None):
            yield _skipped(address, "depth", "warning", outer[1])
        elif missed := [it for it in with_none if was_there(entry, it.at)]:
            yield _skipped(address, fault or "none loaded", "warning", source[1], missed)
        elif with_none or (asking.get(owner) and "/skills/" in address.path and "/." not in address.path):
            yield _skipped(address, fault or "not loaded", "note", source[1])


def stale_skills(files: PromptFiles) -> Iterator[Finding]:
    stale: dict[tuple[StoreOrDisk, str, str], list[ThreadLoads]] = defaultdict(list)
    for loads, file, origin in files.loads("skill"):
        address, skill = origin.address, file.held
        if loads.keeps and origin.stale and address and not isinstance(address, StateAddress):
            assert isinstance(skill, Skill)
            stale[address, skill.name, "deleted" if origin.deleted else "changed"].append(loads)
    sources = _SkillSources(files)
    for entry in files.entries("skill"):
        address, skill = entry.address, read_skill(entry.data or b"")
        if isinstance(skill, Skill) and address.path.endswith("/" + SKILL_FILE) and address.path.count("/") > 1:
            for loads in sources.threads.get(_source_of(address), {}).values():
                # A later source may have overridden it, with a skill of the same name.
                held = (it for it in loads.files if isinstance(it.held, Skill))
                has_it = any(_name_of(it.held) == skill.name or _tail(it.path) == _tail(address.path) for it in held)
                if loads.keeps and not has_it:
                    stale[address, skill.name, "added"].append(loads)
    for (address, name, since), threads in stale.items():
        finding = about(address, "stale-skills", "note", {"name": name, "threads": len(threads), "since": since})
        links = (() if since == "deleted" else finding.evidence) + in_threads([it.thread.id for it in threads])
        thread_id = threads[0].thread.id if len(threads) == 1 else None
        yield replace(finding, thread_id=thread_id, evidence=links, detail=f"{since} {name}")


def _skipped(
    address: StoreOrDisk, why: str, severity: Severity, other: str, threads: Sequence[ThreadLoads] = ()
) -> Finding:
    finding = about(address, "skipped-skill", severity, {"address": address, "why": why, "other": other})
    return replace(finding, evidence=finding.evidence + in_threads([it.thread.id for it in threads]))


def _source_of(address: StoreOrDisk) -> _Folder:
    return address.home, source_folder(address.path)


def _name_of(skill: object) -> str | None:
    return skill.name if isinstance(skill, Skill) else None


def _tail(path: str) -> tuple[str, ...]:
    """The skill's own folder and its file, which no route strips."""
    return tuple(path.split("/")[-2:])
