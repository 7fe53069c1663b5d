"""Erasing a user takes all that is theirs, and nothing of anybody else's."""

import json
import random

import pytest

import inspector
from inspector.model.errors import BadInputError
from inspector.settings.folders import data_folder
from tests.cleanup.crashing import crashing
from tests.cleanup.stores import dump
from tests.owners.people import People, save, saving_to
from tests.support.agents import write
from tests.support.support_desk import support_desk, turn

LOOKALIKES = ("t7", "t70", "T7", "t7x", "t_", "t%")


def everything(storage):
    return [dump(source) for source in dict.fromkeys([storage.checkpoints_source, storage.store_source])]


def owned(storage):
    with inspector.open(*storage.sources) as memory:
        return {it.user: (set(it.threads), it.items) for it in memory.users()}


def traces(found):
    return {(it.label, it.reason) for it in found}


def test_it_takes_their_items_and_threads_and_undo_restores_every_row(storage, cli):
    desk = People(storage, "users.{user_id}.files", [saving_to("users.{user_id}.facts")], ann="Ann.", bob="Bob.")
    turn(desk, "ann", "I drink tea", save("Drinks green tea daily"))
    turn(desk, "bob", "I run", save("Runs every morning"))
    before, users = everything(storage), owned(storage)

    preview = cli("erase", *storage.sources, "--user", "ann", "--json").json
    assert (preview["threads"], preview["undo"], everything(storage)) == (["ann-1"], None, before)
    assert [it["namespace"] for it in preview["items"]] == [["users", "ann", "facts"], ["users", "ann", "files"]]
    assert "Nothing was deleted" in cli("erase", *storage.sources, "--user", "ann").stdout

    done = cli("erase", *storage.sources, "--user", "ann", "--yes", "--json").json
    assert (done["deleted"], owned(storage)) == (3, {"bob": users["bob"]})
    (change,) = cli("changes", *storage.sources, "--json").json
    assert cli("undo", *storage.sources, "--id", change["id"], "--json").json == {"restored": 3, "skipped": 0}
    assert everything(storage) == before


def test_an_id_matches_whole_and_by_case(storage):
    for user in LOOKALIKES:
        storage.store.put(("users", user, "facts"), "fact", {"text": "Drinks tea"})
    for user in LOOKALIKES:
        with inspector.open(*storage.sources) as memory:
            plan = memory.erase(user)
            assert ([it.namespace[1] for it in plan.items], plan.unsure, plan.elsewhere) == ([user], (), ())
            assert plan.apply().done == 1


def test_what_the_data_does_not_decide_is_named_and_left(sqlite_storage):
    desk, put = support_desk(sqlite_storage), sqlite_storage.store.put
    turn(desk, "ann", "Tell the team", write("/team/note.md", "Somebody prefers mornings"))
    put(("imports", "ann-backup"), "row", {"text": "From the old system"})
    put(("reports",), "weekly", {"text": "Both ann and annabel called"})
    put(("reports",), "other", {"text": "Only annabel called"})
    put(("users", "bob", "facts"), "colleague", {"fact": "Works with ann"})
    (sqlite_storage.workspace / "calls.txt").write_text("ann called at nine\n")
    desk.agent.graph.update_state({"configurable": {"thread_id": "ann-trial"}}, {"messages": [("user", "Hello")]})

    with desk.open() as memory:
        plan = memory.erase("ann")
        assert {(it.kind, it.reason, it.label.rpartition("/")[2].split()[-1]) for it in plan.unsure} == {
            ("item", "written", "note.md"),
            ("item", "label", "row"),
            ("item", "mentions", "weekly"),
            ("file", "mentions", "calls.txt"),
            ("thread", "label", "ann-trial"),
        }
        assert [(it.where.key, it.others) for it in plan.elsewhere] == [("colleague", ("bob",))]
        plan.apply()
        left = {item.key for item in memory.items()}
        assert left == {"/AGENTS.md", "/RULES.md", "/note.md", "row", "weekly", "other", "colleague", "imported"}
        assert {it.thread_id for it in memory.threads()} == {"ann-trial", "bob-1"}


def test_a_thread_that_two_users_share_is_left(sqlite_storage):
    people = People(sqlite_storage, ann="Ann.", bob="Bob.")
    people.run("ann", "both", user_id="ann")
    people.run("bob", "both", user_id="bob")
    with people.open() as memory:
        plan = memory.erase("ann")
        assert (plan.threads, traces(plan.unsure)) == ((), {("both", "shared thread")})


