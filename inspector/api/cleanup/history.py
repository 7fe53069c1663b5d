"""The changes made through the inspector, and undoing them."""

from dataclasses import replace

from inspector.cleanup.linked_changes import forget, list_changes, preview_undo, undo
from inspector.settings.cleanup import load_settings, save_settings
from inspector.sources.opened import Sources

__all__ = ["forget_changes", "keep_undo_files", "list_changes", "preview_undo", "undo"]


def forget_changes(sources: Sources, change_ids: tuple[str, ...]) -> None:
    """Deletes their undo files."""
    for change_id in change_ids:
        forget(change_id)


def keep_undo_files(sources: Sources, days: int) -> None:
    save_settings(replace(load_settings(), keep_days=days))
