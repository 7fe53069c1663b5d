"""Addresses, logins, finding the collections, and servers that are down, slow or refusing."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import dns.name
import dns.resolver
import pytest
from langgraph.checkpoint.mongodb import MongoDBSaver
from langgraph.store.mongodb import MongoDBStore

import inspector
from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, CancelledError, ChoiceError, SourceError
from inspector.model.secrets import mask_address
from inspector.settings.addresses import locate, without_password
from tests.settings.test_connections import vault  # noqa: F401
from tests.support.agents import Agent, Storage, write
from tests.support.mongodb import connected, dump
from tests.support.reading import opened


@pytest.mark.parametrize(
    ("pasted", "saved", "password", "label"),
    [
        ('MONGODB_URI="mongodb://me:p@s:w@db:1/app"', "mongodb://me@db:1/app", "p@s:w", "app on db:1"),
        ('mongosh "MongoDB+SRV://me:a%40b@c.test/?w=1"', "mongodb+srv://me@c.test/?w=1", "a@b", "c.test"),
        ("mongodb+srv://me:<db_password>@c.test/app", "mongodb+srv://me@c.test/app", None, "app on c.test"),
        ("mongodb://a:1,[::1]:2/app/?tls=true&amp;w=1", "mongodb://a:1,[::1]:2/app?tls=true&w=1", None, None),
        ("localhost:27017/app", "mongodb://localhost:27017/app", None, "app on localhost:27017"),
        ("mongodb://db?db_name=app", "mongodb://db/?db_name=app", None, "app on db"),
        ("mongodb://db/?tlsCertificateKeyFilePassword=hush&tls=true", "mongodb://db/?tls=true", "hush", "db"),
        ("mongodb://id:hush@db/?authMechanismProperties=AWS_SESSION_TOKEN:hush", "mongodb://id@db", "hush", "db"),
    ],
)
def test_addresses_as_people_paste_them(pasted, saved, password, label):
    location = locate(pasted)
    assert (location.kind, without_password(pasted), location.password) == ("mongodb", saved, password)
    assert locate(location.text) == location
    assert label in (None, location.label)
    assert "hush" not in mask_address(location.text)


@pytest.mark.parametrize("option", ["tls=yes", "tlsCAFile=/no/such.pem", "tlsCA=x", "connectTimeoutMS=soon"])
def test_a_wrong_option_is_refused_and_never_passed_over(mongodb_url, option):
    with pytest.raises(BadInputError, match=f"option {option.partition('=')[0]} "):
        opened(f"{mongodb_url}&{option}")


def test_another_drivers_option_is_ignored_with_a_warning(mongodb_url, store):
    with opened(f"{mongodb_url}&useNewUrlParser=true") as sources:
        assert sources.store and "useNewUrlParser" in sources.warnings[0]


def test_showing_an_address_imports_no_driver():
    code = "import sys; from inspector.settings.addresses import locate; import inspector.sources.opening;"
    code += "locate('mongodb://db/app').label; print({'pymongo', 'bson'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_password_is_asked_for_and_kept_only_in_the_keyring(mongodb_server, mongodb_url, store, vault, tmp_path, cli):  # noqa: F811
    url = mongodb_server.create_user(mongodb_url, "read", "p@ss:w%rd")
    bare = without_password(url)
    with pytest.raises(CredentialError, match="wants a password") as asked:
        opened(bare)
    assert (asked.value.source, asked.value.refused) == (bare, False)
    with pytest.raises(CredentialError, match=r"refused the password.*authSource=admin") as refused:
        opened(url.partition("?")[0])
    assert refused.value.refused and "w%" not in str(refused.value)
    with pytest.raises(SourceError, match="wants a login"):
        opened(f"mongodb://{url.rpartition('@')[2]}")
    assert cli("save", bare.replace("@", ":p@ss:w%rd@"), "--keyring", "--to", tmp_path / "c.toml").exit_code == 0
    assert "rd@" not in (tmp_path / "c.toml").read_text()
    assert cli("namespaces", tmp_path / "c.toml").exit_code == 0


def test_tls_is_verified(mongodb_server, mongodb_url, store):
    with opened(f"{mongodb_url}&tls=true&tlsCAFile={mongodb_server.certificate}") as sources:
        assert sources.store
    with pytest.raises(SourceError, match=r"TLS connection.*certificate"):
        opened(f"{mongodb_url}&tls=true&serverSelectionTimeoutMS=3000")


def test_an_srv_name_leads_to_its_hosts(mongodb_server, mongodb_url, store, monkeypatch):
    class Records(list):
        rrset = SimpleNamespace(ttl=600)

    def resolve(name, kind, **_):
        if name != "_mongodb._tcp.app.cluster.test":
            raise dns.resolver.NoAnswer if kind == "TXT" else dns.resolver.NXDOMAIN
        return Records([SimpleNamespace(target=dns.name.from_text("node.cluster.test"), port=mongodb_server.port)])

    look_up = socket.getaddrinfo
    monkeypatch.setattr(dns.resolver, "resolve", resolve)
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: look_up("127.0.0.1", *rest, **more))
    url = mongodb_url.replace(f"127.0.0.1:{mongodb_server.port}", "app.cluster.test").replace(":", "+srv:", 1)
    with opened(f"{url}&tlsCAFile={mongodb_server.certificate}") as sources:
        assert sources.store.label.endswith("on app.cluster.test")
    with pytest.raises(SourceError, match=r"does not exist.*check the address"):
        opened(url.replace("app.", "typo."))


@pytest.mark.parametrize(("listening", "said"), [(False, "check that it is running"), (True, "doesn't answer")])
def test_a_server_that_is_down_or_silent_is_named(listening, said, cli):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        done = cli("threads", f"mongodb://me:hush@127.0.0.1:{server.getsockname()[1]}/?serverSelectionTimeoutMS=1000")
    assert done.exit_code == 2 and said in done.stderr and "hush" not in done.stderr


@contextmanager
def failing(server, commands, **how):
    data = {"failCommands": commands, "appName": "memory-inspector", **how}
    server.client.admin.command("configureFailPoint", "failCommand", mode="alwaysOn", data=data)
    try:
        yield
    finally:
        server.client.admin.command("configureFailPoint", "failCommand", mode="off")


@pytest.mark.parametrize(("how", "said"), [({"errorCode": 50}, "too long"), ({"closeConnection": True}, "running")])
def test_a_failed_read_says_why_and_the_next_one_works(mongodb_server, mongodb_url, store, how, said):
    with opened(mongodb_url) as sources:
        with failing(mongodb_server, ["aggregate"], **how), pytest.raises(SourceError, match=said):
            sources.store.get(("a",), "k")
        assert sources.store.get(("a",), "k") is None


def test_a_cancelled_read_ends_on_the_server_too(mongodb_server, mongodb_url, store):
    def until_sleeping(wanted):
        stages = [{"$currentOp": {"allUsers": True}}, {"$match": {"command.sleep": 1}}]
        while bool(list(mongodb_server.client.admin.aggregate(stages))) != wanted:
            time.sleep(0.02)

    with opened(mongodb_server.create_user(mongodb_url, "read")) as sources:
        threading.Thread(target=lambda: (until_sleeping(True), sources.cancellation.request()), daemon=True).start()
        with pytest.raises(CancelledError):
            sources.store.server.command("admin", {"sleep": 1, "secs": 3600, "lock": "none"})
        until_sleeping(False)
        sources.cancellation.clear()
        assert sources.store.namespaces() == []


def test_an_account_of_another_database_is_told_its_role(mongodb_server, mongodb_url, store):
    other = mongodb_server.create_user(mongodb_server.create_database(), "read")
    with pytest.raises(SourceError, match="role read"):
        opened(urlsplit(other)._replace(path=urlsplit(mongodb_url).path).geturl())


def test_renamed_collections_are_found_and_several_must_be_chosen_from(mongodb_url, database, tmp_path):
    def fill(name):
        saver = MongoDBSaver(database.client, database.name, f"{name}_steps", f"changes_of_{name}")
        storage = Storage("mongodb", saver, MongoDBStore(database[f"{name}_memory"]), "", "", tmp_path)
        Agent(storage).run(write("/a.md", name), write("/memories/m.md", name))

    def seen(url, **options):
        with inspector.open(url, **options) as memory:
            return memory.file("t", "/a.md").data.decode(), next(memory.items()).data.decode()

    MongoDBSaver(database.client, database.name)
    database["orders"].insert_one({"key": 1, "thread_id": "t"})
    fill("one")
    assert seen(mongodb_url) == ("one", "one")
    fill("two")
    before = dump(mongodb_url)
    with pytest.raises(SourceError, match=r"checkpoint_collection_name=NAME.*'one_steps', 'two_steps'"):
        seen(mongodb_url)
    chosen = f"{mongodb_url}&checkpoint_collection_name=two_steps"
    with pytest.raises(ChoiceError, match="'one_memory', 'two_memory'"):
        seen(chosen)
    assert seen(chosen, store_table="one_memory") == ("two", "one")
    assert seen(f"{chosen}&collection_name=two_memory&writes_collection_name=changes_of_two") == ("two", "two")
    with pytest.raises(SourceError, match="no collection 'orders'"):
        seen(f"{chosen}&collection_name=orders")
    assert dump(mongodb_url) == before


def test_the_database_is_the_only_one_or_is_chosen_but_never_guessed(mongodb_server, mongodb_url, store):
    second = mongodb_server.create_database()
    names = [urlsplit(it).path[1:] for it in (mongodb_url, second)]
    reader = mongodb_server.create_user(mongodb_url, "read")
    bare = reader.replace(names[0], "")
    store.put(("a",), "k", {})
    with opened(bare) as sources:
        assert sources.store.label.startswith(names[0])
    with pytest.raises(ChoiceError, match=f"no LangGraph collections.*{names[0]}"):
        opened(second)
    with connected(second) as database:
        MongoDBStore(database["persistent-store"]).put(("b",), "k", {})
    mongodb_server.client.admin.command(
        "grantRolesToUser", urlsplit(reader).username, roles=[{"role": "read", "db": names[1]}]
    )
    with pytest.raises(ChoiceError, match="several databases"):
        opened(bare)
    with opened(bare, schema=names[1]) as sources:
        assert sources.store.get(("b",), "k")
    mongodb_server.drop_database(second)


def test_a_projects_env_file_and_code_lead_to_it(mongodb_url, store, tmp_path):
    (tmp_path / ".env").write_text(f'MONGODB_URI="{mongodb_url}"\n')
    code = "from langgraph.checkpoint.mongodb import MongoDBSaver\n"
    (tmp_path / "agent.py").write_text(f"{code}MongoDBSaver.from_conn_string('mongodb://me:hush@db.invalid/app')\n")
    with inspector.open(tmp_path) as memory:
        offered = [offer.source for offer in memory.project(tmp_path).offers if offer.kind == "url"]
    assert offered == ["env:MONGODB_URI", "mongodb://me@db.invalid/app"]
    with opened(offered[0], env_file=str(tmp_path / ".env")) as sources:
        assert sources.store
