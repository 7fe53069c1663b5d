"""The window learns what an opening lacks from the error's kind, so that it works in any language."""

from types import SimpleNamespace

import pytest
from langgraph.store.postgres import PostgresStore

from inspector.api.connections import try_connection
from inspector.model.connection import Connection
from inspector.settings.addresses import locate
from inspector.settings.passwords import recall
from tests.support.reading import execute, opened, public_folder, without_root


@pytest.fixture(autouse=True)
def unknown_language(monkeypatch):
    monkeypatch.setattr("inspector.model.language._phrases", SimpleNamespace(get=lambda *_: "译"))


def trial(source):
    with opened() as nothing:
        return try_connection(nothing, Connection((source,)))


@pytest.mark.parametrize("password", [None, "wrong"])
def test_a_password_is_asked_for(postgres_url, password):
    wanted = trial(locate(postgres_url).with_password(password).source).wanted
    assert (wanted.kind, wanted.refused) == ("password", password is not None)


def test_a_schema_is_asked_for(postgres_url):
    with PostgresStore.from_conn_string(postgres_url) as store:
        store.setup()
    execute(postgres_url, "CREATE SCHEMA other; CREATE TABLE other.store (LIKE store)")
    found = trial(postgres_url)
    assert (found.error, found.choice, sorted(found.schemas)) == ("译", "schema", ["other", "public"])


def test_a_configuration_folder_that_is_closed_to_us_holds_no_secret(monkeypatch):
    with public_folder() as folder:
        monkeypatch.setattr("inspector.settings.passwords.config_folder", lambda: folder)
        folder.chmod(0)
        with without_root():
            found = recall("password", locate("postgresql://me@127.0.0.1/db"))
        folder.chmod(0o755)
    assert found is None
