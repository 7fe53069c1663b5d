"""What a connection turned out to hold."""

from dataclasses import dataclass

from inspector.model.connection import Connection


@dataclass(frozen=True, slots=True)
class Opened:
    """`checkpoints` and `store` are labels, and None where that source is absent. `workspaces` are roots."""

    connection: Connection
    checkpoints: str | None
    store: str | None
    workspaces: tuple[str, ...]
    keeps_history: bool
    has_ttl: bool
    warnings: tuple[str, ...]
    why_no_recall: str | None = None
    """Why the Store can't be searched by meaning, if it can't."""
