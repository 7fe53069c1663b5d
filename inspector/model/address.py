"""Where an entry is, in any of the three places."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from inspector.model.store import Namespace, item_label
from inspector.model.text import visible_name

Place = Literal["state", "store", "disk"]
PLACES: tuple[Place, ...] = ("state", "store", "disk")


@dataclass(frozen=True, slots=True)
class StateAddress:
    """Without a checkpoint, the file as the agent would see it now."""

    thread_id: str
    path: str
    checkpoint_id: str | None = None
    place: ClassVar[Place] = "state"

    @property
    def label(self) -> str:
        return visible_name(self.path)

    @property
    def home(self) -> object:
        """Equal for the entries of one thread, one namespace or one workspace."""
        return self.place, self.thread_id


@dataclass(frozen=True, slots=True)
class StoreAddress:
    namespace: Namespace
    key: str
    place: ClassVar[Place] = "store"

    @property
    def path(self) -> str:
        return self.key

    @property
    def label(self) -> str:
        return item_label(self.namespace, self.key)

    @property
    def home(self) -> object:
        return self.place, self.namespace


@dataclass(frozen=True, slots=True)
class DiskAddress:
    """`root` is the absolute path of a workspace, and `path` starts with a slash below it."""

    root: str
    path: str
    place: ClassVar[Place] = "disk"

    @property
    def label(self) -> str:
        return visible_name(self.path)

    @property
    def home(self) -> object:
        return self.place, self.root


Address = StateAddress | StoreAddress | DiskAddress
