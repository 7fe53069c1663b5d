"""A change to one Store item: its contents, its TTL, or both."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from inspector.model.address import StoreAddress


@dataclass(frozen=True, slots=True)
class Draft:
    """An item as the editor opens it. `version` is None if it doesn't exist. Unless `is_file`, `data` is JSON."""

    address: StoreAddress
    version: str | None
    data: bytes
    is_file: bool
    has_ttl: bool
    expires_at: datetime | None = None
    holds_secrets: bool = False


@dataclass(frozen=True, slots=True)
class Edit:
    """Applies only while the item is at `base`, the `version` of its draft. `data=None` keeps the contents."""

    address: StoreAddress
    base: str | None
    data: bytes | None = None
    is_file: bool = True
    ttl: timedelta | Literal["keep", "clear"] = "keep"


@dataclass(frozen=True, slots=True)
class EditPreview:
    database: str
    current: Draft
    notes: tuple[str, ...]
    refusal: str | None = None


@dataclass(frozen=True, slots=True)
class Saved:
    undo_id: str


@dataclass(frozen=True, slots=True)
class Raced:
    """Nothing was written: the item changed after it was opened, and is now `current`."""

    current: Draft
