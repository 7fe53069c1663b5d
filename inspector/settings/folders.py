"""The folders that belong to the inspector. `MEMORY_INSPECTOR_HOME` puts them all in one place."""

import os
from pathlib import Path

import platformdirs

_APP = "memory-inspector"


def config_folder() -> Path:
    return _folder("config", platformdirs.user_config_path(_APP))


def data_folder() -> Path:
    return _folder("data", platformdirs.user_data_path(_APP))


def cache_folder() -> Path:
    if chosen := os.environ.get("MEMORY_INSPECTOR_CACHE"):
        return Path(chosen)
    return _folder("cache", platformdirs.user_cache_path(_APP))


def resource(*parts: str) -> Path:
    """A shipped file: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    root = package / "resources" if (package / "resources").is_dir() else package.parent / "resources"
    return root.joinpath(*parts)


def _folder(name: str, default: Path) -> Path:
    home = os.environ.get("MEMORY_INSPECTOR_HOME")
    return Path(home, name) if home else default
