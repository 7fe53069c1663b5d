"""Memory files that threads hold an old copy of, or that never reached a prompt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspector.analysis.context.origins import LoadedFile
from inspector.analysis.doctor.evidence import MOST_LEADS, about, in_threads
from inspector.analysis.doctor.examined import ThreadLoads
from inspector.analysis.doctor.loads import MOST_WITNESSES, PromptFiles, was_there
from inspector.analysis.writes.entries import StoreOrDisk
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.findings import THREAD, Finding, Link
from inspector.model.language import tr
from inspector.model.store import Namespace, dotted
from inspector.model.subjects import Comparison, Entry, Given, Moment
from inspector.model.writes import Version

_Copy = tuple[ThreadLoads, LoadedFile]


def stale_memories(files: PromptFiles) -> Iterator[Finding]:
    stale: dict[tuple[StoreOrDisk, bool], list[_Copy]] = defaultdict(list)
    unmatched: dict[tuple[str, Namespace], list[_Copy]] = defaultdict(list)
    confirmed: set[StoreOrDisk] = set()
    unknown: set[str] = set()
    for loads, file, origin in files.loads("memory"):
        address, route = origin.address, files.finder.route_of(file.path)
        # The agent that changed a file of its own thread has that change in its conversation.
        if not loads.keeps or isinstance(address, StateAddress):
            continue
        if origin.stale and address:
            stale[address, origin.deleted].append((loads, file))
            confirmed.update([] if origin.basis == "path" else [address])
        elif origin.stale and route and route.namespace:
            unmatched[file.path, route.namespace].append((loads, file))
        elif origin.stale is None and not files.finder.is_out_of_sight(file.path):
            unknown.add(file.path)
    files.threads.skipped += (_why_unknown(files, path) for path in sorted(unknown))
    for (address, deleted), copies in stale.items():
        since = "deleted" if deleted else "changed"
        fields = _fields(copies[0][1].path, len(copies), address, since) | {"guessed": address not in confirmed}
        yield _finding(address, fields, [loads for loads, _ in copies], _copies(copies, None if deleted else address))
    for (path, pattern), copies in unmatched.items():
        fields = {"path": path, "threads": len(copies), "namespace": pattern, "since": "unmatched"}
        thread_id = copies[0][0].thread.id if len(copies) == 1 else None
        yield Finding("stale-memory", "note", fields, thread_id, path=path, evidence=_copies(copies), detail="route")


def late_memories(files: PromptFiles) -> Iterator[Finding]:
    """Threads that began before a memory file existed, which later threads of the same user load."""
    first_loads = {origin.address: (loads.at, file.path) for loads, file, origin in files.loads("memory")}
    threads = files.by_user([it for it in files.threads.loaded if it.asks_memory and it.keeps])
    empty = [it for it in threads[None] if not it.paths("memory")]
    for entry in files.entries("memory"):
        address, owner = entry.address, files.owner(entry.address)
        first, path = first_loads.get(address, (None, ""))
        if first and (owner or isinstance(address, DiskAddress)):
            lacking = (it for it in (threads.get(owner, []) if owner else empty) if path not in it.paths("memory"))
            if early := [it for it in lacking if it.at and it.at < first and not was_there(entry, it.at)]:
                fields, links = _fields(path, len(early), address, "added"), in_threads([it.thread.id for it in early])
                yield replace(_finding(address, fields, early, links), detail="late")


def unloaded_memories(files: PromptFiles) -> Iterator[Finding]:
    """The library passes over a path of `memory=` that leads to no file, without a word."""
    loads = list(files.loads("memory"))
    found = {origin.address for _, _, origin in loads}
    texts = {file.held for _, file, origin in loads if origin.address is None or origin.address.place == "state"}
    # A copy that can't be traced may be of any file with its name.
    untraced = {
        file.path.rpartition("/")[2] for _, file, origin in loads if origin.stale is not False and not origin.address
    }
    kinds = {_kind(address) for address in found if isinstance(address, StoreAddress)}
    threads = files.by_user([it for it in files.threads.loaded if it.asks_memory])
    empty = [it for it in threads[None] if not it.paths("memory")]
    for entry in files.entries("memory"):
        address, owner = entry.address, files.owner(entry.address)
        if address in found or entry.data in texts or address.path.rpartition("/")[2] in untraced:
            continue
        if isinstance(address, StoreAddress) and not owner and _kind(address) in kinds:
            continue  # Another tenant's, for all that is known.
        is_nested = isinstance(address, DiskAddress) and address.path.count("/") > 1
        reaching = (empty if is_nested else threads.get(owner, []))[:MOST_WITNESSES]
        missed = [it for it in reaching if was_there(entry, it.at)]
        with_none = [it for it in missed or reaching if not it.paths("memory")]
        if witnesses := with_none or missed:
            fields = {"address": address, "none": bool(with_none), "newer": not missed}
            finding = about(address, "unloaded-memory", "warning" if missed and with_none else "note", fields)
            links = finding.evidence + in_threads([it.thread.id for it in witnesses])
            thread_id = witnesses[0].thread.id if len(witnesses) == 1 else None
            yield replace(finding, thread_id=thread_id, evidence=links, detail="memory")


def _kind(address: StoreAddress) -> tuple[object, ...]:
    return len(address.namespace), address.key


def _why_unknown(files: PromptFiles, path: str) -> str:
    if files.finder.route_of(path) in files.threads.given:
        said = tr("The loaded memory {0} takes the given default route, but isn't among the threads' own files.")
    elif (route := files.finder.route_of(path)) and route.namespace:
        said = tr(
            "The loaded memory {0} wasn't compared in some threads: its route leads to {1}, and they don't"
            " record what fills that."
        )
        return said.format(path, dotted(route.namespace))
    else:
        said = tr("It isn't known where the loaded memory {0} is kept; give its route.")
    return said.format(path)


def _fields(path: str, threads: int, address: StoreOrDisk, since: str) -> dict[str, object]:
    namespace = address.namespace if isinstance(address, StoreAddress) else None
    return {"path": path, "threads": threads, "namespace": namespace, "since": since}


def _copies(copies: Sequence[_Copy], now: StoreOrDisk | None = None) -> tuple[Link, ...]:
    leads = []
    for loads, file in copies[:MOST_LEADS]:
        assert isinstance(file.held, bytes)
        old = Given(None, file.path, Version(file.held), tr("as the thread loaded it"))
        subject = Comparison(old, now) if now else Entry(old)
        leads.append(Link(tr("The copy in thread {0}").format(THREAD), subject, Moment(loads.thread.id)))
    return tuple(leads)


def _finding(
    address: StoreOrDisk, fields: dict[str, object], threads: Sequence[ThreadLoads], links: tuple[Link, ...]
) -> Finding:
    thread_id = threads[0].thread.id if len(threads) == 1 else None
    namespace, key = (address.namespace, address.key) if isinstance(address, StoreAddress) else (None, None)
    return Finding("stale-memory", "note", fields, thread_id, namespace, key, str(fields["path"]), links, "memory")
