"""Adding and editing items: open a draft, preview the edit, and apply the preview once the user has confirmed."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from inspector.api.embedders import running
from inspector.cleanup import edit_preview
from inspector.cleanup.editing import apply_edit, open_draft
from inspector.cleanup.file_values import file_contents
from inspector.model.address import StoreAddress
from inspector.model.cleanup_rule import parse_age
from inspector.model.editing import Edit, EditPreview, Raced, RacedError, Ttl
from inspector.model.errors import BadInputError
from inspector.model.recall import Embedder
from inspector.sources.opened import Sources

__all__ = ["EditPlan", "apply_edit", "edit_patch", "file_contents", "open_draft", "preview_edit"]


def preview_edit(sources: Sources, edit: Edit, embedder: Embedder | None = None) -> EditPreview | Raced:
    """With an `embedder`, new contents get their vectors now, and those are saved with them."""
    if embedder is None or edit.data is None:
        return edit_preview.preview_edit(sources, edit)
    with running(sources, embedder) as started:
        return edit_preview.preview_edit(sources, edit, started)


class EditPlan:
    """A change to one item, which is only shown until `apply`. `refusal` says why this connection can't apply it."""

    def __init__(
        self,
        sources: Sources,
        address: StoreAddress,
        file: bytes | str | None,
        value: Mapping[str, Any] | bytes | str | None,
        ttl: str | timedelta | None,
        embedder: Embedder | None = None,
    ) -> None:
        if (file is not None and value is not None) or (file, value, ttl) == (None, None, None):
            raise BadInputError("Give the new contents as either a file or a value, or give a TTL.")
        if embedder and file is None and value is None:
            raise BadInputError("An embedder needs new contents; for an item as it is, use `embed`.")
        self._sources, self._opened = sources, open_draft(sources, address)
        edit = Edit(
            address, self._opened.version, _as_bytes(file if value is None else value), value is None, _as_ttl(ttl)
        )
        preview = preview_edit(sources, edit, embedder)
        if isinstance(preview, Raced):
            raise self._raced(preview)
        self._preview = preview
        self.label, self.database = address.label, preview.database
        self.notes, self.refusal = preview.notes, preview.refusal
        self.undo_id: str | None = None

    @property
    def patch(self) -> str:
        """The diff, with secrets masked. It is empty if only the TTL changes."""
        new = self._preview.value
        return edit_patch(self._opened.address.key, new.before, new.after, masked=new.holds_secrets) if new else ""

    def apply(self) -> str:
        """Returns the id that undoes it. Raises `RacedError` if the item has changed since the plan was made."""
        saved = apply_edit(self._sources, self._preview)
        if isinstance(saved, Raced):
            raise self._raced(saved)
        self.undo_id = saved.undo_id
        return saved.undo_id

    def _raced(self, raced: Raced) -> RacedError:
        old, new = self._opened, raced.current
        error = RacedError(f"{old.address.label} was changed meanwhile, so nothing was written; try again.")
        error.patch = edit_patch(old.address.key, old.data, new.data, masked=old.holds_secrets or new.holds_secrets)
        return error


def edit_patch(key: str, before: bytes | None, after: bytes, *, masked: bool) -> str:
    from inspector.analysis.diff.patch import git_patch

    return git_patch(key, before, after, for_reading=True, masked=masked)[0]


def _as_ttl(ttl: str | timedelta | None) -> Ttl:
    if isinstance(ttl, timedelta):
        ttl = f"{ttl.total_seconds():.0f}s"
    return "keep" if ttl is None else "clear" if ttl == "none" else parse_age(ttl)


def _as_bytes(contents: Mapping[str, Any] | bytes | str | None) -> bytes | None:
    if contents is None or isinstance(contents, bytes):
        return contents
    try:
        return (contents if isinstance(contents, str) else json.dumps(contents)).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInputError(f"The new contents can't be stored ({error}); give text, bytes or plain data.") from None
