"""Exports of format version 1: the data in them is whole, and is still exported that way. Never regenerate them."""

import json
from pathlib import Path

from deepagents.backends.utils import create_file_data

from tests.support.agents import Agent, config

SAVED = Path(__file__).with_name("1")
MANIFEST = ".inspector-export.json"
SET_BY_THE_DATABASE = ("created_at", "updated_at", "expires_at", "checkpoint_id")


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def manifest(folder):
    return json.loads((folder / MANIFEST).read_text())


def assert_same_rows(saved, made):
    for old, new in zip(saved, made, strict=True):
        assert old.keys() <= new.keys()
        assert all(new[name] == value for name, value in old.items() if name not in SET_BY_THE_DATABASE)


def assert_exports_alike(cli, storage, name, tmp_path, *what):
    for end in ("", ".jsonl"):
        cli("export", *storage.sources, *what, "--to", tmp_path / f"{name}{end}")
    assert_same_rows(lines(SAVED / f"{name}.jsonl"), lines(tmp_path / f"{name}.jsonl"))
    files = manifest(SAVED / name)["files"]
    assert_same_rows(files, manifest(tmp_path / name)["files"])
    for entry in files:
        assert (tmp_path / name / entry["file"]).read_bytes() == (SAVED / name / entry["file"]).read_bytes()


def test_a_namespace(sqlite_storage, cli, tmp_path):
    rows = lines(SAVED / "store-export.jsonl")
    assert [row["key"] for row in rows] == ["drink", "/logo.png", "/prefs.md"]
    for row in rows:
        sqlite_storage.store.put(tuple(row["namespace"]), row["key"], row["value"], ttl=row["ttl_minutes"])
    assert_exports_alike(cli, sqlite_storage, "store-export", tmp_path, "--namespace", "users")


def test_a_threads_files(sqlite_storage, cli, tmp_path):
    rows = lines(SAVED / "thread-export.jsonl")
    files = {row["path"]: {**create_file_data(row["content"]), "encoding": row["encoding"]} for row in rows}
    agent = Agent(sqlite_storage)
    agent.run()
    agent.graph.update_state(config("t"), {"files": files})
    assert agent.files() == {"/logo.png": b"\x89PNG\0\xff", "/notes/plan.md": "Tea, 茶\r\n".encode()}
    assert_exports_alike(cli, sqlite_storage, "thread-export", tmp_path, "--thread", "t")
