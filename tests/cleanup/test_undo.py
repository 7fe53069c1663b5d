import os
import shutil
import time
from pathlib import Path

from inspector.cleanup.undo_file import UndoFile, undo_path
from tests.cleanup.stores import dump
from tests.support.agents import Agent, write
from tests.support.systems import is_private, needs_links


def purge(cli, bench, *options):
    return cli("purge", bench.source, "--namespace", "n", "--all", "--yes", "--json", *options).json["undo"]


def test_undo_never_overwrites_a_newer_row(bench, cli):
    for key in "ab":
        bench.put("n", key, "old")
    change = purge(cli, bench)
    bench.put("n", "a", "newer")
    result = cli("undo", bench.source, "--id", change, "--json")
    assert result.json == {"restored": 1, "skipped": 1}
    assert "Skipped n a" in result.stderr
    assert [bench.store.get(("n",), key).value["content"] for key in "ab"] == ["newer", "old"]
    assert cli("changes", bench.source, "--json").json[0]["status"] == "partly undone"

    # A second undo tries only what the first left, so it revives nothing that was deleted since.
    for key in "ab":
        bench.store.delete(("n",), key)
    assert cli("undo", bench.source, "--id", change, "--json").json == {"restored": 1, "skipped": 1}
    assert bench.names() == {("n", "a")}
    assert cli("changes", "--json").json[0]["status"] == "undone"


def test_odd_storage_types_and_extra_columns_come_back(sqlite_bench, cli):
    sqlite_bench.sql('ALTER TABLE store ADD COLUMN "my ""note"""')
    rows = [
        "'{}', 1, 2.5, NULL, 3, x'00'",
        "x'7b7d', '', '', 'never', 0.4, 1.0",
        "CAST(x'ff00fe' AS TEXT), 0, 0, 0, 0, 1",
    ]
    for number, row in enumerate(rows):
        sqlite_bench.sql(f"INSERT INTO store VALUES ('n', 'k' || char(0) || {number}, {row})")
    sqlite_bench.put("z", "kept")
    original, places = sqlite_bench.dump(), sqlite_bench.sql("SELECT rowid, key FROM store ORDER BY 1")
    change = purge(cli, sqlite_bench)
    assert sqlite_bench.names() == {("z", "kept")}
    cli("undo", sqlite_bench.source, "--id", change)
    assert sqlite_bench.dump() == original
    assert sqlite_bench.sql("SELECT rowid, key FROM store ORDER BY 1") == places


def test_postgres_values_come_back_whatever_the_server_settings(postgres_bench, cli):
    name = postgres_bench.sql("SELECT current_database()")[0][0]
    postgres_bench.sql("ALTER TABLE store ADD tags text[], ADD size int GENERATED ALWAYS AS (length(key)) STORED")
    value = '{"n": 1.10000000000000000000001}'
    postgres_bench.sql("INSERT INTO store (prefix, key, value, tags) VALUES ('n', 'k', ?, '{a,NULL}')", value)
    postgres_bench.sql(
        f"ALTER DATABASE {name} SET DateStyle = 'SQL, DMY'; ALTER DATABASE {name} SET TimeZone = 'Asia/Kolkata'"
    )
    original = postgres_bench.dump()
    assert cli("undo", postgres_bench.source, "--id", purge(cli, postgres_bench), "--json").json["restored"] == 1
    assert postgres_bench.dump() == original


def test_undo_can_renew(ttl_bench, cli):
    ttl_bench.put("n", "k", expires_in=-5)
    assert "--renew" in cli("undo", ttl_bench.source, "--id", purge(cli, ttl_bench)).stderr
    cli("undo", ttl_bench.source, "--id", purge(cli, ttl_bench), "--renew")
    assert (ttl_bench.store.sweep_ttl(), ttl_bench.names()) == (0, {("n", "k")})


@needs_links
def test_undo_refuses_another_sqlite_file_but_follows_a_link(sqlite_bench, cli, tmp_path):
    sqlite_bench.put("n", "k")
    change = purge(cli, sqlite_bench)
    other = shutil.copy(sqlite_bench.source, tmp_path / "other.sqlite")
    refused = cli("undo", other, "--id", change)
    assert (refused.exit_code, dump(str(other))["store"]) == (2, [])
    assert "different database" in refused.stderr
    (tmp_path / "link").symlink_to(sqlite_bench.source)
    assert cli("undo", tmp_path / "link", "--id", change, "--json").json["restored"] == 1


