"""Project folders, and folders with a database for each thread."""

import codecs
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver

from tests.support.agents import Agent, Storage, open_storage, write
from tests.support.corpus import CORPUS, fingerprint
from tests.support.postgres import execute
from tests.support.projects import make_project
from tests.support.reading import contents, opened
from tests.support.systems import PYTHON_IN_VENV


def add_thread(folder, file, thread, scratch):
    with open_storage("sqlite", scratch / file.replace("/", "-")) as storage:
        Agent(storage).run(write("/a.md", f"in {file}"), thread=thread)
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(storage.checkpoints_source, folder / file)


def test_a_project_is_found_by_content_and_nothing_runs(cli, tmp_path):
    folder = make_project(tmp_path / "my project")
    before = fingerprint([folder])
    project = cli("project", folder, "--json").json
    chosen = {offer["label"]: offer["gives"] for offer in project["offers"] if offer["chosen"]}
    assert chosen == {"data/saver.bin": ["state"], "data/memories": ["store"], "agent files/": ["disk"]}
    assert not any(".venv" in offer["label"] for offer in project["offers"])
    assert project["graphs"] == [{"name": "researcher", "agent": str(folder / "src/agent.py:graph")}]
    assert project["python"] == str(folder / ".venv" / PYTHON_IN_VENV)
    assert not list(folder.rglob("*-shm"))
    assert len(cli("threads", "--project", folder, "--json").json) == 3
    assert fingerprint([folder]) == before


