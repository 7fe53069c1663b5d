"""Who can see an entry, or whatever is at a path that an agent would type."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from inspector.analysis.doctor.listings import Leak, read_listings, sightings
from inspector.analysis.owners.inference import owners_of
from inspector.analysis.phrases import tell_where, titled
from inspector.analysis.visibility import elsewhere
from inspector.analysis.visibility.destinations import destination, origin, refusal
from inspector.analysis.visibility.sentences import reader_of, tell_audience, tell_lifetime, tell_route
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.routing import labels_for
from inspector.analysis.writes.thread_index import MOST_RELATED, ThreadIndex
from inspector.analysis.writes.thread_summary import ThreadSummary
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import EncryptionError
from inspector.model.findings import THREAD, Link
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.routes import Route, normalise, resolve
from inspector.model.store import Item, Namespace
from inspector.model.subjects import Moment
from inspector.model.users import USER_KEYS
from inspector.model.visibility import Question, Visibility
from inspector.model.writes import FILE_TOOLS, Write
from inspector.sources.opened import Sources

_MOST_SHARERS = 20


def work_out_visibility(
    sources: Sources, given: Sequence[Route], routes: tuple[Route, ...], asked: Address | Question
) -> Visibility:
    """`routes` are those in force: the `given` ones, and those learned."""
    thread_id = asked.thread_id if isinstance(asked, Question | StateAddress) else None
    own = sources.keep(ThreadIndex).summary(thread_id) if thread_id is not None else None
    address: Address | None
    if isinstance(asked, Question):
        typed = normalise(asked.path.strip())
        writes, users, notes = _related_writes(sources, given, routes, typed, own)
        values = _values(routes, asked, own, writes, users.get(thread_id or ""))
        route, _, address, missing, refused = destination(sources, routes, typed, values, _reached(writes))
        path: str | None = typed
    else:
        address, missing, refused = asked, "", False
        route, path = origin(routes, asked)
        writes, users, notes = _related_writes(sources, given, routes, path or asked.path, own)
        if route and isinstance(asked, StoreAddress) and asked.namespace not in _reached(writes):
            notes += filter(None, [refusal(asked.namespace)])
    backend = address.place if address else route.backend if route else "state"
    present, item, state = _look(sources, address) if address else (None, None, missing)
    sharing = [write for write in writes if write.outcome == "ok" and _shares(write, address)]
    writers = sorted({user for write in sharing if (user := users.get(write.thread_id or ""))})
    shown = _sightings(sources, address, list(users), routes, writes)
    answer = Visibility(
        path,
        backend,
        address,
        present,
        tell_route(route, given, path),
        tell_where(address) if address else tr("Nowhere.") if refused else tr("Not known."),
        state,
        tr("No one. {0}").format(missing)
        if refused
        else tell_audience(backend, route, address, writers, routes, shown),
        tr("Nothing can be saved there.") if refused else tell_lifetime(backend, item),
        titled(sources, _sharers(sharing, users)),
        notes=(*notes, *filter(None, (route.warning for route in given))),
        shown_to=titled(sources, list(map(_listing_link, shown[:_MOST_SHARERS]))),
    )
    if not present:
        path = path or (address.path if address else "")
        instead = elsewhere.last_call(writes, path, address, thread_id) if present is False else []
        instead += elsewhere.in_store_or_on_disk(sources, path, address)
        if sources.checkpoints:
            instead += islice(elsewhere.in_threads(sources, path, address, thread_id), elsewhere.MOST)
        answer = replace(answer, instead=titled(sources, instead))
    return answer


def _related_writes(
    sources: Sources, given: Sequence[Route], routes: tuple[Route, ...], path: str, own: ThreadSummary | None
) -> tuple[list[Write], dict[str, str | None], list[str]]:
    """The writes of threads that used the same route, each thread's user, and what was left unread."""
    if sources.checkpoints is None:
        return [], {}, [tr("No checkpointer is open, so it isn't known which threads wrote here.")]
    index = sources.keep(ThreadIndex)
    route = (resolve(routes, path) or (None,))[0]
    summaries = [own] if own else []
    threads = []
    if not own or (route and route.backend != "state"):
        folder = route.prefix.strip("/") if route else ""
        threads = index.mentioning(folder + "/" if folder else path.rpartition("/")[2])
        threads = [thread for thread in threads if not own or thread.thread_id != own.thread_id]
    try:
        summaries += index.read_all(threads[:MOST_RELATED])
        owners = owners_of(sources, given, (summary.thread_id for summary in summaries))
    except EncryptionError as error:
        return [], {}, [str(error)]
    all_threads = len(threads) <= MOST_RELATED
    placer = Placer(sources, summaries, given, all_threads=all_threads)
    return (
        [write for summary in summaries for write in placer.writes(summary).writes],
        {it.thread_id: owner.user if (owner := owners.get(it.thread_id)) else None for it in summaries},
        []
        if all_threads
        else [tr("Only the newest {0} of {1:,} related threads were read.").format(MOST_RELATED, len(threads))],
    )


