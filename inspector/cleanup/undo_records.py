"""What an undo file's frames hold. Reading one of the wrong shape fails in one of the ways of `WRONG_SHAPE`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from itertools import chain
from typing import Any, NamedTuple, get_args

from inspector.model import cleanup
from inspector.model.cleanup import Action, CopiedItems, Noun, OfUser, Selection
from inspector.model.cleanup_rule import CleanupRule
from inspector.model.item_filter import ItemFilter
from inspector.sources.writable.protocols import Batch, Fingerprint, Key, Kind, RawText, Row, Tables

_CELLS = {type(None), int, float, str, bytes, RawText}
_KEY_PARTS = {"store": 2, "threads": 1}
_LABELS = ("namespace", "to_namespace", "pattern")
_NAMES = ("source", "target")
_SELECTIONS: dict[str, type[Selection]] = {
    "expired": cleanup.Expired,
    "not updated": cleanup.NotUpdated,
    "namespace": cleanup.WholeNamespace,
    "rules": cleanup.ByRules,
    "orphans": cleanup.OrphanedVectors,
    "idle": cleanup.IdleThreads,
    "items": cleanup.ChosenItems,
    "threads": cleanup.ChosenThreads,
}


class OtherHalf(NamedTuple):
    """The other change of a move, and how to open its Store. `source` holds no password."""

    change_id: str
    source: str
    schema: str | None = None
    store_table: str | None = None
    env_file: str | None = None


@dataclass(frozen=True, slots=True)
class UndoHeader:
    """`landmarks` is the database's `Fingerprint`. Without a `selection`, `description` says what was chosen."""

    made_at: str
    action: Action
    noun: Noun
    description: str
    kind: Kind
    database: str
    identity: str
    tables: Tables
    landmarks: Sequence[Any] | None = None
    selection: dict[str, Any] | None = None
    other_half: Sequence[Any] | None = None


def stored_selection(selection: Selection | CopiedItems | OfUser) -> dict[str, Any] | None:
    """Its kind and fields. Chosen items and threads are not listed, since an erasure must not keep them."""
    match selection:
        case cleanup.ChosenItems((_,)) | cleanup.ChosenThreads((_,)):
            return None
        case OfUser(user, parts):
            return {"kind": "user", "user": user.encode(errors="replace").decode(), "parts": parts}
        case CopiedItems():
            return {"kind": "copied", **_stored_fields(selection)}
        case cleanup.MatchingItems(wanted):
            labels = [label and label.encode(errors="replace").decode() for label in wanted.pattern]
            return {"kind": "matching", "pattern": labels}
    kind = next(name for name, kind in _SELECTIONS.items() if isinstance(selection, kind))
    return {"kind": kind, **_stored_fields(selection)}


def _stored_fields(value: Selection | CopiedItems | CleanupRule) -> dict[str, Any]:
    stored: dict[str, Any] = {}
    for name, part in ((field.name, getattr(value, field.name)) for field in fields(value)):
        if name in _LABELS:
            stored[name] = [label.encode(errors="replace").decode() for label in part]
        elif name in _NAMES:
            stored[name] = part.encode(errors="replace").decode()
        elif name == "age":
            stored[name] = part.total_seconds()
        elif name == "rules":
            stored[name] = [*map(_stored_fields, part)]
    return stored


def read_selection(stored: dict[str, Any]) -> Selection | CopiedItems | OfUser:
    if stored["kind"] == "user":
        _check_rows([[stored["user"], *stored["parts"]]], len(stored["parts"]) + 1, {str})
        return OfUser(stored["user"], tuple(stored["parts"]))
    if stored["kind"] == "copied":
        return CopiedItems(**_read_fields(stored))
    if stored["kind"] == "matching":
        _check_rows([stored["pattern"]], len(stored["pattern"]), {str, type(None)})
        return cleanup.MatchingItems(ItemFilter(tuple(stored["pattern"])))
    kind = _SELECTIONS[stored["kind"]]
    if kind is cleanup.ChosenItems or kind is cleanup.ChosenThreads:
        return kind(())
    return kind(**_read_fields(stored))


def _read_fields(stored: dict[str, Any]) -> dict[str, Any]:
    read: dict[str, Any] = {}
    for name, part in stored.items():
        if name in _LABELS:
            _check_rows([part], len(part), {str})
            read[name] = tuple(part)
        elif name in _NAMES:
            _check_rows([[part]], 1, {str})
            read[name] = part
        elif name == "age":
            read[name] = timedelta(seconds=part)
        elif name == "rules":
            read[name] = tuple(CleanupRule(**_read_fields(rule)) for rule in part)
    return read


def read_header(stored: Any) -> UndoHeader:
    header = UndoHeader(**stored)
    _check_rows([[header.description, header.database, header.identity]], 3, {str})
    _require(datetime.fromisoformat(header.made_at).timestamp() > 0)
    _require(header.action in get_args(Action) and header.noun in get_args(Noun))
    _require(header.tables and header.kind in _KEY_PARTS)
    for name, columns in header.tables:
        _check_rows([[name, *columns]], len({*columns}) + 1, {str})
    if header.selection is not None:
        read_selection(header.selection)
    _require((header.action in ("move", "move out")) == (header.other_half is not None))
    if header.other_half is not None:
        _check_rows([header.other_half], len(OtherHalf._fields), {str, type(None)})
        _require(all(header.other_half[:2]) and header.selection and header.selection["kind"] == "copied")
    if header.landmarks:
        fingerprint = Fingerprint(*header.landmarks)
        _check_rows(fingerprint.rows, 2, {str})
        _require(datetime.fromisoformat(fingerprint.taken_at).tzinfo)
        if fingerprint.bounds:
            first, last = fingerprint.bounds
            _check_rows([first, last], len(first), _CELLS)
    return header


def read_batch(stored: Any, header: UndoHeader, amount: int, pages: int) -> Batch:
    """`pages` is how many were found for it, and must be how many it says that it has."""
    keys, before, after, *paged = stored
    _require(paged == ([pages] if pages else []))
    _require(not pages or (header.kind, amount) == ("threads", 1))
    for (_, columns), *sides in zip(header.tables, before, after, strict=True):
        for rows in sides:
            _check_rows(rows, len(columns), _CELLS)
    return Batch(read_keys(keys, header, amount), before, after)


def read_page(stored: Any, header: UndoHeader, amount: int) -> tuple[int, list[Row]]:
    """The number of a table, and some of its rows."""
    table, rows = stored
    _require(type(table) is int and 0 <= table < len(header.tables) and len(rows) == amount)
    _check_rows(rows, len(header.tables[table][1]), _CELLS)
    return table, rows


def read_keys(stored: Any, header: UndoHeader, amount: int) -> list[Key]:
    _check_rows(stored, _KEY_PARTS[header.kind], {str, bytes})
    _require(len(stored) == amount)
    return [*map(tuple, stored)]


def _check_rows(rows: Any, width: int, kinds: set[type]) -> None:
    _require(type(rows) is list and {*map(type, rows)} <= {list} and {*map(len, rows)} <= {width})
    _require({*map(type, chain.from_iterable(rows))} <= kinds)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
