"""Each rule that decides where a write landed, alone. The calls are given as values, so their times are exact."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.store.sqlite import SqliteStore

from inspector.analysis.writes import matching
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.thread_summary import Operation, ThreadSummary
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.connection import Connection
from inspector.model.routes import Route, parse_route
from inspector.model.writes import Write
from inspector.sources.opening import open_sources

START = datetime(2025, 1, 1, tzinfo=UTC)
TEXT = "Prefers short answers.\n"
PATH, KEY = "/memories/a.md", "/a.md"
SHARED, ALICE, BOB = ("memories",), ("alice", "memories"), ("bob", "memories")
PER_USER = "/memories/=store:{user_id}.memories"


def second(number):
    return START + timedelta(seconds=number)


def call(text=TEXT, *, at=100, took=1, path=PATH, old=None, thread="t", user=None, outcome="ok", **facts):
    """A `write_file`; with `old`, an `edit_file`; with no text, a `delete`. It began at second `at`."""
    tool = "delete" if text is None else "write_file" if old is None else "edit_file"
    arguments = {"content": text} if old is None else {"old_string": old, "new_string": text}
    write = Write(thread, "c", tool, path, outcome, None, "unknown", arguments=arguments, at=second(at + took))
    values = {"thread_id": thread} | ({"user_id": user} if user else {})
    return Operation(write, path, values, second(at), **{"single_step": True, "outside_state": True} | facts)


class World:
    def __init__(self, store, folder):
        self.store, self.folder, self.workspace = store, folder, folder / "workspace"
        self.workspace.mkdir()

    def put(self, namespace, text=TEXT, *, made=None, changed=None, key=KEY):
        """With `made`, it is dated as `StoreBackend` dates it."""
        value = {"content": text, "encoding": "utf-8"}
        if made is not None:
            value |= {"created_at": second(made).isoformat(), "modified_at": second(changed or made).isoformat()}
        self.store.put(namespace, key, value)

    def save(self, text=TEXT, *, changed, key=KEY):
        file = self.workspace / key[1:]
        file.write_bytes(text.encode())
        os.utime(file, (second(changed).timestamp(),) * 2)
        return DiskAddress(os.path.realpath(self.workspace), key)

    def place(self, *calls, routes=(), all_threads=True, sources=("store.sqlite", "workspace")):
        """Each call's write, in the order given."""
        summaries = [ThreadSummary(it.write.thread_id, "", (it,), (), (), (), it.values) for it in calls]
        with open_sources(Connection(tuple(str(self.folder / name) for name in sources))) as opened:
            placer = Placer(opened, summaries, tuple(map(parse_route, routes)), all_threads=all_threads)
            return [placer.writes(summary).writes[0] for summary in summaries]

    def matches(self, *calls, **options):
        """Where each call was matched: a namespace, "disk", or None."""
        found = self.place(*calls, **options)
        return [it.namespace or it.backend if it.evidence == "matched" else None for it in found]


@pytest.fixture
def world(tmp_path):
    with SqliteStore.from_conn_string(str(tmp_path / "store.sqlite")) as store:
        store.setup()
        yield World(store, tmp_path)


def unsure(key=PATH, *, path=PATH, **facts):
    """A call without write rows, which the thread file `key` would explain."""
    route, address = Route(path.removesuffix(key) + "/", "state"), StateAddress("t", key)
    in_state = Write("t", "c", "write_file", path, "ok", "state", "matched", route=route, address=address)
    return call(path=path, outside_state=False, if_in_state=in_state, **facts)


def codes(write):
    return [reason.code for reason in write.reasons]


# Whose namespace it is


def test_another_users_namespace_is_never_claimed_or_offered(world):
    world.put(BOB, made=100.5)
    bob = call("Other.", path="/b.md", at=0, thread="b", user="bob")
    assert world.matches(call(user="alice")) == [BOB]  # Nothing says that bob is a user.
    found, _ = world.place(call(user="alice"), bob)
    assert (found.address, found.candidates) == (None, ())
    assert world.matches(call(), bob)[0] == BOB  # A thread with no user may be his.


