"""What the user asked to open."""

from dataclasses import dataclass, field

from inspector.model.routes import Route


@dataclass(frozen=True, slots=True)
class Connection:
    """`sources` are SQLite files, database URLs and workspace folders, in any order.

    Sources can hold passwords, so they stay out of `repr`. Without `aes_key`, `LANGGRAPH_AES_KEY` is used.
    """

    sources: tuple[str, ...] = field(default=(), repr=False)
    schema: str | None = None
    routes: tuple[Route, ...] = ()
    store_table: str | None = None
    aes_key: str | None = field(default=None, repr=False)
    name: str | None = None
    never_writable: bool = False
