"""The doctor's findings that the user never wants to see again. Only hashes are kept."""

import json
from collections.abc import Iterable
from pathlib import Path

from inspector.model.errors import InspectorError
from inspector.settings.folders import config_folder
from inspector.settings.saving import save_private

_VERSION = 1


def load_dismissed() -> set[str]:
    path = _path()
    try:
        document = json.loads(path.read_bytes())
    except FileNotFoundError:
        return set()
    except OSError as error:
        raise InspectorError(f"Can't read {path}: {error.strerror}; fix its permissions.") from error
    except (ValueError, RecursionError):
        document = None
    version, marks = (document.get("version"), document.get("dismissed")) if isinstance(document, dict) else (0, None)
    if isinstance(version, int) and version > _VERSION:
        raise InspectorError(f"{path} was written by a newer Memory Inspector; upgrade to read it.")
    if version != _VERSION or not isinstance(marks, list) or not all(isinstance(mark, str) for mark in marks):
        raise InspectorError(f"{path} is damaged; delete it, and dismissed findings will show again.")
    return set(marks)


def save_dismissed(marks: Iterable[str]) -> None:
    save_private(_path(), json.dumps({"version": _VERSION, "dismissed": sorted(marks)}, indent=2).encode())


def _path() -> Path:
    return config_folder() / "dismissed.json"
