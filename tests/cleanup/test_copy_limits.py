"""What a target Store can't hold is left out or named in the preview, and the rest arrives."""

import re
from datetime import UTC, datetime

import pytest
from langgraph.store.mongodb import MongoDBStore

import inspector
from inspector.model.errors import BadInputError
from tests.cleanup.stores import INDEX, open_bench
from tests.support.mongodb import connected


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch):
    """Counts must add up across pages."""
    monkeypatch.setattr("inspector.sources.writable.protocols._ITEMS_PER_PAGE", 1)


def counts(plan, *phrases):
    """The number at the end of the note with each phrase."""
    found = ([re.search(r"(-?\d+)\.$", note)[1] for note in plan.notes if phrase in note] for phrase in phrases)
    return [int(numbers[0]) if numbers else None for numbers in found]


def reasons(plan):
    return {row.key: row.reason for row in plan.rows if row.fate == "unfit"}


def test_names_and_values_that_postgres_cannot_hold_are_left_with_their_reason(other, postgres_bench):
    for key in ("fine", "nul\0key", "list", "broken", "bytes", "huge"):
        other.put("n", key)
    other.put("n.label", "below")
    other.sql("UPDATE store SET prefix = ? WHERE key = 'below'", "n.nul\0label")
    for key, value in (("list", b"[1]"), ("broken", b"{"), ("bytes", b'{"a": "\xff"}'), ("huge", b'{"a": 1e999}')):
        other.sql("UPDATE store SET value = ? WHERE key = ?", value, key)
    with inspector.open(other.source) as memory:
        plan = memory.copy("n", into=postgres_bench.source, move=True)
        said = {
            "nul\0key": "a character of its key",
            "below": "a character of its namespace",
            "list": "must be a JSON object",
            "broken": "not valid JSON",
            "bytes": "not UTF-8",
            "huge": "1e999",
        }
        assert {key: said[key] in reason for key, reason in reasons(plan).items()} == dict.fromkeys(said, True)
        done = plan.apply()
    assert (done.copied, done.skipped, postgres_bench.names()) == (1, 6, {("n", "fine")})
    assert {key for _, key in other.names()} == set(said)


@pytest.mark.parametrize(("labels", "cause"), [(("a.b",), "a dot within a label"), (("a", ""), "none may be empty")])
def test_a_namespace_that_the_target_cannot_spell_is_refused(sqlite_bench, labels, cause):
    sqlite_bench.put("n", "a")
    with inspector.open(sqlite_bench.source) as memory, pytest.raises(BadInputError, match=cause):
        memory.copy("n", labels)


def test_a_number_with_an_exponent_is_still_a_float_in_postgres(other, postgres_bench):
    other.store.put(("n",), "a", {"large": 1e21}, index=False)
    with inspector.open(other.source) as memory:
        memory.copy("n", into=postgres_bench.source).apply()
    assert repr(postgres_bench.store.get(("n",), "a").value) == "{'large': 1e+21}"


def test_what_becomes_of_each_ttl_is_counted(other, postgres_bench):
    for key, minutes in (("a", 1.5), ("b", 2.5), ("whole", 3), ("c", None), ("d", None), ("e", None)):
        other.put("n", key, expires_in=-5 if key in "ab" else 5)
        other.sql("UPDATE store SET ttl_minutes = ? WHERE key = ?", minutes, key)
    other.put("n", "lasting")
    other.sql("UPDATE store SET created_at = NULL WHERE key IN ('a', 'b')")
    phrases = "rounded up", "a read won't renew", "have expired", "the present time"
    with inspector.open(other.source) as memory:
        assert counts(memory.copy("n", into=postgres_bench.source), *phrases) == [2, 3, 2, 2]
        assert counts(memory.copy("n", "m"), *phrases) == [None, None, 2, 2]


def test_a_ttl_that_is_lost_and_one_that_the_source_cannot_tell_are_said(other, postgres_url, tmp_path):
    for key in "abc":
        other.store.put(("n",), key, {"a": "x", "b": "y"}, index=["a", "b"], ttl=None if key == "c" else 5)
    with open_bench("postgres-kv", tmp_path, postgres_url, INDEX) as bare:
        with inspector.open(other.source) as memory:
            plan = memory.copy("n", into=bare.source)
            assert counts(plan, "lose their TTL", "only one of their vectors") == [2, 3]
            assert "tells no TTLs" not in " ".join(plan.notes)
            plan.apply()
        with inspector.open(bare.source) as memory:
            assert "tells no TTLs" in " ".join(memory.copy("n", "m", into=other.source).notes)


