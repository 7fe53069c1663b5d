"""A search by meaning: the user's embedder, what is recalled and what is missed, and the items to embed."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.model.store import Item, Namespace
from inspector.model.vectors import Distance, Vector

Miss = Literal["limit", "crowded out", "no vector", "filter", "namespace"]
EmbedReason = Literal["missing", "changed", "asked"]


@dataclass(frozen=True, slots=True)
class Embedder:
    """`target` is `FILE:NAME`, for an `Embeddings`, a function from texts to vectors, or an index config.

    It runs in the sandbox, and the other fields mean what the options of the `recall` command do.
    """

    target: str
    python: str | None = None
    allow_hosts: tuple[str, ...] = ()
    env: tuple[str, ...] = field(default=(), repr=False)
    allow_env_files: bool = False
    allow_folders: tuple[str, ...] = ()
    allow_unprotected: bool = False
    timeout: float = 300

    def __post_init__(self) -> None:
        for name in ("allow_hosts", "env", "allow_folders"):  # A program may give a list, or one text.
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(map(os.fspath, given)))

    @property
    def label(self) -> str:
        return os.path.basename(self.target)


class EmbedderError(InspectorError):
    """The user's embedder failed. `refused` are the hosts that the sandbox kept it from."""

    refused: tuple[str, ...] = ()


class IndexConfig(NamedTuple):
    """What a Store's `index` says. `fields` has the paths under each key that names some."""

    fields: Mapping[str, tuple[str, ...]]
    distance: Distance = "cosine"


class RunningEmbedder(Protocol):
    @property
    def config(self) -> IndexConfig | None: ...

    def embed(self, texts: Sequence[str], method: str = "embed_documents") -> list[Vector]: ...


@dataclass(frozen=True, slots=True)
class ModelCheck:
    """Of the stored texts that were embedded again, how many gave the vector that is stored."""

    model: Literal["same", "other", "unknown"]
    checked: int = 0
    matched: int = 0

    @property
    def warning(self) -> str | None:
        if self.model == "unknown":
            return tr("No stored vector has a known text, so it can't be checked that this is the Store's model.")
        if self.model == "other":
            said = tr("This seems to be another model than the Store's: of {0} stored vectors, it gave {1} again.")
            return said.format(self.checked, self.matched)
        if self.matched < self.checked:
            said = tr("Of {0} stored vectors the embedder gave only {1} again; the rest are of other texts or models.")
            return said.format(self.checked, self.matched)
        return None


@dataclass(frozen=True, slots=True)
class Recalled:
    """An item, with the score and the field of its best vector. `missed` says why the agent doesn't get it."""

    item: Item
    score: float | None = None
    field: str | None = None
    missed: Miss | None = None
    outdated: bool = False
    """That vector is older than the item, so it may be of an old text. Only an explained search tells."""

    @property
    def namespace(self) -> Namespace:
        return self.item.namespace

    @property
    def key(self) -> str:
        return self.item.key

    @property
    def remark(self) -> str:
        reasons: dict[Miss | None, str] = {
            "limit": tr("below the limit"),
            "crowded out": tr("skipped by the Store's search"),
            "no vector": tr("no vector"),
            "filter": tr("left out by the filter"),
            "namespace": tr("another namespace"),
        }
        marks = tr("expired") if self.item.expired else "", tr("vector may be old") if self.outdated else ""
        return ", ".join(filter(None, (reasons.get(self.missed), *marks)))


@dataclass(frozen=True, slots=True)
class Recall:
    """`hits` are what `store.search` returns. If it was explained, `missed` are the nearest of what it doesn't."""

    hits: tuple[Recalled, ...]
    check: ModelCheck | None = None
    notes: tuple[str, ...] = ()
    missed: tuple[Recalled, ...] = ()
    without_vector: int | None = None
    """How many of the items that were searched have no vector. None unless it was explained."""


@dataclass(frozen=True, slots=True)
class NearDuplicates:
    """Each group lies in one namespace. Its first item has no score, and the others' is their likeness to that."""

    groups: tuple[tuple[Recalled, ...], ...]
    notes: tuple[str, ...] = ()


class EmbedRow(NamedTuple):
    """An item to embed, and the names of the vectors that it will have."""

    namespace: Namespace
    key: str
    reason: EmbedReason
    fields: tuple[str, ...]

    @property
    def why(self) -> str:
        reasons = {"missing": tr("no vector"), "changed": tr("changed since"), "asked": tr("to check")}
        return reasons[self.reason]