def test_the_vectors_that_a_deletion_left_go_too(sqlite_bench):
    for name in ("users.ann.facts", "users.ann.gone", "users.bob.gone"):
        sqlite_bench.put(name, "fact")
    sqlite_bench.sql("DELETE FROM store WHERE prefix LIKE '%.gone'")
    with inspector.open(sqlite_bench.source) as memory:
        memory.erase("ann").apply()
    assert sqlite_bench.names("store_vectors") == {("users.bob.gone", "fact")}


def test_what_is_written_after_the_preview_is_left_and_reported(sqlite_storage):
    with support_desk(sqlite_storage).open() as memory:
        plan = memory.erase("ann")
        sqlite_storage.store.put(("users", "ann", "facts"), "new", {"fact": "Has moved"})
        sqlite_storage.store.put(("users", "ann", "facts"), "old", {"fact": "Lives in Bergen"})
        assert {(it.name, it.reason) for it in plan.apply().skipped} == {("new", "changed"), ("old", "changed")}
        assert {item.key for item in memory.items("users.ann")} == {"new", "old"}


def test_the_export_comes_first_and_can_be_imported(sqlite_storage, cli, tmp_path):
    support_desk(sqlite_storage)
    erase = "erase", *sqlite_storage.sources, "--user", "ann", "--yes", "--export-to"
    before, items = everything(sqlite_storage), cli("items", sqlite_storage.store_source, "--json").json
    refused = cli(*erase, tmp_path)
    assert (refused.exit_code, everything(sqlite_storage)) == (2, before)
    assert "is not empty" in refused.stderr

    folder = tmp_path / "ann"
    assert cli(*erase, folder).exit_code == 0
    messages = json.loads((folder / "threads" / "ann-1" / "messages.json").read_text())
    assert messages[0]["text"] == "I drink <b>green</b> tea"
    assert (folder / "threads" / "ann-1" / "files" / "draft.md").read_text().startswith("Token")
    assert not [path for path in folder.rglob("*") if path.is_file() and b"Robert" in path.read_bytes()]
    cli("copy", folder / "items.jsonl", "--namespace", "", "--into", sqlite_storage.store_source, "--yes")
    assert cli("items", sqlite_storage.store_source, "--json").json == items

    cli("export", *sqlite_storage.sources, "--user", "cy", "--to", tmp_path / "cy")
    assert "Came from the CRM" in (tmp_path / "cy" / "items.jsonl").read_text()


@pytest.mark.parametrize("erased_before", [False, True])
def test_erasing_for_good_clears_earlier_undo_files_and_keeps_others_rows(sqlite_storage, erased_before):
    desk = support_desk(sqlite_storage)
    sqlite_storage.store.put(("users", "bob", "facts"), "old", {"fact": "Used to live in Lima"})
    with desk.open() as memory:
        purged = memory.purge("users", everything=True).apply().undo_id
        memory.undo(purged).apply()
        purged = memory.purge("users", everything=True).apply().undo_id
        sqlite_storage.store.put(("users", "ann", "files"), "/AGENTS.md", {"content": "Ann.", "encoding": "utf-8"})
        if erased_before:
            memory.erase("ann").apply()
        outcome = memory.erase("ann").apply(erase=True)
        assert (outcome.undo_id, outcome.unscrubbed) == (None, [])
        assert purged in outcome.scrubbed

        for change in memory.changes().changes:
            if change.can_undo:
                memory.undo(change.id).apply()
        assert {item.namespace[1] for item in memory.items("users")} == {"bob", "cy"}
        assert [it.thread_id for it in memory.threads()] == ["bob-1"]
    assert not list((data_folder() / "erasures").iterdir())


def test_an_empty_id_is_refused(sqlite_storage):
    with inspector.open(*sqlite_storage.sources) as memory, pytest.raises(BadInputError, match="No user was given"):
        memory.erase(" ")


def test_killed_at_seeded_points_it_loses_nothing_and_can_be_run_again(sqlite_storage):
    """The threads' user is known only from the namespace, which is deleted too."""
    people = People(sqlite_storage, ann="Ann.", bob="Bob.")
    for thread in ("one", "two"):
        people.run("ann", thread)
    people.run("bob", "three")
    for number in range(8):
        sqlite_storage.store.put(("users", "ann"), f"fact-{number}", {"text": "Drinks tea"})
    original = everything(sqlite_storage)
    with crashing() as killed:
        for point in random.Random(1).sample(range(60), 50):
            assert killed(point, "erase", *sqlite_storage.sources, "--user", "ann", "--yes"), point
            with people.open() as memory:
                memory.erase("ann").apply()
                assert [it.thread_id for it in memory.threads()] == ["three"], point
                assert [it.namespace for it in memory.items()] == [("users", "bob")], point
                for change in memory.changes().changes:
                    memory.undo(change.id).apply()
                    memory.changes(forget=change.id)
            assert everything(sqlite_storage) == original, point
