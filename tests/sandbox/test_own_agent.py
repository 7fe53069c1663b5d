"""The user's agent, unchanged, against real storage that must stay as it was."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from langgraph.store.sqlite import SqliteStore

from inspector.api import run as api
from inspector.model.address import DiskAddress
from inspector.model.routes import parse_route
from inspector.model.run.events import Ready, Started
from inspector.model.run.script import Call, Identity
from inspector.settings.folders import cache_folder
from tests.sandbox.runs import (
    agent_from,
    delete,
    edit,
    install_agent,
    landing,
    needs_bubblewrap,
    read,
    run,
    shell,
    task,
    write,
)
from tests.support.agents import open_storage
from tests.support.corpus import fingerprint
from tests.support.systems import PYTHON_IN_VENV

OLD_RELEASE = "0.4.12"


@pytest.fixture
def production(tmp_path, postgres_url):
    with open_storage("postgres", tmp_path / "data", postgres_url) as storage:
        storage.store.put(("users", "alice", "memories"), "/prefs.md", {"content": "Long answers.\n"}, ttl=60)
        storage.store.put(("users", "alice", "memories"), "/old.md", {"content": "Expired.\n"}, ttl=-1)
        times = {"created_at": "2025-01-01T00:00:00", "modified_at": "2025-01-01T00:00:00"}
        storage.store.put(("filesystem",), "/old.md", {"content": ["From before."], **times})
        (storage.workspace / "notes").mkdir()
        for name in ("keep.txt", "notes/a.txt", "notes/b.txt"):
            (storage.workspace / name).write_text(f"{name}\n")
        yield storage


@pytest.mark.parametrize(
    "level", [pytest.param("", marks=needs_bubblewrap), pytest.param("copy", marks=needs_bubblewrap), "none"]
)
def test_every_write_of_an_awkward_agent_is_seen_and_none_is_real(production, tmp_path, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    monkeypatch.setenv("PRIVATE_TOKEN", "from the environment")
    project, archive, database, outside = (tmp_path / name for name in ("project", "archive", "app.sqlite", "out.txt"))
    archive.mkdir()
    (archive / "2024.txt").write_text("Last year.\n")
    (tmp_path / "current").symlink_to(archive)
    with SqliteStore.from_conn_string(str(database)) as local:
        local.put(("facts", "alice"), "local", {"fact": "real"})
    places = {"POSTGRES": production.store_source, "SQLITE": database, "WORKSPACE": production.workspace}
    install_agent("awkward.py", project / "app", ARCHIVE=tmp_path / "current", OUTSIDE=outside, **places)
    (project / "app" / "__init__.py").touch()
    (project / ".env").write_text("SECRET=from the file\n")
    (project / "langgraph.json").write_text(json.dumps({"graphs": {"main": "./app/awkward.py:agent"}}))
    everything = [*production.sources, *map(str, (project, archive, database))]
    before = fingerprint(everything)

    events = run(
        edit("/memories/prefs.md", "Long", "Short", id="edit"),
        write("/scratch/a.md", "a", id="state", parallel=True),
        write("/report.md", "report", id="disk", parallel=True),
        write("/mine/x.md", "x", id="mine"),
        edit("/archive/2024.txt", "Last", "That", id="archive"),
        write("/bucket/b.md", "b", id="bucket"),
        write("/memories/policy.md", "no", id="denied"),
        delete("/memories/old.md", id="expired"),
        task("reader", write("/scratch/r.md", "r", id="reader")),
        task("writer", write("/memories/w.md", "w", id="writer"), shell("echo w > w.txt", id="inner"), parallel=True),
        shell("echo 1 > one.txt; rm -r notes; mkdir notes; echo new > notes/b.txt", id="first"),
        shell("echo 2 >> keep.txt; rm one.txt", id="second", parallel=True),
        Call("remember", {"fact": "tea"}, id="remember"),
        Call("recall", id="recall"),
        Call("download", id="download"),
        Call("misbehave", id="misbehave"),
        read("/memories/prefs.md", expect="contains:Short answers."),
        agent=api.find_agent(None, str(project)),
        sources=production.sources,
        identity=Identity("t1", {"user_id": "alice"}, "ada", "helper"),
    )

    events.assert_clean()
    assert fingerprint(everything) == before
    assert not outside.exists()
    assert events.of(Started)[0].isolation.level == ("none" if level == "none" else "bubblewrap")
    ready = events.of(Ready)[0]
    assert list(map(str, ready.routes)) == [
        f"/=disk:{production.workspace}",
        "/scratch/=state",
        "/memories/=store:users.{user_id}.memories",
        "/mine/=store:{assistant_id}.{user}.{thread_id}",
        f"/archive/=disk:{archive}",
    ]
    assert ready.other_routes == (("/bucket/", "Bucket"),)
    assert "loading the awkward agent" in events.log
    assert [(it.tool_call_id, it.subagent, it.origin, it.outcome, landing(it)) for it in events.writes] == [
        (None, None, "import", "ok", "store:boot started"),
        (None, None, "import", "ok", "disk /boot.log"),
        ("edit", None, "call", "ok", "store:users.alice.memories /prefs.md"),
        ("state", None, "call", "ok", "state /a.md"),
        ("disk", None, "call", "ok", "disk /report.md"),
        ("mine", None, "call", "ok", "store:helper.ada.t1 /x.md"),
        ("archive", None, "call", "ok", "disk /2024.txt"),
        ("bucket", None, "call", "ok", "other"),
        ("denied", None, "call", "refused", "store:users.alice.memories /policy.md"),
        ("expired", None, "call", "ok", "store:users.alice.memories /old.md"),
        ("reader", "reader", "call", "ok", "state /r.md"),
        ("writer", "writer", "call", "ok", "store:users.alice.memories /w.md"),
        ("inner", "writer", "call", "ok", "disk /w.txt"),
        ("first", None, "call", "ok", "disk /notes/a.txt"),
        ("first", None, "call", "ok", "disk /notes/b.txt"),
        ("first", None, "call", "ok", "disk /one.txt"),
        ("second", None, "call", "ok", "disk /keep.txt"),
        ("second", None, "call", "ok", "disk /one.txt"),
        *(("remember", None, "call", "ok", f"store:facts.alice {key}") for key in ("official", "local", "third")),
        ("download", None, "eviction", "ok", "disk /large_tool_results/download"),
        *([("misbehave", None, "outside", "refused", "disk")] * (2 if level == "none" else 1)),
        ("misbehave", None, "call", "refused", "other"),
        ("misbehave", None, "call", "ok", "other"),
        *([] if level == "none" else [("misbehave", None, "outside", "ok", "disk")]),
    ]
    changes = [(it.before.data, it.after.data) for name in ("edit", "first", "second") for it in events.by(name)]
    assert changes == [
        (b"Long answers.\n", b"Short answers.\n"),
        (b"notes/a.txt\n", None),
        (b"notes/b.txt\n", b"new\n"),
        (None, b"1\n"),
        (b"keep.txt\n", b"keep.txt\n2\n"),
        (b"1\n", None),
    ]
    assert events.by("archive")[0].address == DiskAddress(str(archive), "/2024.txt")
    assert events.by("edit")[0].route == ready.routes[2]
    assert str(outside) in [it.path for it in events.by("misbehave")]
    assert events.call("misbehave").result.startswith("['no token', '', ")
    assert events.call("recall").result == (
        "['/prefs.md', '/w.md'] in [('boot',), ('facts',), ('filesystem',), ('helper',), ('users',)]"
    )


@pytest.fixture(scope="session")
def old_python():
    """This environment with an older deepagents in front of it. It is kept from one test run to the next."""
    release = cache_folder() / f"deepagents-{OLD_RELEASE}"
    folder = cache_folder() / f"with-{release.name}-{sys.version_info.minor}"
    subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", folder], check=True)
    if not release.exists():
        fresh = release.with_name(f"{release.name}.part")
        shutil.rmtree(fresh, ignore_errors=True)
        subprocess.run([sys.executable, "-m", "venv", "--upgrade", folder], check=True)
        install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", fresh, f"deepagents=={OLD_RELEASE}"]
        subprocess.run([folder / PYTHON_IN_VENV, *install], check=True)
        fresh.rename(release)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "libraries.pth").write_text(f"{release}\n{sysconfig.get_path('purelib')}\n")
    return folder


def test_tutorial_agents_on_an_older_release(production, tmp_path, old_python):
    project = tmp_path / "project"
    file = install_agent("tutorial.py", project, POSTGRES=production.store_source, WORKSPACE=production.workspace)
    (project / ".venv").symlink_to(old_python)
    before = fingerprint(production.sources)
    calls = (
        write("/a.md", "a"),
        write("/memories/m.md", "m"),
        edit("/memories/old.md", "before", "then"),
        task("general-purpose", write("/workspace/w.md", "w"), write("/b.md", "b")),
        write("/a.md", "again"),
        write("/memories/m.md", "m", identity=Identity(assistant_id="helper")),
    )

    events = run(*calls, agent=api.find_agent(None, f"{file}:agent"), sources=production.sources)

    events.assert_clean()
    ready = events.of(Ready)[0]
    assert (ready.interpreter.deepagents, ready.interpreter.found) == (OLD_RELEASE, "the project's .venv")
    assert list(map(str, ready.routes)) == [
        "/=state",
        "/memories/=store:filesystem",
        f"/workspace/=disk:{production.workspace}",
    ]
    assert [(it.outcome, it.subagent, landing(it)) for it in events.writes] == [
        ("ok", None, "state /a.md"),
        ("ok", None, "store:filesystem /m.md"),
        ("ok", None, "store:filesystem /old.md"),
        ("ok", "general-purpose", "disk /w.md"),
        ("ok", "general-purpose", "state /b.md"),
        ("error", None, "state /a.md"),
        ("ok", None, "store:helper.filesystem /m.md"),
    ]
    assert events.writes[2].after.data == b"From then."

    rerouted = (parse_route("/memories/=store:moved"),)
    events = run(
        *calls[:2], agent=api.find_agent(None, f"{file}:all_in_store"), sources=production.sources, routes=rerouted
    )
    events.assert_clean()
    assert list(map(landing, events.writes)) == ["store:filesystem /a.md", "store:moved /m.md"]
    assert fingerprint(production.sources) == before


FACTORIES = """
from contextlib import asynccontextmanager

