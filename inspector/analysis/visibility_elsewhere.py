"""Where a file is, when it isn't where the agent looks for it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from inspector.analysis.visibility import when
from inspector.analysis.writes.drafts import suffixes
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import NotFoundError
from inspector.model.findings import Lead
from inspector.model.routes import normalise
from inspector.model.store import ItemQuery, dotted
from inspector.model.subjects import Entry, Given, Moment
from inspector.model.writes import Write
from inspector.sources.opened import Sources

MOST = 8
_FAILURES = {"error": "failed", "refused": "was refused", "not_run": "never ran"}


def who(write: Write) -> str:
    return f"subagent {write.subagent}" if write.subagent else "the main agent"


def moment_of(write: Write) -> Moment | None:
    return Moment(write.thread_id, write.shown_at) if write.thread_id else None


def last_call(writes: Iterable[Write], path: str, address: Address | None, thread_id: str | None) -> list[Lead]:
    """The call that explains the absence: a delete, a write that failed, or one whose result has gone since."""

    def concerns(write: Write) -> bool:
        typed = normalise(write.path) if write.path else ""
        if typed != path and not (write.tool == "delete" and path.startswith(typed.rstrip("/") + "/")):
            return False
        if write.thread_id == thread_id and (write.address is None or address is None):
            return True
        return write.address is not None and address is not None and _same_home(write.address, address)

    calls = sorted(filter(concerns, writes), key=lambda write: write.at.timestamp() if write.at else 0)
    done = [write for write in calls if write.outcome == "ok"]
    if not calls:
        return []
    last = (done or calls)[-1]
    by = f"{who(last)} in thread {last.thread_id}, at step {last.step}"
    if last.outcome != "ok":
        return [Lead(f"A {last.tool} call by {by} {_FAILURES[last.outcome]}", None, moment_of(last))]
    versions = (it for write in reversed(done) for it in (write.after, write.before) if it.data is not None)
    text = next((Entry(Given(None, path, version, "its last known text")) for version in versions), None)
    if last.change == "deleted":
        call = f" (call {last.tool_call_id})" if last.tool_call_id else ""
        return [Lead(f"Deleted on {when(last.at)} by {by}{call}", text, moment_of(last))]
    since = "it is not in the thread now" if last.backend == "state" else "it has since expired or been removed"
    return [Lead(f"Written by {by}; {since}", text, moment_of(last))]


def _same_home(one: Address, other: Address) -> bool:
    if isinstance(one, StateAddress) and isinstance(other, StateAddress):
        return one.thread_id == other.thread_id
    if isinstance(one, StoreAddress) and isinstance(other, StoreAddress):
        return one.namespace == other.namespace
    return one.place == other.place


def in_store_or_on_disk(sources: Sources, path: str, address: Address | None) -> Iterator[Lead]:
    keys = suffixes(path)
    if sources.store:
        # A key saved without its slash is a common way to hide a memory from the agent.
        query = ItemQuery(keys=(*keys, *(key[1:] for key in keys)))
        here = address.namespace if isinstance(address, StoreAddress) else ()
        items = [it for it in sources.store.items(query, limit=2_000) if StoreAddress(it.namespace, it.key) != address]
        items.sort(key=lambda item: (-len(set(item.namespace) & set(here)), -len(item.key)))
        for item in items[:MOST]:
            same = item.namespace == here
            where = (
                f"In this namespace, as {item.key}" if same else f"In namespace {dotted(item.namespace)}, as {item.key}"
            )
            yield Lead(where + (" (expired)" if item.expired else ""), Entry(StoreAddress(item.namespace, item.key)))
    for workspace in sources.workspaces:
        for key in keys:
            if workspace.entry(key) and DiskAddress(workspace.root, key) != address:
                yield Lead(f"On disk, as {workspace.root}{key}", Entry(DiskAddress(workspace.root, key)))


def in_threads(
    sources: Sources, path: str, address: Address | None, thread_ids: Sequence[str]
) -> Iterator[Lead | None]:
    """Files of the same name, in any folder. Yields None after each thread."""
    name = path.rpartition("/")[2].casefold()
    for thread_id in thread_ids:
        with suppress(NotFoundError):
            files = sources.need_checkpoints().files(thread_id).files
            named = (it for it in files if it.rpartition("/")[2].casefold() == name)
            for found in islice((StateAddress(thread_id, it) for it in named), MOST):
                if found != address:
                    yield Lead(f"In thread {thread_id} only, as {found.path}", Entry(found))
        yield None
