import random
from typing import TypedDict

from langgraph.graph import START, StateGraph

from tests.support.agents import config

SIZE, STEPS = 100_000, 4


class State(TypedDict, total=False):
    text: str
    shapes: list
    count: int


def test_fields_count_every_copy_and_deleted_rows_are_free(saved, cli):
    large = random.Random(0).randbytes(SIZE // 2).hex()
    steps = [(f"count{number}", lambda state: {"count": 1}) for number in range(1, STEPS)]
    graph = StateGraph(State).add_sequence([("load", lambda state: {"text": large, "shapes": [large]}), *steps])
    graph = graph.add_edge(START, "load").compile(checkpointer=saved.saver)
    for thread in ("one", "two"):
        graph.invoke({"count": 0}, config(thread))

    def sizes(by, *options):
        found = cli("storage", saved.checkpoints_source, *options, "--json").json
        return {row["name"]: round(row["bytes"] / SIZE) for row in found if (row["by"], row["place"]) == (by, "state")}

    # Each has its write too. PostgreSQL stores a list again only when it changes.
    shapes = STEPS + 1 if saved.kind == "sqlite" else 2
    assert sizes("field", "--thread", "one") == {"text": STEPS + 1, "shapes": shapes, "count": 0}
    assert sizes("field")["text"] == 2 * (STEPS + 1)
    assert not sizes("kind").get("free")
    saved.saver.delete_thread("one")
    assert STEPS + 1 <= sizes("kind")["free"] <= STEPS + 2 + shapes
    assert "VACUUM" in cli("storage", saved.checkpoints_source).stderr
    assert "free" not in sizes("kind", "--thread", "two")


def test_a_file_with_both_places_is_free_once(tmp_path, cli):
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.store.sqlite import SqliteStore

    with SqliteStore.from_conn_string(str(path := tmp_path / "both.sqlite")) as store:
        SqliteSaver(store.conn).setup()
        store.put(("a",), "k", {"text": "x" * SIZE})
        store.delete(("a",), "k")
    assert [row["place"] for row in cli("storage", path, "--json").json if row["name"] == "free"] == ["state"]