from deepagents import create_deep_agent
from deepagents.backends import StoreBackend
from deepagents.middleware.summarization import SummarizationMiddleware
from langchain.agents.middleware import wrap_tool_call
from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.postgres.aio import AsyncPostgresStore

model = FakeListChatModel(responses=[])


@asynccontextmanager
async def served(config):
    url, team = "postgresql://127.0.0.1:9/none", config["configurable"]["team"]
    pooled = AsyncPostgresStore.from_conn_string(url, pool_config={"min_size": 1})
    async with pooled as store, AsyncPostgresSaver.from_conn_string(url) as saver:
        await store.setup()
        await saver.setup()
        backend = StoreBackend(store=store, namespace=lambda _: ("teams", team))
        yield create_deep_agent(model, backend=backend, checkpointer=saver)


def plain():
    @wrap_tool_call
    def only_sync(request, handler):
        return handler(request)

    class Eager(SummarizationMiddleware):
        pass

    backend = StoreBackend(namespace=lambda _: ("all",))
    eager = Eager(model, backend=backend, trigger=("messages", 4), keep=("messages", 2))
    return create_deep_agent(model, backend=backend, middleware=[only_sync, eager])
"""


def test_an_async_factory_is_called_again_for_another_config(tmp_path):
    calls = [write("/a.md", "a", identity=Identity(context={"team": team})) for team in ("red", "blue")]
    events = run(*calls, agent=agent_from(tmp_path, FACTORIES, "served"))
    events.assert_clean()
    assert list(map(landing, events.writes)) == ["store:teams.red /a.md", "store:teams.blue /a.md"]
    assert [str(ready.routes[0]) for ready in events.of(Ready)] == ["/=store:teams.red", "/=store:teams.blue"]


def test_sync_only_middleware_runs_and_a_summary_belongs_to_no_call(tmp_path):
    events = run(*(write(f"/{name}.md", name) for name in "abc"), agent=agent_from(tmp_path, FACTORIES, "plain"))
    events.assert_clean()
    assert [it.path for it in events.writes if it.origin == "call"] == ["/a.md", "/b.md", "/c.md"]
    summaries = [it for it in events.writes if it.origin != "call"]
    assert {(it.origin, it.tool_call_id, it.namespace) for it in summaries} == {("summary", None, ("all",))}
    assert summaries[0].path.startswith("/conversation_history/")
