"""Whatever a script, a connection or a settings file holds, the answer is a usable value or one clear error."""

import json
import pickle
import random
import tomllib
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
import tomli_w

from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, InspectorError
from inspector.sandbox.scripts import load_script
from inspector.settings import cleanup, dismissed, recent, routes
from inspector.settings.addresses import locate
from inspector.settings.connections import from_document, load_connection, to_document
from inspector.settings.folders import config_folder, resource
from inspector.settings.langgraph_config import read_config
from tests.support.mutating import ROUNDS, mutated, reshaped

CONNECTION = b"""\
version = 1
name = "n"
colour = "red"
never_writable = true
sources = ["a.db", "disk:w", "postgresql://me@db.invalid:1/app?schema=s", "host=db.invalid",
  "http://a.invalid", "env:A"]
cleanup_rules = ["users.*=7d"]
env_file = ".env"
agent = "agent.py:graph"

[routes]
"/m/" = "store:users.{user_id}"
"/w/" = "disk:w"
"""
SCRIPTS = [path.read_bytes() for path in sorted(resource("scripts").rglob("*.toml"))]
ODDITIES = (
    *("", " ", "\0", "a\0b", "~nobody-here/x", "~\0", "disk:~\0", "disk:\0", "store:", "store:.", "${A}", "x" * 5000),
    *(
        "http://[",
        "postgres://[",
        "sqlite://",
        "file:",
        "a=b",
        "call",
        "routes",
        "version",
        "edit",
        "0001-01-01T00:00+09:00",
    ),
    *(0, -1, 2, 10**30, 1.5, float("nan"), float("inf"), True, [], {}),
)
WORDS = (
    b"\n",
    b"[",
    b"]]",
    b'"',
    b"'''",
    b"\\u0000",
    b"=",
    b".",
    b"#",
    b"9" * 5000,
    b"[" * 500,
    b"a." * 600,
    b"~",
    b"@",
)


def check_script(path):
    try:
        script = load_script(str(path))
    except BadInputError as error:
        assert path.name in str(error)
    else:
        assert len(pickle.loads(pickle.dumps(script)).calls) == len(script.calls)


def check_connection(path):
    """What loads can be shown, and be kept in the recent list without a change."""
    try:
        connection = load_connection(path)
    except BadInputError as error:
        assert path.name in str(error)
        return
    for location in map(locate, connection.sources):
        assert isinstance(location.label, str) and not location.password
    with suppress(BadInputError):
        assert replace(from_document(to_document(connection)), sources=()) == replace(connection, file=None, sources=())


@pytest.mark.parametrize(
    ("check", "samples"), [(check_script, SCRIPTS), (check_connection, [CONNECTION])], ids=["script", "connection"]
)
def test_any_toml_file(tmp_path, check, samples):
    chance, path = random.Random(ROUNDS), tmp_path / "typed.toml"
    documents = [tomllib.loads(sample.decode()) for sample in samples]
    for _ in range(ROUNDS // 10):
        path.write_bytes(mutated(chance, samples, WORDS))
        check(path)
        if isinstance(document := reshaped(chance, chance.choice(documents), (*ODDITIES, date.min)), dict):
            path.write_bytes(tomli_w.dumps(document).encode())
            check(path)


@pytest.mark.parametrize("load", [load_connection, lambda path: load_script(str(path))], ids=["connection", "script"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("version = " + "9" * 5000, "not valid TOML"),
        ("a = " + "[" * 5000, "nested"),
        ("version = 1\ncontext." + "a." * 400 + "a = 1", "nested"),
    ],
    ids=["digits", "brackets", "dots"],
)
def test_what_is_past_the_parser(tmp_path, load, text, said):
    (tmp_path / "typed.toml").write_text(text)
    with pytest.raises(BadInputError, match=said):
        load(tmp_path / "typed.toml")


def test_a_script_in_nobodys_home_is_not_found():
    with pytest.raises(BadInputError, match="There is no script"):
        load_script("~nobody-here/script.toml")


def test_any_json_file(tmp_path):
    (tmp_path / "c.toml").write_bytes(CONNECTION)
    connection, config = load_connection(tmp_path / "c.toml"), config_folder() / "langgraph.json"
    recent.add_recent(connection)
    routes.save_routes(connection, connection.routes)
    cleanup.save_settings(cleanup.CleanupSettings(7, {"store": connection.cleanup_rules}))
    dismissed.save_dismissed(["mark"])
    config.write_text(json.dumps({"graphs": {"a": "a.py:g", "b": {"path": "b"}}, "env": ".env", "dependencies": ["."]}))

    def use_recent():
        for entry in recent.recent_connections():
            assert all(type(source) is str for source in entry.connection.sources)
            assert entry.connection.file is None or Path(entry.connection.file)
        recent.add_recent(Connection(("b.db",)))
        assert recent.recent_connections()[0].connection.sources[0].endswith("b.db")

    uses = {
        "recent": use_recent,
        "cleanup": lambda: cleanup.load_settings().keep_days * 86_400,
        "dismissed": dismissed.load_dismissed,
        "langgraph": lambda: read_config(config),
    }
    chance = random.Random(ROUNDS)
    for path in sorted(config_folder().rglob("*.json")):
        whole = path.read_bytes()
        for _ in range(ROUNDS // 40):
            odd = json.dumps(reshaped(chance, json.loads(whole), (*ODDITIES, None))).encode()
            for data in (odd, mutated(chance, [whole], WORDS)):
                path.write_bytes(data)
                try:
                    uses.get(path.stem, lambda: routes.load_routes(connection))()
                except InspectorError as error:
                    assert path.name in str(error)
