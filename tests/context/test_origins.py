"""Which entry a loaded file came from, and whether that has changed."""

import shutil

import pytest
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from deepagents.backends.utils import create_file_data

from inspector.api.versions import entry_history
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from tests.context.watched import WatchedModel, add_file, add_skill, deep_agent, remember, skill_text, turn
from tests.support.agents import ROUTES, Context, config, edit, read
from tests.support.reading import opened as open_sources

ALICES = StoreAddress(("users", "alice", "memories"), "/AGENTS.md")


def origins(memory, thread="t"):
    found = ((it.name, it.origin) for it in memory.context(thread).parts if it.origin)
    return {name: (it.address, "deleted" if it.deleted else it.stale) for name, it in found}


def run(storage, *calls, thread="t", user="alice", **options):
    model = WatchedModel()
    turn(deep_agent(storage, model, **options), model, "Hello", *calls, thread=thread, user=user)


@pytest.mark.parametrize("routes", [{}, ROUTES], ids=["inferred", "given"])
def test_another_users_copy_of_the_old_text_hides_no_change(routes, sqlite_storage, opened):
    for user in ("alice", "bob"):
        remember(sqlite_storage, "The default", user)
        run(sqlite_storage, thread=user, user=user, memory=["/memories/AGENTS.md"])
    memory = opened(sqlite_storage, routes=routes)
    assert origins(memory, "alice") == {"/memories/AGENTS.md": (ALICES, False)}
    remember(sqlite_storage, "Tea")
    assert origins(memory, "alice") == {"/memories/AGENTS.md": (ALICES, True)}
    sqlite_storage.store.delete(ALICES.namespace, ALICES.key)
    assert origins(memory, "alice") == {"/memories/AGENTS.md": (ALICES, "deleted")}
    assert origins(memory, "bob")["/memories/AGENTS.md"][1] is False


def test_a_route_learned_from_one_user_is_not_taken_for_another(sqlite_storage, opened):
    model = WatchedModel()
    agent = deep_agent(sqlite_storage, model, memory=["/memories/AGENTS.md"])
    for user, calls in (("alice", [edit("/memories/AGENTS.md", "alice", "Tea")]), ("bob", [])):
        remember(sqlite_storage, f"About {user}", user)
        model.calls = calls
        agent.invoke({"messages": "Hello"}, config(user), context=Context(user))
    memory = opened(sqlite_storage)
    assert origins(memory, "alice") == {"/memories/AGENTS.md": (ALICES, True)}
    assert origins(memory, "bob") == {
        "/memories/AGENTS.md": (StoreAddress(("users", "bob", "memories"), "/AGENTS.md"), False)
    }


def test_a_tenants_file_is_told_from_a_users_with_the_same_key(sqlite_storage, opened):
    store, shared = sqlite_storage.store, ("orgs", "acme", "shared")
    own = ("orgs", "acme", "users", "alice", "files")
    for namespace in (shared, ("orgs", "globex", "shared"), own):
        store.put(namespace, "/AGENTS.md", create_file_data(str(namespace)))
    routes = {"/org/": StoreBackend(namespace=lambda _: shared), "/memories/": StoreBackend(namespace=lambda _: own)}
    run(
        sqlite_storage,
        backend=CompositeBackend(StateBackend(), routes),
        memory=["/org/AGENTS.md", "/memories/AGENTS.md"],
    )
    memory = opened(sqlite_storage)
    store.put(shared, "/AGENTS.md", create_file_data("New rules"))
    assert origins(memory) == {
        "/org/AGENTS.md": (StoreAddress(shared, "/AGENTS.md"), True),
        "/memories/AGENTS.md": (StoreAddress(own, "/AGENTS.md"), False),
    }
    store.put(own, "/AGENTS.md", create_file_data("New facts"))
    assert set(origins(memory).values()) == {(None, None)}


def test_a_file_of_the_same_name_in_the_workspace_is_not_taken_for_an_unseen_one(sqlite_storage, cli):
    remember(sqlite_storage, "Tea")
    add_file(sqlite_storage, "AGENTS.md", "Something else")
    run(sqlite_storage, memory=["/memories/AGENTS.md"])
    asked = sqlite_storage.checkpoints_source, str(sqlite_storage.workspace)
    assert cli("context", *asked, "--thread", "t", "--json").json[0]["stale"] is None
    done = cli("doctor", *asked, "--json")
    assert done.json == [] and "isn't known where the loaded memory /memories/AGENTS.md" in done.stderr


def test_real_paths_and_the_threads_own_files(sqlite_storage, opened):
    root = str(sqlite_storage.workspace.resolve())
    add_file(sqlite_storage, "AGENTS.md", "Old")
    backend = FilesystemBackend(root, virtual_mode=False)
    run(sqlite_storage, backend=backend, memory=[f"{root}/AGENTS.md"])
    add_file(sqlite_storage, "AGENTS.md", "New")
    model = WatchedModel(calls=[edit("/AGENTS.md", "Old", "Newer")])
    agent = deep_agent(sqlite_storage, model, memory=["/AGENTS.md"])
    agent.invoke({"messages": "Hi", "files": {"/AGENTS.md": create_file_data("Old")}}, config("own"))
    memory = opened(sqlite_storage)
    assert origins(memory) == {f"{root}/AGENTS.md": (DiskAddress(root, "/AGENTS.md"), True)}
    assert origins(memory, "own") == {"/AGENTS.md": (StateAddress("own", "/AGENTS.md"), True)}


def test_only_a_skills_name_and_description_can_be_out_of_date(sqlite_storage, opened):
    for name in ("body", "gone", "new"):
        add_skill(sqlite_storage, name)
    run(sqlite_storage, skills=["/workspace/skills/"])
    add_file(sqlite_storage, "skills/body/SKILL.md", skill_text("body") + "More.")
    add_skill(sqlite_storage, "new", "Anew.")
    shutil.rmtree(sqlite_storage.workspace / "skills/gone")
    assert [stale for _, stale in origins(opened(sqlite_storage)).values()] == [False, "deleted", True]


def test_a_files_readers_are_dated(sqlite_storage):
    remember(sqlite_storage, "Likes tea")
    add_skill(sqlite_storage, "proofread")
    path = "/skills/proofread/SKILL.md"
    run(
        sqlite_storage,
        *[read("/workspace" + path) for _ in "ab"],
        memory=["/memories/AGENTS.md"],
        skills=["/workspace/skills/"],
    )
    with open_sources(*sqlite_storage.sources) as sources:
        (loaded,) = entry_history(sources, ALICES).readers
        listed, used = entry_history(sources, DiskAddress(sources.workspaces[0].root, path)).readers
    assert [(it.how, it.times) for it in (loaded, listed, used)] == [("memory", 1), ("skill", 1), ("read_file", 2)]
    assert listed.at < loaded.at < used.at
