"""Search over thread files, the Store and the workspace."""

import time
from collections.abc import Iterator
from dataclasses import replace

from inspector.analysis.search.filters import check_filter
from inspector.analysis.search.places import Search
from inspector.api.visibility import learn_routes, routes_in_force
from inspector.api.writes import all_writes, known_routes
from inspector.model.errors import BadInputError, EncryptionError, SourceError
from inspector.model.routes import DEFAULT_PREFIX, resolve
from inspector.model.search import Found, Match, Query
from inspector.sources.opened import Sources

_PART_SECONDS = 0.05
_PART_MATCHES = 100


def search(
    sources: Sources, query: Query, lines_per_entry: int | None = None, entries_per_place: int | None = None
) -> Iterator[Found]:
    """The Store's matches by key, then the threads' from the newest, then the workspace's, in small parts."""
    _check(sources, query)
    matches: list[Match] = []
    skipped: list[str] = []
    cut = False
    sent = time.monotonic()
    for place in _places(sources, query, Search(sources, query, lines_per_entry)):
        count = 0
        for found in place:
            count += len(found.matches)
            if entries_per_place is not None and count > entries_per_place:
                cut = True
                break
            matches += found.matches
            skipped += found.skipped
            if time.monotonic() - sent > _PART_SECONDS or len(matches) >= _PART_MATCHES:
                yield Found(_titled(sources, matches), tuple(skipped))
                matches, skipped, sent = [], [], time.monotonic()
    yield Found(_titled(sources, matches), tuple(skipped), cut)


def _titled(sources: Sources, matches: list[Match]) -> tuple[Match, ...]:
    thread_ids = list({match.thread_id for match in matches if match.thread_id is not None})
    openings = sources.need_checkpoints().openings(thread_ids) if thread_ids else {}
    titles: dict[str | None, str | None] = {thread_id: opening.title for thread_id, opening in openings.items()}
    return tuple(replace(match, thread_title=titles.get(match.thread_id)) for match in matches)


def _check(sources: Sources, query: Query) -> None:
    check_filter(query.items)
    if not query.text and not query.items:
        raise BadInputError("There is nothing to search for; give some text, or a filter for the Store's items.")
    if query.items and "store" not in query.places:
        raise BadInputError("Filters apply to the Store's items only; search the Store, or drop the filters.")
    if query.items or query.places == ("store",):
        store = sources.need_store()
        if query.items.expiry and not store.has_ttl:
            raise SourceError(f"{store.label} doesn't tell when its items expire; drop the expiry filter.")
    elif query.places == ("state",):
        sources.need_checkpoints()
    elif query.places == ("disk",) and not sources.workspaces:
        raise SourceError("No workspace is open; add the folder that your agent writes to.")


def _places(sources: Sources, query: Query, run: Search) -> Iterator[Iterator[Found]]:
    run.routes = known_routes(sources)
    beyond_threads = bool(sources.checkpoints and (sources.store or sources.workspaces)) and query.places != ("state",)
    given = resolve(run.routes, query.text)
    if run.by_agent_path and beyond_threads and (given is None or given[0].prefix == DEFAULT_PREFIX):
        yield (Found() for _ in learn_routes(sources))
        run.routes = routes_in_force(sources)
    if sources.store and "store" in query.places:
        yield run.in_store(sources.store)
    if query.items:
        return
    if sources.checkpoints and "state" in query.places:
        yield run.in_threads(sources.checkpoints)
    for workspace in sources.workspaces if "disk" in query.places else ():
        yield run.on_disk(workspace)
    if query.earlier and beyond_threads:
        yield _in_writes(sources, run)


def _in_writes(sources: Sources, run: Search) -> Iterator[Found]:
    try:
        for progress in all_writes(sources):
            yield Found()
            yield from run.in_writes(write for thread in progress.finished for write in thread.writes)
    except EncryptionError as error:
        yield Found(skipped=(f"Earlier versions are rebuilt from threads. {error}",))