def test_undo_refuses_another_postgres_database(postgres_bench, postgres_server, cli):
    postgres_bench.put("n", "k")
    change = purge(cli, postgres_bench)
    other = postgres_server.create_database()
    with type(postgres_bench.store).from_conn_string(other) as store:
        store.setup()
    assert "different database" in cli("undo", other, "--id", change).stderr
    assert postgres_server.password.encode() not in undo_path(change).read_bytes()


def test_undo_files_are_private_versioned_and_dropped_in_time(sqlite_bench, cli):
    sqlite_bench.put("n", "k")
    change = purge(cli, sqlite_bench)
    path = undo_path(change)
    assert is_private(path)

    whole = path.read_bytes()
    for spoiled, said in (
        (whole.replace(b"undo 3\n", b"undo 4\n"), "newer"),
        (whole.replace(b"text", b"txet"), "damaged"),
    ):
        path.write_bytes(spoiled)
        assert said in cli("undo", sqlite_bench.source, "--id", change).stderr
    assert "There is no change" in cli("undo", sqlite_bench.source, "--id", f"../undo/{change}").stderr
    assert not sqlite_bench.names()

    path.write_bytes(whole)
    os.utime(path, (time.time() - 29 * 86_400,) * 2)
    assert len(cli("changes", "--json").json) == 1
    assert cli("changes", "--keep-days", 28, "--json").json == []
    assert not path.exists()


def test_an_erasure_keeps_nothing_and_names_earlier_undo_files(sqlite_bench, cli, inspector_home):
    sqlite_bench.put("n", "k", "a private matter")
    earlier = purge(cli, sqlite_bench)
    cli("undo", sqlite_bench.source, "--id", earlier)
    erased = cli("purge", sqlite_bench.source, "--namespace", "n", "--key", "k", "--no-undo", "--yes", "--json")
    assert (erased.json["deleted"], erased.json["undo"]) == (1, None)
    assert f"survives in change {earlier}" in erased.stderr

    (erasure,) = cli("changes", "--forget", earlier, "--json").json
    assert erasure["status"] == "no undo"
    assert cli("undo", sqlite_bench.source, "--id", erasure["id"]).exit_code == 2
    for file in (Path(sqlite_bench.source), *inspector_home.rglob("*.undo")):
        assert b"a private matter" not in file.read_bytes()


def test_threads_that_loaded_a_deleted_memory_are_named(storage, cli):
    agent = Agent(storage, memory=["/memories/AGENTS.md"])
    for user in ("alice", "bob"):
        agent.run(write("/memories/AGENTS.md", f"About {user}"), thread=f"{user}-wrote", user_id=user)
        agent.run(thread=f"{user}-loaded", user_id=user)
    said = cli("purge", *storage.sources, "--namespace", "users.alice", "--all", "--yes").stderr
    assert [line.split()[5] for line in said.splitlines() if "survives" in line] == ["alice-loaded:"]


def test_a_shared_memory_survives_in_every_users_threads(sqlite_storage, cli):
    routes = {"/memories/": "store:users.{user_id}", "/team/": "store:teams.red"}
    agent = Agent(sqlite_storage, routes, memory=["/team/rules.md"])
    agent.run(write("/team/rules.md", "Be brief."), write("/memories/own.md", "Hers."), thread="wrote")
    agent.run(thread="loaded")
    said = cli("purge", *sqlite_storage.sources, "--namespace", "teams", "--all", "--yes").stderr
    assert "teams.red /rules.md survives in thread loaded" in said


def test_a_spoiled_length_is_not_taken_for_a_crash(sqlite_bench, cli, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 1)
    for key in "abc":
        sqlite_bench.put("n", key)
    change = purge(cli, sqlite_bench)
    with UndoFile.open(change) as undo:
        lengths = [frame.start - 8 for frame in undo.frames[:-1]]
    whole = undo_path(change).read_bytes()
    for at in lengths:
        spoiled = whole[:at] + b"\1" + whole[at + 1 :]
        undo_path(change).write_bytes(spoiled)
        assert "damaged" in cli("undo", sqlite_bench.source, "--id", change).stderr
        assert undo_path(change).read_bytes() == spoiled


def test_a_row_whose_key_is_not_text_is_not_called_deleted(sqlite_bench, cli):
    sqlite_bench.sql("INSERT INTO store (prefix, key, value) VALUES ('n', CAST(x'ff' AS TEXT), '{}')")
    result = cli("purge", sqlite_bench.source, "--namespace", "n", "--all", "--yes", "--json")
    assert (result.json["skipped"], "not UTF-8" in result.stderr) == (1, True)
