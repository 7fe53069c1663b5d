"""Measuring each place once, and cutting the measurement to the area that is asked about."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from inspector.model.address import DiskAddress, Place, StateAddress, StoreAddress
from inspector.model.errors import SourceError
from inspector.model.files import overflow_folder
from inspector.model.free_space import FreeSpace
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.storage import Area, Share, Usage
from inspector.model.text import size_text
from inspector.model.threads import INTERNAL_CHANNELS
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints

Sizes = defaultdict[tuple[str, ...], Counter[str]]
"""Bytes by kind, for each thread, namespace or workspace file."""
_Measured = tuple[tuple[str, ...], str, int]

PARTS_SHOWN = 50
_THREADS_PER_READ = 100


class _ItemKinds(NamedTuple):
    """The names of `ItemSizes`' fields."""

    expired: str
    overflow: str
    files: str
    other: str


def _item_kinds() -> _ItemKinds:
    return _ItemKinds(tr("Expired items"), tr("Evicted results and summaries"), tr("Files"), tr("Other records"))


def _channel_kind(channel: str | None) -> str:
    return {
        None: tr("Saved steps"),
        "messages": tr("Conversation"),
        "__start__": tr("Conversation"),
        "files": tr("Files, all versions"),
        "__pregel_tasks": tr("Tool calls"),
    }.get(channel, tr("Other state"))


def measure(sources: Sources, place: Place) -> Sizes:
    sizes: Sizes = defaultdict(Counter)
    for names, kind, size in {"state": _in_threads, "store": _in_store, "disk": _on_disk}[place](sources):
        sizes[names][kind] += size
    return sizes


def _in_threads(sources: Sources) -> Iterator[_Measured]:
    checkpoints = sources.need_checkpoints()
    thread_ids = track([thread.thread_id for thread in checkpoints.threads().rows], tr("Measuring threads"))
    while batch := list(islice(thread_ids, _THREADS_PER_READ)):
        yield from (((thread_id,), kind, size) for thread_id, kind, size in track(_thread_sizes(checkpoints, batch)))


def _thread_sizes(checkpoints: Checkpoints, thread_ids: Sequence[str]) -> Iterator[tuple[str, str, int]]:
    """Each thread, kind and size."""
    told = checkpoints.thread_sizes(thread_ids)
    for thread_id in sorted(thread_ids):
        if (stored := told.get(thread_id)) is None:
            files = checkpoints.files(thread_id).files.values()
            texts = [message.text.encode(errors="replace") for message in checkpoints.state(thread_id).messages]
            yield thread_id, _present_kind(), sum(len(file.data) for file in files) + sum(map(len, texts))
            continue
        yield from ((thread_id, _channel_kind(channel), size) for channel, size in stored.by_channel.items())
        yield thread_id, tr("What the steps wrote"), stored.unsplit


def _present_kind() -> str:
    return tr("Present files and messages")


def measure_fields(sources: Sources, thread_ids: Sequence[str]) -> Counter[str | None]:
    """Of these threads, or else of all. It may take reading every checkpoint. None has those that can't be read."""
    checkpoints = sources.need_checkpoints()
    names = track(thread_ids or [thread.thread_id for thread in checkpoints.threads().rows], tr("Measuring fields"))
    sizes: Counter[str | None] = Counter()
    while batch := list(islice(names, _THREADS_PER_READ)):
        for channel, size in track(checkpoints.field_sizes(batch)):
            if channel is None or not channel.startswith(INTERNAL_CHANNELS):
                sizes[channel] += size
    return sizes


def with_fields(usage: Usage, sizes: Counter[str | None]) -> Usage:
    fields = tuple(Share(name, size) for name, size in sizes.most_common() if name is not None and size)
    unread = tr("{0} of checkpoints can't be read, and so are under no field.").format(size_text(sizes[None]))
    return replace(usage, fields=fields, note=f"{usage.note} {unread}".strip() if sizes[None] else usage.note)


def free_space(sources: Sources, place: Place) -> FreeSpace | None:
    """A file that holds both the threads and the Store is counted once, under State."""
    source = {"state": sources.checkpoints, "store": sources.store}.get(place)
    free = source and source.free_space()
    if free and place == "store" and sources.checkpoints and free.within == sources.checkpoints.address:
        return None
    return free if free and free.size else None


def _in_store(sources: Sources) -> Iterator[_Measured]:
    store = sources.need_store()
    for namespace, by_kind in track(store.namespace_sizes(), tr("Measuring the Store")):
        yield from ((namespace, kind, size) for kind, size in zip(_item_kinds(), by_kind, strict=True) if size)
    yield from ((namespace, tr("Embeddings"), size) for namespace, size in track(store.embedding_sizes()))


def _on_disk(sources: Sources) -> Iterator[_Measured]:
    kinds = _item_kinds()
    for workspace in sources.workspaces:
        for entry in track(workspace.walk(), tr("Measuring the workspace")):
            if entry.problem and entry.path == "/":
                raise SourceError(entry.problem)
            if entry.size:
                kind = kinds.overflow if overflow_folder(entry.path) else kinds.files
                yield (workspace.root, *entry.path.split("/")[1:]), kind, entry.size


def usage_of(sources: Sources, area: Area, sizes: Mapping[tuple[str, ...], Counter[str]]) -> Usage:
    kinds: Counter[str] = Counter()
    inner: Counter[str] = Counter()
    depth = len(area.names)
    for names, by_kind in sizes.items():
        if names[:depth] == area.names:
            kinds.update(by_kind)
            if len(names) > depth:
                inner[names[depth]] += by_kind.total()
    largest = inner.most_common(PARTS_SHOWN)
    note = ""
    if area.place == "state":
        parts = _thread_parts(sources, area, largest)
        if _present_kind() in kinds:
            note = tr("This source doesn't tell stored sizes, so only present files and messages are counted.")
    elif area.place == "store":
        parts = [Share(name, size, area.inner(name)) for name, size in largest] + _items(sources, area)
    else:
        parts = [_disk_part(area.inner(name), size, sizes) for name, size in largest]
    parts = sorted(parts, key=lambda part: -part.size)[:PARTS_SHOWN]
    rest = kinds.total() - sum(part.size for part in parts)
    if rest > 0:
        parts.append(
            Share(tr("History and conversation") if area.place == "state" and depth else tr("Everything else"), rest)
        )
    by_kind_shares = tuple(Share(kind, size) for kind, size in kinds.most_common() if size)
    return Usage(area, by_kind_shares, tuple(parts), note)


def _thread_parts(sources: Sources, area: Area, largest: list[tuple[str, int]]) -> list[Share]:
    checkpoints = sources.need_checkpoints()
    if area.names:
        files = checkpoints.files(area.names[0]).files
        return [Share(path, len(file.data), StateAddress(area.names[0], path)) for path, file in files.items()]
    titles = {name: opening.title for name, opening in checkpoints.thread_starts([name for name, _ in largest]).items()}
    uses = Counter(titles.values())
    unique = {name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titles.items() if title}
    labels = {name: unique.get(name, name) for name, _ in largest}
    return [Share(labels[name], size, area.inner(name)) for name, size in largest]


def _items(sources: Sources, area: Area) -> list[Share]:
    found = sources.need_store().largest_items(area.names, PARTS_SHOWN)
    return [Share(key, size, StoreAddress(area.names, key)) for key, size in found]


def _disk_part(area: Area, size: int, sizes: Mapping[tuple[str, ...], Counter[str]]) -> Share:
    root, *below = area.names
    return Share(area.names[-1], size, DiskAddress(root, "/" + "/".join(below)) if area.names in sizes else area)
