"""What a project folder holds, and what testing a connection shows."""

from dataclasses import dataclass
from typing import Literal, Self

from inspector.model.address import Place
from inspector.model.credentials import CredentialError, SecretKind

OfferKind = Literal["saved", "database", "threads", "url", "server", "workspace"]


@dataclass(frozen=True, slots=True)
class Offer:
    """A source that a project may use. `source` and `label` hold no password.

    `gives` is empty where only connecting could tell. `chosen` is never set for anything on the network.
    """

    kind: OfferKind
    source: str
    label: str
    reason: str
    gives: tuple[Place, ...] = ()
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Graph:
    """An agent that `langgraph.json` lists, or that the code shows. `agent` is `FILE:NAME`, with a whole path."""

    name: str
    agent: str


@dataclass(frozen=True, slots=True)
class Project:
    folder: str
    name: str
    offers: tuple[Offer, ...] = ()
    graphs: tuple[Graph, ...] = ()
    python: str | None = None
    env_file: str | None = None
    notes: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    """The scripts that run an agent themselves, and so can be recorded."""


@dataclass(frozen=True, slots=True)
class OpenedPlace:
    """One place that a connection opens, such as "1,284 threads" in `checkpoints.sqlite`."""

    place: Place
    label: str
    detail: str


@dataclass(frozen=True, slots=True)
class Wanted:
    """A secret that is missing or wrong, and the source that wants it."""

    kind: SecretKind
    source: str
    label: str
    message: str
    refused: bool = False

    @classmethod
    def of(cls, error: CredentialError) -> Self:
        return cls(error.kind, error.source, error.label, str(error), error.refused)


@dataclass(frozen=True, slots=True)
class Trial:
    """The result of testing a connection. `schemas` and `store_tables` list what there is to choose from."""

    findings: tuple[OpenedPlace, ...] = ()
    error: str | None = None
    wanted: Wanted | None = None
    schemas: tuple[str, ...] = ()
    store_tables: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    choice: Literal["schema", "store_table"] | None = None
    """What has yet to be chosen, if that is the error."""