def test_a_namespace_that_names_both_users_is_the_callers_too(world):
    world.put(("bob", "alice"), made=100.5)
    assert world.matches(call(user="alice"), call(path="/b.md", thread="b", user="bob"))[0] == ("bob", "alice")


@pytest.mark.parametrize(
    ("namespace", "beside", "claimed"),
    [(BOB, None, True), (BOB, ALICE, False), (("users", "bob"), None, False), (SHARED, ("alice",), True)],
)
def test_text_alone_claims_no_namespace_that_may_be_anothers(world, namespace, beside, claimed):
    world.put(namespace, made=0, changed=500)
    if beside:
        world.put(beside, key="/other.md")
    (found,) = world.place(call(user="alice"))
    assert (found.namespace, len(found.candidates)) == ((namespace, 0) if claimed else (None, 1))
    assert world.matches(call()) == [namespace]


@pytest.mark.parametrize(
    ("own", "other", "expected"), [(100.5, 100.5, ALICE), (500, 500, ALICE), (500, 100.5, BOB), (500, None, ALICE)]
)
def test_the_users_own_item_beats_its_sibling_unless_only_that_is_timely(world, own, other, expected):
    world.put(ALICE, made=0, changed=own)
    world.put(BOB, made=other and 0, changed=other)
    assert world.matches(call(user="alice")) == [expected]


@pytest.mark.parametrize("other", [("bob", "notes"), ("bob", "memories", "old"), ("bob",)])
def test_the_users_own_item_rules_out_only_its_siblings(world, other):
    world.put(ALICE, made=100.5)
    world.put(other, made=100.5)
    (found,) = world.place(call(user="alice"))
    assert found.address is None and {it.namespace for it in found.candidates} == {ALICE, other}
    assert [it.count for it in found.reasons if it.code == "several_fit"] == [2]


def test_among_very_many_items_of_one_key_the_time_the_user_or_the_text_finds_one(world, monkeypatch):
    monkeypatch.setattr(matching, "_MOST_COMPARED", 1)
    world.put(ALICE, made=0, changed=500)
    world.put(BOB, "Bob's notes.", made=200.5)
    assert world.matches(call("short answers", old="long", user="alice")) == [ALICE]
    assert world.matches(call("Bob's", old="His", at=200)) == [BOB]
    assert world.matches(call()) == [ALICE]


def test_siblings_differ_in_one_label_however_many_they_have(world):
    world.put(("acme", *ALICE), made=100.5)
    world.put(("acme", *BOB), made=100.5)
    assert world.matches(call(user="alice")) == [("acme", *ALICE)]


def test_a_file_is_no_sibling_of_the_users_own_item(world):
    world.put(ALICE, made=0, changed=500)
    world.save(changed=500)
    (found,) = world.place(call(user="alice"))
    assert (found.address, len(found.candidates)) == (None, 2)


def test_a_user_who_may_be_another_runs_is_said_to_be_left_out(world):
    assert "stale_user" in codes(world.place(call(withheld_user="alice"), routes=[PER_USER])[0])
    assert "stale_user" not in codes(world.place(call(), routes=[PER_USER])[0])


# Times and texts


@pytest.mark.parametrize(
    ("made", "changed", "expected"),
    [
        (100.5, 100.5, ["same_text", "times_agree"]),
        (99.999, 99.999, ["same_text", "times_agree"]),
        (101.001, 101.001, ["same_text", "times_agree"]),
        (0, 100.5, ["same_text", "times_agree"]),
        (0, 500, ["same_text", "before_unknown"]),
        (99.998, 99.998, ["not_in_state", "nothing_fits"]),
        (101.002, 101.002, ["not_in_state", "nothing_fits"]),
    ],
)
def test_an_item_must_be_made_by_the_end_of_the_call_and_changed_since_its_start(world, made, changed, expected):
    world.put(SHARED, made=made, changed=changed)
    assert codes(world.place(call())[0])[:2] == expected


