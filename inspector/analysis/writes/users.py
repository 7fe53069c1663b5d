"""Whose a run or a namespace is."""

import re
from collections.abc import Set
from typing import Any

from inspector.analysis.writes.tree import uses_deltas
from inspector.model.store import Namespace
from inspector.model.threads import Checkpoint, ThreadLog, is_deep_agent
from inspector.model.users import user_of as user_of

_USER_PREFIX = re.compile(r"(?:users?|usr|u)[-_:=]", re.IGNORECASE)
_USER_FOLDERS = ("user", "users")


class RunValues:
    """What fills a route's placeholders at each of a thread's checkpoints: its id, and the metadata of the run."""

    def __init__(self, log: ThreadLog) -> None:
        self._thread_id = log.thread_id
        delta = (it.checkpoint_id for it in log.checkpoints if uses_deltas(it))
        self._first_delta = next(delta, None)

    def at(self, checkpoint: Checkpoint) -> dict[str, Any]:
        metadata = {} if self.may_be_stale(checkpoint) else checkpoint.metadata
        values = {key: value for key, value in metadata.items() if isinstance(value, str | int)}
        user = user_of(values)
        return ({"user_id": user} if user else {}) | values | {"thread_id": self._thread_id}

    def may_be_stale(self, checkpoint: Checkpoint) -> bool:
        """Whether the metadata may be that of another run.

        LangGraph 1.1 adds a run's `configurable` to the graph's own metadata, which deepagents 0.4 and 0.5 mark
        with `ls_integration`. So the first run's values stay there for all later ones. A run that brings its own
        metadata, as all on an Agent Server do, is not affected, and nor are releases with delta channels.
        """
        metadata = checkpoint.metadata
        if not is_deep_agent(metadata) or "graph_id" in metadata:
            return False
        return self._first_delta is None or checkpoint.checkpoint_id < self._first_delta


def names_in(namespace: Namespace) -> set[str]:
    """The labels, and the ids within those like `user-42`."""
    return {*namespace, *(label[found.end() :] for label in namespace if (found := _USER_PREFIX.match(label)))}


def belongs_to_another(namespace: Namespace, user: str | None, users: Set[str]) -> bool:
    names = names_in(namespace)
    return user is not None and user not in names and not users.isdisjoint(names)


def looks_personal(namespace: Namespace) -> bool:
    return any(it.lower() in _USER_FOLDERS for it in namespace[:-1]) or any(map(_USER_PREFIX.match, namespace))
