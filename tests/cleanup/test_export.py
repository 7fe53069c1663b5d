import base64
import hashlib
import json
import os
import random
import unicodedata

import pytest

import inspector
from inspector.api.export import export_to
from inspector.cleanup.exporting import MANIFEST
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems
from inspector.model.progress import reporting_to
from tests.support.agents import Agent, config, write
from tests.support.reading import opened
from tests.support.support_desk import support_desk

PIECES = [
    "..",
    ".",
    "",
    "a",
    "A",
    "a~2",
    "é",
    "e\u0301",
    "CON",
    "x:y",
    "..\\..",
    ".git",
    "a.",
    "長" * 200,
    "\x1b",
    MANIFEST,
]


def test_no_name_leaves_the_folder_or_collides(sqlite_bench, cli, tmp_path):
    chance = random.Random(9)
    keys = {"/".join(chance.choices(PIECES, k=chance.randint(1, 4))) for _ in range(300)}
    keys |= {str(tmp_path / "outside"), "deep/" * 2000, "/a", "a", "/a/b"}
    for key in keys:
        sqlite_bench.store.put(("n", "/x\\y"), key, {"content": key}, index=False)
    root = tmp_path / "out" / "here"

    result = cli("export", sqlite_bench.source, "--namespace", "n", "--to", root, "--json")

    assert result.json["exported"] == len(keys)
    assert "was written as" in result.stderr
    written = {entry["key"]: entry["file"] for entry in json.loads((root / MANIFEST).read_text("utf-8"))["files"]}
    assert {key: (root / file).read_text("utf-8") for key, file in written.items()} == {key: key for key in keys}
    assert len({unicodedata.normalize("NFC", file).casefold() for file in written.values()}) == len(keys)
    made = {path for path in tmp_path.rglob("*") if path.is_file() and root not in path.parents}
    assert made == {tmp_path / "store.sqlite"}
    assert not list(root.rglob(".git"))


def test_a_thread_exports_its_exact_bytes_and_nothing_is_overwritten(corpus, cli, tmp_path):
    sources = corpus("content-kinds").sources
    thread = cli("threads", *sources, "--json").json[0]["thread_id"]
    expected = {file["path"]: file["sha256"] for file in cli("files", *sources, "--thread", thread, "--json").json}
    root, lines = tmp_path / "out", tmp_path / "out.jsonl"
    for to in (root, lines):
        assert [cli("export", *sources, "--thread", thread, "--to", to).exit_code for _ in range(2)] == [0, 2]

    files = json.loads((root / MANIFEST).read_text("utf-8"))["files"]
    assert {file["path"]: hashlib.sha256((root / file["file"]).read_bytes()).hexdigest() for file in files} == expected
    for row in map(json.loads, lines.read_text("utf-8").splitlines()):
        data = base64.b64decode(row["content"]) if row["encoding"] == "base64" else row["content"].encode()
        assert (row["version"], hashlib.sha256(data).hexdigest()) == (1, expected.pop(row["path"]))
    assert not expected


def test_items_that_are_not_files_export_as_json(bench, cli, tmp_path):
    bench.store.put(("n", "deep"), "profile", {"age": 3})
    bench.store.put(("n2",), "other", {"age": 4})
    for to in ("out", "out.jsonl"):
        cli("export", bench.source, "--namespace", "n", "--to", tmp_path / to)
    assert json.loads((tmp_path / "out/deep/profile.json").read_text("utf-8")) == {"age": 3}
    row = json.loads((tmp_path / "out.jsonl").read_text("utf-8"))
    assert (row["namespace"], row["key"], row["value"]) == (["n", "deep"], "profile", {"age": 3})


