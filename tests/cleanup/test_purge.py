import random
import time
from datetime import UTC, datetime, timedelta

import pytest

from inspector.api.cleanup import deleting
from inspector.api.cleanup.overview import expiry_overview
from inspector.cli import changing
from inspector.model.cleanup import Expired, OrphanedVectors, Ticks, WholeNamespace
from inspector.model.cleanup_rule import parse_rule
from inspector.model.errors import BadInputError, SourceError
from inspector.model.progress import reporting_to
from tests.cleanup.stores import delete
from tests.support.corpus import fingerprint
from tests.support.reading import opened
from tests.support.systems import posix_only


def test_purge_takes_what_sweep_ttl_takes_and_undo_restores_the_tables(ttl_bench, cli):
    chance = random.Random(4)
    for number in range(40):
        namespace = chance.choice(["users.a", "users.b.notes", "組織.x"])
        expires_in = chance.choice([None, -9000, -1, 1, 9000])
        ttl_bench.put(namespace, f"/{number}'\".md", "é\r\n" * number, expires_in=expires_in)
    original = ttl_bench.dump()

    purged = cli("purge", ttl_bench.source, "--yes", "--json").json
    left = ttl_bench.names()
    assert ttl_bench.names("store_vectors") == left
    undone = cli("undo", ttl_bench.source, "--id", purged["undo"], "--json").json

    assert undone == {"restored": purged["deleted"], "skipped": 0}
    assert ttl_bench.dump() == original
    assert ttl_bench.store.sweep_ttl() == purged["deleted"] == purged["matched"] > 0
    assert ttl_bench.names() == left


def test_without_yes_or_a_terminal_it_only_previews(ttl_bench, cli, inspector_home):
    ttl_bench.put("users.a", "/old.md", expires_in=-5)
    before = fingerprint([ttl_bench.source])
    listed = cli("purge", ttl_bench.source, input="y\n")
    assert "/old.md" in listed.stdout
    assert "Nothing was deleted" in listed.stdout
    assert cli("purge", ttl_bench.source, "--json").json == {"matched": 1, "deleted": 0, "skipped": 0, "undo": None}
    assert fingerprint([ttl_bench.source]) == before
    assert not list(inspector_home.rglob("*.undo"))


@pytest.mark.parametrize(("answer", "left"), [("y\n", 0), ("\n", 1), ("", 1)])
def test_a_terminal_is_asked(sqlite_bench, cli, monkeypatch, answer, left):
    monkeypatch.setattr(changing, "on_terminal", lambda: True)
    sqlite_bench.put("users.a", "/old.md", expires_in=-5)
    asked = cli("purge", sqlite_bench.source, input=answer).stderr
    assert "Delete 1 item" in asked
    assert sqlite_bench.source in asked
    assert len(sqlite_bench.names()) == left


def test_a_namespace_is_whole_labels_taken_literally(bench, cli):
    for namespace in ("user.1", "user.1.deep", "user.10", "user_1", "USER.1", "user.1-x", "user", "user.%"):
        bench.put(namespace, "/m.md")
    original, all_keys = bench.dump(), bench.names()
    purged = cli("purge", bench.source, "--namespace", "user.1", "--all", "--yes", "--json").json
    assert {namespace for namespace, _ in all_keys - bench.names()} == {"user.1", "user.1.deep"}
    cli("undo", bench.source, "--id", purged["undo"])
    assert bench.dump() == original


def test_age_and_saved_rules(bench, cli):
    for user in "ab":
        for kind, days in (("episodic", 6), ("episodic", 8), ("semantic", 8), ("semantic", 91), ("episodic2", 30)):
            bench.put(f"users.{user}.{kind}", f"/{days}", updated_ago=days)
    bench.put("users.episodic", "/99", updated_ago=99)
    assert cli("purge", bench.source, "--older-than", "7d", "--namespace", "users.a", "--json").json["matched"] == 4
    all_keys = bench.names()

    cli("rules", bench.source, "--add", "users.*.episodic=7d", "--add", "users.*.semantic=90d", "--add", "users=1d")
    rules = cli("rules", bench.source, "--remove", "users=24h", "--json").json
    assert [rule["older_than"] for rule in rules] == ["7d", "90d"]
    cli("purge", bench.source, "--saved-rules", "--yes")

    gone = {(f"users.{user}.{kind}", key) for user in "ab" for kind, key in (("episodic", "/8"), ("semantic", "/91"))}
    assert all_keys - bench.names() == gone


@pytest.mark.parametrize("zone", ["UTC", "Pacific/Kiritimati", "Etc/GMT+12"])
@posix_only("way to change a process's time zone")
def test_both_spellings_and_any_time_zone_agree(sqlite_bench, cli, zone):
    for minutes in (-2, 2):
        sqlite_bench.put("n", f"put{minutes}", expires_in=minutes, updated_ago=(60 - minutes) / 1440)
        sqlite_bench.put("n", f"renewed{minutes}", expires_in=0)
        renewed = f"{datetime.now(UTC) + timedelta(minutes=minutes):%Y-%m-%d %H:%M:%S}"
        sqlite_bench.sql("UPDATE store SET expires_at = ? WHERE key = ?", renewed, f"renewed{minutes}")
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            assert cli("purge", sqlite_bench.source, "--older-than", "1h", "--json").json["matched"] == 1
            cli("purge", sqlite_bench.source, "--yes")
    finally:
        time.tzset()
    assert sqlite_bench.names() == {("n", "put2"), ("n", "renewed2")}


