import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from datetime import datetime

import pytest

from tests.support.agents import Agent, delete, edit, open_storage, read, write
from tests.support.reading import execute
from tests.support.systems import posix_only

ESCAPES = "\x1b]0;title\x07\x1b[2J文\r\nend"
ODD_PATH = "/\x1b[31m[red].md"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with open_storage("sqlite", tmp_path_factory.mktemp("stored")) as storage:
        agent = Agent(storage)
        storage.first = agent.run(write("/a.md", "one"), write("/b.md", "b"), prompt="First")
        agent.run(edit("/a.md", "one", "two"), delete("/b.md"), write("/memories/m.md", "memory"))
        agent.model.teach(ESCAPES, [write(ODD_PATH, ESCAPES), write("/.env", "KEY=hunter2"), read("/.env")])
        given = {"messages": [("user", ESCAPES)]}
        agent.graph.invoke(given, {"configurable": {"thread_id": "odd"}})
        storage.store.put(("users", "al"), "old\x1b[2J", {"fact": "文"}, ttl=-60)
    return storage


@pytest.fixture
def ask(stored, cli):
    return lambda command, *options: cli(command, *stored.sources, *options)


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def test_threads(ask):
    rows = ask("threads", "--json").json
    assert [list(row) for row in rows] == [["thread_id", "head", "checkpoints", "updated_at"]] * 2
    assert [row["thread_id"] for row in rows] == ["odd", "t"]
    assert datetime.fromisoformat(rows[0]["updated_at"]).tzinfo
    assert ask("threads", "--json", "--limit=1").json == rows[:1]
    assert ask("threads").stdout.splitlines()[2].endswith("First")


def test_history(ask):
    rows = ask("history", "--thread=t", "--json").json
    assert [row["parent_id"] for row in rows] == [None, *(row["checkpoint_id"] for row in rows[:-1])]
    assert [tuple(change.values()) for row in rows for change in row["changes"]] == [
        ("/a.md", "added", sha256("one")),
        ("/b.md", "added", sha256("b")),
        ("/a.md", "modified", sha256("two")),
        ("/b.md", "deleted", None),
    ]
    assert ask("history", "--thread=t", "--json", "--limit=2").json == rows[-2:]
    assert ask("history", "--thread=t", "--json", "--limit=0").json == []
    assert "D /b.md" in ask("history", "--thread=t").stdout


def test_files_and_cat(ask, stored):
    assert ask("files", "--thread=t", "--json").json == [{"path": "/a.md", "size": 3, "sha256": sha256("two")}]
    assert len(ask("files", "--thread=t", f"--at={stored.first}", "--json").json) == 2
    assert ask("cat", "--thread=t", f"--at={stored.first}", "--path=/a.md").stdout_bytes == b"one"
    assert ask("cat", "--thread=odd", f"--path={ODD_PATH}", "--json").stdout_bytes == ESCAPES.encode()
    assert ask("cat", "--namespace=users.alice.memories", "--key=/m.md").stdout_bytes == b"memory"
    assert ask("cat", "--namespace=users.al", "--key=old\x1b[2J").json == {"fact": "文"}


def test_state_masks_secrets_until_revealed(ask):
    assert "hunter2" not in ask("state", "--thread=odd").stdout
    assert "hunter2" not in ask("state", "--thread=odd", "--json").stdout
    assert ask("state", "--thread=odd", "--json", "--reveal").json["files"]["/.env"]["content"] == "KEY=hunter2"


def test_items_and_namespaces(ask):
    assert ask("namespaces", "--json").json == [
        {"namespace": ["users", "al"], "items": 1, "expired": 1},
        {"namespace": ["users", "alice", "memories"], "items": 1, "expired": 0},
    ]
    old, memory = ask("items", "--json").json
    assert list(memory) == ["namespace", "key", "value", "sha256", "updated_at", "expires_at", "expired", "embedded"]
    assert (old["sha256"], memory["sha256"]) == (None, sha256("memory"))
    for option in ("--expired", "--namespace=users.al", "--limit=1"):
        assert ask("items", option, "--json").json == [old]
    assert ask("items", "--namespace=users.a", "--json").json == []


