"""Every check of the doctor, in one list. What it says it has checked comes from the same list."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from inspector.analysis.doctor import (
    contents,
    history,
    memories,
    misplaced,
    pruning,
    routing,
    sharing,
    skills,
    store,
    tools,
    vectors,
)
from inspector.analysis.doctor.examined import (
    AllThreads,
    ExaminedNamespace,
    ExaminedText,
    ExaminedThread,
    ExaminedWorkspace,
    Setup,
)
from inspector.analysis.doctor.loads import PromptFiles
from inspector.model.findings import Finding, Need

Examined = TypeVar("Examined")


@dataclass(frozen=True)
class Check(Generic[Examined]):
    """`find` is called with each thing of the type `examines`, if all that it `needs` is there.

    It yields findings with this `code`. `early` ones join the first look.
    """

    code: str
    examines: type[Examined]
    find: Callable[[Examined], Iterable[Finding]]
    needs: tuple[Need, ...]
    early: bool = False


CHECKS: tuple[Check[Any], ...] = (
    Check("route-never-matches", Setup, routing.dead_routes, ("given routes",)),
    Check("expired-kept", Setup, store.expired_kept, ("store", "expiry")),
    Check("orphan-vectors", Setup, store.orphan_vectors, ("store", "tables")),
    Check("missing-vector", Setup, vectors.missing_vectors, ("store", "vectors")),
    Check("outdated-vector", Setup, vectors.outdated_vectors, ("store", "vectors")),
    Check("lost-write", ExaminedThread, history.lost_writes, ("checkpoints",)),
    Check("broken-history", ExaminedThread, pruning.broken_history, ("checkpoints",)),
    Check("ambiguous-history", ExaminedThread, history.ambiguous_files, ("checkpoints",)),
    Check("ambiguous-history", ExaminedThread, history.unordered_fields, ("checkpoints",)),
    Check("unanswered-call", ExaminedThread, tools.unanswered_calls, ("checkpoints",)),
    Check("tool-raised", ExaminedThread, tools.raised_calls, ("checkpoints",)),
    Check("secret-stored", ExaminedThread, contents.secrets_in_files, ("checkpoints",)),
    Check("secret-stored", AllThreads, contents.secrets_in_metadata, ("checkpoints",)),
    Check("route-never-matches", AllThreads, routing.unused_routes, ("checkpoints", "given routes"), early=True),
    Check("missed-route", AllThreads, routing.missed_routes, ("checkpoints", "routes"), early=True),
    Check("memory-in-thread", AllThreads, routing.memories_in_threads, ("checkpoints",)),
    Check("shared-namespace", AllThreads, sharing.shared_namespaces, ("checkpoints", "users"), early=True),
    Check("leaked-listing", AllThreads, sharing.leaked_listings, ("checkpoints", "store")),
    Check("cut-key", AllThreads, misplaced.cut_keys, ("checkpoints", "store")),
    Check("stale-memory", PromptFiles, memories.stale_memories, ("checkpoints", "texts")),
    Check("stale-memory", PromptFiles, memories.late_memories, ("checkpoints", "texts")),
    Check("unloaded-memory", PromptFiles, memories.unloaded_memories, ("checkpoints", "texts")),
    Check("skipped-skill", PromptFiles, skills.skipped_skills, ("checkpoints", "texts")),
    Check("stale-skills", PromptFiles, skills.stale_skills, ("checkpoints", "texts")),
    Check("secret-stored", ExaminedText, contents.secret_in_text, ("texts",)),
    Check("instruction-in-memory", ExaminedText, contents.instruction_in_text, ("texts",)),
    Check("invisible-item", ExaminedNamespace, store.unusable_items, ("store",)),
    Check("invisible-item", ExaminedNamespace, store.listed_but_unreadable, ("store", "routes")),
    Check("doubled-route", ExaminedNamespace, misplaced.doubled_in_keys, ("store", "routes")),
    Check("overflow-in-store", ExaminedNamespace, store.overflow_in_store, ("store",)),
    Check("duplicate-memory", ExaminedNamespace, store.duplicates, ("store",)),
    Check("doubled-route", ExaminedWorkspace, misplaced.doubled_on_disk, ("workspace", "routes")),
    Check("repeated-root", ExaminedWorkspace, misplaced.repeated_root, ("workspace",)),
    Check("overflow-in-store", ExaminedWorkspace, store.overflow_on_disk, ("workspace",)),
)


def lacking_by_code(present: Set[Need]) -> dict[str, Need | None]:
    """For each kind of finding: None if some check for it can run, or else the first thing that it lacks."""
    lacking: dict[str, Need | None] = {}
    for check in CHECKS:
        need = next((it for it in check.needs if it not in present), None)
        lacking[check.code] = need and lacking.get(check.code, need)
    return lacking