def test_a_call_whose_step_is_unfinished_has_no_end(world):
    world.put(SHARED, made=500)
    assert world.matches(call(took=0, single_step=False)) == [SHARED]


@pytest.mark.parametrize(("changed", "expected"), [(97.5, None), (98.5, "disk"), (500, "disk")])
def test_a_files_time_may_be_two_seconds_early(world, changed, expected):
    world.save(changed=changed)
    assert world.matches(call()) == [expected]


def test_text_alone_convinces_only_of_a_dated_item_that_no_other_run_wrote(world):
    world.put(SHARED, made=0, changed=500)
    assert world.matches(call()) == [SHARED]
    assert world.matches(call(), all_threads=False) == [None]
    assert world.matches(call(), call(thread="u", at=200)) == [None, None]
    assert world.matches(call(took=900, single_step=False), all_threads=False) == [SHARED]
    world.put(SHARED)
    assert world.matches(call()) == [None]


@pytest.mark.parametrize(("new", "expected"), [("short an", ALICE), ("short a", None), (" short a", None)])
def test_an_edits_text_tells_from_eight_bytes(world, new, expected):
    world.put(ALICE, made=0, changed=500)
    assert world.matches(call(new, old="long", user="alice")) == [expected]


@pytest.mark.parametrize(
    ("changed", "took", "user", "expected"),
    [(500, 1, None, ALICE), (500, 60, None, None), (500, 60, "alice", ALICE), (100.5, 1, None, None)],
)
def test_an_item_with_other_text_must_be_made_in_a_brief_call_or_for_the_user(world, changed, took, user, expected):
    world.put(ALICE, "Changed.", made=100.5, changed=changed)
    assert world.matches(call(took=took, user=user)) == [expected]


def test_only_later_edits_explain_a_changed_text(world):
    world.put(ALICE, TEXT.replace("short", "long"), made=0, changed=500)
    for at, expected in ((200, ALICE), (50, None)):
        edit = call("long", old="short", at=at, thread="u", user="alice")
        assert world.matches(call(user="alice"), edit)[0] == expected


def test_only_time_prefers_one_entry_to_another_that_fits(world):
    world.save(changed=500)
    world.put(SHARED)
    assert world.matches(call()) == [None]
    world.save(changed=100.5)
    assert world.matches(call()) == ["disk"]
    world.put(SHARED, made=100.5)
    assert world.matches(call()) == [SHARED]


def test_an_item_that_holds_the_text_beats_one_that_was_only_made_then(world):
    world.put(SHARED, made=100.5)
    world.put(("other",), "Changed.", made=100.5, changed=500)
    assert world.matches(call()) == [SHARED]


@pytest.mark.parametrize(("deleted", "expected"), [(PATH, None), ("/memories", None), ("/mem", SHARED)])
def test_a_deleted_write_left_nothing_to_match(world, deleted, expected):
    world.put(SHARED, made=100.5)
    assert world.matches(call(), call(None, path=deleted, at=200))[0] == expected


@pytest.mark.parametrize("outcome", ["error", "refused", "not_run"])
def test_a_call_that_did_not_succeed_matches_nothing(world, outcome):
    world.put(SHARED, made=100.5)
    (found,) = world.place(call(outcome=outcome, outside_state=False))
    assert (found.backend, found.reasons) == (None, ())


def test_a_whole_text_tells_however_short(world):
    world.put(ALICE, "Tea", made=0, changed=500)
    assert world.matches(call("Tea", user="alice")) == [ALICE]


