"""The route table that the user keeps for a set of sources."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.model.routes import Route, make_route
from inspector.model.secrets import mask_address
from inspector.settings.folders import config_folder
from inspector.settings.saving import save_private

VERSION = 1


def load_routes(connection: Connection) -> tuple[Route, ...]:
    path = _path(connection)
    try:
        document = json.loads(path.read_bytes())
        if document["version"] > VERSION:
            raise InspectorError(
                tr("The routes in {0} were kept by a newer Memory Inspector; upgrade to use them.").format(path)
            )
        return tuple(make_route(prefix, target) for prefix, target in document["routes"].items())
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, BadInputError) as error:
        raise InspectorError(
            tr("The routes kept in {0} can't be read; keep them again, or delete the file.").format(path)
        ) from error


def save_routes(connection: Connection, routes: Sequence[Route]) -> None:
    document = {"version": VERSION, "routes": {route.prefix: route.target for route in routes}}
    save_private(_path(connection), json.dumps(document, indent=2).encode())


def _path(connection: Connection) -> Path:
    """Named by a hash of the sources without their passwords, so that a new password changes nothing."""
    names = {os.path.realpath(it) if os.path.exists(it) else mask_address(it) for it in connection.sources}
    identity = json.dumps([sorted(names), connection.schema])
    return config_folder() / "routes" / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"
