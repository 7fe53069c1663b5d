"""What a workspace folder holds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True, slots=True)
class DiskEntry:
    """`path` starts with a slash and is relative to the root. `special` is a FIFO, socket or device."""

    path: str
    kind: Literal["file", "folder", "link", "special"]
    size: int = 0
    modified_at: datetime | None = None
    link_target: str | None = None
    problem: str | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]
