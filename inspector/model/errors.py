"""Errors that are shown to people, and problems that are shown beside partial results."""

from dataclasses import dataclass
from typing import Literal

from inspector.model.language import tr


class InspectorError(Exception):
    """Its message is one sentence that names the cause and the way out."""


class BadInputError(InspectorError):
    """Something that the user typed can't be used."""


class NotFoundError(InspectorError):
    """No such thread, checkpoint, file or item."""


class SourceError(InspectorError):
    """A database or folder can't be opened or read."""


class EncryptionError(SourceError):
    """The checkpoints are encrypted, and the key is missing or wrong."""


class LoginError(SourceError):
    """A database server could not be reached, or let nobody in."""


class ChoiceError(SourceError):
    """Several schemas or Store tables fit, and none was chosen."""

    def __init__(self, message: str, choice: Literal["schema", "store_table"] = "schema") -> None:
        super().__init__(message)
        self.choice = choice


class CancelledError(InspectorError):
    """The work was stopped on request."""

    def __init__(self, message: str | None = None) -> None:
        super().__init__(message or tr("Cancelled."))


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a result may be partial: a row can't be decoded, or rows are missing."""

    kind: Literal["unreadable", "incomplete"]
    message: str
    checkpoint_id: str | None = None
    """Where the unreadable row is."""
