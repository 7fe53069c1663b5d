"""Databases written by real releases, with the right answers (see tests/corpus/README.md).

    def test_example(corpus, cli):
        case = corpus("composite")             # a private copy; its `env` is set for the test
        before = case.fingerprint()
        rows = cli("writes", *case.sources, *case.route_options, "--json").json
        assert case.fingerprint() == before

`CASES` lists the names. `fingerprint(sources)` works on any sources.
"""

from __future__ import annotations

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.support import postgres

CORPUS = Path(__file__).parent.parent / "corpus"
CASES = sorted(path.parent.name for path in CORPUS.glob("*/case.json"))


@dataclass(frozen=True)
class Case:
    name: str
    folder: Path
    sources: list[str]
    routes: dict[str, str]  # prefix: target, as for `--route`
    env: dict[str, str]
    expected: dict[str, Any]
    spec: dict[str, Any]  # all of case.json

    @property
    def route_options(self):
        return [f"--route={prefix}={target}" for prefix, target in self.routes.items()]

    def fingerprint(self):
        return fingerprint(self.sources)


def needs_postgres(name):
    return (CORPUS / name / "dump.sql").exists()


def copy_case(name, parent, server=None):
    """Copy a case into a new folder in `parent`. One that `needs_postgres` goes into a new database on `server`."""
    original, folder = CORPUS / name, parent / name
    spec = json.loads((original / "case.json").read_bytes())
    shutil.copytree(original, folder, ignore=shutil.ignore_patterns("case.json", "expected.json", "dump.sql"))
    files = dict.fromkeys(spec["sources"][kind] for kind in ("checkpoints", "store", "workspace"))
    sources = [str(folder / file) for file in files if file]
    if needs_postgres(name):
        sources.insert(0, server.create_database())
        server.load_dump(sources[0], original / "dump.sql")
    routes = {prefix: _target(route) for prefix, route in spec["routes"].items()}
    return Case(name, folder, sources, routes, spec["env"], json.loads((original / "expected.json").read_bytes()), spec)


def _target(route):
    return "store:" + ".".join(route["namespace"]) if route["backend"] == "store" else route["backend"]


def fingerprint(sources):
    """A hash of everything in these files, folders and database URLs. Equal before and after means unchanged."""
    contents = {}
    for source in map(str, sources):
        if "://" in source:
            contents[source] = postgres.dump(source)
            continue
        root = Path(source)
        for path in root.rglob("*") if root.is_dir() else [root, Path(f"{root}-wal"), Path(f"{root}-journal")]:
            if path.is_symlink() and path != root:
                contents[str(path)] = bytes(path.readlink())
            elif path.is_dir():
                contents[f"{path}/"] = b""
            elif path.is_file() and not _made_for_readers(path):
                contents[str(path)] = path.read_bytes()
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}


def _made_for_readers(path):
    """SQLite itself makes these beside a database in WAL mode, even for a read-only connection."""
    return path.name.endswith("-shm") or (path.name.endswith("-wal") and not path.stat().st_size)
