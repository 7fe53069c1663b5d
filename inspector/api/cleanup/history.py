"""The changes made through the inspector, and undoing them."""

from dataclasses import replace

from inspector.cleanup import history, undoing
from inspector.cleanup.history import list_changes
from inspector.cleanup.moves import changed_sources
from inspector.cleanup.moves import undo_change as undo
from inspector.model.cleanup import UndoPreview
from inspector.settings.cleanup import load_settings, save_settings
from inspector.sources.opened import Sources

__all__ = ["forget_changes", "keep_undo_files", "list_changes", "preview_undo", "undo"]


def preview_undo(sources: Sources, change_id: str, text: str = "", reveal: bool = False) -> UndoPreview:
    return undoing.preview_undo(changed_sources(sources, change_id), change_id, text, reveal)


def forget_changes(sources: Sources, change_ids: tuple[str, ...]) -> None:
    """Deletes their undo files."""
    for change_id in change_ids:
        history.forget(change_id)


def keep_undo_files(sources: Sources, days: int) -> None:
    save_settings(replace(load_settings(), keep_days=days))
