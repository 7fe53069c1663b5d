"""Fixtures for every test. The helpers behind them are documented in tests/support/."""

import json
import os
from dataclasses import dataclass, replace

import pytest
from click.testing import CliRunner

from tests.support.corpus import copy_case, needs_postgres
from tests.support.postgres import PostgresServer

# Set on import, since Qt and keyring each read theirs only once.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where Qt finds no font by itself offscreen
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["SYSTEMROOT"], "Fonts"))
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
for _name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
    os.environ[_name] = "false"
os.environ.pop("LANGGRAPH_AES_KEY", None)


@pytest.fixture(scope="session", autouse=True)
def _session_folders(request, tmp_path_factory):
    """Keep wider fixtures out of the user's folders too, and the sandbox's bytecode from run to run."""
    kept = getattr(request.config, "cache", None)
    cache = kept.mkdir("memory-inspector") if kept else tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMORY_INSPECTOR_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("MEMORY_INSPECTOR_CACHE", os.environ.get("MEMORY_INSPECTOR_CACHE") or str(cache))
        yield


@pytest.fixture(autouse=True)
def inspector_home(tmp_path_factory, monkeypatch):
    """The test's own settings folder, outside `tmp_path` so that it never shows up in a workspace."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MEMORY_INSPECTOR_HOME", str(home))
    return home


@pytest.fixture
def trusted_embedders(monkeypatch):
    """Where there is no OS sandbox, give the consent that a user would be asked for."""
    from inspector.sandbox.host import embedder

    if embedder.bubblewrap.probe().level == "none":
        plan = embedder._plan
        monkeypatch.setattr(embedder, "_plan", lambda given: plan(replace(given, allow_unprotected=True)))


@pytest.fixture(scope="session")
def postgres_server():
    """Shared by the tests of one process. A test that stops a server makes its own `PostgresServer`."""
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty UTF-8 database, as its superuser."""
    url = postgres_server.create_database()
    yield url
    postgres_server.drop_database(url)


@pytest.fixture(scope="session")
def mongodb_server():
    """Shared by the tests of one process."""
    from tests.support.mongodb import MongoServer

    with MongoServer() as server:
        yield server


@pytest.fixture
def mongodb_url(mongodb_server):
    """An empty database, as the administrator."""
    url = mongodb_server.create_database()
    yield url
    mongodb_server.drop_database(url)


@pytest.fixture(scope="session")
def agent_server(tmp_path_factory):
    """A real `langgraph dev`, shared by the tests of one process."""
    from tests.support.agent_server import AgentServer

    with AgentServer(tmp_path_factory.mktemp("agent-server")) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres", "postgres-kv"])
def storage(request, tmp_path):
    """A real saver, Store and workspace of each kind in turn."""
    from tests.support.agents import open_storage  # LangGraph takes seconds to import

    url = None if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with open_storage(request.param, tmp_path, url) as opened:
        yield opened


@pytest.fixture
def sqlite_storage(tmp_path):
    from tests.support.agents import open_storage

    with open_storage("sqlite", tmp_path) as opened:
        yield opened


@pytest.fixture
def corpus(request, tmp_path, monkeypatch):
    """`corpus(name)` gives a private copy of a case, and sets its environment variables."""

    def copy(name):
        case = copy_case(name, tmp_path, request.getfixturevalue("postgres_server") if needs_postgres(name) else None)
        for variable, value in case.env.items():
            monkeypatch.setenv(variable, value)
        return case

    return copy


@dataclass(frozen=True)
class CliResult:
    exit_code: int
    stdout: str
    stdout_bytes: bytes
    stderr: str

    @property
    def json(self):
        assert self.stdout, f"No output; exit {self.exit_code}: {self.stderr}"
        return json.loads(self.stdout)


@pytest.fixture
def cli():
    """`cli("threads", path, "--json")` runs a command in this process. An uncaught exception fails the test."""
    from inspector.cli import main

    def run(*arguments, input=None, env=None):
        done = CliRunner().invoke(main, [str(it) for it in arguments], input=input, env=env, catch_exceptions=False)
        return CliResult(done.exit_code, done.stdout, done.stdout_bytes, done.stderr)

    return run
