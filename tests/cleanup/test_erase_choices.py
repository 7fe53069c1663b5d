"""What the preview of an erasure says, and what its ticks, a stop and a read-only source do."""

import os

import pytest

import inspector
from inspector.api.cleanup import erasing
from inspector.cleanup import locking
from inspector.model.address import StoreAddress
from inspector.model.errors import SourceError
from inspector.model.progress import reporting_to
from inspector.settings.folders import data_folder
from tests.cleanup.test_where_threads_are_deleted import as_agent_servers
from tests.owners.people import People, learn, save, saving_to
from tests.support.reading import opened
from tests.support.support_desk import support_desk


def left(people):
    with people.open() as memory:
        return {(*it.namespace, it.key) for it in memory.items()}, {it.thread_id for it in memory.threads()}


def stopped_after_the_threads(people, user):
    with opened(*people.storage.sources) as sources:
        preview = erasing.preview(sources, user)

        def stop_at_the_items(progress):
            if (progress.stage, progress.total) == ("Deleting", sum(row.items for row in preview.rows)):
                erasing.stop(sources, preview.id)

        with reporting_to(stop_at_the_items):
            return erasing.apply(sources, preview.id, range(len(preview.rows)), False)


def test_each_row_counts_its_own_namespace_and_not_those_below(sqlite_bench):
    for name, key in (("users.ann", "a"), ("users.ann", "b"), ("users.ann.old", "c"), ("users.ann.old", "gone")):
        sqlite_bench.put(name, key)
    sqlite_bench.put("users.bob", "d")
    sqlite_bench.sql("DELETE FROM store WHERE key = 'gone'")
    with inspector.open(sqlite_bench.source) as memory:
        plan = memory.erase("ann")
        assert [(it.namespace, it.items, it.threads, it.orphans) for it in plan.rows] == [
            (("users", "ann"), 2, 0, 0),
            (("users", "ann", "old"), 1, 0, 1),
        ]
        assert all(row.vector_size > 0 for row in plan.rows)
        done = plan.apply()
        assert (done.total, done.done, done.items, done.threads, done.skipped) == (4, 4, 3, 0, [])
        (change,) = memory.changes().changes
        assert (change.noun, change.count, change.description) == ("item", 4, "the data of ann")


def test_it_is_one_change_to_list_undo_and_forget(sqlite_storage):
    desk = support_desk(sqlite_storage)
    with desk.open() as memory:
        plan = memory.erase("ann")
        assert [(it.where, it.threads) for it in plan.rows if not it.namespace] == [("ann-1", 1)]
        done = plan.apply()
        assert (done.items, done.threads) == (3, 1)
        (change,) = memory.changes().changes
        assert (change.id, change.noun, change.count, change.undone) == (done.undo_id, "item or thread", 4, "no")
        assert set(change.database.split(", ")) == set(plan.databases)

        undoing = memory.undo(change.id)
        assert (undoing.count, undoing.expired) == (4, 1)
        assert undoing.apply(only=["ann-1"]).done == 1
        assert memory.changes().changes[0].undone == "partly"
        rest = memory.undo(change.id).apply()
        assert (rest.total, rest.done, [it.name for it in rest.skipped]) == (4, 3, ["ann-1"])
        assert memory.changes().changes[0].undone == "yes"
        memory.changes(forget=change.id)
    assert not list((data_folder() / "undo").iterdir())


def test_a_ticked_trace_goes_and_what_is_anothers_stays_even_if_ticked(sqlite_storage):
    people = People(sqlite_storage, ann="Ann.", bob="Bob.")
    people.agent.graph.update_state({"configurable": {"thread_id": "ann-trial"}}, {"messages": [("user", "Hello")]})
    sqlite_storage.store.put(("reports",), "weekly", {"text": "Then ann called"})
    sqlite_storage.store.put(("users", "bob"), "colleague", {"fact": "Works with ann"})
    with opened(*sqlite_storage.sources) as sources:
        preview = erasing.preview(sources, "ann")
        traces = [number for number, row in enumerate(preview.rows) if row.trace]
        assert (len(traces), erasing.apply(sources, preview.id, traces, False).done) == (3, 2)
    assert left(people) == (
        {("users", "ann", "/AGENTS.md"), ("users", "bob", "/AGENTS.md"), ("users", "bob", "colleague")},
        set(),
    )


def test_the_threads_go_first_and_a_stop_keeps_the_rest_theirs(sqlite_storage):
    """Only the thread shows that the namespace is Ann's."""
    people = People(sqlite_storage, "{user_id}.files", ann="Nothing known yet.", bob="Bob.")
    people.run("ann", "one", learn("Drinks green tea."), user_id="ann")
    sqlite_storage.store.put(("ann", "files"), "fact", {"text": "Drinks tea"})

    done = stopped_after_the_threads(people, "ann")

    assert (done.total, done.threads, done.items) == (3, 1, 0)
    with people.open() as memory:
        assert not memory.erase("bob").items.count(StoreAddress(("ann", "files"), "fact"))
        assert len(memory.erase("ann").items) == 2
        (note,) = (data_folder() / "erasures").iterdir()
        days = memory.changes().keep_days
        for age, expected in ((days - 1, 2), (days + 1, 0)):
            os.utime(note, (written := note.stat().st_ctime - age * 86_400, written))
            assert len(memory.erase("ann").items) == expected


