"""Faults among the Store's items and the workspace's files."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

from inspector.analysis.doctor.contents import MOST_CHECKED, about, checked_part, instruction_in, secret_in
from inspector.analysis.doctor.routing import MOST_LEADS
from inspector.analysis.phrases import listed, tell_where
from inspector.analysis.search.lines import json_lines, text_of
from inspector.analysis.search.paths import agent_paths, routes_to
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.cleanup import ChosenItems, Expired, OrphanedVectors
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.files import overflow_folder
from inspector.model.findings import Finding, Lead, Severity
from inspector.model.language import tr
from inspector.model.routes import Route, normalise
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, dotted
from inspector.model.subjects import Entry
from inspector.model.text import size_text
from inspector.sources.protocols import Store, Workspace
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import orphaned_vectors

_MOST_NAMESPACES = 25
_MOST_CHOSEN = 5_000
_PILE_COUNT, _PILE_BYTES = 10, 1_000_000
_SHORTEST_RECORD = 40
_NOT_THE_AGENTS = {".git", ".venv", "venv", "node_modules", "site-packages", "__pycache__"}
_MEMORY_FILES = ("AGENTS.md",)
_FILE_SUFFIXES = (".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".html", ".py")
_BLOB = re.compile(r"/[0-9a-f]{64}$")
_normalise = lru_cache(maxsize=1_000)(normalise)


def _leads(addresses: Sequence[Address]) -> tuple[Lead, ...]:
    return tuple(Lead(address.label, Entry(address)) for address in addresses[:MOST_LEADS])


def _chosen(addresses: Sequence[Address]) -> ChosenItems | None:
    items = tuple(address for address in addresses[:_MOST_CHOSEN] if isinstance(address, StoreAddress))
    return ChosenItems(items) if items else None


def expired_kept(store: Store, namespaces: Sequence[NamespaceCount]) -> Iterator[Finding]:
    """One finding for each namespace or, where there are many, for each first label."""
    counts = [count for count in namespaces if count.expired]
    many = len(counts) > _MOST_NAMESPACES
    groups: dict[Namespace, list[NamespaceCount]] = defaultdict(list)
    for count in counts:
        groups[count.namespace[:1] if many else count.namespace].append(count)
    for namespace, group in groups.items():
        total = sum(count.expired for count in group)
        items = store.items(ItemQuery(group[0].namespace, exact=True, expired_only=True), limit=MOST_LEADS)
        addresses = [StoreAddress(item.namespace, item.key) for item in items]
        if many:
            message = tr("Items under {0} have expired, and can still be read: {1:,} in all.")
        elif total == 1:
            message = tr("1 item in {0} has expired, and can still be read.")
        else:
            message = tr("{1:,} items in {0} have expired, and can still be read.")
        message = message.format(dotted(namespace), total)
        leads = _leads(addresses)
        yield Finding("expired-kept", "warning", message, None, namespace, evidence=leads, removable=Expired(namespace))


def orphan_vectors(store: Store) -> Iterator[Finding]:
    orphans = orphaned_vectors(store) if isinstance(store, SqlStore) else ()
    for namespace, found in groupby(orphans, key=lambda orphan: orphan.namespace):
        group = list(found)
        keys = [orphan.key for orphan in group]
        size = size_text(sum(it.size for it in group))
        message = tr("{0} keeps {1} of embeddings for what is no longer there: {2}.").format(
            dotted(namespace), size, listed(keys)
        )
        key = keys[0] if len(keys) == 1 else None
        yield Finding("orphan-vectors", "warning", message, None, namespace, key, removable=OrphanedVectors(namespace))


@dataclass
class _Pile:
    addresses: list[Address] = field(default_factory=list)
    size: int = 0

    def findings(self, where: str, namespace: Namespace | None, detail: str) -> Iterator[Finding]:
        if self.addresses:
            large = len(self.addresses) >= _PILE_COUNT or self.size >= _PILE_BYTES
            count = tr("1 file") if len(self.addresses) == 1 else tr("{0:,} files").format(len(self.addresses))
            message = tr(
                "{0} holds {1} ({2}) of oversized results or summaries that the agent moved out of its conversations."
            ).format(where, count, size_text(self.size))
            severity: Severity = "warning" if large else "note"
            finding = Finding("overflow-in-store", severity, message, namespace=namespace, detail=detail)
            yield replace(finding, evidence=_leads(self.addresses), removable=_chosen(self.addresses))


@lru_cache(maxsize=1_000)  # Every user's namespace has much the same keys.
def _is_overflow(prefixes: tuple[str, ...], key: str) -> bool:
    """A project may have a `blobs` folder of its own, but the agent's are named by their hash."""
    paths = [prefix.rstrip("/") + key for prefix in prefixes if key.startswith("/")]
    folders = set(map(overflow_folder, paths or [key]))
    return bool(folders - {None, "blobs"} or ("blobs" in folders and _BLOB.search(key)))


def item_findings(store: Store, routes: Sequence[Route], skipped: list[str]) -> Iterator[Finding | None]:
    """Yields None for each item."""
    for namespace, items in groupby(store.items(ItemQuery()), key=lambda item: item.namespace):
        yield from _namespace_findings(store, namespace, items, routes, skipped)


