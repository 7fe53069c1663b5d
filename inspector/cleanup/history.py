"""Every change made through the inspector, as its undo files tell it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from inspector.cleanup.recognising import made_in
from inspector.cleanup.undo_file import UNDONE, UndoFile, undo_ids, undo_path
from inspector.cleanup.undo_records import OtherHalf, read_selection
from inspector.model.cleanup import Change, ChangeHistory, CopiedItems
from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.settings.cleanup import load_settings
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import all_writable
from inspector.sources.writable.protocols import Writable


def list_changes(sources: Sources) -> ChangeHistory:
    """Newest first."""
    targets, keep_days = all_writable(sources), drop_old_undo_files()
    changes, problems = [], []
    for change_id in undo_ids():
        try:
            with UndoFile.open(change_id) as undo:
                changes.append(describe(undo, targets))
            if undo.loose_pages:
                _drop_abandoned_copy(change_id)
        except InspectorError as error:
            problems.append(str(error))
    made = [change for change in changes if (change.count or change.unsure) and not _is_listed_twice(change)]
    return ChangeHistory(
        tuple(sorted(made, key=lambda change: change.made_at, reverse=True)), keep_days, tuple(problems)
    )


def _is_listed_twice(change: Change) -> bool:
    """Within one Store, a move's first half stands for both."""
    return change.action == "move out" and isinstance(change.chosen, CopiedItems) and not change.chosen.source


def _drop_abandoned_copy(change_id: str) -> None:
    """A crash can leave the copy of a thread that was not deleted. Only the file's lock tells it from one under way."""
    with suppress(InspectorError), UndoFile.open(change_id, to_append=True) as undo:
        undo.drop_loose_pages()


def describe(undo: UndoFile, targets: Sequence[Writable]) -> Change:
    header = undo.header
    committed, unsure = undo.counts()
    left = [frame.amount for frame in undo.frames if frame.kind == UNDONE]
    return Change(
        id=undo.id,
        made_at=datetime.fromisoformat(header.made_at).astimezone(UTC),
        action=header.action,
        noun=header.noun,
        chosen=read_selection(header.selection) if header.selection else header.description,
        database=header.database,
        count=committed,
        unsure=unsure,
        undone="no" if not left else "partly" if left[-1] else "yes",
        here=any(made_in(target, header) for target in targets),
    )


def forget(change_id: str) -> None:
    """Both halves of a move go together, since each holds the items."""
    path = undo_path(change_id)
    halves = []
    with suppress(InspectorError), UndoFile.open(change_id) as undo:
        halves = [undo_path(OtherHalf(*undo.header.other_half).change_id)] if undo.header.other_half else []
    try:
        for file in (*halves, path):
            file.unlink(missing_ok=True)
    except OSError as error:
        raise InspectorError(
            tr("Can't delete {0}: {1}; fix its folder's permissions.").format(path, error.strerror)
        ) from error


def drop_old_undo_files() -> int:
    """Returns the number of days for which they are kept."""
    keep_days = load_settings().keep_days
    for change_id in undo_ids():
        with suppress(OSError, InspectorError):
            if undo_path(change_id).stat().st_mtime < time.time() - keep_days * 86_400:
                forget(change_id)
    return keep_days
