"""A SQLite file has no identifier, and yet undo tells it from another at its path, and finds it at a new one."""

import os
import random
import shutil
from pathlib import Path

import pytest

import inspector
from inspector.api.cleanup.history import list_changes, preview_undo, undo
from inspector.model.cleanup import ChosenThreads, WholeNamespace
from inspector.sources.sql.writing.fingerprint import file_id
from tests.cleanup.stores import delete, dump, open_bench
from tests.support.agents import Agent, write
from tests.support.reading import execute, opened


def make_store(folder, namespaces, count=4, **put):
    folder.mkdir(exist_ok=True)
    with open_bench("sqlite", folder) as bench:
        for namespace in namespaces:
            for number in range(count):
                bench.put(namespace, f"k{number}", folder.name, **put)
    return bench.source


def purge(source, namespace):
    with opened(source) as sources:
        return delete(sources, WholeNamespace((namespace,))).undo_id


def overwrite(other, path):
    shutil.copyfile(other, path)


def recreate(other, path):
    os.unlink(path)
    shutil.copyfile(other, path)


@pytest.mark.parametrize("put_there", [os.replace, overwrite, recreate])
@pytest.mark.parametrize(
    ("ours", "theirs", "updated_ago", "count"),
    [("an", "an", 1, 4), ("an", "xy", None, 4), ("n", "xy", 1, 4), ("anz", "anz", 1, 55)],
    ids=["same keys", "newer rows", "emptied", "large"],
)
def test_another_store_at_the_same_path_is_refused(tmp_path, cli, put_there, ours, theirs, updated_ago, count):
    path = make_store(tmp_path / "ours", ours, count)
    change = purge(path, "n")
    put_there(make_store(tmp_path / "theirs", theirs, count, updated_ago=updated_ago), path)
    with inspector.open(path) as memory:
        assert memory.undo(change).doubtful
    before = dump(path)
    refused = cli("undo", path, "--id", change)
    assert (refused.exit_code, "different database" in refused.stderr, dump(path)) == (2, True, before)
    insisted = cli("undo", path, "--id", change, "--same-database", "--json").json
    assert insisted["restored"] + insisted["skipped"] == count


def test_a_store_that_was_deleted_and_started_afresh_is_refused(tmp_path, cli):
    path = make_store(tmp_path / "ours", "n")
    change, old = purge(path, "n"), file_id(path)
    if old.endswith(":"):
        pytest.skip("This file system keeps no time of birth.")
    os.unlink(path)
    make_store(tmp_path / "ours", "")
    assert "different database" in cli("undo", path, "--id", change).stderr


def across_disks(path, moved):
    shutil.copy(path, moved)
    os.unlink(path)


@pytest.mark.parametrize(("move", "namespaces"), [(os.rename, "n"), (os.rename, "an"), (across_disks, "an")])
def test_a_moved_store_is_recognised(tmp_path, cli, move, namespaces):
    path, moved = make_store(tmp_path / "ours", namespaces), str(tmp_path / "moved.db")
    original, change = dump(path), purge(path, "n")
    move(path, moved)
    assert [row["id"] for row in cli("changes", moved, "--json").json] == [change]
    assert cli("undo", make_store(tmp_path / "other", "an"), "--id", change).exit_code == 2
    assert cli("undo", moved, "--id", change).exit_code == 0
    assert dump(moved) == original


@pytest.mark.parametrize("seed", range(6))
def test_ordinary_life_raises_no_doubt(tmp_path, seed, monkeypatch):
    monkeypatch.setattr("inspector.sources.sql.writing.fingerprint._AT_EACH_END", (3, 50)[seed % 2])
    chance, path = random.Random(seed), make_store(tmp_path / "ours", "bcde", updated_ago=2)
    changes = []
    with opened(path) as sources, open_bench("sqlite", Path(path).parent) as bench:
        for _ in range(14):
            namespace = chance.choice("abcdef")
            match chance.choice(("purge", "purge", "undo", "write", "vacuum")):
                case "purge":
                    changes += filter(None, [delete(sources, WholeNamespace((namespace,))).undo_id])
                case "undo" if changes:
                    undo(sources, chance.choice(changes))
                case "write":
                    for number in range(5):
                        bench.put(namespace, f"k{number}", "rewritten")
                case "vacuum":
                    execute(path, "VACUUM")
            assert not any(preview_undo(sources, change).doubtful for change in changes)
        assert all(change.here for change in list_changes(sources).changes)


def test_threads_are_not_put_back_into_another_checkpointer(sqlite_storage, cli, tmp_path):
    agent, path = Agent(sqlite_storage), str(tmp_path / "ours.db")
    for thread in ("a", "b"):
        agent.run(write("/a.md", "a"), thread=thread)
    execute(sqlite_storage.checkpoints_source, "VACUUM INTO ?", [path])
    with opened(path) as sources:
        change = delete(sources, ChosenThreads(("a",))).undo_id
    os.rename(path, tmp_path / "moved.db")
    execute(sqlite_storage.checkpoints_source, "DELETE FROM checkpoints")
    agent.run(thread="b")
    execute(sqlite_storage.checkpoints_source, "VACUUM INTO ?", [path])
    assert "different database" in cli("undo", path, "--id", change).stderr
    assert cli("undo", tmp_path / "moved.db", "--id", change, "--json").json == {"restored": 1, "skipped": 0}
