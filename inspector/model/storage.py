"""Where the bytes are."""

from dataclasses import dataclass

from inspector.model.address import Address, Place
from inspector.model.free_space import FreeSpace


@dataclass(frozen=True, slots=True)
class Area:
    """A whole place, or with `names` a part of it: a thread id, a namespace, or a workspace's root and folders."""

    place: Place
    names: tuple[str, ...] = ()

    def inner(self, name: str) -> "Area":
        return Area(self.place, (*self.names, name))


@dataclass(frozen=True, slots=True)
class Share:
    """One bar. It leads to a smaller area, to an entry, or nowhere."""

    label: str
    size: int
    target: Area | Address | None = None


@dataclass(frozen=True, slots=True)
class Usage:
    """An area's bytes by kind, and its largest parts. `note` says what the figures leave out.

    `fields` are the State's, with every stored copy counted. `free` is a whole place's, and no part of its `total`.
    """

    area: Area
    kinds: tuple[Share, ...]
    parts: tuple[Share, ...]
    note: str = ""
    fields: tuple[Share, ...] = ()
    free: FreeSpace | None = None

    @property
    def total(self) -> int:
        return sum(kind.size for kind in self.kinds)
