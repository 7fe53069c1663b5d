"""Store items by field, age and expiry."""

import json
from datetime import datetime
from typing import Any

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.search import StoreFilters
from inspector.model.store import Item

_MISSING = object()


def check_filter(wanted: StoreFilters) -> None:
    for field in wanted.fields:
        if not field.partition("=")[0].strip():
            raise BadInputError(tr("The field filter {0!r} has no name; type it like kind or kind=note.").format(field))


def passes(item: Item, wanted: StoreFilters, now: datetime) -> bool:
    expiry = "expired" if item.expired else "expiring" if item.expires_at else "never"
    if wanted.expiry not in (None, expiry):
        return False
    age = now - item.updated_at if item.updated_at else None
    if wanted.older_than is not None and (age is None or age <= wanted.older_than):
        return False
    if wanted.newer_than is not None and (age is None or age > wanted.newer_than):
        return False
    return all(_has_field(item.value, field) for field in wanted.fields)


def _has_field(value: Any, field: str) -> bool:
    """A list passes if any of its entries does."""
    name, equals, text = (part.strip() for part in field.partition("="))
    found = _look_up(value, name)
    if found is _MISSING or not equals:
        return found is not _MISSING
    entries = found if isinstance(found, list) else [found]
    return any(
        (entry if isinstance(entry, str) else json.dumps(entry)).casefold() == text.casefold() for entry in entries
    )


def _look_up(value: Any, name: str) -> Any:
    if not isinstance(value, dict):
        return _MISSING
    outer, dot, inner = name.partition(".")
    return _look_up(value.get(outer), inner) if dot and name not in value else value.get(name, _MISSING)
