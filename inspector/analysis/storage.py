"""Measuring each place once, and cutting the measurement to the area that is asked about."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import SourceError
from inspector.model.files import overflow_folder
from inspector.model.language import tr
from inspector.model.storage import Area, Share, Usage
from inspector.model.store import Item, ItemQuery
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints, MeasuredCheckpoints
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.size_kinds import channel_sizes, embedding_sizes, largest_items, namespace_kinds
from inspector.sources.sql.store import SqlStore

Sizes = defaultdict[tuple[str, ...], Counter[str]]
"""Bytes by kind, for each thread, namespace or workspace file."""

PARTS_SHOWN = 50
_THREADS_PER_READ = 100


class _ItemKinds(NamedTuple):
    """In the order in which an item is tried."""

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


def measure_threads(sources: Sources, sizes: Sizes) -> Iterator[None]:
    checkpoints = sources.need_checkpoints()
    thread_ids = [thread.thread_id for thread in checkpoints.threads().rows]
    for start in range(0, len(thread_ids), _THREADS_PER_READ):
        batch = thread_ids[start : start + _THREADS_PER_READ]
        for thread_id, kind, size in _thread_sizes(checkpoints, batch):
            sizes[thread_id,][kind] += size
            yield


def _thread_sizes(checkpoints: Checkpoints, thread_ids: Sequence[str]) -> Iterator[tuple[str, str, int]]:
    """Each thread, kind and size."""
    if isinstance(checkpoints, SqlCheckpoints):
        rows = channel_sizes(checkpoints.layout, thread_ids)
        yield from ((thread_id, _channel_kind(channel), size) for thread_id, channel, size in rows)
        return
    for thread_id in thread_ids:
        stored = checkpoints.stored_sizes(thread_id) if isinstance(checkpoints, MeasuredCheckpoints) else None
        if stored is None:
            files = checkpoints.files(thread_id).files.values()
            texts = [message.text.encode(errors="replace") for message in checkpoints.state(thread_id).messages]
            yield thread_id, _present_kind(), sum(len(file.data) for file in files) + sum(map(len, texts))
            continue
        yield from ((thread_id, _channel_kind(channel), size) for channel, size in stored.by_channel.items())
        yield thread_id, tr("What the steps wrote"), stored.unsplit


def _present_kind() -> str:
    return tr("Present files and messages")


def measure_store(sources: Sources, sizes: Sizes) -> Iterator[None]:
    store = sources.need_store()
    if not isinstance(store, SqlStore):
        for item in store.items(ItemQuery()):
            sizes[item.namespace][_kind_of(item)] += len(item.raw)
            yield
        return
    for namespace, by_kind in namespace_kinds(store):
        sizes[namespace].update({kind: size for kind, size in zip(_item_kinds(), by_kind, strict=True) if size})
        yield
    for namespace, size in embedding_sizes(store):
        sizes[namespace][tr("Embeddings")] += size
        yield


def _kind_of(item: Item) -> str:
    tests = (item.expired, overflow_folder(item.key), item.key.startswith("/"), True)
    return next(kind for kind, fits in zip(_item_kinds(), tests, strict=True) if fits)


def measure_disk(sources: Sources, sizes: Sizes) -> Iterator[None]:
    kinds = _item_kinds()
    for workspace in sources.workspaces:
        for entry in workspace.walk():
            if entry.problem and entry.path == "/":
                raise SourceError(entry.problem)
            if entry.size:
                kind = kinds.overflow if overflow_folder(entry.path) else kinds.files
                sizes[workspace.root, *entry.path.split("/")[1:]][kind] = entry.size
            yield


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
    titles = {name: opening.title for name, opening in checkpoints.openings([name for name, _ in largest]).items()}
    uses = Counter(titles.values())
    unique = {name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titles.items() if title}
    labels = {name: unique.get(name, name) for name, _ in largest}
    return [Share(labels[name], size, area.inner(name)) for name, size in largest]


def _items(sources: Sources, area: Area) -> list[Share]:
    store = sources.need_store()
    if isinstance(store, SqlStore):
        found = largest_items(store, area.names, PARTS_SHOWN)
    else:
        found = [(item.key, len(item.raw)) for item in store.items(ItemQuery(area.names, exact=True))]
    return [Share(key, size, StoreAddress(area.names, key)) for key, size in found]


def _disk_part(area: Area, size: int, sizes: Mapping[tuple[str, ...], Counter[str]]) -> Share:
    root, *below = area.names
    return Share(area.names[-1], size, DiskAddress(root, "/" + "/".join(below)) if area.names in sizes else area)
