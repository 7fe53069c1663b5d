"""Adding and editing items: open a draft, preview the edit, and apply the preview once the user has confirmed."""

from inspector.cleanup.edit_preview import preview_edit
from inspector.cleanup.editing import apply_edit, open_draft
from inspector.cleanup.file_values import file_contents

__all__ = ["apply_edit", "edit_patch", "file_contents", "open_draft", "preview_edit"]


def edit_patch(key: str, before: bytes | None, after: bytes, *, masked: bool) -> str:
    from inspector.analysis.diff.patch import git_patch

    return git_patch(key, before, after, for_reading=True, masked=masked)[0]
