"""Whether the file that a thread loaded from a path is one that was deleted. No checkpoint records a namespace."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from datetime import datetime
from itertools import islice, pairwise
from typing import NamedTuple

from inspector.cleanup.text_history import TextHistory
from inspector.model.address import Address, StoreAddress
from inspector.model.cleanup import CopyBasis
from inspector.model.store import Namespace
from inspector.model.users import belongs_to_another, names_in

_USER_FOLDERS = ("user", "users")
_NAMESPACES_TRIED = 200

Verdict = tuple[StoreAddress, CopyBasis]


class Rewritten(NamedTuple):
    """A file that is known to have held another text before the one with this digest."""

    address: StoreAddress
    digest: bytes
    updated_at: datetime


class ThreadRuns(NamedTuple):
    """The users that a thread's runs record, and when the first began."""

    thread_id: str
    users: Set[str]
    started_at: datetime | None


class FilesAtPath:
    """Every file that one of the agent's paths may have led to. A path that merely fits decides nothing."""

    def __init__(
        self,
        known: Iterable[tuple[Address, bytes]],
        deleted: Iterable[StoreAddress],
        rewritten: Sequence[Rewritten],
        users: Set[str],
        *,
        any_erased: bool,
    ) -> None:
        """`known` pairs each file, deleted or not, with the digest of a text that it has held."""
        self._deleted = dict.fromkeys(deleted)
        self._rewritten = rewritten
        self._users = users
        self._with_text: dict[bytes, set[Address]] = defaultdict(set)
        self._of_user: dict[str, set[StoreAddress]] = defaultdict(set)
        for address, digest in known:
            self._with_text[digest].add(address)
            if isinstance(address, StoreAddress):
                for user in _user_folders(address.namespace) or names_in(address.namespace):
                    self._of_user[user].add(address)
        self.history = TextHistory(self._with_text, any_erased=any_erased)

    def may_be_deleted(self, user: str | None, loaded: bytes) -> bool:
        """A quick look, before the thread's history is read. False if the deleted files are all other users'."""
        same_text = self._with_text.get(loaded, set())
        only_there = len(same_text) == 1 and next(iter(same_text)) in self._deleted
        return only_there or self._first_possible(self._deleted, user) is not None

    def by_metadata(self, users: Set[str], loaded: bytes) -> Verdict | None:
        """The thread has one user, whose file it is, and the text doesn't say otherwise."""
        own = self._of_user.get(next(iter(users)), set()) if len(users) == 1 else set()
        if not own or not all(address in self._deleted for address in own):
            return None
        # Without a label like `users`, an id in several namespaces may as well be that of a tenant.
        if len(own) > 1 and not all(_user_folders(address.namespace) for address in own):
            return None
        if loaded in self._with_text and own.isdisjoint(self._with_text[loaded]):
            return None
        return min(own, key=lambda address: address.label), "metadata"

    def by_text(self, runs: ThreadRuns, path: str, loaded: bytes) -> Verdict | None:
        """Ask once `history` has every thread. None if the file is one that was not deleted."""
        user = next(iter(runs.users)) if len(runs.users) == 1 else None
        fitting, open_ended, written = self.history.sources(runs.thread_id, path, loaded)
        if len(fitting) == 1 and isinstance(only := next(iter(fitting)), StoreAddress) and only in self._deleted:
            open_ended = open_ended or (not written and self._has_lost_a_text(only, runs.started_at))
            decided = not open_ended and len(runs.users) <= 1 and not self._is_anothers(only, user)
            return only, "text" if decided else "path"
        suspects = self._deleted
        if fitting:
            few, many = sorted((fitting, suspects), key=len)
            suspects = dict.fromkeys(
                islice((it for it in few if isinstance(it, StoreAddress) and it in many), _NAMESPACES_TRIED)
            )
        address = self._first_possible(suspects, user)
        return (address, "path") if address else None

    def _has_lost_a_text(self, beside: StoreAddress, since: datetime | None) -> bool:
        """Whether a file like this one was rewritten with no thread's record of it. It may have had the same text."""
        return any(
            it.address != beside
            and len(it.address.namespace) == len(beside.namespace)
            and (since is None or it.updated_at >= since.replace(microsecond=0))
            and not self.history.was_written(it.digest)
            for it in self._rewritten
        )

    def _first_possible(self, addresses: Iterable[StoreAddress], user: str | None) -> StoreAddress | None:
        own = (it for it in self._of_user.get(user or "", ()) if it in self._deleted)
        others = (it for it in islice(addresses, _NAMESPACES_TRIED) if not self._is_anothers(it, user))
        return next(own, None) or next(others, None)

    def _is_anothers(self, address: StoreAddress, user: str | None) -> bool:
        """It names another user, or this one has a file of their own in a namespace of the same shape."""
        own = self._of_user.get(user or "", set())
        if user is None or address in own:
            return False
        if _user_folders(address.namespace):
            return True
        return belongs_to_another(names_in(address.namespace), user, self._users) or any(
            _differ_in_user(it.namespace, address.namespace, user) for it in own
        )


def _user_folders(namespace: Namespace) -> set[str]:
    """The ids that follow a label like `users`. Where there is one, no other label is in the user's place."""
    return names_in(tuple(label for above, label in pairwise(namespace) if above.lower() in _USER_FOLDERS))


def _differ_in_user(own: Namespace, other: Namespace, user: str) -> bool:
    return len(own) == len(other) and all(a == b or user in names_in((a,)) for a, b in zip(own, other, strict=True))
