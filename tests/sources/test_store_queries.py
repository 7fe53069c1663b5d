import random

import pytest

import inspector
from inspector.model.store import ItemQuery
from tests.support.reading import opened

LABELS = ("al", "alice", "AL", "a_", "a%", "al-x", "al/", "文", "it's")


def test_queries_equal_a_plain_filter_whatever_the_batch_size(storage, monkeypatch):
    for name, size in (("_ITEMS_PER_READ", 3), ("_ROWS_SIFTED_PER_READ", 4), ("_NAMESPACES_PER_READ", 2)):
        monkeypatch.setattr(f"inspector.sources.sql.store.{name}", size)
    chance = random.Random(5)
    stored = {}
    for _ in range(70):
        address = tuple(chance.choices(LABELS, k=chance.randint(1, 2))), chance.choice(("k", "/k", "K", "é"))
        ttl = chance.choice((None, -600, 600)) if storage.store.supports_ttl else None
        storage.store.put(*address, {"ttl": ttl}, ttl=ttl)
        stored[address] = ttl
    with opened(*storage.sources) as sources:
        store = sources.store
        for _ in range(150):
            query = ItemQuery(
                tuple(chance.choices(LABELS, k=chance.choice((0, 1, 1, 2)))),
                exact=chance.random() < 0.3,
                expired_only=chance.random() < 0.4,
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


def test_names_that_no_database_can_hold_are_simply_not_found(storage):
    storage.store.put(("n",), "k", {})
    with inspector.open(*storage.sources) as memory:
        for name in ("a\0b", "\udcff"):
            assert list(memory.items(name)) == []
            with pytest.raises(inspector.NotFoundError):
                memory.item("n", name)
            with pytest.raises(inspector.NotFoundError):
                memory.files(name)
