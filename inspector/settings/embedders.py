"""The embedder that the window uses for each Store."""

import hashlib
from pathlib import Path
from typing import Any

from inspector.model.recall import Embedder
from inspector.model.secrets import mask_address
from inspector.settings.documents import load_document, save_document
from inspector.settings.folders import config_folder

VERSION = 1


def load_embedder(address: str) -> Embedder | None:
    def read(stored: dict[str, Any]) -> Embedder:
        python = stored["python"] and stored["python"].strip()
        lists = {name: [it.strip() for it in stored[name]] for name in ("allow_hosts", "env", "allow_folders")}
        settings: dict[str, Any] = {"allow_env_files": stored["allow_env_files"] is True, **lists}
        return Embedder(stored["target"].strip(), python, **settings)

    return load_document(_path(address), VERSION, read, None)


def save_embedder(address: str, embedder: Embedder) -> None:
    """A variable's value may be a key, and leave to run unprotected is asked for each time, so neither is saved."""
    kept = ("target", "python", "allow_hosts", "allow_folders", "allow_env_files")
    names = [entry for entry in embedder.env if "=" not in entry]
    save_document(_path(address), VERSION, {name: getattr(embedder, name) for name in kept} | {"env": names})


def _path(address: str) -> Path:
    digest = hashlib.sha256(mask_address(address).encode(errors="replace")).hexdigest()
    return config_folder() / "embedders" / f"{digest[:32]}.json"
