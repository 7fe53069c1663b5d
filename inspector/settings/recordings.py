"""Where the window's recordings lie until the user keeps one."""

import os
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.settings.folders import data_folder

LATEST_KEPT = 10


def new_folder() -> str:
    """An empty one. They can hold copies of the user's data, so all but the latest few go."""
    parent = data_folder() / "recordings"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for old in sorted(parent.iterdir(), reverse=True)[LATEST_KEPT - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
        return tempfile.mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S-%f}-", dir=parent)
    except OSError as error:
        raise _refusal(parent, error) from error


def copy(recording: str, destination: str) -> None:
    if os.path.lexists(destination) and (not os.path.isdir(destination) or os.listdir(destination)):
        raise BadInputError(
            tr("{0} is not an empty folder; choose a new one in which to keep the run's storage.").format(destination)
        )
    try:
        shutil.copytree(recording, destination, dirs_exist_ok=True)
    except OSError as error:
        raise _refusal(Path(destination), error) from error


def _refusal(folder: Path, error: OSError) -> BadInputError:
    return BadInputError(tr("Can't keep the run's storage in {0}: {1}.").format(folder, error.strerror or error))
