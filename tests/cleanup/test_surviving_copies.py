"""Which threads are named as holding a deleted memory, and so ticked for deletion. A path alone decides nothing."""

import random

import pytest
from deepagents.backends.utils import create_file_data
from langgraph.graph import START, MessagesState, StateGraph

from inspector.api.cleanup import deleting
from inspector.model.cleanup import Ticks, WholeNamespace
from tests.cleanup.stores import delete
from tests.support.agents import Agent, Context, config, edit, write
from tests.support.reading import opened

MEMORY = "/memories/AGENTS.md"
DEFAULT = "Nothing known yet."


class Users:
    """Each has an /AGENTS.md. A run knows its user from its context, and records only the metadata it is given."""

    def __init__(self, storage, namespace="users.{user_id}", memory=(MEMORY,), **texts):
        self.storage, self.namespace = storage, namespace
        routes = {"/memories/": f"store:{namespace}", "/team/": "store:team", "/workspace/": "disk"}
        self.agent = Agent(storage, routes, memory=list(memory))
        self.graph = self.agent.graph
        for user, text in texts.items():
            self.put(user, text)

    def of(self, user):
        return tuple(self.namespace.format(user_id=user).split("."))

    def put(self, user, text):
        self.storage.store.put(self.of(user), "/AGENTS.md", create_file_data(text))

    def run(self, user, thread, *steps, **metadata):
        prompt = f"Turn {len(self.agent.model.scripts)}"
        self.agent.model.teach(prompt, steps)
        self.graph.invoke({"messages": [("user", prompt)]}, config(thread, **metadata), context=Context(user))

    def delete(self, user, erase=False):
        """The threads that are named, and those in doubt."""
        with opened(*self.storage.sources) as sources:
            preview = deleting.preview(sources, WholeNamespace(self.of(user) if isinstance(user, str) else user))
            assert deleting.apply(sources, preview.id, Ticks(), erase).done
            copies = [copy for part in deleting.surviving_copies(sources, preview.id, erase) for copy in part]
        return tuple(
            {it.thread_id for it in copies if it.thread_id and it.doubtful == doubt} for doubt in (False, True)
        )


def learn(text, old=DEFAULT):
    return edit(MEMORY, old, text)


@pytest.mark.parametrize("erase", [False, True])
def test_a_text_that_fits_one_namespace_decides(storage, erase):
    users = Users(storage, ann="Likes tea.", bob="Likes coffee.")
    users.run("ann", "a")
    users.run("bob", "b")
    assert users.delete("ann", erase) == ({"a"}, set())


def test_a_default_text_decides_nothing(sqlite_storage, cli):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    users.run("ann", "thread-a")
    users.run("bob", "thread-b")
    said = cli("purge", *sqlite_storage.sources, "--namespace", "users.ann", "--all", "--yes").stderr
    assert ("thread-" in said, "Not named: 2 threads" in said) == (False, True)


@pytest.mark.parametrize("erase", [False, True])
def test_nor_does_it_once_the_other_user_is_deleted(sqlite_storage, erase):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    users.run("ann", "a")
    users.run("bob", "b")
    users.delete("bob", erase)
    assert users.delete("ann") == (set(), {"a", "b"})


def test_nor_once_the_other_user_has_edited_it(sqlite_storage):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    users.run("ann", "a")
    users.run("bob", "b")
    users.run("bob", "b-edited", learn("Likes coffee."))
    assert users.delete("ann") == (set(), {"a", "b"})


def test_nor_does_one_users_edit_claim_all_who_loaded_it(sqlite_storage):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    users.run("bob", "b")
    users.put("bob", "Rewritten by a nightly job.")
    users.run("ann", "a", learn("Likes tea."))
    assert users.delete("ann") == ({"a"}, {"b"})


def test_nor_once_the_thread_that_edited_it_has_gone(storage):
    users = Users(storage, ann=DEFAULT, bob=DEFAULT)
    users.run("bob", "b")
    users.run("bob", "gone", learn("Likes coffee."))
    storage.saver.delete_thread("gone")
    assert users.delete("ann") == (set(), {"b"})


def test_a_recorded_edit_of_another_file_leaves_no_doubt(storage):
    users = Users(storage, ann="Likes tea.", bob="Bob.")
    users.run("ann", "a")
    users.run("bob", "b", learn("Likes coffee.", old="Bob."))
    assert users.delete("ann") == ({"a"}, set())