def _sightings(
    sources: Sources, address: Address | None, thread_ids: list[str], routes: tuple[Route, ...], writes: list[Write]
) -> list[Leak]:
    """The first listing in each of these threads that showed the item from another namespace."""
    found: dict[str, Leak] = {}
    if isinstance(address, StoreAddress) and sources.store and sources.checkpoints:
        listings = [it for log in track(sources.checkpoints.logs(thread_ids)) for it in read_listings(log)]
        for seen in track(sightings(sources.store, listings, routes, writes)):
            if seen.address == address:
                found.setdefault(seen.listing.moment.thread_id, seen)
    return list(found.values())


def _listing_link(seen: Leak) -> Link:
    said = tr("Thread {0}, {1}, by {2}").format(THREAD, reader_of(seen), seen.listing.tool)
    return Link(said, None, seen.listing.moment)


def _values(
    routes: tuple[Route, ...], asked: Question, own: ThreadSummary | None, writes: list[Write], user: str | None
) -> dict[str, Any]:
    """A run's context isn't saved, so the thread's `user` and the namespaces that it wrote to stand in for it."""
    values: dict[str, Any] = {"user_id": user} if user else {}
    for write in writes:
        route = resolve(routes, normalise(write.path)) if write.path and write.thread_id == asked.thread_id else None
        if route and route[0].namespace and write.namespace:
            values |= labels_for(route[0].namespace, write.namespace) or {}
    return values | dict(own.values if own else {}) | (dict.fromkeys(USER_KEYS, asked.user) if asked.user else {})


def _reached(writes: list[Write]) -> set[Namespace]:
    """A namespace that only a route suggests is no proof that the libraries took it."""
    seen = (write for write in writes if write.outcome == "ok" and write.evidence != "routed")
    return {write.namespace for write in seen if write.namespace and write.tool in FILE_TOOLS}


def _look(sources: Sources, address: Address) -> tuple[bool | None, Item | None, str]:
    item = None
    if isinstance(address, StateAddress):
        present = address.path in sources.need_checkpoints().files(address.thread_id, address.checkpoint_id).files
    elif isinstance(address, DiskAddress):
        if address.root not in (workspace.root for workspace in sources.workspaces):
            return None, None, tr("Not known; open {0} as a source.").format(address.root)
        present = sources.workspace(address.root).entry(address.path) is not None
    elif sources.store is None:
        return None, None, tr("Not known; open the Store.")
    else:
        present = (item := sources.store.get(address.namespace, address.key)) is not None
    if item and item.file is None:
        return True, item, tr("Yes, but it is not a file, so the agent's file tools can't read it.")
    return (
        present,
        item,
        tr("Yes, though it has expired.") if item and item.expired else tr("Yes.") if present else tr("No."),
    )


def _shares(write: Write, address: Address | None) -> bool:
    if isinstance(address, StoreAddress):
        return write.namespace == address.namespace
    return isinstance(address, DiskAddress) and write.address == address


def _sharers(writes: list[Write], users: Mapping[str, str | None]) -> tuple[Link, ...]:
    """Each user's first thread comes before anyone's second."""
    thread_ids = list(dict.fromkeys(write.thread_id or "" for write in writes))
    firsts = set({users.get(thread_id): thread_id for thread_id in reversed(thread_ids)}.values())
    return tuple(
        Link(
            (tr("Thread {0}, user {1}") if users.get(it) else tr("Thread {0}")).format(THREAD, users.get(it)),
            None,
            Moment(it),
        )
        for it in sorted(thread_ids, key=lambda thread_id: thread_id not in firsts)[:_MOST_SHARERS]
    )
