from inspector.api.storage import usage
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.connection import Connection
from inspector.model.storage import Area
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, write


def test_the_largest_part_leads_to_the_largest_entry(storage):
    agent = Agent(storage)
    big = "x" * 50_000
    agent.run([write("/small.md", "s"), write("/memories/small.md", "s"), write("/workspace/small.md", "s")])
    agent.run([write(path, big) for path in ("/big", "/memories/big", "/workspace/d/big")], thread="b", user_id="bob")
    entries = {
        "state": StateAddress("b", "/big"),
        "store": StoreAddress(("users", "bob", "memories"), "/big"),
        "disk": DiskAddress(str(storage.workspace.resolve()), "/d/big"),
    }
    with open_sources(Connection(tuple(storage.sources))) as sources:
        for place, entry in entries.items():
            target = Area(place)
            while isinstance(target, Area):
                measured = usage(sources, target)
                assert sum(part.size for part in measured.parts) == measured.total >= len(big)
                target = measured.parts[0].target
            assert target == entry
        (storage.workspace / "new").write_text("123")
        assert usage(sources, Area("disk"), afresh=True).total == len(big) + 1 + 3


def test_kinds(sqlite_storage, cli):
    store = sqlite_storage.store
    for key, ttl in (("/file.md", None), ("/large_tool_results/1", None), ("record", None), ("/old.md", -1)):
        store.put(("a", "b"), key, {"content": "12345"}, ttl=ttl)
    rows = cli("storage", sqlite_storage.store_source, "--namespace", "a", "--json").json
    size = len('{"content":"12345"}')
    kinds = ("Files", "Evicted results and summaries", "Other records", "Expired items")
    assert {row["name"]: row["bytes"] for row in rows} == {"b": 4 * size, **dict.fromkeys(kinds, size)}
