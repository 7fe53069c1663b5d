"""What an export wrote."""

from dataclasses import dataclass

from inspector.model.cleanup import ChosenItems, MatchingItems, OfUser
from inspector.model.store import Namespace
from inspector.model.subjects import Moment

Exportable = Namespace | ChosenItems | MatchingItems | Moment | OfUser


@dataclass(frozen=True, slots=True)
class Exported:
    """`renamed` pairs each stored name that couldn't be a path with the one that it got."""

    to: str
    count: int
    renamed: tuple[tuple[str, str], ...] = ()
    problems: tuple[str, ...] = ()
