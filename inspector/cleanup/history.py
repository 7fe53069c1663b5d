"""Every change made through the inspector, as its undo files tell it."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from inspector.cleanup.recognising import made_in
from inspector.cleanup.targets import Target
from inspector.cleanup.undo_file import BATCH, COMMITTED, UNDONE, UndoFile, undo_ids, undo_path
from inspector.model import cleanup
from inspector.model.cleanup import Change, ChangeHistory, Selection, in_words
from inspector.model.cleanup_rule import parse_age, parse_rule
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.settings.cleanup import load_settings


def read_history(targets: Sequence[Target]) -> ChangeHistory:
    """Newest first."""
    keep_days = drop_old_undo_files()
    changes, problems = [], []
    for change_id in undo_ids():
        try:
            with UndoFile.open(change_id) as undo:
                changes.append(describe(undo, targets))
            if undo.loose_pages:
                _drop_abandoned_copy(change_id)
        except InspectorError as error:
            problems.append(str(error))
    made = [change for change in changes if change.count or change.unsure]
    return ChangeHistory(
        tuple(sorted(made, key=lambda change: change.made_at, reverse=True)), keep_days, tuple(problems)
    )


def _drop_abandoned_copy(change_id: str) -> None:
    """A crash can leave the copy of a thread that was not deleted. Only the file's lock tells it from one under way."""
    if sys.platform != "win32":
        with suppress(InspectorError), UndoFile.open(change_id, to_append=True) as undo:
            undo.drop_loose_pages()


def describe(undo: UndoFile, targets: Sequence[Target]) -> Change:
    header = undo.header
    recorded, committed = (sum(f.amount for f in undo.frames if f.kind == kind) for kind in (BATCH, COMMITTED))
    left = [frame.amount for frame in undo.frames if frame.kind == UNDONE]
    return Change(
        id=undo.id,
        made_at=datetime.fromisoformat(header.made_at).astimezone(UTC),
        action=header.action,
        noun=header.noun,
        description=_translated(header.description),
        database=header.database,
        count=committed,
        unsure=recorded - committed,
        undone="no" if not left else "partly" if left[-1] else "yes",
        here=any(made_in(target, header) for target in targets),
    )


def _translated(description: str) -> str:
    """An undo file describes what was chosen in English. Find the selection that reads so, and describe it afresh."""
    what, _, under = description.partition(" under ")
    namespace = tuple(under.split(".")) if under else ()
    fitting: list[Selection] = [cleanup.ChosenItems(())]
    fitting += (kind(namespace) for kind in (cleanup.Expired, cleanup.WholeNamespace, cleanup.OrphanedVectors))
    with suppress(BadInputError):
        age = parse_age(what.rpartition(" ")[2])
        fitting += (cleanup.NotUpdated(age, namespace), cleanup.IdleThreads(age))
    with suppress(BadInputError):
        fitting.append(cleanup.ByRules(tuple(map(parse_rule, description.partition(" rules ")[2].split(", ")))))
    return next((in_words(it) for it in fitting if in_words(it, str) == description), description)


def forget(change_id: str) -> None:
    path = undo_path(change_id)
    try:
        path.unlink()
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