def test_what_becomes_of_the_vectors_is_counted(sqlite_bench, other):
    for key in "abc":
        sqlite_bench.store.put(("n",), key, {"content": "new"}, index=False)
    for key in "de":
        sqlite_bench.put("n", key, "new")
    for key in "abd":
        other.put("n", key, "old")
    other.store.put(("n",), "c", {"content": "old"}, index=False)
    with inspector.open(sqlite_bench.source) as memory:
        plan = memory.copy("n", into=other.source, overwrite=True)
        assert counts(plan, "without a vector in the source", "have vectors now", "lose vectors") == [3, 2, None]
        assert "No Store records its embedding model" in " ".join(plan.notes)
        plan.apply()
    assert other.names("store_vectors") == {("n", "d"), ("n", "e")}


def test_vectors_of_another_size_are_not_mixed_in(sqlite_bench, tmp_path):
    (tmp_path / "wide").mkdir()
    index = INDEX | {"dims": 4, "embed": lambda texts: [[1.0] * 4 for _ in texts]}
    with open_bench("sqlite", tmp_path / "wide", index=index) as wide, inspector.open(sqlite_bench.source) as memory:
        wide.put("theirs", "a")
        sqlite_bench.put("n", "a")
        plan = memory.copy("n", into=wide.source)
        assert counts(plan, "the target's have 4 numbers") == [1]
        assert (plan.apply().copied, wide.names("store_vectors")) == (1, {("theirs", "a")})


def test_an_import_over_the_same_values_keeps_their_vectors(sqlite_bench, tmp_path):
    for key in ("same", "changed"):
        sqlite_bench.put("n", key)
    with inspector.open(sqlite_bench.source) as memory:
        export = memory.export(tmp_path / "backup.jsonl", namespace=()).to
    sqlite_bench.put("n", "changed", "since")
    with inspector.open(export) as memory:
        assert memory.copy("n", into=sqlite_bench.source, overwrite=True).apply().copied == 2
    assert sqlite_bench.names("store_vectors") == {("n", "same")}


def test_nothing_is_moved_to_where_it_would_be_deleted_at_once(other, mongodb_url):
    other.put("n", "fresh")
    other.put("n", "old", updated_ago=3)
    other.put("n", "expired", expires_in=-5)
    other.store.put(("n",), "large", {"number": 2**63})
    with connected(mongodb_url) as database, inspector.open(other.source) as memory:
        MongoDBStore(database["persistent-store"], {"default_ttl": 2 * 86_400})
        plan = memory.copy("n", into=mongodb_url, move=True)
        why = reasons(plan)
        assert ("deleted at once" in why["old"], "has expired" in why["expired"], len(why)) == (True, True, 3)
        assert counts(plan, "expires all 2d after their update") == [1]
        plan.apply()
    assert {key for _, key in other.names()} == {"old", "expired", "large"}


def test_a_date_stays_one_only_within_mongodb(other, mongodb_url):
    moment = datetime(2025, 1, 2, tzinfo=UTC)
    with connected(mongodb_url) as database:
        store = MongoDBStore(database["persistent-store"])
        for key in "ab":
            store.put(("n",), key, {"at": moment})
        with inspector.open(mongodb_url) as memory:
            within, out = memory.copy("n", "m"), memory.copy("n", into=other.source)
            assert [counts(plan, "arrives as plain JSON") for plan in (within, out)] == [[None], [2]]
            assert (within.apply().copied, out.apply().copied) == (2, 2)
        assert store.get(("m",), "a").value == store.get(("n",), "a").value
    assert other.store.get(("n",), "a").value == {"at": {"$date": "2025-01-02T00:00:00Z"}}


def test_a_number_that_the_target_would_round_is_left(postgres_bench, other):
    postgres_bench.store.put(("n",), "long", {"id": 2**64 + 1}, index=False)
    postgres_bench.store.put(("n",), "fine", {"id": 2**63 + 1}, index=False)
    with inspector.open(postgres_bench.source) as memory:
        assert [*reasons(memory.copy("n", into=other.source))] == ["long"]


def test_a_copy_that_loses_nothing_has_no_warning(tmp_path):
    (tmp_path / "to").mkdir()
    with open_bench("sqlite", tmp_path) as source, open_bench("sqlite", tmp_path / "to") as target:
        source.store.put(("n",), "a", {}, ttl=1.5)
        with inspector.open(source.source) as memory:
            assert memory.copy("n", into=target.source).notes == ()