def test_earlier_texts_are_followed_through_the_writes(storage):
    users = Users(storage, ann=DEFAULT, bob=DEFAULT)
    for user in ("ann", "bob"):
        users.run(user, f"{user}-1", learn(f"Is {user}."))
        users.run(user, f"{user}-2")
        users.run(user, f"{user}-3", write(MEMORY, f"Is still {user}."))
        users.run(user, f"{user}-4")
    assert users.delete("ann") == ({"ann-1", "ann-2", "ann-3", "ann-4"}, set())


def test_a_text_that_two_threads_wrote_decides_nothing(sqlite_storage):
    users = Users(sqlite_storage, ann="Ann.", bob="Bob.")
    for user in ("ann", "bob"):
        users.run(user, user, write(MEMORY, "Wants short answers."))
    users.put("bob", "Rewritten by a nightly job.")
    assert users.delete("ann") == (set(), {"ann", "bob"})


def test_an_edit_that_cannot_be_replayed_leaves_doubt(sqlite_storage):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    users.run("bob", "b")
    users.put("bob", "Rewritten.")
    users.run("bob", "b", learn("Edited.", old="Rewritten."))
    users.put("bob", "Rewritten again.")
    assert users.delete("ann") == (set(), {"b"})


def test_a_file_on_disk_with_the_same_text_leaves_doubt(sqlite_storage):
    users = Users(sqlite_storage, memory=["/workspace/AGENTS.md"], ann=DEFAULT)
    (sqlite_storage.workspace / "AGENTS.md").write_text(DEFAULT)
    users.run("bob", "b")
    assert users.delete("ann") == (set(), {"b"})


@pytest.mark.parametrize("key", ["user_id", "langgraph_auth_user_id"])
@pytest.mark.parametrize("namespace", ["users.{user_id}", "{user_id}.files", "files.user-{user_id}"])
def test_the_recorded_user_decides_as_a_whole_label(sqlite_storage, namespace, key):
    users = Users(sqlite_storage, namespace, ann=DEFAULT, anna=DEFAULT)
    for user in ("ann", "anna"):
        users.run(user, user, **{key: user})
    assert users.delete("ann") == ({"ann"}, set())


def test_a_tenants_id_is_not_a_users(sqlite_storage):
    users = Users(sqlite_storage, "orgs.1.users.{user_id}", **{"2": DEFAULT, "3": DEFAULT})
    users.run("3", "names the tenant", org_id="1")
    users.run("3", "names a user with the tenant's id", user_id="1")
    assert users.delete(("orgs", "1", "users", "2")) == (set(), {"names the tenant"})
    assert users.delete(("orgs", "1", "users", "3"))[0] == set()


def test_metadata_and_text_that_disagree_decide_nothing(sqlite_storage):
    users = Users(sqlite_storage, ann="Likes tea.", bob="Likes coffee.")
    users.run("ann", "her text", user_id="bob")
    users.run("bob", "her id", user_id="ann")
    assert users.delete("ann") == (set(), {"her text", "her id"})


def test_a_thread_of_two_users_is_in_doubt(sqlite_storage):
    users = Users(sqlite_storage, ann="Likes tea.", bob="Likes coffee.")
    for user in ("ann", "bob", "ann"):
        users.run(user, "both", user_id=user)
    assert users.delete("ann") == (set(), {"both"})


def test_a_shared_file_of_the_same_name_is_told_apart(sqlite_storage):
    users = Users(sqlite_storage, memory=["/team/AGENTS.md", MEMORY], ann="Likes tea.", bob="Likes coffee.")
    sqlite_storage.store.put(("team",), "/AGENTS.md", create_file_data("Be brief."))
    users.run("ann", "a")
    users.run("bob", "b", user_id="bob")
    assert users.delete("ann") == ({"a"}, set())
    assert users.delete(("team",)) == ({"a", "b"}, set())


def test_a_deep_agent_that_is_a_node_of_a_plain_graph(storage):
    users = Users(storage, ann=DEFAULT, bob=DEFAULT)
    inner = Agent(storage, users.agent.routes, memory=[MEMORY], checkpointer=None, store=None)
    graph = StateGraph(MessagesState, context_schema=Context).add_node("agent", inner.graph).add_edge(START, "agent")
    users.agent, users.graph = inner, graph.compile(checkpointer=storage.saver, store=storage.store)
    for user in ("ann", "bob"):
        users.run(user, user, learn(f"{DEFAULT} Is {user}."))
    assert users.delete("ann") == ({"ann"}, set())


