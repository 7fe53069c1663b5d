"""What an export wrote."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Exported:
    """`renamed` pairs each stored name that couldn't be a path with the one that it got."""

    to: str
    count: int
    renamed: tuple[tuple[str, str], ...] = ()
    problems: tuple[str, ...] = ()