def test_the_calls_of_one_run_are_matched_together_by_their_last(world):
    calls = call(), call("long", old="short", at=200)
    world.put(SHARED, TEXT.replace("short", "long"), made=0, changed=200.5)
    assert world.matches(*calls) == [SHARED, SHARED]
    world.put(SHARED, TEXT.replace("short", "long"), made=0, changed=150)
    assert world.matches(*calls) == [None, None]


def test_the_latest_texts_are_kept_through_many_later_edits(world):
    edits = [call(f"<{it + 1}>", old=f"<{it}>", at=200 + it, thread="u", user="alice") for it in range(30)]
    world.put(ALICE, "<30>", made=0, changed=500)
    assert world.matches(call("<0>", user="alice"), *edits)[0] == ALICE


def test_a_run_of_edits_alone_is_known_by_the_text_of_its_last(world):
    world.put(ALICE, "Prefers a new text.", made=0, changed=500)
    calls = call("gone again", old="at first", user="alice"), call("a new text", old="other", at=200, user="alice")
    assert world.matches(*calls) == [ALICE, ALICE]


def test_an_edit_on_disk_may_have_changed_the_line_ends(world):
    world.save("one\ntwo\n", changed=500)
    assert world.matches(call("one\r\n2\r\n"), call("two", old="2", at=200)) == ["disk", "disk"]


# Rival paths


def test_of_two_paths_to_one_item_only_a_clearly_better_one_keeps_it(world):
    world.put(ALICE, made=0, changed=100.5)
    ours = call(user="alice")
    assert world.matches(ours, call(path="/notes/a.md", at=50, user="alice")) == [ALICE, None]
    tied = world.place(ours, call(path="/notes/a.md", user="alice"))
    assert [(it.address, it.candidates) for it in tied] == [(None, (StoreAddress(ALICE, KEY),))] * 2


def test_a_file_that_another_path_may_have_written_is_not_claimed(world):
    address = world.save(changed=500)
    (found, _) = world.place(call(), call("Other.", path="/notes/a.md", at=499.5))
    assert (found.address, found.candidates) == (None, (address,))
    assert world.matches(call(), call("Other.", path="/notes/a.md", at=300)) == ["disk", None]


@pytest.mark.parametrize(("text", "at", "expected"), [(TEXT, 100, None), ("Other.", 100, "disk"), (TEXT, 50, "disk")])
def test_a_timely_file_is_doubted_only_for_a_rival_with_both_its_text_and_its_time(world, text, at, expected):
    world.save(changed=100.5)
    rival, gone = call(text, path="/notes/a.md", at=at), call(None, path="/notes/a.md", at=300)
    assert world.matches(call(), rival, gone)[0] == expected


def test_a_file_that_holds_another_paths_edit_is_not_claimed_by_its_text_alone(world):
    world.save(changed=500)
    rival, gone = call("short", old="long", path="/notes/a.md", at=200), call(None, path="/notes/a.md", at=300)
    assert world.matches(call(), rival, gone)[0] is None


def test_a_path_that_is_known_to_lead_to_the_store_is_no_rival_for_a_file(world):
    world.save(changed=500)
    world.put(SHARED, "Other.", made=499.5)
    assert world.matches(call(), call("Other.", path="/notes/a.md", at=499.5)) == ["disk", SHARED]


# Routes


def test_a_match_names_the_given_route_or_else_the_one_that_it_shows(world):
    world.put(ALICE, made=100.5)
    assert world.place(call(), routes=[PER_USER])[0].route == parse_route(PER_USER)
    assert world.place(call())[0].route == Route("/memories/", "store", namespace=ALICE)


def test_a_route_without_a_placeholder_is_not_overruled(world):
    world.put(BOB, made=100.5)
    (found,) = world.place(call(), routes=["/memories/=store:memories"])
    assert (found.namespace, found.evidence) == (SHARED, "routed")


