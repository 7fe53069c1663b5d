import codecs
import json
import shutil
from dataclasses import replace
from urllib.parse import urlsplit

import keyring
import pytest
from keyring.backend import KeyringBackend

from inspector.api.connections import forget_secrets, remember_secrets
from inspector.model.cleanup_rule import parse_rule
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.model.routes import parse_route
from inspector.settings import passwords
from inspector.settings.addresses import locate
from inspector.settings.connections import expand_saved, load_connection, save_connection
from inspector.settings.recent import add_recent, recent_connections, remove_recent
from inspector.sources.opening import open_sources

TEXT = """\
version = 1
name = "生产"

sources = [
  "checkpoints.sqlite",
  "store.sqlite",
]

[routes]
"/w/" = "disk:workspace"
"""


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


@pytest.fixture
def vault():
    before = keyring.get_keyring()
    keyring.set_keyring(made := MemoryKeyring())
    yield made
    keyring.set_keyring(before)


def test_everything_but_secrets_is_saved_and_the_folder_can_move(tmp_path):
    def connection(folder, password):
        return Connection(
            (str(folder / "a b.db"), f"disk:{folder / 'w'}", f"postgresql://me{password}@db.invalid/app", "env:DB"),
            schema="tenant",
            store_table="kv",
            routes=(parse_route("/m/=store:users.{user_id}"), parse_route(f"/x/=disk:{folder / 'x'}")),
            name='The "real" one',
            colour="#aabbcc",
            never_writable=True,
            cleanup_rules=(parse_rule("users.*.episodic=7d"),),
            api_key_env="KEY",
            env_file=str(folder / ".env"),
            project=str(folder),
            agent=str(folder / "agent.py:graph"),
            python=str(folder / ".venv/bin/python"),
            file=str(folder / "c.toml"),
        )

    first, moved = tmp_path / "first", tmp_path / "moved"
    save_connection(replace(connection(first, ":hunter2"), aes_key="hunter2", api_key="hunter2"), first / "c.toml")
    assert "hunter2" not in (first / "c.toml").read_text()
    shutil.move(first, moved)
    assert load_connection(moved / "c.toml") == connection(moved, "")
    beside = Connection((str(moved / "c.toml"),), schema="other", never_writable=False)
    assert expand_saved(beside) == replace(connection(moved, ""), schema="other")


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        ("\n\n" + TEXT.replace("\n", "  \n\n").rstrip()).encode(),
    ],
)
def test_any_command_takes_the_file_however_it_was_saved(cli, corpus, data):
    file = corpus("composite").folder / "team.toml"
    file.write_bytes(data)
    assert [row["place"] for row in cli("check", file, "--json").json] == ["state", "store", "disk"]
    assert len(cli("threads", file, "--json").json) == 3
    assert load_connection(file).name == "生产"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 3", "line 1: It has version 3"),
        ("version = 1", "", "not a saved connection"),
        ('"生产"', "生产", "line 2"),
        ("name =", "never_writeable =", "line 2: `never_writeable` is not known here; did you mean `never_writable`?"),
        ("name = ", "name =\u00a0", "line 2: TOML does not allow the character NO-BREAK SPACE"),
        ('"生产"', "“生产”", "line 2: TOML does not allow the character LEFT DOUBLE QUOTATION MARK"),
        ("name =", "never_writable =", "line 2: `never_writable` must be true or false"),
        ("name =", "colour =", "line 2: '生产' is not a colour"),
        ("name =", "api_key =", "line 2: `api_key` can't be kept"),
        ("store.sqlite", "postgres://me:hunter2@db.invalid/app", "line 6: A source holds a password"),
        ("store.sqlite", "team.toml", "line 6: A saved connection can't name another"),
        ("disk:workspace", "cloud", "line 10: The route"),
        ('workspace"', 'workspace"\nnever_writable = true', "line 11: `never_writable` is below [routes]"),
    ],
)
def test_a_wrong_line_is_named(cli, tmp_path, old, new, said):
    (tmp_path / "team.toml").write_text(TEXT.replace(old, new), "utf-8")
    result = cli("threads", tmp_path / "team.toml")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert said in result.stderr
    assert "hunter2" not in result.stderr


def test_saving_replaces_nothing_but_a_connection(cli, corpus, tmp_path):
    case = corpus("composite")
    before = case.fingerprint()
    (tmp_path / "pyproject.toml").write_text("[project]\n")
    for target in (tmp_path / "pyproject.toml", case.sources[0]):
        assert "was left alone" in cli("save", *case.sources, "--to", target).stderr
    assert (case.fingerprint(), (tmp_path / "pyproject.toml").read_text()) == (before, "[project]\n")


def test_never_writable_refuses_a_purge(cli, corpus, tmp_path):
    case = corpus("composite")
    before = case.fingerprint()
    assert cli("save", *case.sources, "--never-writable", "--to", tmp_path / "c.toml").exit_code == 0
    assert cli("purge", tmp_path / "c.toml", "--older-than", "0s", "--yes").exit_code == 2
    assert case.fingerprint() == before


def test_a_password_goes_to_the_keyring_for_its_own_address(cli, corpus, tmp_path, vault, inspector_home):
    url, file = corpus("pg-shallow").sources[0], tmp_path / "c.toml"
    assert "left out" in cli("save", url, "--to", file).stderr
    assert "wants a password" in cli("threads", file).stderr
    assert cli("save", url, "--to", file, "--keyring").exit_code == 0
    assert cli("threads", file, "--json").json == cli("threads", url, "--json").json
    stored = [file, *filter(lambda path: path.is_file(), inspector_home.rglob("*"))]
    assert all(urlsplit(url).password not in path.read_text() for path in stored)
    bare = load_connection(file).sources[0]
    for other in (bare.replace("127.0.0.1", "db.invalid"), f"{bare}?host=db.invalid", f"{bare}?hostaddr=192.0.2.1"):
        assert passwords.recall("password", locate(other)) is None
    with open_sources(Connection()) as sources:
        forget_secrets(sources, Connection((str(file),)))
    assert not vault.kept


def test_an_aes_key_is_remembered(cli, corpus, vault, monkeypatch):
    case = corpus("encrypted")
    monkeypatch.delenv("LANGGRAPH_AES_KEY")
    assert cli("check", *case.sources).exit_code == 2
    with open_sources(Connection()) as sources:
        remember_secrets(sources, Connection(tuple(case.sources), aes_key=case.env["LANGGRAPH_AES_KEY"]))
    assert cli("check", *case.sources).exit_code == 0


def test_the_recent_list(inspector_home):
    file = inspector_home / "config/recent.json"
    addresses = ["postgres://me:hunter2@a.invalid/x", "host=b.invalid password=hunter2", "https://me:hunter2@c.invalid"]
    for address in [*addresses, "postgres://a.invalid/x?password=hunter2", addresses[0]]:
        add_recent(Connection((address,), aes_key="hunter2", api_key="hunter2"))
    assert "hunter2" not in file.read_text()
    assert len(recent_connections()) == 4
    assert recent_connections()[0].connection == Connection(("postgresql://me@a.invalid/x",))
    remove_recent(recent_connections()[0])
    assert len(recent_connections()) == 3
    file.write_text("{damaged")
    assert recent_connections() == []
    file.write_text(json.dumps({"version": 2}))
    with pytest.raises(InspectorError, match="newer Memory Inspector"):
        add_recent(Connection((addresses[0],)))
    assert json.loads(file.read_text()) == {"version": 2}
