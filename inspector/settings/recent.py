"""The connections that the window opened last. They are kept like saved connections, so without any secret."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.settings.connections import from_document, load_connection, to_document
from inspector.settings.documents import WRONG_SHAPE, DamagedError, load_document, save_document
from inspector.settings.folders import config_folder

VERSION = 1
_KEPT = 12


@dataclass(frozen=True, slots=True)
class Recent:
    """`connection` is what to open, and `shown` what that held the last time."""

    connection: Connection
    shown: Connection
    opened_at: datetime


def recent_connections() -> list[Recent]:
    """Newest first. Opening a saved connection reads its file again, so that a teammate's change is never missed."""
    return [recent for recent, _ in _entries()]


def add_recent(connection: Connection) -> None:
    entry: dict[str, Any] = {"connection": to_document(connection), "opened_at": datetime.now(UTC).isoformat()}
    if connection.file:
        entry |= {"file": connection.file, "changed": True}
        with suppress(InspectorError):
            entry["changed"] = to_document(load_connection(Path(connection.file))) != entry["connection"]
    _save([entry, *(other for _, other in _entries() if _identity(other) != _identity(entry))][:_KEPT])


def remove_recent(recent: Recent) -> None:
    _save([entry for other, entry in _entries() if other.opened_at != recent.opened_at])


def _identity(entry: dict[str, Any]) -> object:
    connection = entry["connection"]
    return entry.get("file") or (sorted(connection["sources"]), connection.get("schema"))


def _path() -> Path:
    return config_folder() / "recent.json"


def _entries() -> list[tuple[Recent, dict[str, Any]]]:
    """Each with its stored form. What is damaged is left out: it can be rebuilt by opening things again."""

    def read(stored: dict[str, Any]) -> list[tuple[Recent, dict[str, Any]]]:
        found = []
        for entry in stored["recent"]:
            with suppress(*WRONG_SHAPE):
                connection = shown = from_document(entry["connection"])
                if file := os.fspath(entry.get("file", "")):
                    connection = replace(shown, file=file) if entry.get("changed") else Connection((file,))
                opened_at = datetime.fromisoformat(entry["opened_at"]).astimezone(UTC)
                found.append((Recent(connection, shown, opened_at), entry))
        return found

    try:
        return load_document(_path(), VERSION, read, [])
    except DamagedError:
        return []


def _save(entries: list[dict[str, Any]]) -> None:
    save_document(_path(), VERSION, {"recent": entries})
