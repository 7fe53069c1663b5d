"""Adding and editing items: open a draft, preview the edit, and apply the preview once the user has confirmed."""

from inspector.cleanup.edit_preview import preview_edit
from inspector.cleanup.editing import apply_edit, open_draft
from inspector.cleanup.file_values import file_contents
from inspector.model.editing import Draft

__all__ = ["apply_edit", "edit_patch", "file_contents", "open_draft", "preview_edit"]


def edit_patch(opened: Draft, before: bytes | None, after: bytes) -> str:
    from inspector.analysis.diff.patch import git_patch

    return git_patch(opened.address.key, before, after, for_reading=True, masked=opened.holds_secrets)[0]
