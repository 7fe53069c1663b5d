"""Contents that the panes draw over the sources: an earlier moment, or a sandbox run's changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from inspector.model.address import Address
from inspector.model.files import ChangeKind

if TYPE_CHECKING:
    from inspector.model.messages import Message
    from inspector.model.writes import Version


@dataclass(frozen=True, slots=True)
class Patch:
    """An entry's version in an overlay. An absent entry is struck out if `change` is `deleted`, and else hidden."""

    version: "Version"
    change: ChangeKind | None = None


@dataclass(frozen=True, slots=True)
class Overlay:
    """`label` tells the moment, such as "as of step 27". State addresses in it have no checkpoint.

    A sandbox overlay with a `scratch_thread` replaces the thread pane with that thread's entries in it.
    """

    kind: Literal["replay", "sandbox"]
    label: str
    patches: Mapping[Address, Patch]
    scratch_thread: str | None = None
    messages: "tuple[Message, ...]" = ()
    """The end of the scratch thread's conversation, as of its last turn."""
