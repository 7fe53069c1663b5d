"""The users, and the threads and namespaces that are theirs."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from inspector.analysis.owners import inference
from inspector.analysis.writes import index_file
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.api.writes import known_routes
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.ownership import Ownership, ThreadOwner, User
from inspector.model.thread_list import Thread
from inspector.sources.opened import Sources


def ownership(sources: Sources) -> Ownership:
    """The owner of each thread and namespace, with how it is known. Long work, the first time."""
    return inference.ownership(sources, known_routes(sources))


def list_users(sources: Sources) -> list[User]:
    """By id. A thread or namespace whose owner the data doesn't decide is under none."""
    if not (sources.checkpoints or sources.store):
        raise SourceError(tr("Users are found in a checkpointer or a Store; add its SQLite file or database URL."))
    owners = inference.ownership(sources, known_routes(sources), with_uses=False)
    return inference.users_in(owners, sources.store.namespaces() if sources.store else ())


def threads_of(sources: Sources, user: str) -> list[Thread]:
    """Newest first."""
    threads = sources.keep(ThreadIndex).threads()
    owners = thread_owners(sources, [thread.thread_id for thread in threads])
    return [thread for thread in threads if (owner := owners.get(thread.thread_id)) and owner.user == user]


def thread_owners(sources: Sources, thread_ids: Sequence[str]) -> Mapping[str, ThreadOwner]:
    """A thread with no evidence is left out. It is quick where the metadata names every user."""
    return inference.owners_of(sources, known_routes(sources), thread_ids)


def thread_owners_in_parts(sources: Sources, thread_ids: Sequence[str]) -> Iterator[Mapping[str, ThreadOwner]]:
    """Those that the metadata names come at once, and then all."""
    yield inference.named_in_metadata(sources.keep(ThreadIndex).facts_of(thread_ids))
    yield thread_owners(sources, thread_ids)


def forget_threads(sources: Sources, thread_ids: Collection[str]) -> None:
    """Overwrite what the index keeps of these threads."""
    sources.keep(ThreadIndex).forget(thread_ids)
    index_file.forget_threads(thread_ids)
