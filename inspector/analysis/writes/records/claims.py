"""The matcher's answer: who wrote which record, and on what evidence."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from inspector.analysis.writes.records.fits import RecordFit, Suspect
from inspector.model.address import StoreAddress
from inspector.model.evidence import ReasonCode
from inspector.model.store import Item, Namespace


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """A write to a record. `version` says whether the Store has what it left; a `deletion` left nothing.

    A record that is gone has no `key`, only the `key_hash` of a word in the call, and may have no `namespace`.
    `other_nodes` ran in the same thread and fit as well. Unless `node_known`, the author is only one of them.
    """

    author: Suspect
    namespace: Namespace | None
    key: str | None
    evidence: tuple[ReasonCode, ...]
    version: Literal["current", "earlier", "deletion"] = "current"
    created: bool = False
    key_hash: int = 0
    other_nodes: tuple[str, ...] = ()
    node_known: bool = True
    item: Item | None = None
    """What it left, if that is the current version."""

    @property
    def thread_id(self) -> str:
        return self.author.thread_id

    @property
    def name(self) -> str:
        """Of the tool or the node."""
        return self.author.actor.name if self.node_known else ""

    @property
    def address(self) -> StoreAddress | None:
        return None if self.namespace is None or self.key is None else StoreAddress(self.namespace, self.key)


@dataclass(frozen=True)
class Authorship:
    """`doubts` are the authors that fit a record which none of them is claimed for. Both are oldest first."""

    claims: tuple[Claim, ...] = ()
    doubts: tuple[Claim, ...] = ()

    @cached_property
    def by_thread(self) -> Mapping[str, list[Claim]]:
        """Claims, and then doubts."""
        found: dict[str, list[Claim]] = defaultdict(list)
        for claim in (*self.claims, *self.doubts):
            found[claim.thread_id].append(claim)
        return dict(found)

    @cached_property
    def by_address(self) -> Mapping[StoreAddress | None, list[Claim]]:
        """Claims, and then doubts."""
        found: dict[StoreAddress | None, list[Claim]] = defaultdict(list)
        for claim in (*self.claims, *self.doubts):
            found[claim.address].append(claim)
        return dict(found)

    def is_doubt(self, claim: Claim) -> bool:
        return claim in self._doubts

    @cached_property
    def _doubts(self) -> frozenset[Claim]:
        return frozenset(self.doubts)


def evidence_of(fit: RecordFit) -> tuple[ReasonCode, ...]:
    """What the call or the state has in common with the record, apart from its time."""
    found: dict[ReasonCode, object] = {
        "key_in_arguments": fit.key_argument is not None,
        "key_in_result": fit.key_in_result and fit.key_argument is None,
        "text_in_arguments": fit.fed,
        "text_in_state": fit.state,
        "thread_in_record": fit.names_thread,
        "own_namespace": fit.own,
        "result_reports_write": fit.reports_write,
    }
    return tuple(code for code, holds in found.items() if holds)
