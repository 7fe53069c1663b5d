"""Adapters from other packages, found by entry point."""

import json
import subprocess
import sys

import pytest

from inspector.model.connection import Connection
from inspector.settings.addresses import locate, without_password
from inspector.settings.recent import add_recent, recent_connections
from tests.support.plug_ins import example, installed, toy_copy

FAULTY = """
ToyStore.faults = lambda self: [
    adapters.SourceFault("toy-worn", "warning", "The toy is worn.", adapters.Advice("Worn", "wear", "Play.", "Mend."))
]
"""
OPENS_FILES = """
ToyAdapter.recognises = lambda self, path: path.read_bytes().startswith(b'{"checkpoints"')
"""
BROKEN = {
    "No module named 'no_such_driver'": "import no_such_driver",
    "SyntaxError": "class",
    "SystemExit": "raise SystemExit(3)",
    "has no attribute": "pass",
    "not a subclass": "ToyAdapter = dict",
    "refused bad://me:••••••••@": example("python") + "ToyAdapter.open = lambda _, it: exit('refused ' + it.address)",
}


@pytest.fixture
def case(corpus):
    return corpus("composite")


def test_an_installed_adapter_opens_in_another_process(case, tmp_path, cli):
    address = toy_copy(*case.sources[:2], tmp_path / "toy.json")
    assert "toy:// addresses can't be opened" in cli("threads", address).stderr
    with installed(tmp_path):
        done = subprocess.run([sys.executable, "-m", "inspector", "threads", address, "--json"], capture_output=True)
    assert json.loads(done.stdout) == cli("threads", case.sources[0], "--json").json


def test_its_files_and_its_faults_are_its_own(case, tmp_path, cli):
    toy_copy(*case.sources[:2], tmp_path / "data")
    with installed(tmp_path, code=example("python") + FAULTY + OPENS_FILES):
        assert "The toy is worn." in cli("doctor", tmp_path / "data").stdout


@pytest.mark.parametrize("password", ["hunter2", "a/b?c", "p@ss"])
def test_its_password_is_never_shown_or_saved(tmp_path, password):
    address = f' URL="TOY+tls://me:{password}@db:7/main?x=1" '
    with installed(tmp_path):
        location = locate(address)
        assert (location.password, location.label, location.has_login) == (password, "db:7/main", True)
        assert without_password(address) == location.account == "toy+tls://me@db:7/main?x=1"
        assert without_password("toy://me:${SECRET}@db") == "toy://me:${SECRET}@db"


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_adapter_is_named_and_spoils_nothing_else(case, tmp_path, cli, cause):
    address = toy_copy(*case.sources[:2], tmp_path / "toy.json")
    with installed(tmp_path), installed(tmp_path, "bad", BROKEN[cause]):
        failed = cli("threads", "bad://me:hunter2@db/main")
        assert failed.exit_code and cause in failed.stderr and "bad-adapter" in failed.stderr
        assert "hunter2" not in failed.stderr
        assert cli("threads", address, "--json").json == cli("threads", case.sources[0], "--json").json


def test_the_recent_list_outlives_an_adapter(case, tmp_path):
    add_recent(Connection(tuple(case.sources)))
    with installed(tmp_path):
        add_recent(Connection(("toy://db",)))
    with installed(tmp_path, "bad", "import no_such_driver", scheme="toy"):
        assert [recent.connection.sources for recent in recent_connections()] == [tuple(case.sources)]


def test_a_scheme_has_one_owner(tmp_path, cli):
    with installed(tmp_path), installed(tmp_path, "twin", scheme="toy"), installed(tmp_path, "pg", scheme="postgresql"):
        assert "all but one of toy-adapter, twin-adapter" in cli("threads", "toy://db").stderr
        assert locate("postgresql://db/agents").label == "agents on db"


def test_an_address_is_read_without_its_driver_or_a_look_at_other_packages():
    code = (
        "import sys; from inspector.settings.addresses import locate;"
        " [locate(it).label for it in ('postgresql://db/a', 'http://localhost:1', 'a.db')];"
        " print({'psycopg', 'httpx', 'sqlite3', 'importlib.metadata'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