@pytest.mark.parametrize("seed", range(4))
def test_no_other_users_thread_is_ever_named(sqlite_storage, seed):
    chance, names = random.Random(seed), ("ann", "bob", "cy")
    users = Users(sqlite_storage, **dict.fromkeys(names, DEFAULT))
    for number in range(14):
        user = chance.choice(names)
        steps = chance.choice([[], [write(MEMORY, chance.choice([DEFAULT, "Be brief.", f"Fact {number}."]))]])
        metadata = chance.choice([{}, {}, {"user_id": user}])
        users.run(user, f"{user}-{chance.randrange(6)}", *steps, **metadata)
    named = {user: users.delete(user, erase=chance.random() < 0.5)[0] for user in names}
    assert all(thread.startswith(user) for user in names for thread in named[user]), named
    assert any(named.values())


def test_a_thread_whose_user_has_a_file_of_the_same_shape_is_not_even_in_doubt(sqlite_storage):
    users = Users(sqlite_storage, "{user_id}.files", ann=DEFAULT, bob=DEFAULT)
    sqlite_storage.store.put(("shared", "notes"), "/AGENTS.md", create_file_data(DEFAULT))
    users.run("bob", "b", user_id="bob")
    assert users.delete("ann") == (set(), set())
    assert users.delete(("shared", "notes")) == (set(), {"b"})


@pytest.mark.parametrize(("shape", "expected"), [("{}.{}", (set(), {"a"})), ("{}.users.{}", ({"a"}, set()))])
def test_an_id_in_several_namespaces_decides_only_after_a_label_like_users(sqlite_storage, shape, expected):
    users = Users(sqlite_storage, shape.format("app.one", "{user_id}"), ann=DEFAULT)
    sqlite_storage.store.put(tuple(shape.format("app.two", "ann").split(".")), "/AGENTS.md", create_file_data(DEFAULT))
    users.run("ann", "a", user_id="ann")
    assert users.delete(("app",)) == expected


def test_a_file_that_was_rewritten_before_the_thread_began_leaves_no_doubt(sqlite_storage):
    users = Users(sqlite_storage, ann="Likes tea.")
    rewritten = create_file_data("Rewritten.", created_at="2020-01-01T00:00:00+00:00")
    sqlite_storage.store.put(users.of("bob"), "/AGENTS.md", rewritten | {"modified_at": "2020-01-02T00:00:00+00:00"})
    users.run("ann", "a")
    assert users.delete("ann") == ({"a"}, set())


@pytest.mark.parametrize("erase", [False, True])
def test_a_text_that_an_erased_file_may_have_had_decides_nothing(sqlite_storage, erase):
    users = Users(sqlite_storage, ann="Likes tea.", bob="Likes coffee.")
    users.run("ann", "a")
    users.delete("bob", erase=True)
    assert users.delete("ann", erase) == (set(), {"a"})


def test_threads_are_looked_through_a_few_at_a_time(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.copies._CHECKPOINTS_PER_READ", 1)
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    Agent(sqlite_storage).run(thread="loads nothing")
    for thread in "ab":
        users.run("ann", thread, user_id="ann")
    users.run("ann", "c")
    assert users.delete("ann") == ({"a", "b"}, {"c"})


def test_a_thread_that_surely_holds_one_deleted_file_is_not_in_doubt_for_another(sqlite_storage):
    users = Users(sqlite_storage, memory=["/memories/RULES.md", MEMORY], ann="Likes tea.", bob="Likes coffee.")
    for user in ("ann", "bob"):
        sqlite_storage.store.put(users.of(user), "/RULES.md", create_file_data(DEFAULT))
    users.run("ann", "a")
    assert users.delete("ann") == ({"a"}, set())


def test_every_earlier_change_counts_and_none_in_another_store(sqlite_storage, other):
    users = Users(sqlite_storage, ann=DEFAULT, bob=DEFAULT, cy="Cy.", dee="Dee.", eve="Eve.")
    for user in ("ann", "eve"):
        users.run(user, user)
    other.store.put(users.of("bob"), "/AGENTS.md", create_file_data("Eve."))
    with opened(other.source) as sources:
        delete(sources, WholeNamespace(users.of("bob")))
    for user in ("cy", "bob", "dee"):
        users.delete(user)
    assert (users.delete("ann"), users.delete("eve")) == ((set(), {"ann"}), ({"eve"}, set()))
