"""Which label of a namespace is the user."""

import pytest

from inspector.analysis.owners.namespaces import Visit, infer_namespace_owners, patterns_of
from inspector.analysis.writes.thread_facts import ThreadFacts, label_digest
from inspector.model.errors import BadInputError
from inspector.model.routes import parse_route
from inspector.model.store import dotted, parse_namespace
from inspector.model.user_pattern import parse_user_pattern


def infer(stored="", visits="", named=None, routes=(), chosen=(), metadata=None):
    """A visit is `thread:namespace`, or `thread:namespace:tool`. `named` and `metadata` are by thread."""
    parts = [[*it.split(":"), "save"] for it in visits.split()]
    seen = [Visit(it[0], parse_namespace(it[1]), it[2], frozenset(chosen)) for it in parts]
    facts = {}
    for name in {*(visit.thread_id for visit in seen), *(named or {})}:
        users = tuple(filter(None, [(named or {}).get(name)]))
        labels = tuple(map(label_digest, filter(None, [(metadata or {}).get(name)])))
        facts[name] = ThreadFacts(name, users=users, labels=labels)
    namespaces = dict.fromkeys([*map(parse_namespace, stored.split()), *(visit.namespace for visit in seen)])
    return infer_namespace_owners(namespaces, list(map(parse_route, routes)), facts, seen)


def users(*arguments, **options):
    return {dotted(namespace): it.user for namespace, it in infer(*arguments, **options).items()}


@pytest.mark.parametrize(
    "namespace, user",
    [
        ("orgs.acme.users.u_1001.semantic", "u_1001"),
        ("users.user-7", "user-7"),
        ("user_profiles.ann", "ann"),
        ("memories.user-42", "user-42"),
        ("shop.customers.c9.notes", "c9"),
        ("users", None),
        ("users.shared", None),
        ("user.preferences", None),
        ("user_preferences", None),
        ("teams.u_1.notes", None),
        ("dm.user-1.user-2", None),
        ("orgs.acme.shared", None),
    ],
)
def test_a_label_that_announces_a_user(namespace, user):
    assert users(namespace).get(namespace) == user


def test_a_common_word_is_a_user_if_the_metadata_says_so():
    assert users("users.default", named={"t": "default"}) == {"users.default": "default"}


def test_a_route_shows_the_place():
    found = users("ann.files shared.files ann.other docs.faq", routes=["/m/=store:{user_id}.files"])
    assert found == {"ann.files": "ann", "ann.other": "ann"}


def test_a_known_id_counts_whole_and_by_case():
    assert users("notes.ann notes.Ann notes.anna notes.ann-old", named={"t": "ann"}) == {"notes.ann": "ann"}


def test_an_id_outside_the_users_place_does_not_count():
    found = users("orgs.ann.users.bob orgs.ann.shared pairs.ann.bob", named={"t": "ann"})
    assert found == {"orgs.ann.users.bob": "bob"}


def test_a_number_counts_only_where_users_threads_came():
    found = users("invoices.7 notes.8", "a:notes.7", named={"a": "7", "b": "8"})
    assert found == {"notes.7": "7", "notes.8": "8"}


def test_a_prefix_is_dropped_if_threads_of_named_users_go_there():
    assert users("mem.user-8", "a:mem.user-7", named={"a": "7"}) == {"mem.user-7": "7", "mem.user-8": "8"}


def test_ids_that_look_like_a_known_one_in_its_place():
    assert users("notes.c12 notes.c99 notes.handbook other.c98", named={"t": "c12"}) == {
        "notes.c12": "c12",
        "notes.c99": "c99",
    }


def test_where_a_tool_takes_a_named_user_it_takes_the_others_too():
    assert users("", "a:mem.ann b:mem.bob c:mem.faq:publish", named={"a": "ann"}) == {
        "mem.ann": "ann",
        "mem.bob": "bob",
    }


def test_a_named_users_write_makes_no_other_user():
    assert users("", "a:mem.ann b:mem.bob", named={"a": "ann", "b": "cy"}) == {"mem.ann": "ann"}