def test_what_is_new_since_the_preview_counts_as_left(sqlite_bench):
    sqlite_bench.put("users.ann", "old")
    with inspector.open(sqlite_bench.source) as memory:
        plan = memory.erase("ann")
        sqlite_bench.put("users.ann", "new")
        sqlite_bench.put("users.ann", "newer")
        done = plan.apply(erase=True)
    assert (done.total, done.done, sorted(it.name for it in done.skipped)) == (3, 1, ["new", "newer"])


def test_what_a_read_only_source_holds_is_named_and_the_rest_goes(sqlite_storage, tmp_path):
    people = People(sqlite_storage, ann="Ann.")
    people.run("ann", "one", user_id="ann")
    with people.open() as memory:
        export = memory.export(tmp_path / "store.jsonl", namespace=()).to
    with inspector.open(export) as memory, pytest.raises(SourceError, match="None of these sources can be changed"):
        memory.erase("ann").apply()
    with inspector.open(export, sqlite_storage.checkpoints_source) as memory:
        plan = memory.erase("ann")
        assert [it[:2] for it in plan.unsure] == [(StoreAddress(("users", "ann"), "/AGENTS.md"), "read-only")]
        assert plan.apply().threads == 1


@pytest.mark.parametrize(
    ("user", "places", "expected"),
    [
        ("ann", "checkpoints store workspace", []),
        ("ann", "store workspace", ["No checkpointer is open"]),
        ("ann", "checkpoints workspace", ["No Store is open"]),
        ("ann", "checkpoints store", ["No workspace is open"]),
        ("Ann", "checkpoints store workspace", ["known to be Ann's"]),
        ("7", "checkpoints store workspace", ["known to be 7's", "too short"]),
    ],
)
def test_the_preview_says_what_it_does_not_cover(sqlite_storage, user, places, expected):
    People(sqlite_storage, ann="Ann.").run("ann", "one", user_id="ann")
    sources = dict(zip(("checkpoints", "store", "workspace"), sqlite_storage.sources, strict=True))
    with inspector.open(*map(sources.get, places.split())) as memory:
        notes = [it for it in memory.erase(user).notes if "last 15 minutes" not in it and "embedding" not in it]
    assert len(notes) == len(expected) and all(map(str.__contains__, notes, expected)), notes


def test_the_preview_warns_of_one_id_in_several_tenants(sqlite_bench):
    for tenant in ("acme", "globex"):
        sqlite_bench.put(f"orgs.{tenant}.users.ann", "fact")
    with inspector.open(sqlite_bench.source) as memory:
        (note,) = (it for it in memory.erase("ann").notes if "several groups" in it)
    assert "acme" in note and "globex" in note


def test_the_preview_warns_of_a_long_lock(sqlite_storage, monkeypatch):
    monkeypatch.setitem(locking.SAFE_BYTES, "erase", 1)
    with support_desk(sqlite_storage).open() as memory:
        plan = memory.erase("ann")
        assert plan.long_lock() is None
        assert plan.long_lock(erase=True).size == next(row.size for row in plan.rows if row.threads)
        assert memory.erase("cy").long_lock(erase=True) is None


def test_the_preview_names_other_users_whose_threads_wrote_there(sqlite_storage):
    people = People(sqlite_storage, tools=[saving_to("users.ann.facts")], ann="Ann.", bob="Bob.")
    people.run("ann", "hers", save("Drinks green tea daily"), user_id="ann")
    people.run("bob", "his", learn("Runs every day.", old="Bob."), user_id="bob")
    said = "Threads of other users wrote to these namespaces too: bob."
    with people.open() as memory:
        assert not [note for note in memory.erase("ann").notes if note.startswith(said[:30])]
    people.run("bob", "his", save("Is on holiday in March"), user_id="bob")
    with people.open() as memory:
        assert said in memory.erase("ann").notes


def test_a_namespace_below_theirs_that_is_unticked_is_no_newcomer(sqlite_bench):
    for name in ("users.ann", "users.ann.kept"):
        sqlite_bench.put(name, "fact")
    with opened(sqlite_bench.source) as sources:
        done = erasing.apply(sources, erasing.preview(sources, "ann").id, [0], False)
    assert (done.done, done.skipped, sqlite_bench.names()) == (1, [], {("users.ann.kept", "fact")})


def test_a_thread_that_went_on_is_reported_beside_the_items(sqlite_storage):
    people = People(sqlite_storage, ann="Ann.")
    people.run("ann", "one", user_id="ann")
    with people.open() as memory:
        plan = memory.erase("ann")
        people.run("ann", "one", user_id="ann")
        assert plan.apply().skipped == [(None, "one", "changed")]


@pytest.mark.parametrize("storage", ["postgres"], indirect=True)
def test_threads_that_only_an_agent_server_may_delete_are_named_and_left(storage):
    people, thread, source = People(storage, ann="Ann."), "00000000-0000-0000-0000-000000000001", storage.store_source
    people.run("ann", thread, user_id="ann")
    as_agent_servers(source)
    with people.open() as memory:
        plan = memory.erase("ann")
        assert ([it[:2] for it in plan.unsure], "Agent Server" in plan.notes[-1]) == ([(thread, "read-only")], True)
        assert (plan.apply().done, len(memory.threads())) == (1, 1)
