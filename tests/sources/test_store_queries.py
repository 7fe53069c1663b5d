import random

import langgraph_store_postgres
import pytest
import sqlalchemy

import inspector
from inspector.api.search import search
from inspector.model.search import Query
from inspector.model.store import ItemQuery
from tests.support import postgres
from tests.support.agents import Agent, write
from tests.support.reading import execute, opened

LABELS = ("al", "alice", "AL", "a_", "a%", "al-x", "al/", "文", "it's")


def put_random_items(put, chance, with_ttl):
    stored = {}
    for _ in range(70):
        address = tuple(chance.choices(LABELS, k=chance.randint(1, 2))), chance.choice(("k", "/k", "K", "é"))
        ttl = chance.choice((None, -600, 600)) if with_ttl else None
        put(*address, {"ttl": ttl}, ttl=ttl)
        stored[address] = ttl
    return stored


def assert_same_items(store, stored, chance, queries=150, can_ask_expiry=True):
    """The body for every `Store` adapter."""
    for _ in range(queries):
        query = ItemQuery(
            tuple(chance.choices(LABELS, k=chance.choice((0, 1, 1, 2)))),
            exact=chance.random() < 0.3,
            expired_only=chance.random() < 0.4 and can_ask_expiry,
            keys=chance.choice((None, None, ("k", "é"), ())),
        )
        found = [(item.namespace, item.key) for item in store.items(query)]
        assert sorted(found) == sorted(
            (namespace, key)
            for (namespace, key), ttl in stored.items()
            if (namespace if query.exact else namespace[: len(query.namespace)]) == query.namespace
            and (ttl == -600 or not query.expired_only)
            and (query.keys is None or key in query.keys)
        )
        offset, limit = chance.randrange(6), chance.randrange(8)
        page = [(item.namespace, item.key) for item in store.items(query, offset, limit)]
        assert page == found[offset : offset + limit]
    for count in store.namespaces():
        ttls = [ttl for (namespace, _), ttl in stored.items() if namespace == count.namespace]
        assert (count.items, count.expired, count.no_ttl) == (len(ttls), ttls.count(-600), ttls.count(None))
    assert [count.namespace for count in store.namespaces()] == sorted({namespace for namespace, _ in stored})


def test_queries_equal_a_plain_filter_whatever_the_batch_size(storage, monkeypatch):
    for name, size in {"_ITEMS_PER_READ": 3, "_ROWS_SIFTED_PER_READ": 4, "_NAMESPACES_PER_READ": 2}.items():
        monkeypatch.setattr(f"inspector.sources.sql.store.{name}", size)
    chance = random.Random(5)
    stored = put_random_items(storage.store.put, chance, storage.store.supports_ttl)
    with opened(*storage.sources) as sources:
        assert_same_items(sources.store, stored, chance)


def test_names_that_no_database_can_hold_are_simply_not_found(storage):
    storage.store.put(("n",), "k", {})
    with inspector.open(*storage.sources) as memory:
        for name in ("a\0b", "\udcff"):
            assert list(memory.items(name)) == []
            with pytest.raises(inspector.NotFoundError):
                memory.item("n", name)
            with pytest.raises(inspector.NotFoundError):
                memory.files(name)


def test_third_party_store_under_another_name_with_dots_in_a_label(postgres_url, cli):
    engine = sqlalchemy.create_engine(postgres_url)
    store = langgraph_store_postgres.PostgresStore(engine=engine, table_name="agent_notes")
    store.put(("users", "u1"), "k", {"fact": 1})
    engine.dispose()
    execute(postgres_url, "UPDATE agent_notes SET prefix = prefix || '@example.com'")
    typed = "--namespace=users.u1@example.com"
    for command in ("items", "namespaces"):
        assert [row["namespace"] for row in cli(command, postgres_url, typed, "--json").json] == [
            ["users", "u1@example.com"]
        ]
    assert cli("cat", postgres_url, typed, "--key=k").json == {"fact": 1}


@pytest.mark.parametrize("storage", ["postgres"], indirect=True)
def test_tables_in_a_schema_whose_name_needs_quoting(storage):
    Agent(storage).run(write("/a.md", "a"), write("/memories/m.md", "m"))
    postgres.execute(storage.store_source, """ALTER SCHEMA public RENAME TO "My ""Agent's?" """)
    with inspector.open(*storage.sources) as memory:
        assert list(memory.files("t").files) == ["/a.md"]
        assert [item.key for item in memory.items("users")] == ["/m.md"]


def test_large_values_are_read_a_few_at_a_time(storage, monkeypatch):
    monkeypatch.setattr("inspector.sources.sql.database._ITEMS_IN_FIRST_READ", 2)
    monkeypatch.setattr("inspector.sources.sql.database._BYTES_PER_READ", 35_000)
    for number in range(20):
        storage.store.put(("n",), f"{number:02}", {"content": "x" * 10_000})
    with opened(*storage.sources) as sources:
        query, read = sources.store.database.query, []
        monkeypatch.setattr(sources.store.database, "query", lambda *given: read.append(query(*given)) or read[-1])
        assert [item.key for item in sources.store.items(ItemQuery())] == [f"{number:02}" for number in range(20)]
        assert sum(len(found.matches) for found in search(sources, Query("xx", places=("store",)))) == 20
        assert max(map(len, read)) == 3