def test_people_who_are_only_talked_about_are_no_users():
    assert users("", "a:customers.c1 b:customers.c2", chosen=["c1", "c2"]) == {}
    assert users("customers.c1 users.ann") == {"users.ann": "ann"}


def test_the_label_that_varies_with_the_context():
    found = infer("acme.ann.facts acme.rules", "a:acme.ann.notes b:acme.ann.notes c:acme.bob.notes d:globex.cy.notes")
    assert {dotted(name): (it.user, it.basis) for name, it in found.items()} == {
        "acme.ann.facts": ("ann", "varies"),
        "acme.ann.notes": ("ann", "varies"),
        "acme.bob.notes": ("bob", "varies"),
        "globex.cy.notes": ("cy", "varies"),
    }


def test_a_tenant_that_varies_above_the_users_is_none():
    visits = "a:acme.ann b:acme.ann c:globex.cy d:acme.bob a:acme:announce b:acme:announce c:globex:announce"
    assert set(users("", visits).values()) == {"ann", "bob", "cy"}


@pytest.mark.parametrize(
    "visits, options",
    [
        pytest.param("a:mem.x b:mem.x c:mem.y", {"chosen": ["x", "y"]}, id="an argument"),
        pytest.param("a:mem.x b:mem.x c:mem.y", {"metadata": {"a": "x", "b": "x", "c": "y"}}, id="other metadata"),
        pytest.param("a:mem.x b:mem.x c:mem.y", {"named": {"a": "ann"}}, id="the users are others"),
        pytest.param("a:projects.x b:projects.x c:projects.y", {}, id="a project"),
        pytest.param("a:mem.x b:mem.x c:mem.y:other", {}, id="two tools"),
        pytest.param("a:mem.x b:mem.y", {}, id="a session"),
        pytest.param("a:mem.x a:mem.y b:mem.x c:mem.y", {}, id="several in a thread"),
        pytest.param("a:mem.notes b:mem.notes c:mem.facts", {}, id="a kind"),
    ],
)
def test_what_varies_for_another_reason_is_no_user(visits, options):
    assert users("", visits, **options) == {}


def test_a_label_that_several_users_have_in_common_is_none():
    visits = "a:mem.ann b:mem.ann c:mem.bob d:mem.cy a:board.north:post c:board.north:post d:board.south:post"
    assert set(users("", visits).values()) == {"ann", "bob", "cy"}


def test_a_tenant_with_the_name_of_a_user():
    visits = "a:users.ann a:board.north b:users.bob b:board.north"
    assert "board.north" not in users("users.north", visits)


def test_users_whom_no_thread_comes_to_leave_the_question_open():
    assert users("users.old customers.c1", "a:mem.ann b:mem.ann c:mem.bob")["mem.bob"] == "bob"
    assert "mem.y" not in users("", "d:users.ann a:mem.x b:mem.x c:mem.y")


def test_a_threads_id_below_the_user_is_passed_over():
    assert set(users("", "t1:ann.t1 t2:ann.t2 t3:bob.t3").values()) == {"ann", "bob"}


def test_the_patterns_that_were_found():
    found = infer("orgs.a.users.u1.x orgs.b.users.u2 notes.u1")
    assert list(map(str, patterns_of(found))) == ["orgs.*.users.{user_id}", "notes.{user_id}"]


def test_a_pattern_matches_whole_labels_by_case_and_all_below():
    pattern = parse_user_pattern(" orgs.*.id-{user_id} ")
    names = ["orgs.a.id-7", "orgs.a.id-7.x", "Orgs.a.id-7", "orgs2.a.id-7", "orgs.a.id-", "orgs.a.7", "orgs.a"]
    assert [pattern.user_in(parse_namespace(it)) for it in names] == ["7", "7", None, None, None, None, None]


@pytest.mark.parametrize(
    "text", ["", "users", "{user_id}.{user_id}", "o*.{user_id}", "{org}.{user_id}", "a..{user_id}"]
)
def test_a_pattern_that_is_none(text):
    with pytest.raises(BadInputError, match="type it like"):
        parse_user_pattern(text)
