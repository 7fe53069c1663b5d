"""Saving a file so that it is whole or absent, and private."""

import os
from collections.abc import Iterable
from pathlib import Path

from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.system.files import replace, sync


def save_private(path: Path, data: bytes | Iterable[bytes]) -> None:
    import tempfile  # Most commands save nothing, and it is slow to import.

    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                sync(file.fileno())
            replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise InspectorError(
            tr("Can't save {0}: {1}; free some space or fix its permissions.").format(path, error.strerror)
        ) from error