def test_only_what_was_previewed_ticked_and_unchanged_goes(ttl_bench):
    for key in ("a-unticked", "gone", "renewed", "rewritten", "stale"):
        ttl_bench.put("n", key, expires_in=-5)
    with opened(ttl_bench.source) as sources:
        preview = deleting.preview(sources, Expired())
        assert [row.name for row in deleting.preview_rows(sources, preview.id, 1, 2).rows] == ["gone", "renewed"]
        ttl_bench.store.delete(("n",), "gone")
        ttl_bench.store.ttl_config = {"refresh_on_read": True}
        ttl_bench.store.get(("n",), "renewed", refresh_ttl=True)
        ttl_bench.sql("""UPDATE store SET value = '{"content": "new"}' WHERE key = 'rewritten'""")
        ttl_bench.put("n", "later", expires_in=-5)
        result = deleting.apply(sources, preview.id, Ticks(flipped=frozenset({0})))
    skipped = {entry.name: entry.reason for entry in result.skipped}
    assert skipped == {"gone": "gone", "renewed": "changed", "rewritten": "changed"}
    assert {key for _, key in ttl_bench.names()} == {"a-unticked", "renewed", "rewritten", "later"}


def test_stopping_leaves_an_exact_count(sqlite_bench, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 2)
    for number in range(6):
        sqlite_bench.put("n", str(number))
    with opened(sqlite_bench.source) as sources:
        preview = deleting.preview(sources, WholeNamespace(("n",)))
        with reporting_to(lambda progress: progress.done and deleting.stop(sources, preview.id)):
            outcome = deleting.apply(sources, preview.id, Ticks())
    assert (outcome.done, len(sqlite_bench.names())) == (2, 4)


def test_orphaned_embeddings_are_swept_and_restored(sqlite_bench, cli):
    for key, minutes in (("swept", -5), ("again", -5), ("live", 5)):
        sqlite_bench.put("n", key, expires_in=minutes)
    sqlite_bench.store.sweep_ttl()
    with opened(sqlite_bench.source) as sources:
        assert expiry_overview(sources).orphans == 2
        preview = deleting.preview(sources, OrphanedVectors())
        sqlite_bench.store.put(("n",), "again", {"content": "back"}, index=False)
        original = sqlite_bench.dump()
        result = deleting.apply(sources, preview.id, Ticks())
    assert (result.done, len(result.skipped)) == (1, 1)
    assert sqlite_bench.names("store_vectors") == sqlite_bench.names() == {("n", "again"), ("n", "live")}
    cli("undo", sqlite_bench.source, "--id", result.undo_id)
    assert sqlite_bench.dump() == original


def test_the_overview_counts_each_item_once(ttl_bench):
    for key, minutes in (("a", -1), ("b", 30), ("c", 3000), ("d", 20_000), ("e", None)):
        ttl_bench.put("users.a.notes", key, expires_in=minutes)
    ttl_bench.put("users", "own")
    ttl_bench.put("other", "x", expires_in=-1)
    with opened(ttl_bench.source) as sources:
        overview = expiry_overview(sources, ("users",))
        size = len(sources.store.get(("users", "a", "notes"), "a").raw)
    assert overview.schedule == (1, 1, 0, 1, 1, 0, 0)
    own, user = overview.children
    assert (own.namespace, own.no_ttl.items, own.has_children) == (("users",), 1, False)
    assert user == (("users", "a"), (1, size), (2, 2 * size), (1, size), (1, size), True)


def test_a_never_writable_connection_previews_but_refuses(bench):
    bench.put("n", "k")
    with opened(bench.source, never_writable=True) as sources:
        assert "never writable" in deleting.preview(sources, WholeNamespace(("n",))).refusal
        with pytest.raises(SourceError, match="never writable"):
            delete(sources, WholeNamespace(("n",)))
    assert bench.names() == {("n", "k")}


@pytest.mark.parametrize(
    "options",
    [
        ["--all"],
        ["--namespace", ""],
        ["--older-than", "7"],
        ["--older-than", ""],
        ["--older-than", "-1d"],
        ["--older-than", "1d", "--orphans"],
        ["--rule", "users.a*=7d"],
        ["--saved-rules"],
    ],
)
def test_bad_options_delete_nothing(sqlite_bench, cli, options):
    sqlite_bench.put("n", "k", expires_in=-1, updated_ago=99)
    result = cli("purge", sqlite_bench.source, "--yes", *options)
    assert (result.exit_code, result.stderr.count("\n"), len(sqlite_bench.names())) == (2, 1, 1)


def test_rules_read_back_as_written():
    chance = random.Random(1)
    for _ in range(200):
        pattern = ".".join(chance.choices(["*", "users", "a=b", "é"], k=chance.randint(1, 4)))
        rule = parse_rule(f"{pattern}={chance.randint(0, 5000)}{chance.choice('smhdw')}")
        assert parse_rule(str(rule)) == rule
    with pytest.raises(BadInputError):
        parse_rule("=7d")


def test_a_value_that_was_changed_behind_the_stores_back_is_skipped(bench):
    for key in "ab":
        bench.put("n", key, "text")
    with opened(bench.source) as sources:
        preview = deleting.preview(sources, WholeNamespace(("n",)))
        same_size = '{"content":"txet","encoding":"utf-8","title":"a"}'
        bench.sql(f"UPDATE {bench.table} SET value = ? WHERE key = 'a'", same_size)
        assert len(deleting.apply(sources, preview.id, Ticks()).skipped) == 1
    assert bench.names() == {("n", "a")}
