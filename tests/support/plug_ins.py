"""Installing other packages' adapters with no network. The toy is the example in docs/adapters.md."""

import json
import os
import re
import sys
import zipfile
from base64 import b64encode
from contextlib import contextmanager
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from inspector.adapters import decode
from inspector.sources import registry
from tests.support.reading import execute

PAGE = Path(__file__).parents[2] / "docs/adapters.md"


def example(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]


@contextmanager
def installed(folder, name="toy", code=None, scheme=None):
    """Builds the wheel of `NAME-adapter`, and unpacks it on the import path, for child processes too."""
    project, site, package = folder / f"{name}-project", folder / f"{name}-site", f"{name}_adapter"
    (project / package).mkdir(parents=True)
    settings = example("toml").replace("toy =", f"{scheme or name} =")
    (project / "pyproject.toml").write_text(re.sub("toy(?=[-_]adapter)", name, settings))
    (project / package / "__init__.py").write_text(code or example("python"))
    with zipfile.ZipFile(next(WheelBuilder(str(project)).build(versions=["standard"]))) as wheel:
        wheel.extractall(site)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        _forget(package)
        try:
            yield
        finally:
            _forget(package)


def _forget(package):
    sys.modules.pop(package, None)
    registry.adapter.cache_clear()
    registry._plug_ins.cache_clear()


def toy_copy(checkpoints, store, path):
    """Copies a SQLite saver and Store into a toy database, whose checkpoints are plain JSON. Returns its address."""
    saved = "thread_id, checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, checkpoint, metadata FROM checkpoints"
    written = "thread_id, checkpoint_id, task_path, task_id, idx, channel, type, value FROM writes"
    fields = ("thread", "id", "task_path", "task_id", "idx", "channel", "type")
    tables = {
        "checkpoints": [
            {"thread": thread, "ns": ns, "id": at, "parent": parent, "body": decode(*body), "meta": json.loads(meta)}
            for thread, ns, at, parent, *body, meta in execute(checkpoints, f"SELECT {saved}")
        ],
        "writes": [
            dict(zip(fields, row, strict=True), blob=b64encode(blob).decode())
            for *row, blob in execute(checkpoints, f"SELECT {written} ORDER BY idx DESC")
        ],
        "items": [
            {"namespace": prefix.split("."), "key": key, "json": text}
            for prefix, key, text in execute(store, "SELECT prefix, key, CAST(value AS text) FROM store")
        ],
    }
    path.write_text(json.dumps(tables))
    return f"toy://{path}"
