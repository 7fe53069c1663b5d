"""A Store's vectors, and a search among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from inspector.model.store import Namespace

Vector = Sequence[float]
Distance = Literal["cosine", "l2", "inner_product"]
ItemName = tuple[Namespace, str]

DEFAULT_LIMIT = 10
LARGEST_LIMIT = 1_000
NEARLY_THE_SAME = 0.95


class ItemVectors(NamedTuple):
    """The names of an item's vectors, and those of them that are `older` than its last write."""

    namespace: Namespace
    key: str
    fields: tuple[str, ...] = ()
    older: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class VectorQuery:
    """A search in and below `namespace`. `among` stands for a filter: only those items take part."""

    vector: Vector
    namespace: Namespace = ()
    distance: Distance = "cosine"
    among: frozenset[ItemName] | None = None
    paths: tuple[str, ...] | None = None
    """The fields of the agent's index, if they are known. They decide how many vectors the library looks at."""


class Scored(NamedTuple):
    """An item, with its best vector's score and field. A vector of zeros has no score."""

    namespace: Namespace
    key: str
    score: float | None
    field: str


class RankedItems(NamedTuple):
    """What the library's search `returned`, and the items that are truly `nearest`. Each has the best first."""

    returned: Sequence[Scored]
    nearest: Sequence[Scored]
