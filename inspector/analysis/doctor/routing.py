"""Faults of routes: those that can't match, and files that stayed in a thread for want of one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from inspector.analysis.doctor.entries import MEMORY_FILES
from inspector.analysis.doctor.evidence import MOST_LEADS
from inspector.analysis.doctor.examined import AllThreads, ExaminedThread, Setup, ThreadFiles
from inspector.analysis.doctor.listings import LISTING_TOOLS
from inspector.analysis.writes.paths import folders_of
from inspector.model.address import StateAddress
from inspector.model.findings import THREAD, Finding, Link, Severity
from inspector.model.language import tr
from inspector.model.messages import reports_failure
from inspector.model.replay import LearnedRoute
from inspector.model.routes import DEFAULT_PREFIX, Route, normalise, resolve
from inspector.model.subjects import Entry, Moment
from inspector.model.writes import FILE_TOOLS

_SHORTEST_MISSPELLED = 6


def dead_routes(setup: Setup) -> Iterator[Finding]:
    given = setup.given
    for number, route in enumerate(given):
        if reason := _why_dead(route, [*given[:number], *given[number + 1 :]]):
            yield Finding("route-never-matches", "error", {"prefix": route.prefix, **reason}, path=route.prefix)


def _why_dead(route: Route, others: Sequence[Route]) -> dict[str, str] | None:
    prefix, folder = route.prefix, route.prefix.rstrip("/")
    if not prefix.startswith("/"):
        return {"cause": "no slash"}
    if folder and (normalise(folder) != folder or ".." in folder.split("/")):
        return {"cause": "untidy", "other": normalise(folder)}
    if "*" in prefix or "{" in prefix:
        return {"cause": "wildcard"}
    twin = next((it for it in others if it.prefix.rstrip("/") == folder and len(it.prefix) > len(prefix)), None)
    return {"cause": "shadowed", "other": twin.prefix} if twin else None


def thread_files(thread: ExaminedThread) -> ThreadFiles:
    present, sought = dict.fromkeys(thread.head.files, ""), {}
    for exchange in thread.exchanges:
        tool, path, at = exchange.call.name, exchange.path or "", exchange.checkpoint.checkpoint_id
        if tool in FILE_TOOLS:
            if path in present or (path := normalise(path)) in present:
                present[path] = at
        elif _is_memory(path + "/") or _is_memory(path):
            failed = any(reports_failure(result.status, result.text) for _, result in exchange.results)
            if tool in LISTING_TOOLS or (tool == "read_file" and failed):
                sought[normalise(path)] = at
    return ThreadFiles(present, sought)


def _strays(threads: AllThreads) -> Iterator[tuple[StateAddress, LearnedRoute | None, bool]]:
    """Each thread file that may be meant to last, with the lasting route that it fits, and whether it does exactly.

    One that its thread has since saved in a lasting place is left out.
    """
    lasting = {
        row.route.prefix: row
        for row in threads.table
        if row.route.backend != "state" and row.route.prefix.startswith("/") and row.route.prefix != DEFAULT_PREFIX
    }
    routes = [row.route for row in lasting.values()]
    saved = {
        (write.thread_id, write.path.rpartition("/")[2]): write.checkpoint_id or ""
        for write in threads.writes
        if write.path and write.backend in ("store", "disk") and write.change != "deleted"
    }
    fits: dict[str, tuple[LearnedRoute | None, bool] | None] = {}
    for thread_id, files in threads.files.items():
        for path, written_at in files.present.items():
            if path not in fits:
                meant, exact = resolve(threads.given, path), resolve(routes, path)
                near = (lasting[it] for it in lasting if _nearly(path, it))
                row = lasting[exact[0].prefix] if exact else next(near, None)
                on_purpose = meant and meant[0].backend == "state" and meant[0].prefix != DEFAULT_PREFIX
                fits[path] = (row, exact is not None) if (row or _is_memory(path)) and not on_purpose else None
            fit = fits[path]
            if fit and not (written_at and saved.get((thread_id, path.rpartition("/")[2]), "") > written_at):
                yield StateAddress(thread_id, path), *fit


def missed_routes(threads: AllThreads) -> Iterator[Finding]:
    for address, row, exact in _strays(threads):
        if row and (row.writes or not exact):
            yield _missed(address, row.route, exact)


def unused_routes(threads: AllThreads) -> Iterator[Finding]:
    stranded: dict[Route, list[StateAddress]] = defaultdict(list)
    for address, row, exact in _strays(threads):
        if row and exact and not row.writes:
            stranded[row.route].append(address)
    for route, addresses in stranded.items():
        fields = {"prefix": route.prefix, "cause": "unused", "other": addresses[0].path, "place": route.backend}
        leads = _leads(addresses)
        yield Finding("route-never-matches", "warning", fields, path=route.prefix, evidence=leads, detail="unused")


def memories_in_threads(threads: AllThreads) -> Iterator[Finding]:
    """One finding for each path. It is a warning once another thread has looked for the file in vain."""
    dead = tuple(normalise(route.prefix) + "/" for route in threads.given if _why_dead(route, ()))  # reported as such
    stayed: dict[str, list[StateAddress]] = defaultdict(list)
    for address, row, _ in _strays(threads):
        is_by_call = threads.files[address.thread_id].present[address.path]
        if row is None and is_by_call and not address.path.startswith(dead):
            stayed[address.path].append(address)
    seekers: dict[str, list[str]] = defaultdict(list)
    for thread_id, files in threads.files.items() if stayed else ():
        for path in files.sought:
            seekers[path].append(thread_id)
    for path, addresses in sorted(stayed.items()):
        seeker = _seeker(path, addresses, seekers, threads)
        if not seeker and _stem(path.lstrip("/").partition("/")[0]) != "memory":
            continue
        fields, leads = {"path": path, "threads": len(addresses), "sought": bool(seeker)}, _leads(addresses)
        if seeker:
            leads += (Link(tr("Thread {0}, which looked for it").format(THREAD), None, Moment(seeker)),)
        thread_id_if_one = addresses[0].thread_id if len(addresses) == 1 else None
        severity: Severity = "warning" if seeker else "note"
        yield Finding("memory-in-thread", severity, fields, thread_id_if_one, path=path, evidence=leads, detail="path")


def _seeker(
    path: str, addresses: Sequence[StateAddress], seekers: Mapping[str, Sequence[str]], threads: AllThreads
) -> str | None:
    """A thread that looked for the path after another thread of its user had written it."""
    files, user_of = threads.files, threads.owners.user_of_thread
    first: dict[str | None, tuple[str, str]] = {}
    for address in addresses:
        user, written = user_of(address.thread_id), (files[address.thread_id].present[path], address.thread_id)
        first[user] = min(first.get(user, written), written)
    for sought in (path, *(folder.rstrip("/") for folder in folders_of(path))):
        for thread_id in seekers.get(sought, ()):
            earliest = first.get(user_of(thread_id))
            if earliest and earliest[1] != thread_id and earliest[0] < files[thread_id].sought[sought]:
                return thread_id
    return None


def _is_memory(path: str) -> bool:
    *folders, name = path.split("/")
    return name in MEMORY_FILES or ("emor" in path.lower() and "memory" in map(_stem, folders))


def _leads(addresses: Sequence[StateAddress]) -> tuple[Link, ...]:
    return tuple(Link(tr("{0} in thread {1}").format(it.path, THREAD), Entry(it)) for it in addresses[:MOST_LEADS])


def _missed(address: StateAddress, route: Route, exact: bool) -> Finding:
    fields = {"path": address.path, "prefix": route.prefix, "place": route.backend, "exact": exact}
    evidence = (Link(tr("The file"), Entry(address)),)
    return Finding("missed-route", "warning", fields, address.thread_id, path=address.path, evidence=evidence)


def _nearly(path: str, prefix: str) -> bool:
    """Its folders are the route's, but for case, a hidden folder's dot, singular or plural, or one slip."""
    from rapidfuzz.distance import OSA

    wanted = prefix.strip("/").split("/")
    typed = path.strip("/").split("/")[:-1][: len(wanted)]
    if len(typed) < len(wanted):
        return False
    one, other = ("/".join(map(_stem, folders)) for folders in (typed, wanted))
    if one == other:
        return True
    one, other = ("/".join(folders).casefold() for folders in (typed, wanted))
    numbered = any(letter.isdigit() for letter in one + other)
    return len(other) >= _SHORTEST_MISSPELLED and one[0] == other[0] and not numbered and OSA.distance(one, other) == 1


def _stem(folder: str) -> str:
    folder = folder.casefold().strip("._ ").replace("-", "").replace("_", "")
    return folder[:-3] + "y" if folder.endswith("ies") else folder.removesuffix("s")
