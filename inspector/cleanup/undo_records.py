"""What an undo file's frames hold. Reading one of the wrong shape fails in one of the ways of `WRONG_SHAPE`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple, get_args

from inspector.cleanup.targets import KEYS, Kind
from inspector.model.cleanup import Action, Noun
from inspector.sources.database import Row
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.fingerprint import Fingerprint
from inspector.sources.writable.writer import RawText

_CELLS = {type(None), int, float, str, bytes, RawText}


@dataclass(frozen=True, slots=True)
class UndoHeader:
    """`tables` pairs each table's name with the columns of its rows in this file. Only SQLite has `landmarks`."""

    made_at: str
    action: Action
    noun: Noun
    description: str
    kind: Kind
    database: str
    identity: str
    tables: Sequence[tuple[str, Sequence[str]]]
    landmarks: Sequence[Any] | None = None


class Batch(NamedTuple):
    """One transaction: the rows that these keys had in each table, and those that replaced them."""

    keys: Sequence[Key]
    before: Sequence[Sequence[Row]]
    after: Sequence[Sequence[Row]]


def read_header(stored: Any) -> UndoHeader:
    header = UndoHeader(**stored)
    _check_rows([[header.description, header.database, header.identity]], 3, {str})
    _require(datetime.fromisoformat(header.made_at).timestamp() > 0)
    _require(header.action in get_args(Action) and header.noun in get_args(Noun))
    _require(header.tables)
    for name, columns in header.tables:
        _check_rows([[name, *columns]], len({*columns}) + 1, {str})
        _require({*columns} >= {*KEYS[header.kind]})
    if header.landmarks:
        landmarks = Fingerprint(*header.landmarks)
        _check_rows(landmarks.rows, 2, {str})
        _require(datetime.fromisoformat(landmarks.taken_at).tzinfo)
        if landmarks.bounds:
            first, last = landmarks.bounds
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
    _check_rows(stored, len(KEYS[header.kind]), {str, bytes})
    _require(len(stored) == amount)
    return [*map(tuple, stored)]


def _check_rows(rows: Any, width: int, kinds: set[type]) -> None:
    _require(type(rows) is list and {*map(type, rows)} <= {list} and {*map(len, rows)} <= {width})
    _require({*map(type, chain.from_iterable(rows))} <= kinds)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
