"""How the command line asks for the window."""

from dataclasses import dataclass
from typing import Literal

from inspector.model.connection import Connection

PAGES = ("threads", "memories", "people", "activity")


@dataclass(frozen=True, slots=True)
class Launch:
    connection: Connection
    demo: bool = False
    project: str | None = None
    thread_id: str | None = None
    screenshot: str | None = None
    theme: Literal["light", "dark"] | None = None
    page: str | None = None
    """A name of `PAGES`."""