@pytest.mark.parametrize("as_lines", [False, True])
def test_a_cancelled_export_leaves_nothing_and_can_be_repeated(sqlite_bench, tmp_path, monkeypatch, as_lines):
    monkeypatch.setattr("inspector.model.progress._SECONDS_BETWEEN_REPORTS", -1)
    for key in ("/a/1", "/a/2", "/b"):
        sqlite_bench.put("n.m", key)
    to, before = tmp_path / "out", set(tmp_path.iterdir())

    def cancel(progress):
        if progress.done == 2:
            assert not to.is_file() and not (to / MANIFEST).exists()
            raise KeyboardInterrupt

    with opened(sqlite_bench.source) as sources:
        with reporting_to(cancel), pytest.raises(KeyboardInterrupt):
            export_to(sources, ("n",), str(to), as_lines)
        assert set(tmp_path.iterdir()) == before
        assert export_to(sources, ("n",), str(to), as_lines).count == 3
    assert set(tmp_path.iterdir()) == {*before, to}


def test_chosen_items_keep_their_whole_namespace(sqlite_bench, tmp_path):
    for name, key in (("n", "/a.md"), ("n", "/b.md"), ("n.below", "/a.md")):
        sqlite_bench.put(name, key)
    with opened(sqlite_bench.source) as sources:
        done = export_to(sources, ChosenItems((StoreAddress(("n",), "/a.md"),)), str(tmp_path / "out"), False)
    assert (done.count, done.renamed, (tmp_path / "out/n/a.md").read_text()) == (1, (), "text")


def test_a_damaged_item_keeps_its_bytes_and_is_reported(sqlite_bench, tmp_path):
    for key in "ab":
        sqlite_bench.put("n", key)
    sqlite_bench.sql("UPDATE store SET value = ? WHERE key = 'a'", b"{\xff")
    with inspector.open(sqlite_bench.source) as memory:
        done = memory.export(tmp_path / "out.jsonl", namespace="n")
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert (done.count, [it[:2] for it in done.problems], base64.b64decode(first["raw"])) == (2, ["a:"], b"{\xff")


def test_a_thread_is_exported_as_it_was_at_a_checkpoint(sqlite_storage, tmp_path):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "one"))
    at = agent.graph.get_state(config("t")).config["configurable"]["checkpoint_id"]
    agent.run(write("/b.md", "two"))
    with inspector.open(*sqlite_storage.sources) as memory:
        memory.export(tmp_path / "out", thread_id="t", at=at)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"a.md", MANIFEST}


def test_a_users_export_has_each_item_and_message_once_and_only_they_can_read_it(sqlite_storage, tmp_path):
    desk, root = support_desk(sqlite_storage), tmp_path / "ann"
    sqlite_storage.store.put(("users", "ann"), "profile", {"age": 3})
    sqlite_storage.store.put(("users", "ann"), MANIFEST, {})
    with desk.open() as memory:
        memory.export(root, user="ann")
    assert len((root / "items.jsonl").read_text().splitlines()) == 5
    assert json.loads((root / "store/users/ann/profile.json").read_text()) == {"age": 3}
    state, messages = (json.loads((root / f"threads/ann-1/{it}.json").read_text()) for it in ("state", "messages"))
    assert ("files" in state, len(messages)) == (False, len(state["messages"]))
    assert [call["name"] for it in messages for call in it["tool_calls"]] == ["save", "write_file"]
    if os.name == "posix":
        assert {path.stat().st_mode & 0o777 for path in root.rglob("*")} == {0o600, 0o700}


def test_no_item_takes_the_manifests_name(sqlite_bench, tmp_path):
    sqlite_bench.put("n", f"/{MANIFEST}")
    with inspector.open(sqlite_bench.source) as memory:
        ((_, written),) = memory.export(tmp_path / "out", namespace="n").renamed
    assert (tmp_path / "out" / written).read_text() == "text"


def test_a_file_that_cannot_be_read_is_reported_and_the_rest_are_exported(sqlite_storage, tmp_path):
    agent = Agent(sqlite_storage)
    agent.run(write("/b.md", "two"))
    agent.graph.update_state(config("t"), {"files": {"/a.png": {"content": "not base64!", "encoding": "base64"}}})
    with inspector.open(*sqlite_storage.sources) as memory:
        done = memory.export(tmp_path / "out", thread_id="t")
    assert (done.count, (tmp_path / "out/b.md").read_text()) == (1, "two")
    assert [it for it in done.problems if it.startswith("/a.png: ") and it.endswith("It was left out.")]