@pytest.mark.parametrize("there", [True, False])
def test_another_threads_namespace_is_borrowed_only_with_an_item_to_show_for_it(world, there):
    world.put(ALICE, made=100.5)
    if there:
        world.put(ALICE, "Changed.", made=0, changed=500, key="/b.md")
    _, found = world.place(call(user="alice"), call("Gone.", path="/memories/b.md", at=200, thread="u", user="alice"))
    assert (found.backend, found.namespace) == ("store", ALICE if there else None)


@pytest.mark.parametrize(("path", "backend"), [("/memories/deep/b.md", "store"), ("/notes/b.md", None)])
def test_a_learned_default_route_serves_only_below_a_top_folder_that_took_it(world, path, backend):
    world.put(SHARED, made=100.5, key=PATH)
    assert world.place(call(), call(path=path, outcome="error"))[1].backend == backend


@pytest.mark.parametrize(("found_at", "expected"), [("/memories-old/b.md", None), ("/notes/b.md", "/-old/a.md")])
def test_cut_keys_are_tried_only_in_a_folder_where_nothing_else_was_found(world, found_at, expected):
    world.put(SHARED, made=100.5, key="/-old/a.md")
    world.put(SHARED, "Other.", made=200.5, key="/b.md")
    found, _ = world.place(call(path="/memories-old/a.md"), call("Other.", path=found_at, at=200))
    assert (found.key if found.evidence == "matched" else None) == expected


def test_a_blob_is_looked_for_below_each_root_and_takes_its_path_from_the_one_route_there(world):
    blob = "/blobs/" + "a" * 64
    world.put(SHARED, made=100.5, key="/art" + blob)
    (found,) = world.place(call(path=blob, root_unknown=True))
    assert (found.key, found.path, found.route) == ("/art" + blob, "/art" + blob, None)
    assert "root_unknown" in codes(found)
    (found,) = world.place(call(path=blob, root_unknown=True), routes=["/kept/=store:memories"])
    assert (found.path, found.route.prefix) == ("/kept/art" + blob, "/kept/")


def test_a_thread_file_goes_to_the_call_on_its_very_path_or_to_the_only_one_that_fits(world):
    one, other, direct = unsure(KEY), unsure(KEY, path="/notes/a.md"), unsure(KEY, path=KEY)
    assert world.matches(one) == ["state"]
    assert world.matches(one, other) == [None, None]
    assert world.matches(one, direct) == [None, "state"]


def test_a_given_route_allows_only_its_own_place(world):
    world.put(SHARED, made=100.5)
    world.put(ALICE, made=100.5)
    world.put(BOB, made=100.5, key=PATH)
    address = world.save(changed=100.5)
    assert world.matches(call(), routes=[PER_USER]) == [ALICE]
    assert world.place(call(), routes=["/memories/=disk"])[0].address == address


@pytest.mark.parametrize(
    ("made", "all_threads", "expected"), [(100.5, True, BOB), (100.5, False, ALICE), (0, True, ALICE)]
)
def test_only_a_sure_match_overrules_the_metadata(world, made, all_threads, expected):
    world.put(BOB, made=made, changed=500)
    calls = call(user="alice"), call("Gone.", path="/memories/b.md", at=200, user="alice")
    assert [it.namespace for it in world.place(*calls, routes=[PER_USER], all_threads=all_threads)] == [expected] * 2


def test_a_match_fills_a_routes_placeholder_for_its_own_thread_only(world):
    world.put(ALICE, made=100.5)
    others = (call("Gone.", path="/memories/b.md", at=200, thread=thread, turn="2") for thread in "tu")
    _, same, other = world.place(call(), *others, routes=[PER_USER])
    assert (same.namespace, same.key, same.evidence) == (ALICE, "/b.md", "routed")
    assert (other.namespace, codes(other)[:3]) == (None, ["not_in_state", "given_route", "namespace_unknown"])


