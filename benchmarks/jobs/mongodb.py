"""The SQLite data, copied into MongoDB: listing threads, counting namespaces, and the window."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any

from benchmarks.harness import Bench, Figure, compare, in_new_process
from benchmarks.jobs import list_threads, namespace_tree, window

ORDER = 200

_AT_LEAST = 5
# About a fifth of the items are older than this. They stay, since the tests' server sweeps nothing.
_TTL_SECONDS = 26 * 86_400


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database != "sqlite" or not bench.with_library:
        return
    from tests.support.mongodb import MongoServer

    with MongoServer(cache_gigabytes=1) as server:
        url = server.create_database()
        in_new_process(_copy, *bench.sources[:2], url)
        copy = replace(bench, database="mongodb", sources=(url, url, bench.sources[2]))
        for title, job in (("List threads", list_threads), ("Namespace tree with counts", namespace_tree)):
            yield compare(copy, f"MongoDB: {title}", job.ours, job.theirs, _AT_LEAST)
        yield from (replace(figure, job=f"MongoDB: {figure.job}") for figure in window.measure(copy))


def _copy(checkpoints: str, items: str, url: str) -> None:
    """The libraries make the collections and their indexes, and each row becomes the document that they would write."""
    from langgraph.checkpoint.mongodb import MongoDBSaver
    from langgraph.checkpoint.mongodb.utils import dumps_metadata
    from langgraph.store.mongodb import MongoDBStore

    from tests.support.mongodb import connected

    with connected(url) as database:
        saver = MongoDBSaver(database.client, database.name)
        store = MongoDBStore(database["persistent-store"], {"default_ttl": _TTL_SECONDS, "refresh_on_read": False})
        saver.checkpoint_collection.insert_many(
            row | {"metadata": dumps_metadata(saver.serde, json.loads(row["metadata"]))}
            for row in _rows(checkpoints, "checkpoints")
        )
        saver.writes_collection.insert_many(_rows(checkpoints, "writes"))
        store.collection.insert_many(map(_item, _rows(items, "store")))


def _item(row: dict[str, Any]) -> dict[str, Any]:
    labels = row["prefix"].split(".")
    times = {name: datetime.fromisoformat(row[name]) for name in ("created_at", "updated_at")}
    address = {"namespace": labels, "namespace_str": "/".join(labels), "key": row["key"]}
    return address | times | {"value": json.loads(row["value"])}


def _rows(path: str, table: str) -> Iterator[dict[str, Any]]:
    with closing(sqlite3.connect(path)) as file:
        file.row_factory = sqlite3.Row
        yield from map(dict, file.execute(f"SELECT * FROM {table}"))
