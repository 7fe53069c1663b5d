"""The changes made through the inspector, and undoing them."""

from collections.abc import Iterator
from dataclasses import replace

from inspector.cleanup import history, undoing
from inspector.cleanup.targets import open_targets
from inspector.model.cleanup import ChangeHistory, ChangeTotals, UndoPreview
from inspector.settings.cleanup import load_settings, save_settings
from inspector.sources.opened import Sources


def list_changes(sources: Sources) -> ChangeHistory:
    return history.read_history(open_targets(sources))


def preview_undo(sources: Sources, change_id: str) -> UndoPreview:
    return undoing.preview_undo(sources, change_id)


def undo(
    sources: Sources, change_id: str, renew: bool = False, same_database: bool = False, may_lock: bool = False
) -> Iterator[ChangeTotals]:
    """With `renew`, expired items come back with their TTL started afresh. `same_database` overrules a doubt.

    Pass `may_lock` once the user has agreed to the preview's `long_lock`.
    """
    yield from undoing.undo_change(sources, change_id, renew=renew, same_database=same_database, may_lock=may_lock)


def forget_changes(sources: Sources, change_ids: tuple[str, ...]) -> None:
    """Deletes their undo files."""
    for change_id in change_ids:
        history.forget(change_id)


def keep_undo_files(sources: Sources, days: int) -> None:
    save_settings(replace(load_settings(), keep_days=days))
