"""A thread's user, from its metadata, its writes and the memory that it loaded."""

import random

import pytest
from deepagents.backends.utils import create_file_data

from tests.owners.people import DEFAULT, MEMORY, People, learn, save, saving_to
from tests.support.agents import write


def test_metadata_writes_and_loaded_memory_each_decide(storage, cli):
    people = People(storage, "orgs.acme.users.{user_id}.files", ann="Likes tea.", Ann="Likes coffee.", ann2="Water.")
    people.run("dan", "named", user_id="dan")
    people.run("eve", "wrote", write("/memories/notes.md", "Eve's notes"))
    people.run("ann", "loaded")
    people.run("Ann", "other case")
    people.run("fay", "no evidence", write("/draft.md", "Only in its State"))

    rows = cli("users", *storage.sources, "--json").json

    assert [(it["user"], it["threads"], it["items"], it["inferred"]) for it in rows] == [
        ("Ann", ["other case"], 1, True),
        ("ann", ["loaded"], 1, True),
        ("ann2", [], 1, True),
        ("dan", ["named"], 0, False),
        ("eve", ["wrote"], 1, True),
    ]
    assert rows[1]["namespaces"] == [["orgs", "acme", "users", "ann", "files"]]
    assert [it["thread_id"] for it in cli("threads", *storage.sources, "--user", "ann", "--json").json] == ["loaded"]
    assert cli("threads", *storage.sources, "--user", "an", "--json").json == []


def test_metadata_outweighs_a_write_to_another_users_namespace(sqlite_storage):
    people = People(sqlite_storage)
    people.run("bob", "t", write("/memories/a.md", "In the wrong place"), user_id="ann")
    assert people.threads() == {"t": "ann"}


@pytest.mark.parametrize("named", [True, False])
def test_a_thread_of_several_users_is_under_none(sqlite_storage, named):
    people = People(sqlite_storage)
    for user in ("ann", "bob"):
        people.run(user, "t", write(f"/memories/{user}.md", f"Notes of {user}"), **{"user_id": user} if named else {})
    assert people.threads() == {}


def test_a_write_and_a_loaded_text_that_disagree_decide_nothing(sqlite_storage):
    people = People(sqlite_storage, ann="Likes tea.")
    people.run("ann", "t")
    people.run("bob", "t", write("/memories/b.md", "Bob's notes"))
    assert people.threads() == {}


def test_a_path_that_merely_fits_decides_nothing(sqlite_storage):
    people = People(sqlite_storage)
    people.run("ann", "a", write("/memories/a.md", "Ann's notes"))
    sqlite_storage.store.delete(people.of("ann"), "/a.md")
    assert people.threads(routes={"/memories/": "store:users.bob"}) == {}


def test_stale_metadata_is_not_believed(sqlite_storage):
    people = People(sqlite_storage, bob="Likes coffee.")
    people.run("bob", "loaded", user_id="ann")
    people.run("cy", "no evidence", user_id="ann")
    people.as_on_deepagents_05()
    assert people.threads() == {"loaded": "bob"}


def test_an_earlier_text_is_followed_through_the_edits(sqlite_storage):
    people = People(sqlite_storage, ann="Ann. " + DEFAULT, bob="Bob. " + DEFAULT)
    for user in ("ann", "bob"):
        people.run(user, f"{user} first")
        people.run(user, f"{user} edits", learn("Tea."))
        people.run(user, f"{user} between")
        people.run(user, f"{user} edits again", learn("Green tea.", "Tea."))
    found = people.threads()
    assert len(found) == 8 and all(thread.startswith(user) for thread, user in found.items())


