"""The JSON files in which the inspector keeps settings. Each carries its format's version."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.settings.saving import save_private

T = TypeVar("T")

WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, BadInputError)


class DamagedError(InspectorError):
    """A settings file holds something else than what was saved."""


def load_document(path: Path, version: int, read: Callable[[dict[str, Any]], T], default: T) -> T:
    """`read` may fail in any way that a wrong shape makes it fail."""
    try:
        document = json.loads(path.read_bytes())
        if document["version"] > version:
            raise InspectorError(tr("{0} was written by a newer Memory Inspector; upgrade to use it.").format(path))
        return read(document)
    except (FileNotFoundError, NotADirectoryError):
        return default
    except OSError as error:
        raise InspectorError(tr("Can't read {0}: {1}; fix its permissions.").format(path, error.strerror)) from error
    except WRONG_SHAPE:
        raise DamagedError(tr("{0} is damaged; correct it, or delete it to start afresh.").format(path)) from None


def save_document(path: Path, version: int, fields: Mapping[str, Any]) -> None:
    save_private(path, json.dumps({"version": version, **fields}, indent=2).encode() + b"\n")
