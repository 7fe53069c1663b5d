"""Copying, moving and comparing, between namespaces and between Stores."""

import random

import pytest

import inspector
from inspector.model.errors import BadInputError
from tests.cleanup.crashing import crashing
from tests.cleanup.stores import open_bench


def whole(source, namespace):
    """All that an agent can tell of the items, by their names below `namespace`."""
    with inspector.open(source) as memory:
        return {
            (it.namespace[len(namespace.split(".")) :], it.key): (it.value, it.created_at, it.updated_at, it.expires_at)
            for it in memory.items(namespace)
        }


def recalled(bench, namespace):
    found = bench.store.search(tuple(namespace.split(".")), query="green", refresh_ttl=False)
    return sorted((it.key, round(it.score, 5)) for it in found if it.score is not None)


def fill(bench):
    bench.put("users.t7", "tea", "Drinks green tea", updated_ago=3, expires_in=None if "kv" in bench.kind else 30)
    bench.put("users.t7.old", "pet", "Has two cats, 小白 and ✓")
    bench.put("users.t70", "theirs")


@pytest.mark.parametrize("move", [False, True], ids=["copy", "move"])
def test_within_a_store_everything_is_kept_and_undo_takes_it_back(bench, move):
    fill(bench)
    before, items, scores = bench.dump(), whole(bench.source, "users.t7"), recalled(bench, "users.t7.old")
    with inspector.open(bench.source) as memory:
        plan = memory.copy("users.t7", "people.ann", move=move)
        assert (plan.count, bench.dump()) == (2, before)
        done = plan.apply()
        assert (whole(bench.source, "people.ann"), recalled(bench, "people.ann.old")) == (items, scores)
        assert whole(bench.source, "users.t7") == ({} if move else items)
        memory.undo(done.undo_id).apply()
    assert bench.dump() == before


def test_from_sqlite_to_postgres_and_back(other, postgres_bench):
    fill(other)
    before, items, scores = other.dump(), whole(other.source, "users"), recalled(other, "users")
    with inspector.open(other.source) as memory:
        moved = memory.copy((), into=postgres_bench.source, move=True).apply()
    assert (whole(postgres_bench.source, "users"), recalled(postgres_bench, "users")) == (items, scores)
    assert not other.names() | other.names("store_vectors")
    with inspector.open(postgres_bench.source) as memory:
        memory.undo(moved.undo_id).apply()
    assert (other.dump(), postgres_bench.names()) == (before, set())


def test_the_preview_says_what_the_target_cannot_hold(other, postgres_url, tmp_path):
    fill(other)
    other.put("users.t7", "gone", expires_in=-5)
    other.store.put(("users", "t7"), "nul", {"text": "a\0b"})
    with open_bench("postgres-kv", tmp_path, postgres_url) as bare, inspector.open(other.source) as memory:
        plan = memory.copy("users.t7", into=bare.source)
        assert {row.key: row.fate for row in plan.rows} == {"tea": "new", "pet": "new", "gone": "unfit", "nul": "unfit"}
        assert [note.rpartition(", since")[0] for note in plan.notes] == [
            "Items that lose their TTL and will never expire",
            "Items that lose their vectors",
        ]
        assert plan.apply().copied == len(bare.names()) == 2


def test_an_import_says_that_an_export_has_no_vectors(sqlite_bench, other, tmp_path):
    fill(sqlite_bench)
    with inspector.open(sqlite_bench.source) as memory:
        memory.export(tmp_path / "backup.jsonl", namespace=())
    with inspector.open(tmp_path / "backup.jsonl") as export:
        plan = export.copy("users.t7", into=other.source)
        assert "The source has no vectors" in " ".join(plan.notes)
        plan.apply()
    assert whole(other.source, "users") == {
        name: it for name, it in whole(sqlite_bench.source, "users").items() if name[0] != ("t70",)
    }


@pytest.mark.parametrize("overwrite", [False, True])
def test_nothing_is_overwritten_unless_asked_and_a_skipped_original_stays(bench, overwrite):
    fill(bench)
    bench.put("people.ann", "tea", "Drinks coffee")
    before = bench.dump()
    with inspector.open(bench.source) as memory:
        done = memory.copy("users.t7", "people.ann", move=True, overwrite=overwrite).apply()
        assert (done.copied, done.skipped) == ((2, 0) if overwrite else (1, 1))
        assert memory.item("people.ann", "tea").value["content"] == f"Drinks {'green tea' if overwrite else 'coffee'}"
        assert (("users.t7", "tea") in bench.names()) != overwrite
        memory.undo(done.undo_id).apply()
    assert bench.dump() == before


