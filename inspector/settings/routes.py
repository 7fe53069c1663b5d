"""The route table that the user keeps for a set of sources."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from inspector.model.connection import Connection
from inspector.model.routes import Route, make_route
from inspector.model.secrets import mask_address
from inspector.settings.documents import load_document, save_document
from inspector.settings.folders import config_folder

VERSION = 1


def load_routes(connection: Connection) -> tuple[Route, ...]:
    def read(stored: dict[str, Any]) -> tuple[Route, ...]:
        return tuple(make_route(prefix, target) for prefix, target in stored["routes"].items())

    return load_document(_path(connection), VERSION, read, ())


def save_routes(connection: Connection, routes: Sequence[Route]) -> None:
    save_document(_path(connection), VERSION, {"routes": {route.prefix: route.target for route in routes}})


def _path(connection: Connection) -> Path:
    """Named by a hash of the sources without their passwords, so that a new password changes nothing."""
    names = {os.path.realpath(it) if os.path.exists(it) else mask_address(it) for it in connection.sources}
    identity = json.dumps([sorted(names), connection.schema])
    return config_folder() / "routes" / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"