def test_a_route_to_state_is_wrong_for_a_write_that_is_not_there(world):
    (found,) = world.place(call(), routes=["/=state"])
    assert found.backend is None and "wrong_route" in codes(found)
    assert world.place(call(outside_state=False), routes=["/=state"])[0].address == StateAddress("t", PATH)


@pytest.mark.parametrize(
    ("path", "facts", "backend", "namespace"),
    [
        ("/memories/b.md", {}, "store", SHARED),
        ("/memories/b.md", {"thread": "u"}, "store", None),
        ("/memories/deep/b.md", {}, None, None),
        ("/memories/deep/b.md", {"outcome": "error"}, "store", SHARED),
        ("/notes/b.md", {}, None, None),
    ],
)
def test_a_learned_route_serves_only_where_no_longer_one_can_hide(world, path, facts, backend, namespace):
    world.put(SHARED, made=100.5)
    _, found = world.place(call(), call("Gone.", path=path, at=200, **facts))
    assert (found.backend, found.namespace) == (backend, namespace)


@pytest.mark.parametrize(("deleted_at", "backend"), [(300, "store"), (150, None)])
def test_a_later_delete_accounts_for_a_missing_entry(world, deleted_at, backend):
    world.put(SHARED, made=100.5)
    gone, delete = call("Gone.", path="/memories/deep/b.md", at=200), call(None, path="/memories/deep", at=deleted_at)
    assert world.place(call(), gone, delete)[1].backend == backend


@pytest.mark.parametrize(("changed", "expected"), [(100.5, "/-old/a.md"), (500, None)])
def test_a_key_that_a_route_cut_needs_both_time_and_text(world, changed, expected):
    world.put(SHARED, made=0, changed=changed, key="/-old/a.md")
    (found,) = world.place(call(path="/memories-old/a.md"))
    assert (found.key, found.cut_by_route) == (expected, bool(expected))


def test_a_thread_file_that_fits_is_taken_only_if_nothing_else_does(world):
    fitting = unsure()
    assert world.place(fitting) == [fitting.if_in_state]
    world.put(SHARED, made=100.5)
    (found,) = world.place(fitting)
    assert (found.address, found.candidates) == (None, (StoreAddress(SHARED, KEY),))


@pytest.mark.parametrize(
    ("sources", "advice"),
    [
        (["store.sqlite"], "Open the workspace, or give a route"),
        (["workspace"], "Open the Store, or give a route"),
        (["store.sqlite", "workspace"], "It may be gone; a route would decide"),
    ],
)
def test_where_nothing_fits_the_advice_names_what_is_not_open(world, sources, advice):
    (found,) = world.place(call(), sources=sources)
    assert [it.detail for it in found.reasons if it.code == "nothing_fits"] == [advice]


def test_the_last_call_of_a_run_decides_whether_a_thread_file_is_a_rival(world):
    first, last = call(outside_state=False), unsure(at=200)
    assert world.place(first, last)[1] == last.if_in_state
    world.put(SHARED, made=200.5)
    assert world.matches(first, last) == [None, None]


def test_a_deleted_folder_goes_the_way_of_the_files_in_it(world):
    world.put(SHARED, made=100.5, key=PATH)
    assert world.place(call(), call(None, path="/memories", at=200, thread="u"))[1].backend == "store"


def test_an_item_to_show_for_it_lets_a_learned_route_reach_a_deeper_folder(world):
    world.put(SHARED, made=100.5)
    world.put(SHARED, "Changed.", made=0, changed=500, key="/deep/b.md")
    _, found = world.place(call(), call("Gone.", path="/memories/deep/b.md", at=200))
    assert (found.address, found.evidence) == (StoreAddress(SHARED, "/deep/b.md"), "routed")


@pytest.mark.parametrize(("changed", "expected"), [(99.995, "disk"), (99.9, None)])
def test_a_files_time_falls_within_a_call_by_a_clock_tick(world, changed, expected):
    world.save(changed=changed)
    world.put(SHARED)
    assert world.matches(call()) == [expected]


