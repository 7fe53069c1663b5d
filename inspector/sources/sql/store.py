"""The `Store` adapter for LangGraph's SQLite and PostgreSQL Stores, and for `langgraph-store-postgres`."""

import time
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from inspector.formats.blobs import UnreadableError, load_json
from inspector.formats.files import stored_file
from inspector.formats.times import read_time
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.sources.cache import StampedCache
from inspector.sources.database import Database, Row, Table

# A SQLite Store has no WAL, so the agent can't commit while a read is open. Each batch is one short read.
_ITEMS_PER_READ = 2_000
_NAMESPACES_PER_READ = 2_000
# Items expire with no write to the database, so counts go stale by themselves.
_COUNTS_KEPT_SECONDS = 10


class SqlStore:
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
        return tuple(prefix.split(self.separator)) if prefix else ()

    def condition(self, query: ItemQuery) -> tuple[str, list[Any]]:
        """Namespaces match by whole labels, literally: never with LIKE, which ignores case and reads `_`."""
        conditions: list[str] = ["1 = 1"]
        parameters: list[Any] = []
        prefix = self.prefix(query.namespace)
        below = prefix + self.separator
        if query.exact:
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
            conditions.append(self.expired_sql)
        if query.keys is not None:
            condition, keys = self.database.one_of("key", query.keys)
            conditions.append(condition)
            parameters += keys
        return " AND ".join(conditions), parameters

    def namespaces(self) -> Sequence[NamespaceCount]:
        stamp = self.stamp(), time.monotonic() // _COUNTS_KEPT_SECONDS
        return self._counts.get(None, stamp, lambda: sorted(self._count(), key=lambda count: count.namespace))

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        condition, parameters = self.condition(query)
        return map(self.item, self.scan(self.item_sql, condition, parameters, offset, limit))

    def scan(
        self, columns: str, condition: str, parameters: Sequence[Any], offset: int = 0, limit: int | None = None
    ) -> Iterator[Row]:
        """Matching rows in key order, a batch at a time. `columns` must start with `prefix, key`."""
        last: Row = ()
        while limit is None or limit > 0:
            size = min(_ITEMS_PER_READ, limit or _ITEMS_PER_READ)
            after = "(prefix, key) > (?, ?) AND " if last else ""
            rows = self.database.query(
                f"SELECT {columns} FROM {self.table.sql} WHERE {after}{condition}"
                " ORDER BY prefix, key LIMIT ? OFFSET ?",
                [*last, *parameters, size, 0 if last else offset],
            )
            yield from rows
            if len(rows) < size:
                return
            last, limit = rows[-1][:2], limit and limit - size

    def get(self, namespace: Namespace, key: str) -> Item | None:
        return next(self.items(ItemQuery(namespace, exact=True, keys=(key,))), None)

    def stamp(self) -> Hashable:
        return self.database.stamp()

    def item(self, row: Row) -> Item:
        prefix, key, raw, created_at, updated_at, expires_at, ttl_minutes, expired = row
        try:
            value, problem = load_json(raw or b""), None
        except UnreadableError as error:
            value, problem = None, f"Its value can't be read: {error}."
        file = stored_file(key, value)
        return Item(
            self.namespace(prefix),
            key,
            value,
            raw or b"",
            file,
            read_time(created_at),
            read_time(updated_at),
            read_time(expires_at),
            bool(expired),
            ttl_minutes,
            problem or (file.problem if file else None),
        )

    def _count(self) -> Iterator[NamespaceCount]:
        with_ttl = "count(expires_at)" if self.has_ttl else "0"
        select = (
            f"SELECT prefix, count(*), count(*) FILTER (WHERE {self.expired_sql}), {with_ttl} FROM {self.table.sql}"
        )
        last: Row = ()
        while True:
            paging = f" ORDER BY prefix LIMIT {_NAMESPACES_PER_READ}" if self._sqlite else ""
            rows = self.database.query(f"{select}{' WHERE prefix > ?' if last else ''} GROUP BY prefix{paging}", last)
            for prefix, items, expired, expiring in rows:
                yield NamespaceCount(self.namespace(prefix), items, expired, items - expiring)
            if not paging or len(rows) < _NAMESPACES_PER_READ:
                return
            last = rows[-1][:1]
