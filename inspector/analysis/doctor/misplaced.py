"""Files that were saved without an error, under a name that no one will look for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from inspector.analysis.doctor.evidence import leads_to
from inspector.analysis.doctor.examined import AllThreads, ExaminedNamespace, ExaminedWorkspace
from inspector.analysis.phrases import listed, moment_of
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.findings import Finding, Link, Severity
from inspector.model.language import tr
from inspector.model.routes import DEFAULT_PREFIX
from inspector.model.store import dotted
from inspector.model.subjects import Entry

_SYSTEM_FOLDERS = ("home", "Users", "root", "tmp", "private", "var", "mnt", "opt", "srv")


def cut_keys(threads: AllThreads) -> Iterator[Finding]:
    """Keys that a route with no last slash made: from the middle of a folder's name, or with two slashes."""
    store = threads.sources.need_store()
    for address, write in {it.address: it for it in threads.writes if it.cut_by_route}.items():
        if isinstance(address, StoreAddress) and write.route and store.get(address.namespace, address.key):
            if address.key.startswith("//"):
                message = tr("{0} was saved in {1} as {2}: the route {3} took it, and doubled its slash.")
            else:
                message = tr("{0} was saved in {1} as {2}: the route {3} took it, and cut its name in two.")
            message = message.format(write.path, dotted(address.namespace), address.key, write.route.prefix)
            evidence = (Link(address.label, Entry(address), moment_of(write)),)
            yield Finding("cut-key", "warning", message, None, address.namespace, address.key, write.path, evidence)


def doubled_in_keys(examined: ExaminedNamespace) -> Iterator[Finding]:
    namespace = examined.namespace
    for item in examined.items if examined.prefixes else ():
        if item.shape != "record" and (folder := _repeated_route(examined.prefixes, item.key)):
            message = tr("The key {0} in {1} repeats its route, so the agent finds it only at {2}.").format(
                item.key, dotted(namespace), folder + item.key
            )
            evidence = leads_to([StoreAddress(namespace, item.key)])
            yield Finding("doubled-route", "warning", message, None, namespace, item.key, evidence=evidence)


def doubled_on_disk(examined: ExaminedWorkspace) -> Iterator[Finding]:
    """Only a note, since a project may well have a folder that is named like its route."""
    root = examined.workspace.root
    doubled: dict[str, list[str]] = defaultdict(list)
    for path in examined.files:
        if (folder := _repeated_route(examined.prefixes, path)) and not _repeated_root(root, path):
            doubled[folder].append(path)
    for folder, paths in doubled.items():
        message = tr("The folder {0} in the workspace repeats its route, so the agent finds {1} only at {2}.").format(
            folder, paths[0], folder + paths[0]
        )
        evidence = leads_to([DiskAddress(root, path) for path in paths])
        yield Finding("doubled-route", "note", message, path=folder, evidence=evidence, detail=root)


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
        message = tr("The workspace has what looks like its own path, {0}, repeated inside it, with {1}.").format(
            folder, listed([path.removeprefix(folder) for path in paths])
        )
        # A project in /app may well have a package named `app`.
        severity: Severity = "warning" if folder.count("/") > 1 else "note"
        evidence = leads_to([DiskAddress(root, path) for path in paths])
        yield Finding("repeated-root", severity, message, path=folder, evidence=evidence, detail=root)


def _repeated_root(root: str, path: str) -> str | None:
    """The start of a path that is the workspace's own: as it is here, or as it was before the folder was moved."""
    own, folders = list(PurePath(root).parts[1:]), path.split("/")[1:-1]
    if own and folders[: len(own)] == own:
        return "/" + "/".join(own)
    if own and own[-1] in folders[1:] and folders[0] in _SYSTEM_FOLDERS:
        return "/" + "/".join(folders[: folders.index(own[-1], 1) + 1])
    return None
