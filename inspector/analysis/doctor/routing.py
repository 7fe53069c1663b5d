"""Faults of routes: those that can't match, paths that just missed one, and namespaces that users share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from inspector.analysis.visibility import listed
from inspector.analysis.visibility_elsewhere import moment_of
from inspector.model.address import StateAddress, StoreAddress
from inspector.model.findings import Finding, Lead
from inspector.model.replay import LearnedRoute
from inspector.model.routes import DEFAULT_PREFIX, Route, normalise, resolve
from inspector.model.store import Namespace, dotted
from inspector.model.subjects import Entry
from inspector.model.writes import Write

MOST_LEADS = 10
_PLACES = {"store": "the Store", "disk": "the disk"}
_SHORTEST_MISSPELLED = 6


def dead_routes(given: Sequence[Route]) -> Iterator[Finding]:
    for number, route in enumerate(given):
        if reason := _why_dead(route, [*given[:number], *given[number + 1 :]]):
            message = f"The route {route.prefix} never matches: {reason}."
            yield Finding("route-never-matches", "error", message, path=route.prefix)


def _why_dead(route: Route, others: Sequence[Route]) -> str | None:
    prefix, folder = route.prefix, route.prefix.rstrip("/")
    if not prefix.startswith("/"):
        return "it has no leading slash"
    if folder and (normalise(folder) != folder or ".." in folder.split("/")):
        return f"paths are tidied first, so none starts that way; {normalise(folder)}/ would match"
    if "*" in prefix or "{" in prefix:
        return "a route is a plain prefix, with no wildcards or placeholders"
    twin = next((it for it in others if it.prefix.rstrip("/") == folder and len(it.prefix) > len(prefix)), None)
    return f"{twin.prefix} is tried first, and takes the same paths" if twin else None


def missed_routes(paths: Mapping[str, Iterable[str]], table: Sequence[LearnedRoute]) -> Iterator[Finding]:
    """`paths` are each thread's present files."""
    given = [row.route for row in table if row.given]
    lasting = {
        row.route.prefix: row
        for row in table
        if row.route.backend != "state" and row.route.prefix.startswith("/") and row.route.prefix != DEFAULT_PREFIX
    }
    stranded: dict[str, list[StateAddress]] = defaultdict(list)
    for thread_id, files in paths.items() if lasting else ():
        for path in files:
            meant = resolve(given, path)
            if meant and meant[0].backend == "state" and meant[0].prefix != DEFAULT_PREFIX:
                continue
            exact = resolve([row.route for row in lasting.values()], path)
            row = (
                lasting[exact[0].prefix] if exact else next((lasting[it] for it in lasting if _nearly(path, it)), None)
            )
            if row and exact and not row.writes:
                stranded[row.route.prefix].append(StateAddress(thread_id, path))
            elif row:
                yield _missed(StateAddress(thread_id, path), row.route, exact is not None)
    for prefix, addresses in stranded.items():
        place = _PLACES[lasting[prefix].route.backend]
        message = (
            f"Files under {prefix}, such as {addresses[0].path}, stayed in their threads, and no write is known to have"
            f" reached {place} that way. The agent may not have this route, or have it without its leading slash."
        )
        leads = tuple(Lead(f"{it.path} in thread {it.thread_id}", Entry(it)) for it in addresses[:MOST_LEADS])
        yield Finding("route-never-matches", "warning", message, path=prefix, evidence=leads, detail="unused")


def _missed(address: StateAddress, route: Route, exact: bool) -> Finding:
    place = _PLACES[route.backend]
    if exact:
        message = f"{address.path} is in the thread's own files, where the route {route.prefix} to {place} hides it."
    else:
        message = f"{address.path} stayed in this thread; only paths under {route.prefix} go to {place}."
    evidence = (Lead("The file", Entry(address)),)
    return Finding("missed-route", "warning", message, address.thread_id, path=address.path, evidence=evidence)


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


def shared_namespaces(writes: Iterable[tuple[Write, str]]) -> Iterator[Finding]:
    """`writes` come with their users."""
    writers: dict[Namespace, dict[str, Write]] = defaultdict(dict)
    for write, user in writes:
        if write.outcome == "ok" and write.namespace:
            writers[write.namespace][user] = write
    for namespace, by_user in sorted(writers.items()):
        if len(by_user) > 1:
            leads = [
                Lead(f"{write.path}, written for {user}", _entry(write), moment_of(write))
                for user, write in sorted(by_user.items())[:MOST_LEADS]
            ]
            message = f"Threads of {listed(sorted(by_user))} write to {dotted(namespace)}, and see each other's files."
            yield Finding("shared-namespace", "warning", message, namespace=namespace, evidence=tuple(leads))


def _entry(write: Write) -> Entry | None:
    return Entry(write.address) if isinstance(write.address, StoreAddress) else None