@pytest.mark.parametrize(("early", "expected"), [(60, ALICE), (400, None)])
def test_a_databases_clock_may_be_minutes_behind(world, early, expected):
    world.put(ALICE)
    world.store.conn.execute("UPDATE store SET updated_at = ?", [f"{second(100 - early):%Y-%m-%d %H:%M:%S}"])
    world.store.conn.execute("UPDATE store SET created_at = updated_at")
    assert world.matches(call(user="alice")) == [expected]


def test_a_whole_text_must_be_all_that_an_entry_holds(world):
    world.put(ALICE, TEXT + "And more.", made=0, changed=500)
    assert world.matches(call(user="alice")) == [None]


def test_line_ends_are_overlooked_only_on_disk(world):
    world.put(ALICE, "one\ntwo\n", made=0, changed=500)
    calls = call("one\r\n2\r\n", user="alice"), call("two", old="2", at=200, user="alice")
    assert world.matches(*calls) == [None, None]


@pytest.mark.parametrize("user", [None, "alice"])
def test_a_first_write_is_found_by_undoing_more_edits_than_are_looked_ahead(world, monkeypatch, user):
    monkeypatch.setattr(matching, "_MOST_EDITS", 2)
    monkeypatch.setattr(matching, "_MOST_COMPARED", 0)
    texts = [f"<version {number}>" for number in range(9)]
    world.put(ALICE, texts[-1], made=0, changed=207.5, key=KEY)
    first = call(texts[0], thread="first", user=user)
    edits = [call(texts[it + 1], old=texts[it], at=200 + it, thread=f"t{it}", user=user) for it in range(8)]
    assert world.matches(first, *edits) == [ALICE] * 9


def test_undoing_edits_gives_up_after_many_that_went_elsewhere(world, monkeypatch):
    monkeypatch.setattr(matching, "_MOST_EDITS", 2)
    world.put(SHARED, "<second version>", made=0, changed=300.5)
    first, last = call("<first version>", thread="first"), call("<second version>", old="<first version>", at=300)
    strays = [call(f"<other {it}>", old="absent", at=200 + it, thread=f"t{it}") for it in range(3)]
    assert [world.matches(first, last, *strays[:count])[0] for count in (2, 3)] == [SHARED, None]


def test_every_entry_is_checked_for_coincidence_against_every_rival_call(world):
    world.save(changed=500)
    world.save(changed=500, key="/b.md")
    ours = [call(), call(path="/memories/b.md")]
    rivals = [call("Other.", path=f"/notes/{name}.md", at=499.5, thread="u") for name in "ab"]
    later = [call("More.", path=f"/notes/{name}.md", at=900, thread="v") for name in "ab"]
    assert world.matches(call(path="/unmatched.md", at=0), *ours, *rivals, *later)[1:3] == [None, None]


def test_a_path_that_is_known_to_lead_to_the_disk_is_a_rival_for_a_file(world):
    world.save(changed=500)
    (world.workspace / "notes").mkdir()
    world.save("Other.", changed=500, key="/notes/a.md")
    assert world.matches(call(), call("Other.", path="/notes/a.md", at=499.5)) == [None, "disk"]


def test_a_given_route_is_not_doubted_for_a_rival(world):
    world.save(changed=500)
    assert world.matches(call(), call("Other.", path="/notes/a.md", at=499.5), routes=["/memories/=disk"])[0] == "disk"


def test_the_losing_path_is_not_offered_the_item(world):
    world.put(ALICE, made=0, changed=100.5)
    assert world.place(call(user="alice"), call(path="/notes/a.md", at=50, user="alice"))[1].candidates == ()


def test_a_call_of_unknown_length_never_overrules_the_metadata(world):
    world.put(BOB, made=100.5)
    assert world.place(call(user="alice", single_step=False), routes=[PER_USER])[0].namespace == ALICE


