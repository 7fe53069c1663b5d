"""The Store's items and a workspace's files, read for the checks."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from inspector.analysis.doctor.contents import MOST_CHECKED, checked_part
from inspector.analysis.doctor.examined import ExaminedItem, ExaminedNamespace, ExaminedText, ExaminedWorkspace, Shape
from inspector.analysis.phrases import tell_where
from inspector.analysis.search.lines import json_lines, text_of
from inspector.analysis.search.paths import agent_paths, routes_to
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.files import blob_root, overflow_folder
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.routes import Route
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.sources.protocols import Store, Workspace

MEMORY_FILES = ("AGENTS.md",)
_SHORTEST_RECORD = 40
_NOT_THE_AGENTS = {".git", ".venv", "venv", "node_modules", "site-packages", "__pycache__"}
_FILE_TIMES = {"created_at", "modified_at"}
_FILE_FIELDS = {"content", "encoding", *_FILE_TIMES}
_MODEL_CACHE = re.compile(r"/(?:models|datasets)--[^/]+/blobs/")  # Hugging Face names its downloads the same way.


@lru_cache(maxsize=1_000)  # Every user's namespace has much the same keys.
def is_overflow(prefixes: tuple[str, ...], key: str) -> bool:
    """A project may have a `blobs` folder of its own, but the agent's are named by their hash, under any root."""
    paths = [prefix.rstrip("/") + key for prefix in prefixes if key.startswith("/")] or [key]
    return any(
        overflow_folder(path) not in (None, "blobs") or (blob_root(path) is not None and not _MODEL_CACHE.search(path))
        for path in paths
    )


def read_store(
    store: Store, total: int, routes: Sequence[Route], skipped: list[str]
) -> Iterator[ExaminedText | ExaminedNamespace]:
    """Each item's text, and after the last of a namespace, that namespace."""
    with_files: set[Namespace] = set()  # A namespace comes before those below it.
    everything = track(store.items(ItemQuery()), tr("Reading items"), total)
    for namespace, items in groupby(everything, key=lambda item: item.namespace):
        prefixes = tuple(route.prefix for route in routes_to(routes, StoreAddress(namespace, "/")))
        examined = []
        for item in items:
            address, text = StoreAddress(namespace, item.key), _text(item)
            overflow = is_overflow(prefixes, item.key)
            yield ExaminedText(address, checked_part(address, text, skipped), not overflow)
            if item.problem:
                skipped.append(f"{tell_where(address)}: {item.problem}")
            trimmed = text.strip() if item.file or len(text) >= _SHORTEST_RECORD else ""
            digest = hashlib.sha256(trimmed.encode(errors="replace")).digest() if trimmed else None
            examined.append(ExaminedItem(item.key, item.unread or len(item.data), _shape(item), overflow, digest))
        holds_files = bool(prefixes) or any(map(_is_meant_as_file, examined))
        with_files.update([namespace] if holds_files else ())
        above = (namespace[:depth] for depth in reversed(range(1, len(namespace))))
        searcher = next((it for it in above if it in with_files or routes_to(routes, StoreAddress(it, "/"))), None)
        yield ExaminedNamespace(store, routes, namespace, prefixes, examined, holds_files, searcher)


def _text(item: Item) -> str:
    if item.file:
        return text_of(item.file.data) or ""
    return "\n".join(line.replace("\n", " ") for line in json_lines(item.value))


def _shape(item: Item) -> Shape:
    if item.file is None:
        return "bad content" if isinstance(item.value, dict) and item.value.get("content") is not None else "record"
    if item.file.problem:
        return "bad base64"
    # Many plain records have a "content", but only `create_file_data` puts these fields beside it.
    return "made as file" if _FILE_TIMES <= item.value.keys() <= _FILE_FIELDS else "file"


def _is_meant_as_file(item: ExaminedItem) -> bool:
    return item.shape == "made as file" or (item.shape in ("file", "bad base64") and item.key.startswith("/"))


def read_workspace(
    workspace: Workspace, routes: Sequence[Route], skipped: list[str]
) -> Iterator[ExaminedText | ExaminedWorkspace]:
    """Each file's text, and at last the workspace."""
    sizes = {}
    for entry in track(workspace.walk(), tr("Reading the workspace")):
        address = DiskAddress(workspace.root, entry.path)
        if entry.problem:
            skipped.append(f"{tell_where(address)}: {entry.problem}")
        if entry.kind != "file" or entry.problem or _NOT_THE_AGENTS.intersection(entry.path.split("/")):
            continue
        sizes[entry.path] = entry.size
        try:
            text = text_of(workspace.read(entry.path, MOST_CHECKED)) or ""
        except (SourceError, NotFoundError) as error:
            skipped.append(str(error))
            continue
        is_memory = entry.name in MEMORY_FILES or "/memories/" in "".join([entry.path, *agent_paths(routes, address)])
        yield ExaminedText(address, checked_part(address, text, skipped, entry.size), is_memory)
    prefixes = tuple(route.prefix for route in routes_to(routes, DiskAddress(workspace.root, "/")))
    yield ExaminedWorkspace(workspace, prefixes, sizes)
