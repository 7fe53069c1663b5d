"""The doctor's findings that the user never wants to see again. Only hashes are kept."""

from collections.abc import Iterable
from pathlib import Path

from inspector.settings.documents import load_document, save_document
from inspector.settings.folders import config_folder

_VERSION = 1


def load_dismissed() -> set[str]:
    return load_document(_path(), _VERSION, lambda stored: {str(mark) for mark in stored["dismissed"]}, set())


def save_dismissed(marks: Iterable[str]) -> None:
    save_document(_path(), _VERSION, {"dismissed": sorted(marks)})


def _path() -> Path:
    return config_folder() / "dismissed.json"
