"""Every kind of change asks whether the connection and the database allow it."""

import pytest

import inspector
from inspector.model.errors import InspectorError
from tests.cleanup.stores import dump, open_bench
from tests.support.agents import Agent, write
from tests.support.embedders import embedder_in, index

PLANS = {
    "purge": lambda memory: memory.purge("users", everything=True),
    "delete threads": lambda memory: memory.delete_threads("t"),
    "ttl": lambda memory: memory.set_ttl("users", "1d"),
    "put": lambda memory: memory.put("users.ann", "a", value={"text": "new"}),
    "copy": lambda memory: memory.copy("users", "people"),
    "erase": lambda memory: memory.erase("ann"),
    "compact": lambda memory: memory.compact(),
    "undo": lambda memory: memory.undo(memory.changes().changes[0].id),
}


def never_writable(tmp_path, *sources):
    with inspector.open(*sources) as memory:
        return inspector.open(memory.save(tmp_path / "saved.toml", never_writable=True))


def refuses(plan, *sources):
    before = [*map(dump, sources)]
    with pytest.raises(InspectorError) as refused:
        plan.apply()
    return str(refused.value) == plan.refusal and [*map(dump, sources)] == before


@pytest.mark.parametrize("name", PLANS)
def test_a_never_writable_connection_says_so_in_the_preview(sqlite_storage, tmp_path, name):
    Agent(sqlite_storage).run(write("/a.md", "one"))
    sources = sqlite_storage.checkpoints_source, sqlite_storage.store_source
    with inspector.open(*sources) as memory:
        memory.put("users.ann", "a", value={"text": "old"}).apply()
        assert PLANS[name](memory).refusal is None
    with never_writable(tmp_path, *sources) as memory:
        assert refuses(PLANS[name](memory), *sources)


def test_nor_does_it_embed(tmp_path, trusted_embedders):
    with open_bench("sqlite", tmp_path, index=index) as bench, never_writable(tmp_path, bench.source) as memory:
        bench.store.put(("n",), "a", {"text": "tea"}, index=False)
        assert refuses(memory.embed(embedder_in(tmp_path, "index")), bench.source)


def test_items_are_copied_out_of_it_but_not_moved(sqlite_bench, other, tmp_path):
    sqlite_bench.put("n", "a")
    with never_writable(tmp_path, sqlite_bench.source) as memory:
        assert refuses(memory.copy("n", into=other.source, move=True), sqlite_bench.source, other.source)
        assert memory.copy("n", into=other.source).apply().copied == 1


@pytest.mark.parametrize("name", ["ttl", "put"])
def test_a_store_without_ttls_refuses_one_in_the_preview(postgres_url, tmp_path, name):
    with open_bench("postgres-kv", tmp_path, postgres_url) as bench, inspector.open(bench.source) as memory:
        bench.put("n", "a")
        with pytest.raises(InspectorError, match="TTL"):
            memory.set_ttl("n", "1d") if name == "ttl" else memory.put("n", "a", value={}, ttl="1d")
        assert "has no TTL" in memory.purge(expired=True).notes[0]
