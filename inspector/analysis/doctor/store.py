"""Faults among the Store's items and the workspace's files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from inspector.analysis.doctor.entries import is_overflow
from inspector.analysis.doctor.evidence import MOST_LEADS, about, leads_to
from inspector.analysis.doctor.examined import ExaminedItem, ExaminedNamespace, ExaminedWorkspace, Setup
from inspector.analysis.search.paths import routes_to
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.cleanup import ChosenItems, Expired, OrphanedVectors
from inspector.model.findings import Finding, Severity
from inspector.model.routes import normalise
from inspector.model.store import ItemQuery, Namespace, NamespaceCount

_MOST_NAMESPACES = 25
_MOST_CHOSEN = 5_000
_PILE_COUNT, _PILE_BYTES = 10, 1_000_000
_FILE_SUFFIXES = (".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".html", ".py")
_normalise = lru_cache(maxsize=1_000)(normalise)


def _chosen(addresses: Sequence[Address]) -> ChosenItems | None:
    """None starts ticked: which duplicate is spare is a guess, and a thread may still point at an evicted result."""
    items = tuple(address for address in addresses[:_MOST_CHOSEN] if isinstance(address, StoreAddress))
    return ChosenItems(items, doubtful=True) if items else None


def expired_kept(setup: Setup) -> Iterator[Finding]:
    """One finding for each namespace or, where there are many, for each first label."""
    store = setup.sources.need_store()
    counts = [count for count in setup.counts if count.expired]
    many = len(counts) > _MOST_NAMESPACES
    groups: dict[Namespace, list[NamespaceCount]] = defaultdict(list)
    for count in counts:
        groups[count.namespace[:1] if many else count.namespace].append(count)
    for namespace, group in groups.items():
        total = sum(count.expired for count in group)
        items = store.items(ItemQuery(group[0].namespace, exact=True, expired_only=True), limit=MOST_LEADS)
        addresses = [StoreAddress(item.namespace, item.key) for item in items]
        fields = {"namespace": namespace, "items": total, "with_inner": many}
        leads = leads_to(addresses)
        yield Finding("expired-kept", "warning", fields, None, namespace, evidence=leads, removable=Expired(namespace))


def orphan_vectors(setup: Setup) -> Iterator[Finding]:
    orphans = setup.sources.need_store().orphaned_vectors()
    for namespace, found in groupby(orphans, key=lambda orphan: orphan.namespace):
        group = list(found)
        keys = [orphan.key for orphan in group]
        fields = {"namespace": namespace, "size": sum(it.size for it in group), "keys": keys}
        key = keys[0] if len(keys) == 1 else None
        yield Finding("orphan-vectors", "warning", fields, None, namespace, key, removable=OrphanedVectors(namespace))


def overflow_in_store(examined: ExaminedNamespace) -> Iterator[Finding]:
    namespace = examined.namespace
    if sizes := {it.key: it.size for it in examined.items if it.is_overflow}:
        yield _pile({StoreAddress(namespace, key): size for key, size in sizes.items()}, namespace)


def overflow_on_disk(examined: ExaminedWorkspace) -> Iterator[Finding]:
    workspace, prefixes, files = examined
    sizes: dict[Address, int] = {
        DiskAddress(workspace.root, path): size for path, size in files.items() if is_overflow(prefixes, path)
    }
    if sizes:
        yield replace(_pile(sizes, None, workspace.label), detail=workspace.root)


def _pile(sizes: Mapping[Address, int], namespace: Namespace | None, workspace: str | None = None) -> Finding:
    addresses, size = list(sizes), sum(sizes.values())
    fields = {"namespace": namespace, "workspace": workspace, "files": len(addresses), "size": size}
    severity: Severity = "warning" if len(addresses) >= _PILE_COUNT or size >= _PILE_BYTES else "note"
    finding = Finding("overflow-in-store", severity, fields, namespace=namespace)
    return replace(finding, evidence=leads_to(addresses), removable=_chosen(addresses))


def unusable_items(examined: ExaminedNamespace) -> Iterator[Finding]:
    """`grep` and `glob` read every item in their namespace and below it, and raise at a "content" that isn't text."""
    namespace = examined.namespace
    searched = namespace if examined.holds_files else examined.searched_from
    for item in examined.items if searched else ():
        if searched and item.shape == "bad content":
            yield _invisible(StoreAddress(namespace, item.key), "error", "breaks search", searched)
        elif examined.holds_files and (reason := _why_invisible(item)):
            # A plain record with a plain key was probably never meant for the file tools.
            meant = item.shape != "record" or item.key.startswith("/") or item.key.lower().endswith(_FILE_SUFFIXES)
            yield _invisible(StoreAddress(namespace, item.key), "warning" if meant else "note", reason)


def _invisible(address: StoreAddress, severity: Severity, cause: str, above: Namespace = ()) -> Finding:
    return about(address, "invisible-item", severity, {"address": address, "cause": cause, "above": above})


def _why_invisible(item: ExaminedItem) -> str | None:
    if item.shape in ("record", "bad content"):
        return "no text"
    if item.shape == "bad base64":
        return "bad base64"
    if not item.key.startswith("/"):
        return "no slash"
    return "untidy" if _normalise(item.key) != item.key else None


def listed_but_unreadable(examined: ExaminedNamespace) -> Iterator[Finding]:
    """`ls` searches below its namespace too, but `read_file` doesn't."""
    if examined.prefixes or not examined.searched_from:
        return
    namespace = examined.namespace
    above = (namespace[:depth] for depth in reversed(range(1, len(namespace))))
    parent = next((it for it in above if routes_to(examined.routes, StoreAddress(it, "/"))), None)
    for key in [item.key for item in examined.items if not _why_invisible(item)][:MOST_LEADS]:
        if parent and examined.store.get(parent, key) is None:
            yield _invisible(StoreAddress(namespace, key), "note", "further down", parent)


def duplicates(examined: ExaminedNamespace) -> Iterator[Finding]:
    namespace = examined.namespace
    keys_by_text: dict[bytes, list[str]] = defaultdict(list)
    for item in examined.items:
        if item.digest and not item.is_overflow:
            keys_by_text[item.digest].append(item.key)
    for keys in keys_by_text.values():
        if len(keys) > 1:
            fields = {"namespace": namespace, "keys": keys}
            same = [StoreAddress(namespace, key) for key in keys]
            original, *copies = sorted(same, key=lambda address: len(address.key))
            finding = about(original, "duplicate-memory", "note", fields)
            yield replace(finding, evidence=leads_to(same), removable=_chosen(copies))