def test_a_text_that_two_users_have_decides_nothing(sqlite_storage):
    people = People(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    people.run("ann", "a")
    assert people.threads() == {}


def test_a_text_that_a_shared_file_has_too_decides_nothing(sqlite_storage):
    people = People(sqlite_storage)
    for namespace in (("team",), people.of("bob")):
        sqlite_storage.store.put(namespace, "/RULES.md", create_file_data("Be brief."))
    people.run("ann", "a")
    assert people.threads() == {}


def test_a_default_that_the_other_user_has_edited_decides_nothing(sqlite_storage):
    people = People(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    people.run("ann", "before")
    people.run("ann", "edits", learn("Likes tea."))
    assert people.threads() == {"edits": "ann"}


def test_a_default_that_was_replaced_from_outside_decides_nothing(sqlite_storage):
    people = People(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    people.run("ann", "before")
    people.put("ann", "Imported.")
    assert people.threads() == {}


@pytest.mark.parametrize("steps, metadata", [([learn("Likes tea.")], {}), ([], {"user_id": "ann"})])
def test_a_default_of_a_user_who_is_gone_decides_nothing(sqlite_storage, steps, metadata):
    people = People(sqlite_storage, ann=DEFAULT, bob=DEFAULT)
    people.run("ann", "before")
    people.run("ann", "shows that others had it", *steps, **metadata)
    sqlite_storage.store.delete(people.of("ann"), "/AGENTS.md")
    assert "bob" not in people.threads().values()


def test_a_text_that_a_run_wrote_is_no_default(sqlite_storage):
    people = People(sqlite_storage)
    people.run("ann", "writes", write(MEMORY, "Likes tea."))
    people.run("ann", "loads")
    people.put("bob", "Imported.")
    assert people.threads() == {"writes": "ann", "loads": "ann"}


def test_a_copy_made_later_decides_nothing(sqlite_storage):
    people = People(sqlite_storage, ann="Likes tea.")
    people.run("ann", "a")
    people.put("bob", "Likes tea.")
    sqlite_storage.store.delete(people.of("ann"), "/AGENTS.md")
    assert people.threads() == {}


@pytest.mark.parametrize("namespace", ["{user_id}.files", "memories.{user_id}", "app.acme.members.{user_id}"])
def test_users_with_no_label_to_announce_them(sqlite_storage, namespace):
    people = People(sqlite_storage, namespace, ann="Likes tea.", bob="Likes coffee.")
    for thread in ("ann 1", "ann 2", "bob 1"):
        people.run(thread[:3], thread)
    assert people.threads() == {"ann 1": "ann", "ann 2": "ann", "bob 1": "bob"}


@pytest.mark.parametrize(
    "namespace, known", [("users.{user_id}.facts", True), ("{user_id}.{topic}", True), ("facts.{topic}", False)]
)
def test_a_record_decides_unless_its_namespace_follows_an_argument(sqlite_storage, namespace, known):
    people, truth = People(sqlite_storage, tools=[saving_to(namespace)]), {"t1": "ann", "t2": "ann", "t3": "bob"}
    for thread, user in truth.items():
        people.run(user, thread, save(f"Something learned in {thread}", topic=f"about-{user}"))
    assert people.threads() == (truth if known else {})


def test_a_pattern_takes_the_place_of_what_is_inferred(sqlite_storage, cli, tmp_path):
    people = People(sqlite_storage, "users.acme.{user_id}", ann="Likes tea.")
    sqlite_storage.store.put(("users", "globex"), "plan", {"seats": 3})
    people.run("ann", "a")
    assert people.threads() == {"a": "acme"}

    saved = tmp_path / "saved.toml"
    with people.open(user_patterns=["users.*.{user_id}"]) as memory:
        memory.save(saved)

    assert [(it["user"], it["threads"], it["inferred"]) for it in cli("users", saved, "--json").json] == [
        ("ann", ["a"], False)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_no_thread_goes_to_the_wrong_user(sqlite_storage, seed):
    rng = random.Random(seed)
    users = ["u1", "u10", "U1"]
    people = People(sqlite_storage, **{user: rng.choice([DEFAULT, f"{DEFAULT} For {user}."]) for user in users})
    truth = {}
    for number in range(10):
        user = truth[f"t{number}"] = rng.choice(users)
        text = rng.choice(["Tea.", "Coffee."])
        steps = [[], [], [learn(f"{DEFAULT} {text}")], [write("/team/a.md", text)], [write("/memories/b.md", text)]]
        people.run(user, f"t{number}", *rng.choice(steps))
        if rng.random() < 0.2:
            people.put(rng.choice(users), f"{DEFAULT} Import {number}.")
    found = people.threads()
    assert found and found.items() <= truth.items()
