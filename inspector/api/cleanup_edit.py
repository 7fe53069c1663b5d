"""Adding and editing items: open a draft, preview the edit, and apply it once the user has confirmed."""

from inspector.cleanup.editing import apply_edit, open_draft, preview_edit
from inspector.model.secrets import is_env_file

__all__ = ["apply_edit", "edit_patch", "open_draft", "preview_edit"]


def edit_patch(path: str, before: bytes, after: bytes) -> str:
    from inspector.analysis.diff.patch import git_patch

    return git_patch(path, before, after, for_reading=True, masked=is_env_file(path))[0]