def test_what_an_agent_writes_on_either_side_after_the_preview_stays(ttl_bench):
    for key in "abc":
        ttl_bench.put("old", key)
    with inspector.open(ttl_bench.source) as memory:
        plan = memory.copy("old", "new", move=True, overwrite=True)
        ttl_bench.put("old", "a", "newer")
        ttl_bench.put("new", "b", "the agent's")
        assert {row.key for row in plan.apply().changed} == {"a", "b"}
        assert {(it.namespace[0], it.key, it.value["content"]) for it in memory.items()} == {
            ("old", "a", "newer"),
            ("old", "b", "text"),
            ("new", "b", "the agent's"),
            ("new", "c", "text"),
        }


def test_undoing_a_move_keeps_a_copy_whose_original_cannot_come_back(sqlite_bench, other):
    for key in "ab":
        sqlite_bench.put("notes", key, "moved")
    with inspector.open(sqlite_bench.source) as memory:
        done = memory.copy("notes", into=other.source, move=True).apply()
    sqlite_bench.put("notes", "a", "written since")
    with inspector.open(other.source) as memory:
        assert ("a", "only copy") in {(it.name, it.reason) for it in memory.undo(done.undo_id).apply().skipped}
    assert (other.names(), sqlite_bench.names()) == ({("notes", "a")}, {("notes", "a"), ("notes", "b")})


def test_a_namespace_copied_into_itself_is_copied_once(sqlite_bench):
    fill(sqlite_bench)
    with inspector.open(sqlite_bench.source) as memory:
        assert memory.copy("users.t7", "users.t7.backup").apply().copied == 2
        assert memory.compare("users.t7", "users.t7.backup") == []


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [("users", "users", "there already"), ("users", "langgraph.x", "first label"), ("a.b", "a", "within a.b itself")],
)
def test_a_copy_that_cannot_work_is_refused(sqlite_bench, start, end, cause):
    sqlite_bench.put("a.b.b", "key")
    with inspector.open(sqlite_bench.source) as memory, pytest.raises(BadInputError, match=cause):
        memory.copy(start, end, move=True)


def test_one_file_under_two_names_is_one_store(sqlite_bench, cli, tmp_path):
    fill(sqlite_bench)
    before, same = sqlite_bench.dump(), tmp_path / ".." / tmp_path.name / "store.sqlite"
    done = cli("copy", sqlite_bench.source, "--namespace", "", "--into", same, "--move", "--overwrite", "--yes")
    assert (done.exit_code, sqlite_bench.dump()) == (2, before)


def test_compare_counts_values_and_not_their_spelling(other, postgres_bench, cli):
    for bench, flag in ((other, True), (postgres_bench, 1)):
        bench.store.put(("facts",), "flag", {"on": flag})
        bench.store.put(("facts",), f"only-{bench.kind}", {})
    other.store.put(("facts",), "same", {"long name": "é", "a": 1.5})
    postgres_bench.store.put(("facts",), "same", {"a": 1.5, "long name": "é"})
    found = cli("compare", other.source, "--with", postgres_bench.source, "--json").json
    assert [(it["key"], it["change"]) for it in found] == [
        ("flag", "modified"),
        ("only-postgres", "added"),
        ("only-sqlite", "deleted"),
    ]
    assert (
        '-  "on": true\n+  "on": 1' in cli("compare", other.source, "--with", postgres_bench.source, "--patch").stdout
    )


@pytest.mark.parametrize("move", [False, True], ids=["copy", "move"])
def test_killed_at_seeded_points_no_item_is_in_neither_store(sqlite_bench, other, move):
    for number in range(18):
        sqlite_bench.put("notes", f"note-{number}", f"Text {number}")
    items, original = whole(sqlite_bench.source, "notes"), (sqlite_bench.dump(), other.dump())
    command = "copy", sqlite_bench.source, "--namespace", "notes", "--into", other.source, "--yes", *["--move"] * move
    with crashing() as killed:
        for point in random.Random(1).sample(range(100 if move else 50), 50):
            assert killed(point, *command), point
            assert whole(sqlite_bench.source, "notes") | whole(other.source, "notes") == items, point
            with inspector.open(sqlite_bench.source) as memory:
                memory.copy("notes", into=other.source, move=move).apply()
            assert (whole(other.source, "notes"), len(sqlite_bench.names())) == (items, 0 if move else 18), point
            with inspector.open(other.source) as memory:
                for change in memory.changes().changes:
                    if change.here:
                        memory.undo(change.id).apply()
                memory.changes(forget=[change.id for change in memory.changes().changes])
            assert (sqlite_bench.dump(), other.dump()) == original, point
