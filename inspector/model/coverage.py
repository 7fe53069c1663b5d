"""What the doctor checked and what it couldn't, in words for the window and the terminal."""

from collections import defaultdict
from typing import NamedTuple

from inspector.model.advice import all_advice
from inspector.model.findings import Coverage, Need
from inspector.model.language import tr


class CoverageText(NamedTuple):
    """`unchecked` has a sentence for each reason."""

    read: str
    checked: list[str]
    unchecked: list[str]


def tell_coverage(coverage: Coverage) -> CoverageText:
    counts = [
        (coverage.threads, tr("1 thread"), tr("{0:,} threads"), "checkpoints"),
        (coverage.items, tr("1 Store item"), tr("{0:,} Store items"), "store"),
        (coverage.files, tr("1 workspace file"), tr("{0:,} workspace files"), "workspace"),
    ]
    read = [one if count == 1 else many.format(count) for count, one, many, _ in counts if count is not None]
    sought: dict[str | None, list[str]] = defaultdict(list)
    for code, advice in all_advice().items():
        sought[coverage.lacking[code]].append(advice.sought)
    # A check for several places ran in those that are open, so each one that isn't is named too.
    closed = {need for count, *_, need in counts if count is None}
    unchecked = [
        tr("{0}: {1}.").format(reason, tr("; ").join(sought[need])) if sought[need] else tr("{0}.").format(reason)
        for need, reason in _reasons().items()
        if sought[need] or need in closed
    ]
    if coverage.unowned and coverage.lacking["shared-namespace"] is None:
        said = tr("Sharing between users, in threads that wrote to the Store for an unknown user ({0:,}).")
        unchecked.append(said.format(coverage.unowned))
    never = tr("Never checked: whether a memory is true, or credentials in conversations.")
    return CoverageText(tr("Read {0}.").format(tr(", ").join(read)), sought[None], [*unchecked, never])


def _reasons() -> dict[Need, str]:
    return {
        "checkpoints": tr("No checkpointer is open"),
        "store": tr("No Store is open"),
        "workspace": tr("No workspace is open"),
        "texts": tr("Neither a Store nor a workspace is open"),
        "expiry": tr("This Store doesn't tell when items expire"),
        "tables": tr("This Store doesn't show its embeddings"),
        "vectors": tr("This Store's vectors can't be searched here"),
        "given routes": tr("No route was given"),
        "routes": tr("No route to the Store or the disk was given, or shown by a write"),
        "users": tr("No thread or route names a user"),
    }