def _namespace_findings(
    store: Store, namespace: Namespace, items: Iterable[Item], routes: Sequence[Route], skipped: list[str]
) -> Iterator[Finding | None]:
    prefixes = tuple(route.prefix for route in routes_to(routes, StoreAddress(namespace, "/")))
    has_files = bool(prefixes)
    pile, unreachable = _Pile(), []
    reachable: list[StoreAddress] = []
    copies: dict[bytes, list[Address]] = defaultdict(list)
    for item in items:
        address, text = StoreAddress(namespace, item.key), _text(item)
        checked = checked_part(address, text, skipped)
        yield None
        if finding := secret_in(address, checked):
            yield finding
        if item.problem:
            skipped.append(f"{tell_where(address)}: {item.problem}")
        if reason := _why_invisible(item):
            unreachable.append(_invisible(item, reason))
            has_files |= _made_as_file(item)
        else:
            has_files = True
            reachable.append(address)
        if _is_overflow(prefixes, item.key):
            pile.addresses.append(address)
            pile.size += len(item.data)
            continue
        if finding := instruction_in(address, checked):
            yield finding
        if (trimmed := text.strip()) and (item.file or len(text) >= _SHORTEST_RECORD):
            copies[hashlib.sha256(trimmed.encode(errors="replace")).digest()].append(address)
    yield from unreachable if has_files else ()
    if routes and not prefixes:
        above = (namespace[:depth] for depth in reversed(range(1, len(namespace))))
        if parent := next((it for it in above if routes_to(routes, StoreAddress(it, "/"))), None):
            yield from _listed_but_unreadable(store, parent, reachable)
    yield from pile.findings(dotted(namespace), namespace, "")
    yield from (_duplicates(namespace, same) for same in copies.values() if len(same) > 1)


def _text(item: Item) -> str:
    if item.file:
        return text_of(item.file.data) or ""
    return "\n".join(line.replace("\n", " ") for line in json_lines(item.value))


def _made_as_file(item: Item) -> bool:
    """Many plain records have a "content", but only `create_file_data` puts these fields beside it."""
    return item.file is not None and {"created_at", "modified_at"} <= set(item.value) <= {
        "content",
        "encoding",
        "created_at",
        "modified_at",
    }


def _why_invisible(item: Item) -> str | None:
    if item.file is None:
        return tr('its value has no text under "content", so it can\'t be read as a file')
    if item.file.problem:
        return tr("it is marked as base64, but isn't")
    if not item.key.startswith("/"):
        return tr("its key doesn't start with a slash, so it is neither listed nor found")
    if (tidied := _normalise(item.key)) != item.key:
        return tr("the file tools look for {0} instead").format(tidied)
    return None


def _invisible(item: Item, reason: str) -> Finding:
    """A plain record with a plain key was probably never meant for the file tools."""
    meant = item.file is not None or item.key.startswith("/") or item.key.lower().endswith(_FILE_SUFFIXES)
    message = tr("The agent can't use {0} in {1}: {2}.").format(item.key, dotted(item.namespace), reason)
    return about(StoreAddress(item.namespace, item.key), "invisible-item", "warning" if meant else "note", message)


def _listed_but_unreadable(store: Store, parent: Namespace, files: Sequence[StoreAddress]) -> Iterator[Finding]:
    """`ls` searches below its namespace too, but `read_file` doesn't."""
    for address in files[:MOST_LEADS]:
        if store.get(parent, address.key) is None:
            message = tr(
                "An agent that uses {0} lists {1}, but can't read it, since it is further down, in {2}."
            ).format(dotted(parent), address.key, dotted(address.namespace))
            yield about(address, "invisible-item", "note", message)


def _duplicates(namespace: Namespace, same: Sequence[Address]) -> Finding:
    message = tr("In {0}, {1} have the same text.").format(
        dotted(namespace), listed([address.path for address in same])
    )
    original, *copies = sorted(same, key=lambda address: len(address.path))
    finding = about(original, "duplicate-memory", "note", message)
    return replace(finding, evidence=_leads(same), removable=_chosen(copies))


def disk_findings(workspace: Workspace, routes: Sequence[Route], skipped: list[str]) -> Iterator[Finding | None]:
    """Yields None after each file."""
    pile = _Pile()
    prefixes = tuple(route.prefix for route in routes_to(routes, DiskAddress(workspace.root, "/")))
    for entry in workspace.walk():
        address = DiskAddress(workspace.root, entry.path)
        yield None
        if entry.problem:
            skipped.append(f"{tell_where(address)}: {entry.problem}")
        if entry.kind != "file" or entry.problem or _NOT_THE_AGENTS.intersection(entry.path.split("/")):
            continue
        if _is_overflow(prefixes, entry.path):
            pile.addresses.append(address)
            pile.size += entry.size
        try:
            text = text_of(workspace.read(entry.path, MOST_CHECKED)) or ""
        except (SourceError, NotFoundError) as error:
            skipped.append(str(error))
            continue
        text = checked_part(address, text, skipped, entry.size)
        yield secret_in(address, text)
        if entry.name in _MEMORY_FILES or "/memories/" in "".join([entry.path, *agent_paths(routes, address)]):
            yield instruction_in(address, text)
    yield from pile.findings(tr("The workspace {0}").format(workspace.label), None, workspace.root)
