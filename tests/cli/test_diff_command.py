import hashlib
import os
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest

from tests.support.agents import Agent, delete, edit, write


@pytest.fixture
def edited(sqlite_storage):
    agent = Agent(sqlite_storage)
    first = agent.run(write("/a.md", "one\ntwo\n"), write("/gone.md", "x"), thread="t")
    agent.run(
        edit("/a.md", "two", "2 \x1b]0;owned\x07"), delete("/gone.md"), write("/app/.env", "KEY=hunter2\n"), thread="t"
    )
    agent.run(write("/a.md", "one\n"), thread="other")
    return ["diff", sqlite_storage.checkpoints_source, "--thread", "t"], first


def test_a_pipe_gets_the_exact_patch(edited, cli):
    command, first = edited
    assert cli(*command, "--from", first, "--path", "/a.md").stdout_bytes == (
        b"diff --git a/a.md b/a.md\n--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n one\n-two\n+2 \x1b]0;owned\x07\n"
    )
    assert "+KEY=hunter2\n" in cli(*command, "--from", first, "--path", "app").stdout


def test_json_lists_each_changed_file(edited, cli):
    command, first = edited
    rows = cli(*command, "--from", first, "--json").json
    assert [(row["path"], row["change"], row["added"], row["removed"]) for row in rows] == [
        ("/a.md", "modified", 1, 1),
        ("/app/.env", "added", 1, 0),
        ("/gone.md", "deleted", 0, 1),
    ]
    assert (rows[2]["before_sha256"], rows[2]["sha256"]) == (hashlib.sha256(b"x").hexdigest(), None)
    assert "".join(row["patch"] for row in rows).encode() == cli(*command, "--from", first).stdout_bytes


def test_two_threads(edited, cli):
    command, first = edited
    rows = cli(*command, "--from", first, "--to-thread", "other", "--json").json
    assert [(row["path"], row["added"], row["removed"]) for row in rows] == [("/a.md", 0, 1), ("/gone.md", 0, 1)]


def test_bad_input_gets_one_sentence(edited, cli):
    command, first = edited
    for options, cause in [
        ([], "--from"),
        (["--from", "nope"], "no checkpoint 'nope'"),
        (["--from", first, "--to-thread", "nope"], "no thread 'nope'"),
        (["--from", first, "--path", "/a"], "Neither side"),
    ]:
        done = cli(*command, *options)
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert cause in done.stderr


def on_a_terminal(*arguments):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with subprocess.Popen([sys.executable, "-m", "inspector", *arguments], stdout=theirs, stderr=theirs):
        os.close(theirs)
        output = b""
        try:
            while part := os.read(ours, 4096):
                output += part
        except OSError:  # Linux ends a terminal's output this way.
            pass
    os.close(ours)
    return output.decode()


def test_a_terminal_gets_no_stored_escape_and_no_secret(edited):
    command, first = edited
    output = on_a_terminal(*command, "--from", first)
    assert r"\x1b]0;owned\x07" in output
    assert "\x1b]" not in output
    assert "hunter2" not in output
    assert "--reveal" in output
    assert "hunter2" in on_a_terminal(*command, "--from", first, "--reveal")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("name", ["content-kinds", "v0.0", "v0.6-forks"])
def test_patches_rebuild_a_real_thread_checkpoint_by_checkpoint(name, corpus, cli, tmp_path):
    from inspector.model.connection import Connection
    from inspector.sources.opening import open_sources

    case, folder = corpus(name), tmp_path / "rebuilt"
    folder.mkdir()
    with open_sources(Connection(tuple(case.sources))) as sources:
        thread = sources.checkpoints.threads().rows[0].thread_id
        log = sources.checkpoints.log(thread)
    steps = [it.checkpoint_id for at, it in enumerate(log.of_agent()) if it.changes or not at]
    assert len(steps) > 1
    for start, end in pairwise(steps):
        patch = cli("diff", *case.sources, "--thread", thread, "--from", start, "--to", end).stdout_bytes
        env = {"PATH": os.environ["PATH"], "GIT_CEILING_DIRECTORIES": str(tmp_path)}
        subprocess.run(["git", "apply", "--allow-empty"], input=patch, cwd=folder, env=env, check=True)
        found = {str(it.relative_to(folder)): it.read_bytes() for it in folder.rglob("*") if it.is_file()}
        wanted = {path.removeprefix("/"): file.data for path, file in log.files_at(end).items()}
        assert found == {path: data for path, data in wanted.items() if path.rpartition("/")[0] not in wanted}