def test_the_metadatas_own_timely_item_is_not_overruled(world):
    world.put(ALICE, "Changed.", made=100.5, changed=500)
    world.put(BOB, made=100.5)
    assert world.place(call(user="alice"), routes=[PER_USER])[0].namespace == ALICE


def test_each_run_of_a_thread_has_the_user_that_its_own_match_shows(world):
    world.put(ALICE, made=100.5)
    world.put(BOB, "His.", made=300.5)
    hers = call(turn="1"), call("Gone.", path="/memories/b.md", at=200, turn="1")
    found = world.place(*hers, call("His.", at=300, turn="2"), routes=[PER_USER])
    assert [it.namespace for it in found] == [ALICE, ALICE, BOB]


def test_a_route_names_its_own_folder_on_disk_and_is_given_as_the_reason(world):
    route = f"/memories/=disk:{world.folder / 'elsewhere'}"
    (found,) = world.place(call(), routes=[route])
    assert (found.address, found.key) == (DiskAddress(os.path.realpath(world.folder / "elsewhere"), KEY), None)
    assert [it.route for it in found.reasons if it.code == "given_route"] == [parse_route(route)]


def test_a_cut_key_names_its_namespace_and_leaves_other_matches_alone(world):
    world.put(SHARED, "Other.", made=50.5, key="/b.md")
    world.put(SHARED, made=100.5, key="/-old/a.md")
    other, cut = world.place(call("Other.", path="/notes/b.md", at=50), call(path="/memories-old/a.md"))
    assert (other.evidence, cut.namespace, codes(cut)[:3]) == (
        "matched",
        SHARED,
        ["same_text", "times_agree", "cut_path"],
    )


def test_a_blob_that_is_not_found_follows_no_route(world):
    (found,) = world.place(call(path="/blobs/" + "a" * 64, root_unknown=True), routes=["/=store:memories"])
    assert (found.address, codes(found)[:2]) == (None, ["not_in_state", "root_unknown"])


def test_a_thread_file_is_not_taken_in_a_folder_that_leads_to_the_store(world):
    world.put(SHARED, "Other.", made=50.5, key="/b.md")
    other = call("Other.", path="/memories/b.md", at=50)
    assert world.matches(other, unsure()) == [SHARED, None]
    assert world.matches(other, unsure("/a.md", path="/a.md")) == [SHARED, "state"]


def test_a_learned_route_is_given_as_the_reason(world):
    world.put(SHARED, made=100.5)
    matched, routed = world.place(call(), call("Gone.", path="/memories/b.md", at=200))
    assert [it.route for it in routed.reasons if it.code == "learned_route"] == [matched.route]


def test_a_route_to_state_confirms_the_thread_file_that_it_leads_to(world):
    fitting = unsure()
    assert world.place(fitting, routes=["/=state"]) == [fitting.if_in_state]


def test_an_item_that_overrules_the_metadata_is_kept_from_a_rival_path(world):
    world.put(BOB, made=100.5)
    found, _ = world.place(call(user="alice"), call(path="/notes/a.md", thread="u"), routes=[PER_USER])
    assert (found.namespace, found.evidence) == (BOB, "matched")


def test_undoing_edits_leaves_out_those_of_other_users(world, monkeypatch):
    monkeypatch.setattr(matching, "_MOST_EDITS", 1)
    world.put(ALICE, "<third version>", made=0, changed=300.5)
    texts = "<first version>", "<second version>", "<third version>"
    hers = [call(texts[0], thread="a", user="alice")]
    hers += (call(texts[it + 1], old=texts[it], at=200 + 100 * it, thread=f"a{it}", user="alice") for it in range(2))
    his = [call(f"<his {it}>", old="absent", at=150 + it, thread=f"b{it}", user="bob") for it in range(3)]
    assert world.matches(*hers, *his)[:3] == [ALICE] * 3
