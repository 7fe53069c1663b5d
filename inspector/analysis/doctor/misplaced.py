"""Files that were saved without an error, under a name that no one will look for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from inspector.analysis.doctor.evidence import leads_to
from inspector.analysis.doctor.examined import AllThreads, ExaminedNamespace, ExaminedWorkspace
from inspector.analysis.phrases import moment_of
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.findings import Finding, Link, Severity
from inspector.model.routes import DEFAULT_PREFIX
from inspector.model.subjects import Entry

_SYSTEM_FOLDERS = ("home", "Users", "root", "tmp", "private", "var", "mnt", "opt", "srv")


def cut_keys(threads: AllThreads) -> Iterator[Finding]:
    """Keys that a route with no last slash made: from the middle of a folder's name, or with two slashes."""
    store = threads.sources.need_store()
    for address, write in {it.address: it for it in threads.writes if it.cut_by_route}.items():
        if isinstance(address, StoreAddress) and write.route and store.get(address.namespace, address.key):
            fields = {"path": write.path, "address": address, "prefix": write.route.prefix}
            evidence = (Link(address.label, Entry(address), moment_of(write)),)
            yield Finding("cut-key", "warning", fields, None, address.namespace, address.key, write.path, evidence)


def doubled_in_keys(examined: ExaminedNamespace) -> Iterator[Finding]:
    namespace = examined.namespace
    for item in examined.items if examined.prefixes else ():
        if item.shape != "record" and (folder := _repeated_route(examined.prefixes, item.key)):
            fields = {"folder": folder, "key": item.key, "namespace": namespace}
            evidence = leads_to([StoreAddress(namespace, item.key)])
            yield Finding("doubled-route", "warning", fields, None, namespace, item.key, evidence=evidence)


def doubled_on_disk(examined: ExaminedWorkspace) -> Iterator[Finding]:
    """Only a note, since a project may well have a folder that is named like its route."""
    root = examined.workspace.root
    doubled: dict[str, list[str]] = defaultdict(list)
    for path in examined.files:
        if (folder := _repeated_route(examined.prefixes, path)) and not _repeated_root(root, path):
            doubled[folder].append(path)
    for folder, paths in doubled.items():
        fields = {"folder": folder, "key": paths[0]}
        evidence = leads_to([DiskAddress(root, path) for path in paths])
        yield Finding("doubled-route", "note", fields, path=folder, evidence=evidence, detail=root)


def _repeated_route(prefixes: Sequence[str], key: str) -> str | None:
    """By the default route, the key is the very path that the agent types."""
    folders = () if DEFAULT_PREFIX in prefixes else (prefix.rstrip("/") for prefix in prefixes)
    return next((folder for folder in folders if key.startswith(folder + "/")), None)


def repeated_root(examined: ExaminedWorkspace) -> Iterator[Finding]:
    root = examined.workspace.root
    repeated: dict[str, list[str]] = defaultdict(list)
    for path in examined.files:
        if folder := _repeated_root(root, path):
            repeated[folder].append(path)
    for folder, paths in repeated.items():
        fields = {"folder": folder, "paths": paths}
        # A project in /app may well have a package named `app`.
        severity: Severity = "warning" if folder.count("/") > 1 else "note"
        evidence = leads_to([DiskAddress(root, path) for path in paths])
        yield Finding("repeated-root", severity, fields, path=folder, evidence=evidence, detail=root)


def _repeated_root(root: str, path: str) -> str | None:
    """The start of a path that is the workspace's own: as it is here, or as it was before the folder was moved."""
    own, folders = list(PurePath(root).parts[1:]), path.split("/")[1:-1]
    if own and folders[: len(own)] == own:
        return "/" + "/".join(own)
    if own and own[-1] in folders[1:] and folders[0] in _SYSTEM_FOLDERS:
        return "/" + "/".join(folders[: folders.index(own[-1], 1) + 1])
    return None
