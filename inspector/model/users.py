"""The user that a run's metadata names: `user_of(RunValues(log).at(checkpoint))`.

That is one kind of evidence for a thread's user, which `analysis/owners` decides.
"""

import re
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any

from inspector.model.compaction_note import note_in
from inspector.model.store import Namespace

if TYPE_CHECKING:
    from inspector.model.threads import Checkpoint, ThreadLog

_SIGNED_IN = "langgraph_auth_user_id"
USER_KEYS = ("user_id", "userId", _SIGNED_IN, "user")
_USER_PREFIX = re.compile(r"(?:users?|usr|u)[-_:=]", re.IGNORECASE)
_USER_FOLDERS = ("user", "users")


def user_of(metadata: Mapping[str, Any]) -> str | None:
    for key in USER_KEYS:
        if isinstance(user := metadata.get(key), str | int) and user != "":
            return str(user)
    return None


def first_user(metadata: Mapping[str, Any]) -> str | None:
    """The user that a thread's first checkpoint surely names, for work that can't wait for the thread to be read."""
    if (note := note_in(metadata)) and note.basis == "metadata":
        return note.users[0] if len(note.users) == 1 else None
    return (
        None if _may_be_inherited(metadata) and "counters_since_delta_snapshot" not in metadata else user_of(metadata)
    )


def _may_be_inherited(metadata: Mapping[str, Any]) -> bool:
    return metadata.get("ls_integration") == "deepagents" and "graph_id" not in metadata


def placeholder_value(name: str, values: Mapping[str, Any]) -> Any:
    """What fills `{name}`. A name for the user that has no value of its own takes another's."""
    if values.get(name) is not None or name not in USER_KEYS:
        return values.get(name)
    # The sandbox reads `server_info.user.identity` as {user}, and an Agent Server records it under this key.
    return (name == "user" and values.get(_SIGNED_IN)) or user_of(values)


class RunValues:
    """What fills a route's placeholders at each of a thread's checkpoints: its id, and the metadata of the run."""

    def __init__(self, log: "ThreadLog") -> None:
        self._thread_id = log.thread_id
        delta = (it.checkpoint_id for it in log.checkpoints if it.uses_deltas)
        self._first_delta = next(delta, None)

    def at(self, checkpoint: "Checkpoint") -> dict[str, Any]:
        metadata = {} if self.may_be_stale(checkpoint) else checkpoint.metadata
        values = {key: value for key, value in metadata.items() if isinstance(value, str | int)}
        user = user_of(values)
        return ({"user_id": user} if user else {}) | values | {"thread_id": self._thread_id}

    def may_be_stale(self, checkpoint: "Checkpoint") -> bool:
        """Whether the metadata may be that of another run.

        LangGraph 1.1 adds a run's `configurable` to the graph's own metadata, which deepagents 0.4 and 0.5 mark
        with `ls_integration`. So the first run's values stay there for all later ones. A run that brings its own
        metadata, as all on an Agent Server do, is not affected, and nor are releases with delta channels.
        """
        if not _may_be_inherited(checkpoint.metadata):
            return False
        return self._first_delta is None or checkpoint.checkpoint_id < self._first_delta


def names_in(namespace: Namespace) -> set[str]:
    """The labels, and the ids within those like `user-42`."""
    return {*namespace, *(label[found.end() :] for label in namespace if (found := _USER_PREFIX.match(label)))}


def belongs_to_another(names: Set[str], user: str | None, users: Set[str]) -> bool:
    """`names` are those in a namespace."""
    return user is not None and user not in names and not users.isdisjoint(names)


def looks_personal(namespace: Namespace) -> bool:
    return any(it.lower() in _USER_FOLDERS for it in namespace[:-1]) or any(map(_USER_PREFIX.match, namespace))
