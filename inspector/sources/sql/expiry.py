"""Counts and bytes of a Store's items by when they expire, on the database's own clock."""

from collections.abc import Iterator

from inspector.model.expiry import BUCKETS as BUCKETS
from inspector.model.expiry import HORIZONS
from inspector.model.store import Namespace
from inspector.sources.sql.sizes import bytes_sql
from inspector.sources.sql.store import SqlStore


def expiry_buckets(store: SqlStore) -> Iterator[tuple[Namespace, list[int]]]:
    """For each namespace that holds items itself: the count in each bucket, and then the bytes in each."""
    size = bytes_sql(store.database, store.table, "value")
    if store.has_ttl:
        due = [f"expires_at < {_from_now(store, int(span.total_seconds()))}" for span in HORIZONS.values()]
        nested = [store.expired_sql, *due, "expires_at IS NOT NULL", "1 = 1"]
    else:
        nested = ["1 = 0"] * (BUCKETS - 1) + ["1 = 1"]
    aggregates = [f"{total} FILTER (WHERE {where})" for total in ("count(*)", f"sum({size})") for where in nested]
    for prefix, *totals in store.by_namespace(", ".join(aggregates)):
        running = [int(total or 0) for total in totals]
        buckets = [total - (running[at - 1] if at % BUCKETS else 0) for at, total in enumerate(running)]
        yield store.namespace(prefix), buckets


def _from_now(store: SqlStore, seconds: int) -> str:
    if store.database.dialect == "sqlite":
        return f"datetime('now', '+{seconds} seconds')"
    return f"now() + interval '{seconds} seconds'"
