import os
import random
import shutil
import subprocess

import pytest

from inspector.analysis.diff import lines
from inspector.analysis.diff.lines import count_changes, diff_blocks, line_counts, split_lines
from inspector.analysis.diff.patch import applies_safely, git_patch
from inspector.analysis.diff.words import aligned, changed_words
from inspector.model.diff import Block

NAMES = ["a.md", "with space.md", " lead", "trail ", 'q"uote', "it's", "笔记/计划.md", "back\\slash", "tab\there"]
NAMES += ["new\nline", "esc\x1b[31m", "-dash", "a b/b c", "deep/er/x.py", "rtl\u202etxt", "🙂", "b/a", "dev/null"]
LINES = [b"one\n", b"two\n", b"two\r\n", b"\n", b"\r", b"--- a/x\n", b"@@ -1 +1 @@\n", b"\\ No newline\n", b"tail"]
LINES += ["漢字\u2028\n".encode(), b"  \t\n", b"\x0c\x1b[2J\n", b"diff --git a/x b/x\n", b"\xef\xbb\xbf"]


def random_version(rng, like=None):
    kind = rng.random()
    if kind < 0.15:
        return None
    if kind < 0.25:
        return b""
    if kind < 0.4:
        return rng.choice([b"\0", b"\xff"]) + rng.randbytes(rng.randrange(300))
    kept = split_lines(like) if like else rng.choices(LINES, k=rng.randrange(40))
    for _ in range(rng.randrange(1, 5)):
        at = rng.randrange(len(kept) + 1)
        kept[at : at + rng.randrange(3)] = rng.choices(LINES, k=rng.randrange(3))
    return b"".join(kept)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("seed", range(40))
def test_git_applies_a_patch_both_ways_to_the_exact_bytes(seed, tmp_path):
    rng = random.Random(seed)
    before = {name: random_version(rng) for name in NAMES}
    after = {name: random_version(rng, before[name]) for name in NAMES}
    for name, data in before.items():
        if data is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
    patch = "".join(git_patch(f"/{it}", before[it], after[it])[0] for it in NAMES if before[it] != after[it])
    env = {"PATH": os.environ["PATH"], "GIT_CEILING_DIRECTORIES": str(tmp_path.parent), "GIT_CONFIG_NOSYSTEM": "1"}
    for options, wanted in (([], after), (["--reverse"], before)):
        done = subprocess.run(["git", "apply", *options], input=patch.encode(), cwd=tmp_path, env=env, stderr=-1)
        assert done.returncode == 0, done.stderr
        assert files_in(tmp_path) == {name: data for name, data in wanted.items() if data is not None}


@pytest.mark.parametrize("path", ["/../x", "/a/../../x", "/.git/config", "/a/.GIT/hooks/x", "//etc/x", "/", "/a\0"])
def test_paths_that_git_refuses_are_known(path):
    assert not applies_safely(path)
    assert applies_safely("/notes/.gitignore")


@pytest.mark.parametrize("past_the_exact_limit", [False, True])
def test_blocks_cover_both_sides_and_equal_blocks_are_equal(past_the_exact_limit, monkeypatch):
    if past_the_exact_limit:
        monkeypatch.setattr(lines, "_EXACT_PAIRS", 4)
        monkeypatch.setattr(lines, "_WINDOW", 7)
    rng = random.Random(1)
    for _ in range(500):
        old, new = ("".join(rng.choices(letters, k=rng.randrange(30))) for letters in ("abcx", "abcy"))
        blocks = diff_blocks(old, new)
        assert "".join(old[it.old_start : it.old_end] for it in blocks) == old
        assert "".join(new[it.new_start : it.new_end] for it in blocks) == new
        assert all(it.changed or old[it.old_start : it.old_end] == new[it.new_start : it.new_end] for it in blocks)


def test_repetitive_lines_get_the_shortest_diff():
    old = [f"row {number % 7}\n" for number in range(5_000)]
    new = ["changed\n" if number % 100 == 50 else line for number, line in enumerate(old)]
    assert count_changes(diff_blocks(old, new)) == (50, 50)


def test_line_counts():
    assert line_counts(None, b"a\nb") == (2, 0)
    assert line_counts(b"a\n", None) == (0, 1)
    assert line_counts(b"a\n", b"a") == (1, 1)
    assert line_counts(b"a\rb\n", b"a\rb\nc\n") == (1, 0)


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("Keep it under five long pages", "Keep it under two short pages", ["five long"], ["two short"]),
        ("我喜欢喝茶。", "我喜欢喝咖啡。", ["茶"], ["咖啡"]),
        ("nothing alike", "quite another matter", [], []),
        ("x" * 30_000 + "a!", "x" * 30_000 + "b!", ["a"], ["b"]),
    ],
    ids=["phrase", "chinese", "unlike", "long"],
)
def test_changed_words(old, new, removed, added):
    old_spans, new_spans = changed_words(old, new)
    assert ([old[a:b] for a, b in old_spans], [new[a:b] for a, b in new_spans]) == (removed, added)


def test_an_edited_line_faces_its_earlier_self():
    blocks = aligned(Block(True, 0, 1, 0, 2), ["Prefers managed services"], ["## New", "Prefers hosted services"])
    assert list(blocks) == [Block(True, 0, 0, 0, 1), Block(True, 0, 1, 1, 2)]
