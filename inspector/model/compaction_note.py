"""The note that compacting leaves in a thread."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

NOTE_KEY = "memory_inspector_compacted"
_NOTE_VERSION = 1


class CompactionNote(NamedTuple):
    """What the dropped steps told, kept in the metadata of the checkpoints that a compacted history starts with.

    `newest` is the id of the thread's last checkpoint at the time. `basis` is how its `users` were known.
    """

    newest: str
    started: datetime | None = None
    users: tuple[str, ...] = ()
    basis: str | None = None

    def as_stored(self) -> dict[str, Any]:
        started = self.started and self.started.isoformat()
        return {"version": _NOTE_VERSION, **self._asdict(), "started": started, "users": list(self.users)}


def note_in(metadata: Mapping[str, Any]) -> CompactionNote | None:
    stored = metadata.get(NOTE_KEY)
    if not isinstance(stored, dict) or not isinstance(stored.get("newest"), str):
        return None
    try:
        started = datetime.fromisoformat(stored["started"])
    except (KeyError, TypeError, ValueError):
        started = None
    users, basis = stored.get("users"), stored.get("basis")
    return CompactionNote(
        stored["newest"],
        started if started and started.tzinfo else None,
        tuple(user for user in users if isinstance(user, str)) if isinstance(users, list) else (),
        basis if isinstance(basis, str) else None,
    )
