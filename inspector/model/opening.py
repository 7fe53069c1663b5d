"""Failures to open a source that the window tells apart, since each has its own way out."""

from typing import Literal

from inspector.model.errors import SourceError


class LoginError(SourceError):
    """A database server could not be reached, or let nobody in."""


class ChoiceError(SourceError):
    """Several schemas or Store tables fit, and none was chosen."""

    def __init__(self, message: str, choice: Literal["schema", "store_table"] = "schema") -> None:
        super().__init__(message)
        self.choice = choice
