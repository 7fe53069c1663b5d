import base64
import hashlib
import json
import random
import unicodedata

import pytest

from inspector.api.export import export_to
from inspector.cleanup.exporting import MANIFEST
from inspector.model.progress import reporting_to
from tests.support.reading import opened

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
