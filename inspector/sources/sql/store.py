"""The `Store` adapter for LangGraph's SQLite and PostgreSQL Stores, and for `langgraph-store-postgres`."""

from __future__ import annotations

import sys
import time
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from inspector.formats.blobs import size_limit
from inspector.model.free_space import FreeSpace
from inspector.model.horizons import BUCKETS, HORIZONS
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.model.vectors import Vector
from inspector.sources.cache import StampedCache
from inspector.sources.items import read_item
from inspector.sources.protocols import FILES_SAMPLED, Clue, ItemSizes, OrphanedEmbeddings, Store, VectorIndex
from inspector.sources.sql import searching, vectors
from inspector.sources.sql.database import Database, Row, Table, key_text, rows_that_fit
from inspector.sources.sql.free_space import free_space
from inspector.sources.sql.sizes import bytes_sql
from inspector.system.garbage import collector_paused

if TYPE_CHECKING:
    from inspector.model.item_filter import ItemFilter, ItemOrder

# A SQLite Store has no WAL, so the agent can't commit while a read is open. Each batch is one short read.
_ITEMS_PER_READ = 2_000
_ROWS_SIFTED_PER_READ = 20_000
_NAMESPACES_PER_READ = 2_000
# Items expire with no write to the database, so counts go stale by themselves.
_COUNTS_KEPT_SECONDS = 10
_MOST_COMPRESSION = 256
_BLOB = f"key LIKE '%/blobs/{'_' * 64}'"
# The same folders as `overflow_folder` knows.
_OVERFLOW = (
    "(key LIKE '%/large!_tool!_results/%' ESCAPE '!' OR key LIKE '%/conversation!_history/%' ESCAPE '!'"
    f" OR key LIKE '/blobs/%' OR {_BLOB})"
)
_UP_TO = "(prefix, key) <= (?, ?) AND "


