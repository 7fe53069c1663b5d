"""Adding and editing items: open a draft, preview the edit, and apply it once the user has confirmed."""

from inspector.cleanup.editing import apply_edit, open_draft, preview_edit
from inspector.model.editing import Draft

__all__ = ["apply_edit", "edit_patch", "open_draft", "preview_edit"]


def edit_patch(opened: Draft, after: bytes) -> str:
    from inspector.analysis.diff.patch import git_patch

    return git_patch(opened.address.key, opened.data, after, for_reading=True, masked=opened.holds_secrets)[0]
