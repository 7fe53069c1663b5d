"""Faults of routes: those that can't match, and paths that just missed one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from inspector.analysis.phrases import tell_place
from inspector.model.address import StateAddress
from inspector.model.findings import THREAD, Finding, Lead
from inspector.model.language import tr
from inspector.model.replay import LearnedRoute
from inspector.model.routes import DEFAULT_PREFIX, Route, normalise, resolve
from inspector.model.subjects import Entry

MOST_LEADS = 10
_SHORTEST_MISSPELLED = 6


def dead_routes(given: Sequence[Route]) -> Iterator[Finding]:
    for number, route in enumerate(given):
        if reason := _why_dead(route, [*given[:number], *given[number + 1 :]]):
            message = tr("The route {0} never matches: {1}.").format(route.prefix, reason)
            yield Finding("route-never-matches", "error", message, path=route.prefix)


def _why_dead(route: Route, others: Sequence[Route]) -> str | None:
    prefix, folder = route.prefix, route.prefix.rstrip("/")
    if not prefix.startswith("/"):
        return tr("it has no leading slash")
    if folder and (normalise(folder) != folder or ".." in folder.split("/")):
        return tr("paths are tidied first, so none starts that way; {0}/ would match").format(normalise(folder))
    if "*" in prefix or "{" in prefix:
        return tr("a route is a plain prefix, with no wildcards or placeholders")
    twin = next((it for it in others if it.prefix.rstrip("/") == folder and len(it.prefix) > len(prefix)), None)
    return tr("{0} is tried first, and takes the same paths").format(twin.prefix) if twin else None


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
        place = tell_place(lasting[prefix].route.backend)
        message = tr(
            "Files under {0}, such as {1}, stayed in their threads, and no write is known to"
            " have reached {2} that way. The agent may not have this route, or have it"
            " without its leading slash."
        ).format(prefix, addresses[0].path, place)
        leads = tuple(Lead(tr("{0} in thread {1}").format(it.path, THREAD), Entry(it)) for it in addresses[:MOST_LEADS])
        yield Finding("route-never-matches", "warning", message, path=prefix, evidence=leads, detail="unused")


def _missed(address: StateAddress, route: Route, exact: bool) -> Finding:
    place = tell_place(route.backend)
    if exact:
        message = tr("{0} stayed in this thread, though other writes under {1} went to {2}.").format(
            address.path, route.prefix, place
        )
    else:
        message = tr("{0} stayed in this thread; only paths under {1} go to {2}.").format(
            address.path, route.prefix, place
        )
    evidence = (Lead(tr("The file"), Entry(address)),)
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
