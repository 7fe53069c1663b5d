"""A change to one Store item: its contents, its TTL, or both."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from inspector.model.address import StoreAddress
from inspector.model.errors import InspectorError
from inspector.model.vectors import Vector

Ttl = timedelta | Literal["keep", "clear"]


@dataclass(frozen=True, slots=True)
class Draft:
    """An item as the editor opens it. Unless `is_file`, `data` is JSON.

    `version` is None if it doesn't exist; `is_file` is then false where its namespace holds only records.
    """

    address: StoreAddress
    version: str | None
    data: bytes
    is_file: bool
    has_ttl: bool
    expires_at: datetime | None = None
    holds_secrets: bool = False
    why_no_ttl: str | None = None
    """Why it can't be given a TTL, in a Store whose items expire all the same."""
    among_vectors: bool = False
    """It has a vector or, if it is new, one of the first items in its namespace has."""


@dataclass(frozen=True, slots=True)
class Edit:
    """Applies only while the item is at `base`, the `version` of its draft. `data=None` keeps the contents."""

    address: StoreAddress
    base: str | None
    data: bytes | None = None
    is_file: bool = True
    ttl: Ttl = "keep"


@dataclass(frozen=True, slots=True)
class NewValue:
    """`text` is the JSON that is stored. `before` and `after` are the two sides of its diff, read from what is stored.

    They are both a file's contents if `as_file`, and else both JSON. `before` is None for a new item.
    """

    text: str
    before: bytes | None
    after: bytes
    as_file: bool
    holds_secrets: bool


@dataclass(frozen=True, slots=True)
class EditPreview:
    """What the user is shown, and what is then saved. `value` is None if only the TTL changes."""

    edit: Edit
    value: NewValue | None
    database: str
    current: Draft
    notes: tuple[str, ...]
    refusal: str | None = None
    vectors: Mapping[str, Vector] | None = None
    """What takes the place of all its vectors, where an embedder was given."""


@dataclass(frozen=True, slots=True)
class Saved:
    undo_id: str


@dataclass(frozen=True, slots=True)
class Raced:
    """Nothing was written: the item changed after it was opened, and is now `current`."""

    current: Draft


class RacedError(InspectorError):
    """The item changed after a plan was made, so nothing was written. `patch` shows how it changed."""

    patch = ""