@pytest.mark.parametrize(
    "line",
    [
        ["threads"],
        ["items"],
        ["files", "--thread=odd"],
        ["history", "--thread=odd"],
        ["state", "--thread=odd"],
        ["cat", "--thread=odd", f"--path={ODD_PATH}"],
    ],
)
@posix_only("pseudo-terminals")
def test_a_terminal_gets_no_stored_escape(stored, line):
    ours, theirs = os.openpty()
    with subprocess.Popen([sys.executable, "-m", "inspector", *line, *stored.sources], stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(65536):
                shown += chunk
    assert b"\\x1b" in shown or b"\\u001b" in shown
    assert not {0x1B, 0x07} & set(shown.replace(b"\x1b[1m", b"").replace(b"\x1b[0m", b""))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (["files", "--thread=nope"], "no thread 'nope'"),
        (["history", "--thread=nope"], "no thread 'nope'"),
        (["state", "--thread=t", "--at=nope"], "no checkpoint 'nope'"),
        (["cat", "--thread=t", "--path=/memories/m.md"], "`writes` shows"),
        (["cat", "--namespace=users.alice.memories", "--key=m.md"], "did you mean '/m.md'"),
        (["cat", "--namespace=users", "--key=/m.md"], "`items` lists"),
        (["cat", "--thread=t", "--key=k"], "either --thread and --path"),
        (["items", "--namespace=users..al"], "empty label"),
        (["threads", "--route=/memories/"], "PREFIX=TARGET"),
        (["threads", "--route=/m/=cloud"], "must lead to"),
    ],
)
def test_bad_input_gets_one_sentence(ask, line, said):
    result = ask(*line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert said in result.stderr


def test_unusable_sources(stored, cli, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database, but long enough to have a header. " * 5)
    (tmp_path / "empty.sqlite").touch()
    execute(tmp_path / "app.sqlite", "CREATE TABLE users (id)")
    for source, said in (
        (tmp_path / "typo.sqlite", "no file or folder"),
        (tmp_path / "notes.txt", "not a SQLite database"),
        (tmp_path / "empty.sqlite", "no LangGraph tables"),
        (tmp_path / "app.sqlite", "no LangGraph tables"),
        (stored.store_source, "No checkpointer is open"),
    ):
        result = cli("threads", source, "--json")
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert said in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["app.sqlite", "empty.sqlite", "notes.txt"]


def test_listing_threads_imports_nothing_heavy(stored):
    command = [sys.executable, "-X", "importtime", "-m", "inspector", "threads", stored.checkpoints_source, "--json"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}
    assert "click" in imported
    assert not imported & {"PySide6", "langgraph", "psycopg", "rich", "pygments", "rapidfuzz", "httpx", "keyring"}


def test_text_that_the_terminal_cannot_encode_is_spelled_out(stored):
    command = [sys.executable, "-m", "inspector", "threads", stored.checkpoints_source]
    assert b"\\u6587" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "latin-1"})


def test_the_start_of_a_thread_id_is_answered_with_the_whole(sqlite_storage, cli):
    for thread in ("3f2a9c1e-one", "3f2b-two"):
        Agent(sqlite_storage).run(write("/a.md", "a"), thread=thread)
    for typed, said in (("3f2a9c1e", "did you mean 3f2a9c1e-one?"), ("3f2", "`threads` lists")):
        done = cli("files", *sqlite_storage.sources, "--thread", typed)
        assert done.exit_code == 2 and said in done.stderr
    assert "did you mean" not in cli("cat", *sqlite_storage.sources, "--thread=3f2b-two", "--path=/no").stderr
