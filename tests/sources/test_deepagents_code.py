"""A `sessions.db` in the shape that deepagents-code 0.1.57 gives it: an index on JSON fields, and each run's folder."""

import pytest
from deepagents.backends import FilesystemBackend

from inspector.api.thread_workspace import offered_workspace
from inspector.model.connection import Connection
from inspector.settings.connections import combine
from inspector.sources.opening import open_sources
from inspector.sources.projects.deepagents_code import folder_connection
from tests.support.agents import Agent, config, write
from tests.support.systems import posix_only


def run_in(storage, folder, thread):
    folder.mkdir()
    agent = Agent(storage, backend=FilesystemBackend(folder, virtual_mode=False))
    prompt = f"Plan {folder.name}"
    agent.model.teach(prompt, [write(str(folder / "plan.md"), prompt)])
    metadata = {"ls_integration": "deepagents-code", "cwd": str(folder)}
    agent.graph.invoke({"messages": [("user", prompt)]}, config(thread) | {"metadata": metadata})
    storage.saver.conn.execute("CREATE INDEX IF NOT EXISTS by_folder ON checkpoints (json_extract(metadata, '$.cwd'))")
    storage.saver.conn.commit()


def test_threads_are_read_deleted_and_put_back_despite_the_index(sqlite_storage, tmp_path, cli):
    for name in ("shop", "blog"):
        run_in(sqlite_storage, tmp_path / name, name)
    source = sqlite_storage.checkpoints_source

    def threads():
        assert sqlite_storage.saver.conn.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [row["thread_id"] for row in cli("threads", source, "--json").json]

    assert threads() == ["blog", "shop"]
    undo = cli("delete-threads", source, "--thread=shop", "--yes", "--json").json["undo"]
    assert threads() == ["blog"]
    assert cli("undo", source, "--id", undo).exit_code == 0
    assert threads() == ["blog", "shop"]


def test_each_folder_of_a_thread_is_offered_and_none_is_opened_unasked(sqlite_storage, tmp_path):
    for name in ("shop", "blog"):
        run_in(sqlite_storage, tmp_path / name, "resumed")
    Agent(sqlite_storage).run(thread="plain")
    connection, roots = Connection((sqlite_storage.checkpoints_source,)), []
    for _ in range(3):
        with open_sources(connection) as sources:
            roots.append([workspace.label for workspace in sources.workspaces])
            assert offered_workspace(sources, "plain") is None
            offer = offered_workspace(sources, "resumed")
        connection = combine(connection, offer or Connection())
    assert (roots, offer) == ([[], ["blog"], ["blog", "shop"]], None)


@pytest.mark.parametrize(
    "folder",
    ["", "shop", "~/shop", "/a/../etc", "//host/share", "/a/${KEY}", "/a\\.\\./b", "/a\n/b", "/a\0", "/a ", 7, None],
)
def test_a_path_that_would_not_open_as_shown_is_not_offered(folder):
    assert folder_connection({"cwd": folder}) is None


@posix_only("real paths that the file tools accept")
def test_only_a_local_run_of_deepagents_code_gets_a_route():
    metadata = {"cwd": "/home/ann/my shop"}
    assert folder_connection(metadata) == Connection(("disk:/home/ann/my shop",))
    metadata["ls_integration"] = "deepagents-code"
    assert str(folder_connection(metadata).routes[0]) == "/home/ann/my shop/=disk:/home/ann/my shop"
    assert folder_connection(metadata | {"sandbox_type": "modal"}) is None
