"""The room that deleted rows leave in a database."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FreeSpace:
    """What deleted rows left empty `within` a file or some tables. The user's own `statement` gives it back."""

    size: int
    within: str
    advice: str
    statement: str
