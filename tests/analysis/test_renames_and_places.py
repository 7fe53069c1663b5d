import json
import random
import shutil
import subprocess

import pytest

from inspector.analysis.diff.renames import find_renames
from inspector.analysis.diff.structure import field_changes
from inspector.analysis.diff.trees import file_patches, version_pairs, with_renames
from inspector.api.diff import compare, is_newer, patch_text, patches
from inspector.model.connection import Connection
from inspector.model.files import File
from inspector.model.subjects import Comparison, Given, Moment, TreeComparison
from inspector.model.writes import UNKNOWN, Version
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, delete, edit, task, write

REPORT = "".join(f"Finding {number} holds.\n" for number in range(40))
NAMES = ["/a.md", "/b c.md", "/笔记.md", '/q"uote', "/d/a.md", "/d/e/f.bin", "/tab\there", "/z.json"]


def test_the_most_alike_are_paired_and_strangers_are_not():
    report = REPORT.encode()
    one_line = json.dumps({f"key {number}": number for number in range(99)}).encode()
    deleted = {"/r.md": report, "/x/same": b"1\n", "/y/twin": b"1\n", "/empty": b"", "/j": one_line, "/gone": b"old\n"}
    added = {
        "/far.md": report[:500],
        "/near.md": report + b"End.\n",
        "/n/twin": b"1\n",
        "/blank": b"",
        "/new": b"new\n",
    }
    added["/k"] = b'{"first": 0, ' + one_line[1:]

    assert find_renames(deleted, added) == {"/near.md": "/r.md", "/n/twin": "/y/twin", "/k": "/j"}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("seed", range(12))
def test_git_applies_a_patch_with_renames(seed, tmp_path):
    dice = random.Random(seed)
    names = dice.sample(NAMES, len(NAMES))
    texts = [f"{number}\r\n".encode() * 30 + dice.choice([b"", b"no end", b"\0\xff"]) for number in range(4)]
    before = {name: File(name, data) for name, data in zip(names[:4], texts, strict=True)}
    after = {
        name: File(name, dice.choice([b"", b"new\n"]) + data) for name, data in zip(names[3:], texts, strict=False)
    }
    for file in before.values():
        (tmp_path / file.path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file.path[1:]).write_bytes(file.data)

    found = list(
        file_patches(with_renames(version_pairs(before, after)), before, after, for_reading=False, masked=False)
    )
    patch = "".join(it.patch for it in found).encode()
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply", "-"], input=patch, cwd=tmp_path, check=True)

    assert [it.change for it in found].count("renamed") == 2
    left = {f"/{it.relative_to(tmp_path).as_posix()}": it.read_bytes() for it in tmp_path.rglob("*") if it.is_file()}
    assert left == {name: file.data for name, file in after.items()}


def test_the_store_and_the_disk_between_steps_and_between_branches(sqlite_storage):
    agent = Agent(sqlite_storage)
    first = agent.run(write("/r.md", REPORT), write("/memories/p.md", "tea\n"), write("/memories/old/a.md", "a\n"))
    left = agent.run(
        task(edit("/memories/p.md", "tea", "milk"), write("/workspace/w.md", "w\n")),
        write("/n.md", REPORT),
        delete("/r.md"),
    )
    right = agent.run(write("/memories/q.md", "q\n"), at=first)

    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:

        def rows(start, end, path=None):
            trees = TreeComparison(Moment("t", start), Moment("t", end))
            found = patches(sources, trees, path, find_renames=True, all_places=True)
            return [(it.place, it.path, it.change, it.before_certainty) for it in found]

        moved = ("state", "/n.md", "renamed", "known")
        assert rows(first, left) == [
            moved,
            ("store", "/memories/p.md", "modified", "rebuilt"),
            ("disk", "/workspace/w.md", "modified", "unknown"),
        ]
        assert rows(first, left, "/r.md") == [moved]
        assert rows(first, None) == [("store", "/memories/q.md", "added", "known")]
        assert [row[1] for row in rows(left, right)] == ["/r.md", "/memories/p.md", "/memories/q.md", "/workspace/w.md"]
        inside = [it for it in sources.checkpoints.log("t").checkpoints if it.ns]
        steps = [rows(it.parent_id, it.checkpoint_id) for it in inside if it.parent_id]
        assert [row[1] for step in steps for row in step if row[0] != "state"] == ["/memories/p.md", "/workspace/w.md"]
        text, warnings = patch_text(sources, TreeComparison(Moment("t", left), Moment("t", first)), masked=False)
        assert "-milk\n+tea\n" in text
        assert warnings == ["/workspace/w.md: Nothing records its text, so it is left out of the patch."]
        assert is_newer(sources, Moment("t"), Moment("t", left))
        assert not is_newer(sources, Moment("t", first), Moment("t", left))

    with open_sources(Connection((sqlite_storage.checkpoints_source,))) as sources:
        found = patches(sources, TreeComparison(Moment("t", first), Moment("t", left)), all_places=True)
        assert "where they landed: 2" in found.warnings[0]


def given(data):
    return Given(None, "/a.json", Version(data))


def test_json_is_compared_by_structure():
    before, after = (
        given(b'{"b":1.10000000000000000001,"a":[1,2],"token":"x"}'),
        given(b'{"a": [1, 2], "token":"x", "b": 1.1}'),
    )
    diff = compare(None, before, after)

    assert (diff.by_structure, diff.counts) == (True, (1, 1))
    assert diff.notices[0].endswith("Changed: b")
    assert '"x"' not in diff.new.characters
    assert compare(None, before, after, by_structure=False).old.characters.count("\n") == 0
    assert compare(None, given(b'{"a":1,"a":2}'), given(b'{"a":2}')).by_structure is None
    assert compare(None, given(b'{"a":1,"b":2}'), given(b'{"b":2,"a":1}')).counts == (0, 0)
    assert [it.name for it in field_changes({"a": [1, {"b": True}], "c": 1}, {"a": [1, {"b": 1}]})] == ["a[1].b", "c"]


def test_a_patch_of_two_versions_says_when_the_earlier_is_unknown():
    text, warnings = patch_text(None, Comparison(Given(None, "/a.json", UNKNOWN), given(b"1\n")), masked=False)

    assert text.endswith("@@ -0,0 +1,1 @@\n+1\n")
    assert "gives it whole" in warnings[0]