class SqlStore(Store):
    shows_vectors = True
    writable = "inspector.sources.sql.writing.store:WritableSqlStore"

    def __init__(self, database: Database, table: Table) -> None:
        self.database = database
        self.table = table
        self.label = database.label
        self.has_ttl = table.has("expires_at")
        self._sqlite = database.dialect == "sqlite"
        # `langgraph-store-postgres` is the one that keeps its times as text.
        self.official = self._sqlite or table.columns["updated_at"].startswith("timestamp")
        self.separator = "." if self.official else "\x1f"
        self._counts = StampedCache(1)
        self._index: VectorIndex | str = ""

    @property
    def expired_sql(self) -> str:
        """The condition of the library's own `sweep_ttl`. SQLite compares text, which suits both its spellings."""
        return "(expires_at IS NOT NULL AND expires_at < CURRENT_TIMESTAMP)" if self.has_ttl else "(1 = 0)"

    @property
    def item_sql(self) -> str:
        """The columns that `item` reads."""
        value = "CAST(value AS BLOB)" if self._sqlite else "convert_to(value::text, 'UTF8')"
        unread = "NULL"
        if limit := size_limit():
            value, unread = self._up_to(limit, value)
        ttl = ", ".join(column if self.table.has(column) else "NULL" for column in ("expires_at", "ttl_minutes"))
        return f"prefix, key, {value}, created_at, updated_at, {ttl}, {self.expired_sql}, {unread}"

    def _up_to(self, limit: int, value: str) -> tuple[str, str]:
        """The value, or else its size. PostgreSQL must unpack a value to measure it, so small ones are spared."""
        size = "length(value)" if self._sqlite else "octet_length(value::text)"
        huge = f"{size} > {limit:d}"
        if not self._sqlite:
            huge = f"pg_column_size(value) > {limit // _MOST_COMPRESSION:d} AND {huge}"
        return f"CASE WHEN {huge} THEN NULL ELSE {value} END", f"CASE WHEN {huge} THEN {size} END"

    def prefix(self, namespace: Namespace) -> str:
        return self.separator.join(namespace)

    def namespace(self, prefix: str) -> Namespace:
        return tuple(key_text(prefix).split(self.separator)) if prefix else ()

    def condition(self, query: ItemQuery) -> tuple[str, list[Any]]:
        """Namespaces match by whole labels, literally: never with LIKE, which ignores case and reads `_`."""
        conditions: list[str] = ["1 = 1"]
        parameters: list[Any] = []
        prefix = self.prefix(query.namespace)
        below = prefix + self.separator
        if query.exact and query.keys is None and self._sqlite:
            # Given an equality, SQLite starts each batch at the namespace's first key, not at the last one read.
            conditions.append("prefix >= ? AND prefix <= ?")
            parameters += [prefix, prefix]
        elif query.exact:
            conditions.append("prefix = ?")
            parameters.append(prefix)
        elif query.namespace and self._sqlite:
            conditions.append("prefix >= ? AND prefix < ? AND (prefix = ? OR prefix >= ?)")
            parameters += [prefix, prefix + chr(ord(self.separator) + 1), prefix, below]
        elif query.namespace:
            # Labels may hold dots in the third-party Store, and a typed namespace can't say which dots those are.
            column = "prefix" if self.official else "translate(prefix, chr(31), '.')"
            typed = ".".join(query.namespace)
            conditions.append(f"({column} = ? OR starts_with({column}, ?))")
            parameters += [typed, typed + "."]
        if query.expired_only:
            # Without the plus, SQLite leaves the primary key and sorts all expired rows afresh for each batch.
            conditions.append(self.expired_sql.replace("expires_at", "+expires_at" if self._sqlite else "expires_at"))
        if query.keys is not None:
            condition, keys = self.database.one_of("key", query.keys)
            conditions.append(condition)
            parameters += keys
        return " AND ".join(conditions), parameters

    @collector_paused()
    def namespaces(self) -> Sequence[NamespaceCount]:
        stamp = self.stamp(), time.monotonic() // _COUNTS_KEPT_SECONDS
        return self._counts.get(None, stamp, self._count)

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        condition, parameters = self.condition(query)
        if query.expired_only and query.keys is None and self._sqlite:
            scope, end = ItemQuery(query.namespace, query.exact), None if limit is None else offset + limit
            return map(self.item, islice(self.scan(self.item_sql, condition, parameters, scope), offset, end))
        return map(self.item, self.batches(self.item_sql, condition, parameters, offset, limit))

    def scan(self, columns: str, condition: str, parameters: Sequence[Any], scope: ItemQuery) -> Iterator[Row]:
        """All matching rows, in key order. In SQLite each read is short, however few of them match.

        `columns` must start with `prefix, key`. `scope` names a namespace that holds every match.
        """
        if not self._sqlite:
            # PostgreSQL blocks nobody. For each batch it would sort all that remains, values included.
            rows = self.database.query(f"SELECT {columns} FROM {self.table.sql} WHERE {condition}", parameters)
            rows.sort(key=itemgetter(0, 1))
            return iter(rows)
        return chain.from_iterable(self.stretches(columns, condition, parameters, scope))

    def stretches(
        self, columns: str, condition: str, parameters: Sequence[Any], scope: ItemQuery
    ) -> Iterator[Iterator[Row]]:
        """A `scan` of SQLite, in parts that each take a short time."""
        return (
            self.batches(columns, f"{_UP_TO if end else ''}{condition}", [*end, *parameters], last=start)
            for start, end in pairwise(self._boundaries(scope))
        )

    def _boundaries(self, scope: ItemQuery) -> Iterator[Row]:
        """Keys that cut the scope into stretches, read from the index alone. Both ends are open, and empty."""
        condition, parameters = self.condition(scope)
        last: Row = ()
        yield last
        while found := [*self.batches("prefix, key", condition, parameters, _ROWS_SIFTED_PER_READ, 1, last)]:
            yield (last := found[0])
        yield ()

    def batches(
        self,
        columns: str,
        condition: str,
        parameters: Sequence[Any],
        offset: int = 0,
        limit: int | None = None,
        last: Row = (),
    ) -> Iterator[Row]:
        rows: list[Row] = []
        while limit is None or limit > 0:
            size = min(_ITEMS_PER_READ, rows_that_fit(rows), limit or sys.maxsize)
            after = "(prefix, key) > (?, ?) AND " if last else ""
            chosen = f"FROM {self.table.sql} WHERE {after}{condition} ORDER BY prefix, key LIMIT ? OFFSET ?"
            if not self._sqlite:
                # Or PostgreSQL works out the columns of every row that it sorts or skips.
                chosen = f"FROM (SELECT * {chosen}) batch ORDER BY prefix, key"
            rows = self.database.query(f"SELECT {columns} {chosen}", [*last, *parameters, size, offset])
            yield from rows
            if len(rows) < size:
                return
            last, offset, limit = rows[-1][:2], 0, limit and limit - size

    @property
    def address(self) -> str:
        return self.database.address

    def candidate_items(
        self, query: ItemQuery, value_clues: Sequence[Clue], key_clues: Sequence[Clue], ascii_clue: Clue
    ) -> Iterator[list[Item]]:
        return searching.candidate_items(self, query, value_clues, key_clues, ascii_clue)

    def item_page(self, wanted: ItemFilter, order: ItemOrder, offset: int, limit: int) -> list[Item]:
        from inspector.sources.sql.filtering import item_page

        return item_page(self, wanted, order, offset, limit)

    def matching_keys(self, wanted: ItemFilter) -> Iterator[tuple[Namespace, str]]:
        from inspector.sources.sql.filtering import matching_keys

        return matching_keys(self, wanted)

    def count_matching(self, wanted: ItemFilter) -> int:
        from inspector.sources.sql.filtering import count_matching

        return count_matching(self, wanted)

    def embedded_fields(self, items: Sequence[Item]) -> Sequence[Sequence[str]] | None:
        return vectors.embedded_fields(self, items)

    def vectors(self, items: Sequence[Item]) -> Sequence[Mapping[str, Vector]] | None:
        return vectors.read_vectors(self, items)

    def vector_index(self) -> VectorIndex | str:
        from inspector.sources.sql.vector_index import open_index

        if isinstance(self._index, str):  # The table may be made at any time.
            self._index = open_index(self)
        return self._index

    def namespace_sizes(self) -> Iterator[tuple[Namespace, ItemSizes]]:
        size = bytes_sql(self.database, self.table, "value")
        kind = f"CASE WHEN {self.expired_sql} THEN 0 WHEN {_OVERFLOW} THEN 1 WHEN key LIKE '/%' THEN 2 ELSE 3 END"
        sums = ", ".join(f"coalesce(sum({size}) FILTER (WHERE {kind} = {number}), 0)" for number in range(4))
        for prefix, *sizes in self.by_namespace(sums):
            yield self.namespace(prefix), ItemSizes._make(map(int, sizes))

    def blob_keys(self) -> Iterator[str]:
        """The first and last key of an offloaded blob in each namespace: enough to tell their folders."""
        for _, *keys in self.by_namespace(f"min(key) FILTER (WHERE {_BLOB}), max(key) FILTER (WHERE {_BLOB})"):
            yield from filter(None, keys)

    def largest_items(self, namespace: Namespace, limit: int) -> list[tuple[str, int]]:
        size = bytes_sql(self.database, self.table, "value")
        sql = f"SELECT key, {size} FROM {self.table.sql} WHERE prefix = ? ORDER BY 2 DESC, 1 LIMIT ?"
        return [(key, int(size)) for key, size in self.database.query(sql, [self.prefix(namespace), limit])]

    def expiry_buckets(self) -> Iterator[tuple[Namespace, list[int]]]:
        size = bytes_sql(self.database, self.table, "value")
        if self.has_ttl:
            due = [f"expires_at < {self._from_now(int(span.total_seconds()))}" for span in HORIZONS.values()]
            nested = [self.expired_sql, *due, "expires_at IS NOT NULL", "1 = 1"]
        else:
            nested = ["1 = 0"] * (BUCKETS - 1) + ["1 = 1"]
        aggregates = [f"{total} FILTER (WHERE {where})" for total in ("count(*)", f"sum({size})") for where in nested]
        for prefix, *totals in self.by_namespace(", ".join(aggregates)):
            running = [int(total or 0) for total in totals]
            buckets = [total - (running[at - 1] if at % BUCKETS else 0) for at, total in enumerate(running)]
            yield self.namespace(prefix), buckets

    def _from_now(self, seconds: int) -> str:
        if self.database.dialect == "sqlite":
            return f"datetime('now', '+{seconds} seconds')"
        return f"now() + interval '{seconds} seconds'"

    def some_files(self, namespaces: Sequence[Namespace]) -> list[Item]:
        among, prefixes = self.database.one_of("prefix", [self.prefix(namespace) for namespace in namespaces])
        where = f"{among} AND substr(key, 1, 1) = '/'"
        sql = f"SELECT {self.item_sql} FROM {self.table.sql} WHERE {where} LIMIT {FILES_SAMPLED}"
        return [item for item in map(self.item, self.database.query(sql, prefixes)) if item.file]

    def embedding_sizes(self) -> Iterator[tuple[Namespace, int]]:
        return vectors.embedding_sizes(self)

    def free_space(self) -> FreeSpace:
        return free_space(self.database, [*filter(None, (self.table, vectors.vector_table(self)))])

    def orphaned_vectors(self) -> Iterator[OrphanedEmbeddings]:
        return vectors.orphaned_vectors(self)

    def rough_count(self) -> int:
        if self._sqlite:
            estimate = self.database.query(f"SELECT max(rowid) FROM {self.table.sql}")
        else:
            estimate = self.database.query("SELECT reltuples FROM pg_class WHERE oid = ?::regclass", [self.table.sql])
        return max(0, int(estimate[0][0] or 0))

    def stamp(self) -> Hashable:
        return self.database.stamp()

    def item(self, row: Row) -> Item:
        prefix, key, raw, created_at, updated_at, expires_at, ttl_minutes, expired, unread = row
        return read_item(
            self.namespace(prefix),
            key_text(key),
            unread or raw or b"",
            created_at,
            updated_at,
            expires_at,
            bool(expired),
            ttl_minutes,
        )

    def by_namespace(self, aggregates: str) -> Iterator[Row]:
        """`prefix` and the aggregates for each namespace, in the order of the prefixes."""
        paging = f" ORDER BY prefix LIMIT {_NAMESPACES_PER_READ}" if self._sqlite else ""
        last: Row = ()
        while True:
            after = " WHERE prefix > ?" if last else ""
            select = f"SELECT prefix, {aggregates} FROM {self.table.sql}{after}"
            rows = self.database.query(f"{select} GROUP BY prefix{paging}", last)
            yield from rows if paging else sorted(rows, key=itemgetter(0))
            if not paging or len(rows) < _NAMESPACES_PER_READ:
                return
            last = rows[-1][:1]

    def _count(self) -> list[NamespaceCount]:
        no_ttl = "count(*) - count(expires_at)" if self.has_ttl else "count(*)"
        rows = self.by_namespace(f"count(*), count(*) FILTER (WHERE {self.expired_sql}), {no_ttl}")
        # Plain prefixes are split here, since with 100,000 namespaces each call in this loop shows.
        counts = [
            NamespaceCount(
                tuple(prefix.split(self.separator)) if prefix and type(prefix) is str else self.namespace(prefix),
                items,
                expired,
                no_ttl,
            )
            for prefix, items, expired, no_ttl in rows
        ]
        counts.sort(key=itemgetter(0))  # Prefixes are nearly in the order of their labels, so this is quick.
        return counts
