"""The `Store` adapter for LangGraph's SQLite and PostgreSQL Stores, and for `langgraph-store-postgres`."""

import sys
import time
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import Any

from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.sources.cache import StampedCache
from inspector.sources.gc_pause import collector_paused
from inspector.sources.items import read_item
from inspector.sources.protocols import Clue, ItemSizes, OrphanedEmbeddings, Store
from inspector.sources.sql.database import Database, Row, Table

# A SQLite Store has no WAL, so the agent can't commit while a read is open. Each batch is one short read.
_ITEMS_PER_READ = 2_000
_ITEMS_IN_FIRST_READ = 64
_BYTES_PER_READ = 16_000_000
_ROWS_SAMPLED = 32
_ROWS_SIFTED_PER_READ = 20_000
_NAMESPACES_PER_READ = 2_000
# Items expire with no write to the database, so counts go stale by themselves.
_COUNTS_KEPT_SECONDS = 10
_UP_TO = "(prefix, key) <= (?, ?) AND "


class SqlStore(Store):
    shows_vectors = True
    writable = "inspector.sources.sql.writing:writable_store"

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

    @property
    def expired_sql(self) -> str:
        """The condition of the library's own `sweep_ttl`. SQLite compares text, which suits both its spellings."""
        return "(expires_at IS NOT NULL AND expires_at < CURRENT_TIMESTAMP)" if self.has_ttl else "(1 = 0)"

    @property
    def item_sql(self) -> str:
        """The columns that `item` reads."""
        value = "CAST(value AS BLOB)" if self._sqlite else "convert_to(value::text, 'UTF8')"
        ttl = ", ".join(column if self.table.has(column) else "NULL" for column in ("expires_at", "ttl_minutes"))
        return f"prefix, key, {value}, created_at, updated_at, {ttl}, {self.expired_sql}"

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
        return map(self.item, self._batches(self.item_sql, condition, parameters, offset, limit))

    def scan(self, columns: str, condition: str, parameters: Sequence[Any], scope: ItemQuery) -> Iterator[Row]:
        """All matching rows, in key order. In SQLite each read is short, however few of them match.

        `columns` must start with `prefix, key`. `scope` names a namespace that holds every match.
        """
        if not self._sqlite:
            # PostgreSQL blocks nobody. For each batch it would sort all that remains, values included.
            rows = self.database.query(f"SELECT {columns} FROM {self.table.sql} WHERE {condition}", parameters)
            rows.sort(key=itemgetter(0, 1))
            return iter(rows)
        return chain.from_iterable(
            self._batches(columns, f"{_UP_TO if end else ''}{condition}", [*end, *parameters], last=start)
            for start, end in pairwise(self._boundaries(scope))
        )

    def _boundaries(self, scope: ItemQuery) -> Iterator[Row]:
        """Keys that cut the scope into stretches, read from the index alone. Both ends are open, and empty."""
        condition, parameters = self.condition(scope)
        last: Row = ()
        yield last
        while found := [*self._batches("prefix, key", condition, parameters, _ROWS_SIFTED_PER_READ, 1, last)]:
            yield (last := found[0])
        yield ()

    def _batches(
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
        from inspector.sources.sql.searching import candidate_items

        return candidate_items(self, query, value_clues, key_clues, ascii_clue)

    def namespace_sizes(self) -> Iterator[tuple[Namespace, ItemSizes]]:
        from inspector.sources.sql.size_kinds import namespace_kinds

        return ((namespace, ItemSizes._make(sizes)) for namespace, sizes in namespace_kinds(self))

    def largest_items(self, namespace: Namespace, limit: int) -> Sequence[tuple[str, int]]:
        from inspector.sources.sql.size_kinds import largest_items

        return largest_items(self, namespace, limit)

    def expiry_buckets(self) -> Iterator[tuple[Namespace, list[int]]]:
        from inspector.sources.sql.expiry import expiry_buckets

        return expiry_buckets(self)

    def some_files(self, namespaces: Sequence[Namespace]) -> list[Item]:
        from inspector.sources.sql.file_items import some_files

        return some_files(self, namespaces)

    def blob_keys(self) -> Iterator[str]:
        from inspector.sources.sql.size_kinds import some_blob_keys

        return some_blob_keys(self)

    def embedding_sizes(self) -> Iterator[tuple[Namespace, int]]:
        from inspector.sources.sql.size_kinds import embedding_sizes

        return embedding_sizes(self)

    def orphaned_vectors(self) -> Iterator[OrphanedEmbeddings]:
        from inspector.sources.sql.vectors import orphaned_vectors

        return map(OrphanedEmbeddings._make, orphaned_vectors(self))

    def rough_count(self) -> int:
        """About how many items there are, or once were, without counting them."""
        if self._sqlite:
            estimate = self.database.query(f"SELECT max(rowid) FROM {self.table.sql}")
        else:
            estimate = self.database.query("SELECT reltuples FROM pg_class WHERE oid = ?::regclass", [self.table.sql])
        return max(0, int(estimate[0][0] or 0))

    def stamp(self) -> Hashable:
        return self.database.stamp()

    def item(self, row: Row) -> Item:
        prefix, key, raw, created_at, updated_at, expires_at, ttl_minutes, expired = row
        return read_item(
            self.namespace(prefix),
            key_text(key),
            raw or b"",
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
        counts = [
            NamespaceCount(self.namespace(prefix), items, expired, no_ttl) for prefix, items, expired, no_ttl in rows
        ]
        counts.sort(key=itemgetter(0))  # Prefixes are nearly in the order of their labels, so this is quick.
        return counts


def rows_that_fit(before: Sequence[Row]) -> int:
    """How many rows the next read may take, to judge by the size of those before: values can be megabytes each."""
    sample = before[:: len(before) // _ROWS_SAMPLED + 1]
    size = sum(len(cell) for row in sample for cell in row if isinstance(cell, bytes))
    return max(1, _BYTES_PER_READ * len(sample) // (size + 1)) if sample else _ITEMS_IN_FIRST_READ


def key_text(cell: str | bytes) -> str:
    """SQLite takes bytes in a text column too."""
    return cell if isinstance(cell, str) else cell.decode(errors="replace")
