"""Searching a SQL Store's vectors. PostgreSQL ranks them itself, and SQLite's are ranked by `vector_scan`."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import orjson

from inspector.formats.times import is_before
from inspector.model.field_paths import path_of, path_steps
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery
from inspector.model.vectors import Distance, ItemName, ItemVectors, RankedItems, Scored, VectorQuery
from inspector.sources.protocols import VectorIndex
from inspector.sources.sql.database import Row, Table, among_keys, key_text, quoted
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import cells_by_field, embedding_table, field_sql, vector_size

_FIRST_READ, _ITEMS_PER_READ = 64, 2_000
_OPERATORS = {"cosine": "<=>", "l2": "<->", "inner_product": "<#>"}


def open_index(store: SqlStore) -> VectorIndex | str:
    table = embedding_table(store)
    if table is None:
        said = tr("The Store in {0} keeps no vectors; give it an index, and call its setup(), to search by meaning.")
        return said.format(store.label)
    if store.database.dialect == "sqlite":
        return _SqliteIndex(store, table)
    if table.columns["embedding"] not in ("vector", "halfvec"):
        said = tr("The vectors in {0} are of the type {1}, and only pgvector's vector and halfvec can be searched.")
        return said.format(store.label, table.columns["embedding"])
    return _PostgresIndex(store, table)


class _SqlIndex(VectorIndex):
    def __init__(self, store: SqlStore, table: Table) -> None:
        self.store, self.database, self.table = store, store.database, table

    def size(self) -> int | None:
        return vector_size(self.database, self.table)

    def listing(self, query: ItemQuery) -> Iterator[ItemVectors]:
        store, amount = self.store, _FIRST_READ
        rows = store.batches("prefix, key, updated_at", *store.condition(query))
        made_at = "updated_at" if self.table.has("updated_at") else "NULL"
        while items := list(islice(rows, amount)):
            times = cells_by_field(self.database, self.table, [item[:2] for item in items], made_at)
            for (prefix, key, written), made in zip(items, times, strict=True):
                names = tuple(sorted(made))
                older = tuple(name for name in names if made[name] != written and is_before(made[name], written))
                yield ItemVectors(store.namespace(prefix), key_text(key), names, older)
            amount = _ITEMS_PER_READ

    def items(self, names: Sequence[ItemName]) -> dict[ItemName, Item]:
        store, found = self.store, dict[ItemName, Item]()
        for start in range(0, len(names), _ITEMS_PER_READ):
            keys = [(store.prefix(namespace), key) for namespace, key in names[start : start + _ITEMS_PER_READ]]
            among, parameters = among_keys(self.database, ("prefix", "key"), keys)
            rows = self.database.query(f"SELECT {store.item_sql} FROM {store.table.sql} WHERE {among}", parameters)
            found |= {(item.namespace, item.key): item for item in map(store.item, rows)}
        return found


class _SqliteIndex(_SqlIndex):
    fields_setting = "text_fields"

    def rank(self, query: VectorQuery, limit: int, nearest: int = 0) -> RankedItems:
        from inspector.sources.sql.vector_scan import rank  # numpy is slow to import.

        return rank(self.store, self.table, query, limit, nearest)

    def skipping_note(self) -> str:
        return tr("SqliteStore looks at only twice as many vectors as the limit, so it skips an item; raise the limit.")

    def distance_note(self, distance: Distance) -> str | None:
        return {
            "l2": tr("With l2, SqliteStore returns the farthest items first, as shown here; use cosine."),
            "inner_product": tr("With inner_product, SqliteStore scores by minus the L1 distance, as shown here."),
        }.get(distance)


class _PostgresIndex(_SqlIndex):
    def __init__(self, store: SqlStore, table: Table) -> None:
        super().__init__(store, table)
        if table is store.table:
            self.joins_fields, self.query_method = True, "embed_query"

    def rank(self, query: VectorQuery, limit: int, nearest: int = 0) -> RankedItems:
        returned = self._search(query, limit) if limit else []
        return RankedItems(returned, self._best(query, None, nearest) if nearest else [])

    def _search(self, query: VectorQuery, limit: int) -> list[Scored]:
        if self.joins_fields:
            return self._best(query, limit, limit)
        found = self._best(query, _looked_at(limit, query.paths or ["$"]), limit)
        if len(found) == limit or query.paths:
            return found
        # Looking at more vectors only adds to the end, so the index's fields matter only now.
        names = self.database.query(f"SELECT DISTINCT field_name FROM {self.table.sql}")
        return self._best(query, _looked_at(limit, list({path_of(name) for (name,) in names}) or ["$"]), limit)

    def _best(self, query: VectorQuery, looked_at: int | None, limit: int) -> list[Scored]:
        """The library's own statement, so that the server uses an approximate index when it would for the agent.

        Without `looked_at` every vector is compared.
        """
        distance = "cosine" if self.joins_fields else query.distance
        operator = f"OPERATOR({self._extension}.{_OPERATORS[distance]})"
        tables = f"{self.table.sql} JOIN {self.store.table.sql} USING (prefix, key)"
        where, parameters = self._condition(query)
        score = "1 - distance" if distance == "cosine" else "-distance"
        # The third-party Store keeps the order of the distances, in which NaN comes last. So does a true ranking.
        order = "score DESC" if looked_at and not self.joins_fields else "distance, prefix, key"
        rows = self.database.query(
            f"WITH scored AS (SELECT prefix, key, {field_sql(self.table)} AS field,"
            f" embedding {operator} ?::{self._extension}.{self.table.columns['embedding']} AS distance"
            f" FROM {self.table.sql if self.joins_fields else tables} WHERE {where} AND embedding IS NOT NULL"
            f"{f' ORDER BY distance LIMIT {looked_at}' if looked_at else ''})"
            f" SELECT prefix, key, {score} AS score, field FROM (SELECT DISTINCT ON (prefix, key) * FROM scored"
            f" ORDER BY prefix, key, distance) best ORDER BY {order} LIMIT {limit}",
            [orjson.dumps(list(query.vector)).decode(), *parameters],
        )
        return list(map(self._scored, rows))

    def _condition(self, query: VectorQuery) -> tuple[str, list[Any]]:
        store, prefix = self.store, self.store.prefix(query.namespace)
        where, parameters = store.condition(ItemQuery(query.namespace))
        if query.namespace and store.official:
            where, parameters = "(prefix = ? OR prefix LIKE ?)", [prefix, re.sub(r"[\\%_]", r"\\\g<0>", prefix) + ".%"]
        if query.among is None:
            return where, parameters
        keys = [(store.prefix(namespace), key) for namespace, key in query.among]
        among, values = among_keys(self.database, ("prefix", "key"), keys) if keys else ("false", [])
        return f"{where} AND {among}", [*parameters, *values]

    def _scored(self, row: Row) -> Scored:
        prefix, key, score, field = row
        return Scored(self.store.namespace(prefix), key, None if math.isnan(score) else score, field)

    @cached_property
    def _extension(self) -> str:
        """pgvector's schema, which need not be on this connection's search path."""
        sql = (
            "SELECT n.nspname::text FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid"
            " JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace"
            " WHERE a.attrelid = ?::text::regclass AND a.attname = 'embedding'"
        )
        return quoted(self.database.query(sql, [self.table.sql])[0][0])


def _looked_at(limit: int, paths: Sequence[str]) -> int:
    """How many vectors `PostgresStore` takes, before it keeps the best of each item."""
    return limit * sum(len(path_steps(path)) for path in paths) * 2 + 1
