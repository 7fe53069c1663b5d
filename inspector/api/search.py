"""Search over thread files, the Store, the workspace and conversations."""

from collections.abc import Iterator

from inspector.analysis.phrases import titled
from inspector.analysis.search.filters import check_filter
from inspector.analysis.search.places import Search
from inspector.api.visibility import current_routes
from inspector.api.writes import known_routes, writes_by_thread
from inspector.model.errors import BadInputError, SourceError
from inspector.model.language import tr
from inspector.model.routes import DEFAULT_PREFIX, resolve
from inspector.model.search import Match, Query, SearchResults
from inspector.sources.opened import Sources


def search(
    sources: Sources, query: Query, lines_per_entry: int | None = None, entries_per_place: int | None = None
) -> Iterator[SearchResults]:
    """Matches in small parts: the Store's by key, thread files from the newest, the workspace, then conversations."""
    _check(sources, query)
    run = Search(sources, query, lines_per_entry)
    cut, told = False, set[str]()

    def part(matches: list[Match]) -> SearchResults:
        skipped = tuple(line for line in dict.fromkeys(run.skipped) if line not in told)
        told.update(skipped)
        run.skipped.clear()
        return SearchResults(titled(sources, matches), skipped, cut)

    for place in _places(sources, query, run):
        room = entries_per_place
        for matches in place:
            if matches[:room]:
                yield part(matches[:room])
            if room is not None and (room := room - len(matches)) < 0:
                cut = True
                break
    yield part([])


def _check(sources: Sources, query: Query) -> None:
    check_filter(query.items)
    if not query.text and not query.items:
        raise BadInputError(tr("There is nothing to search for; give some text, or a filter for the Store's items."))
    if query.items and "store" not in query.places:
        raise BadInputError(tr("Filters apply to the Store's items only; search the Store, or drop the filters."))
    if query.items or query.places == ("store",):
        store = sources.need_store()
        if query.items.expiry and not store.has_ttl:
            raise SourceError(tr("{0} doesn't tell when its items expire; drop the expiry filter.").format(store.label))
    elif {"state", "conversation"}.issuperset(query.places):
        sources.need_checkpoints()
    elif query.places == ("disk",) and not sources.workspaces:
        raise SourceError(tr("No workspace is open; add the folder that your agent writes to."))


def _places(sources: Sources, query: Query, run: Search) -> Iterator[Iterator[list[Match]]]:
    run.routes = known_routes(sources)
    beyond_threads = bool(sources.checkpoints) and run.beyond_threads
    store = sources.store if "store" in query.places else None
    workspaces = sources.workspaces if "disk" in query.places and not query.items else []
    if store:
        yield run.in_store(store)
    if sources.checkpoints and "state" in query.places and not query.items:
        yield run.in_threads(sources.checkpoints)
    yield from map(run.on_disk, workspaces)
    if sources.checkpoints and "conversation" in query.places and not query.items:
        yield run.in_conversations(sources.checkpoints)
    given = resolve(run.routes, query.text)
    # Learning the routes takes longest, so what only they can find comes last. No tidied path has two slashes in a row.
    if run.by_agent_path and "//" not in query.text and (given is None or given[0].prefix == DEFAULT_PREFIX):
        if beyond_threads:
            run.routes = current_routes(sources)
            yield from map(run.by_path_on_disk, workspaces)
        if store:
            yield run.by_path_in_store(store)
    if query.earlier and beyond_threads and not query.items:
        yield run.in_writes(thread.writes for thread in writes_by_thread(sources))
