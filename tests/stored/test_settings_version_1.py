"""The settings folder of format version 1. Never regenerate these files."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import keyring
import pytest

from inspector.model.connection import Connection
from inspector.settings import passwords
from inspector.settings.addresses import locate
from inspector.settings.folders import config_folder
from inspector.settings.recent import recent_connections
from inspector.settings.routes import load_routes

SAVED = Path(__file__).with_name("1")
DATABASE = "postgresql://agent@db.example.com:5432/agent"


@pytest.fixture(autouse=True)
def settings_folder(inspector_home):
    shutil.copytree(SAVED, config_folder(), dirs_exist_ok=True)


def test_kept_routes_are_found_by_their_sources_whatever_the_password():
    state, memories, workspace = load_routes(Connection((DATABASE.replace("@", ":other@"),), schema="app"))
    assert (str(state), str(workspace)) == ("/=state", "/workspace/=disk:/projects/agent/workspace")
    assert str(memories) == "/memories/=store:users.{user}.memories"
    assert memories.namespace_for({"user_id": "alice"}) == ("users", "alice", "memories")


def test_the_recent_list():
    saved, typed = recent_connections()
    assert saved.opened_at == datetime(2026, 12, 29, 3, 51, 3, 599344, UTC)
    file = "/projects/agent/production.toml"
    assert saved.connection == Connection(
        (DATABASE,), "app", name="Production", colour="red", never_writable=True, file=file
    )
    assert [Path(source).name for source in typed.connection.sources] == ["checkpoints.sqlite", "store.sqlite"]
    assert [*map(str, typed.connection.routes)] == ["/m/=store:a.b"]


def test_a_password_in_the_keyring_is_found_by_its_marker(monkeypatch):
    kept = {("memory-inspector", "password for agent@db.example.com:5432/agent"): "secret"}
    monkeypatch.setattr(keyring, "get_password", lambda *name: kept.get(name))
    assert passwords.recall("password", locate(DATABASE)) == "secret"