def test_rival_checkpointers_are_left_to_the_user(cli, tmp_path):
    folder = make_project(tmp_path / "p")
    other = shutil.copy(CORPUS / "hitl/checkpoints.sqlite", folder / "other.db")
    refused = cli("threads", "--project", folder)
    assert (refused.exit_code, "other.db" in refused.stderr, "saver.bin" in refused.stderr) == (2, True, True)
    labels = [row["label"] for row in cli("check", other, "--project", folder, "--json").json]
    assert labels == ["other.db", "memories", "agent files"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_url_in_env_is_offered_and_used_only_when_named(cli, corpus, tmp_path, postgres_server, encoding):
    url, folder = corpus("pg-shallow").sources[0], tmp_path / "p"
    folder.mkdir()
    lines = [f'export PG="{url}"  # ours', "", "", "this is wrong", "OPENAI_API_KEY=sk-hunter2", "COPY=${PG}"]
    (folder / ".env").write_bytes("\r\n".join(lines).encode(encoding))
    allow = f"ALTER DATABASE {url.rpartition('/')[2]} ALLOW_CONNECTIONS"
    execute(postgres_server.url, f"{allow} false")
    found, unasked = cli("project", folder, "--json"), cli("threads", "--project", folder)
    assert [(it["source"], it["chosen"]) for it in found.json["offers"][:2]] == [("env:PG", False), ("env:COPY", False)]
    assert found.json["notes"][0].startswith("Line 4 of")
    assert (unasked.exit_code, "env:PG" in unasked.stderr, "PostgreSQL" in unasked.stderr) == (2, True, False)
    assert all(secret not in found.stdout + unasked.stderr for secret in (postgres_server.password, "hunter2"))
    execute(postgres_server.url, f"{allow} true")
    assert cli("threads", "--project", folder, "env:PG", "--json").json == cli("threads", url, "--json").json


def test_dev_server_pickles_are_explained_and_never_loaded(cli, tmp_path):
    pickles = tmp_path / ".langgraph_api"
    pickles.mkdir()
    (pickles / "store.pckl").write_bytes(b"cos\nmkdir\n(V%s\ntR." % bytes(tmp_path / "unpickled"))
    (tmp_path / "langgraph.json").write_bytes(codecs.BOM_UTF8 + b'{\r\n"graphs": {,}}')
    for source in ([tmp_path], [pickles], [pickles / "store.pckl"], ["--project", tmp_path]):
        result = cli("namespaces", *source)
        assert (result.exit_code, "start `langgraph dev`" in result.stderr) == (2, True)
    assert "Line 2 of" in result.stderr
    assert not (tmp_path / "unpickled").exists()


def test_a_database_for_each_thread_is_one_list(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("inspector.sources.folder.threads._OPEN_AT_ONCE", 2)
    folder = tmp_path / "project/threads"
    for file, thread in {"a.db": "a", "b/saver": "b", "c.db": "main", "d.db": "main"}.items():
        add_thread(folder, file, thread, tmp_path)
    (folder / "README.md").write_text("One file for each thread.")
    (folder / "broken.db").write_text("not a database")
    before = fingerprint([folder])
    result = cli("threads", folder, "--json")
    assert [row["thread_id"] for row in result.json] == ["d.db/main", "c.db/main", "b", "a"]
    assert "broken.db is not a SQLite database" in result.stderr
    assert cli("threads", "--project", folder.parent, "--json").json == result.json
    assert cli("cat", folder, "--thread", "c.db/main", "--path", "/a.md").stdout == "in c.db"
    assert sorted(row["thread_id"] for row in cli("writes", folder, "--json").json) == [
        "a",
        "b",
        "c.db/main",
        "d.db/main",
    ]
    assert [row["thread_id"] for row in cli("search", folder, "--text", "in b/", "--json").json] == ["b"]
    assert fingerprint([folder]) == before
    assert not list(folder.rglob("*-shm"))
    with opened(folder) as sources:
        stamp = sources.checkpoints.stamp()
        assert set().union(*sources.checkpoints.scan_mentions("in d.db", sources.checkpoints.threads().rows)) == {
            "d.db/main"
        }
        assert (sources.checkpoints.stamp(), sources.workspaces) == (stamp, [])
        add_thread(folder, "e.db", "e", tmp_path)
        assert sources.checkpoints.stamp() != stamp
        assert contents(sources.checkpoints.files("e").files) == {"/a.md": b"in e.db"}
        with SqliteSaver.from_conn_string(str(folder / "e.db")) as saver:
            Agent(Storage("sqlite", saver, None, "", "", tmp_path)).run(write("/live.md", "x"), thread="e")
            assert "/live.md" in sources.checkpoints.files("e").files


def test_a_workspace_that_holds_a_database_stays_a_workspace(corpus, tmp_path):
    checkpoints, _, workspace = corpus("composite").sources
    shutil.copy(checkpoints, f"{workspace}/copy.sqlite")
    only = tmp_path / "only"
    only.mkdir()
    shutil.copy(checkpoints, only)
    for given, has_threads, roots, hint in [
        ([workspace], False, [workspace], True),
        ([f"threads:{workspace}"], True, [], False),
        ([only], True, [], False),
        ([f"disk:{only}"], False, [str(only)], False),
        ([only, checkpoints], True, [str(only)], False),
    ]:
        with opened(*given) as sources:
            found = bool(sources.checkpoints), [it.root for it in sources.workspaces], bool(sources.warnings)
            assert found == (has_threads, roots, hint), given


def test_sniffing_keeps_the_locks_of_a_writer_in_this_process(cli, corpus):
    case = corpus("composite")
    store = case.sources[1]
    rival = [
        sys.executable,
        "-c",
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')",
        store,
    ]
    with closing(sqlite3.connect(store)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert len(cli("namespaces", "--project", case.folder, "--json").json) == 3
        assert b"locked" in subprocess.run(rival, capture_output=True).stderr


def test_a_disk_route_adds_its_folder(cli, corpus, monkeypatch):
    case = corpus("composite")
    monkeypatch.chdir(case.folder)
    rows = cli("writes", case.sources[0], "--route=/workspace/=disk:workspace", "--route=/x/=disk:absent", "--json")
    assert any((row["backend"], row["evidence"]) == ("disk", "matched") for row in rows.json)
    assert "absent, which is no folder" in rows.stderr
