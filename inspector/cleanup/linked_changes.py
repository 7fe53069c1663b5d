"""Erasing a user leaves an undo file for each kind of row. They are listed, undone and forgotten as one change."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from inspector.cleanup import history, moves, undoing
from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.model.cleanup import Change, ChangeHistory, OfUser, Outcome, UndoChoice, UndoPreview
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.sources.opened import Sources

_ALL = UndoChoice()


def list_changes(sources: Sources) -> ChangeHistory:
    """Newest first."""
    found = history.list_changes(sources)
    groups: dict[object, list[Change]] = {}
    for change in found.changes:
        groups.setdefault(change.chosen.parts if isinstance(change.chosen, OfUser) else change.id, []).append(change)
    return replace(found, changes=tuple(_as_one(group[::-1]) for group in groups.values()))


def preview_undo(sources: Sources, change_id: str, text: str = "", reveal: bool = False) -> UndoPreview:
    """`text` narrows the rows that are listed, and not the undo."""
    parts = [undoing.preview_undo(moves.changed_sources(sources, it), it, text, reveal) for it in _parts(change_id)]
    return UndoPreview(
        _as_one([it.change for it in parts]),
        sum(it.count for it in parts),
        sum(it.expired for it in parts),
        tuple(row for it in parts for row in it.rows),
        sum(it.found for it in parts),
        parts[0].refusal,
        any(it.doubtful for it in parts),
        next((it.long_lock for it in parts if it.long_lock), None),
    )


def undo(
    sources: Sources,
    change_id: str,
    renew: bool = False,
    same_database: bool = False,
    may_lock: bool = False,
    choice: UndoChoice = _ALL,
    other: Connection | None = None,
) -> Outcome:
    """See `undoing.undo`, and for a move `moves.undo_change`."""
    outcome = Outcome(undo_id=change_id)
    for part in _parts(change_id):
        done = moves.undo_change(sources, part, renew, same_database, may_lock, choice, other)
        outcome.total += done.total
        outcome.done += done.done
        outcome.skipped += done.skipped
    return outcome


def forget(change_id: str) -> None:
    for part in _parts(change_id):
        history.forget(part)


def _parts(change_id: str) -> list[str]:
    """Whoever opens a file that is missing or damaged says so."""
    with suppress(InspectorError), UndoFile.open(change_id) as file:
        selection = file.header.selection or {}
        kept = {*undo_ids()}
        return [part for part in selection.get("parts", ()) if part in kept] or [change_id]
    return [change_id]


def _as_one(parts: Sequence[Change]) -> Change:
    if len(parts) == 1:
        return parts[0]
    states = {it.undone for it in parts}
    return replace(
        parts[0],
        noun="item or thread" if any(it.noun == "thread" for it in parts) else "item",
        database=", ".join(dict.fromkeys(it.database for it in parts)),
        count=sum(it.count for it in parts),
        unsure=sum(it.unsure for it in parts),
        undone=parts[0].undone if len(states) == 1 else "partly",
        here=any(it.here for it in parts),
    )
