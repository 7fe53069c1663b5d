"""Where a file is, when it isn't where the agent looks for it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from inspector.analysis.phrases import moment_of, when, who
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.thread_index import MOST_RELATED, ThreadIndex
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import NotFoundError
from inspector.model.findings import THREAD, Link
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.routes import normalise
from inspector.model.store import ItemQuery, dotted
from inspector.model.subjects import Entry, Given
from inspector.model.writes import Write
from inspector.sources.opened import Sources

MOST = 8


def last_call(writes: Iterable[Write], path: str, address: Address | None, thread_id: str | None) -> list[Link]:
    """The call that explains the absence: a delete, a write that failed, or one whose result has gone since."""

    def concerns(write: Write) -> bool:
        typed = normalise(write.path) if write.path else ""
        if typed != path and not (write.tool == "delete" and path.startswith(typed.rstrip("/") + "/")):
            return False
        if write.thread_id == thread_id and (write.address is None or address is None):
            return True
        return write.address is not None and address is not None and write.address.home == address.home

    calls = sorted(filter(concerns, writes), key=lambda write: write.at.timestamp() if write.at else 0)
    done = [write for write in calls if write.outcome == "ok"]
    if not calls:
        return []
    last = (done or calls)[-1]
    by = tr("{0} in thread {1}, at step {2}").format(who(last), THREAD, last.step)
    if last.outcome != "ok":
        failure = {
            "error": tr("A {0} call by {1} failed"),
            "refused": tr("A {0} call by {1} was refused"),
            "not_run": tr("A {0} call by {1} never ran"),
        }[last.outcome]
        return [Link(failure.format(last.tool, by), None, moment_of(last))]
    versions = (it for write in reversed(done) for it in (write.after, write.before) if it.data is not None)
    text = next((Entry(Given(None, path, version, tr("its last known text"))) for version in versions), None)
    if last.change == "deleted":
        said = tr("Deleted on {0} by {1} (call {2})") if last.tool_call_id else tr("Deleted on {0} by {1}")
        said = said.format(when(last.at), by, last.tool_call_id)
    elif last.backend == "state":
        said = tr("Written by {0}; it is not in the thread now").format(by)
    else:
        said = tr("Written by {0}; it has since expired or been removed").format(by)
    return [Link(said, text, moment_of(last))]


def in_store_or_on_disk(sources: Sources, path: str, address: Address | None) -> Iterator[Link]:
    keys = suffixes(path)
    if sources.store:
        # A key saved without its slash is a common way to hide a memory from the agent.
        query = ItemQuery(keys=(*keys, *(key[1:] for key in keys)))
        here = address.namespace if isinstance(address, StoreAddress) else ()
        items = [it for it in sources.store.items(query, limit=2_000) if StoreAddress(it.namespace, it.key) != address]
        items.sort(key=lambda item: (-len(set(item.namespace) & set(here)), -len(item.key)))
        for item in items[:MOST]:
            said = tr("In this namespace, as {0}") if item.namespace == here else tr("In namespace {1}, as {0}")
            said = said.format(item.key, dotted(item.namespace))
            yield Link(
                tr("{0} (expired)").format(said) if item.expired else said,
                Entry(StoreAddress(item.namespace, item.key)),
            )
    for workspace in sources.workspaces:
        for key in keys:
            if workspace.entry(key) and DiskAddress(workspace.root, key) != address:
                yield Link(
                    tr("On disk, as {0}{1}").format(workspace.root, key), Entry(DiskAddress(workspace.root, key))
                )


def in_threads(sources: Sources, path: str, address: Address | None, own: str | None) -> Iterator[Link]:
    """Files of the same name, in any folder: in the `own` thread, and then in the newest that mention the name."""
    mentioning = sources.keep(ThreadIndex).mentioning(path.rpartition("/")[2])[:MOST_RELATED]
    thread_ids = dict.fromkeys([*filter(None, [own]), *(thread.thread_id for thread in mentioning)])
    name = path.rpartition("/")[2].casefold()
    for thread_id in track(thread_ids):
        with suppress(NotFoundError):
            files = sources.need_checkpoints().files(thread_id).files
            named = (it for it in files if it.rpartition("/")[2].casefold() == name)
            for found in islice((StateAddress(thread_id, it) for it in named), MOST):
                if found != address:
                    yield Link(tr("In thread {0} only, as {1}").format(THREAD, found.path), Entry(found))
