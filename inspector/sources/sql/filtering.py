"""An `ItemFilter` and an `ItemOrder` in SQL.

PostgreSQL does all of the work. SQLite passes over what it can in short reads, and Python decides the rest.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.item_filter import FieldTest, ItemFilter, ItemOrder, as_number, word_regex
from inspector.model.progress import report, track
from inspector.model.store import Item, Namespace
from inspector.sources.sql.database import Row, among_keys, key_text, unless_huge
from inspector.sources.sql.sizes import bytes_sql

if TYPE_CHECKING:
    from inspector.sources.sql.store import SqlStore

ISO_TIME = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$"

_KEYS_PER_READ = 200
_Condition = tuple[str, list[Any]]


def matching_keys(store: "SqlStore", wanted: ItemFilter) -> Iterator[tuple[Namespace, str]]:
    if store.database.dialect == "sqlite":
        rows: Iterator[Row] = _sifted(store, wanted)
    else:
        rows = store.scan("prefix, key", *_postgres_condition(store, wanted), wanted.scope)
    return ((store.namespace(row[0]), key_text(row[1])) for row in track(rows))


def count_matching(store: "SqlStore", wanted: ItemFilter) -> int:
    if store.database.dialect == "sqlite":
        if wanted.is_only_pattern:  # The tree beside the table has usually just counted these.
            return sum(count.items for count in store.namespaces() if wanted.covers(count.namespace))
        return sum(1 for _ in _sifted(store, wanted))
    condition, parameters = _postgres_condition(store, wanted)
    rows = store.database.query(f"SELECT count(*) FROM {store.table.sql} WHERE {condition}", parameters)
    return int(rows[0][0]) if rows else 0


def item_page(store: "SqlStore", wanted: ItemFilter, order: ItemOrder, offset: int, limit: int) -> list[Item]:
    if store.database.dialect == "postgres":
        return [*map(store.item, _postgres_page(store, wanted, order, offset, limit))]
    if order == ItemOrder():
        rows = [*islice(_sifted(store, wanted), offset, offset + limit)]
    elif order.by == "field":
        rows = _sifted_first(store, wanted, order, offset + limit, _value_sql())[offset:]
    else:
        rows = _sifted_first(store, wanted, order, offset + limit, _sorted_column(store, order))[offset:]
    found: dict[Row, Row] = {}
    for start in range(0, len(rows), _KEYS_PER_READ):
        keys = [row[:2] for row in rows[start : start + _KEYS_PER_READ]]
        among, parameters = among_keys(store.database, ("prefix", "key"), keys)
        read = store.database.query(f"SELECT {store.item_sql} FROM {store.table.sql} WHERE {among}", parameters)
        found |= {row[:2]: row for row in read}
    return [store.item(found[row[:2]]) for row in rows if row[:2] in found]


def _time(store: "SqlStore", column: str) -> str:
    """NULL where there is none, or it can't be read."""
    if not store.table.has(column):
        return "CAST(NULL AS timestamptz)"
    if store.database.dialect == "sqlite":
        return f"(CASE typeof({column}) WHEN 'text' THEN julianday({column}) END)"
    return column if store.official else f"(CASE WHEN {column} ~ '{ISO_TIME}' THEN {column}::timestamptz END)"


def _sorted_column(store: "SqlStore", order: ItemOrder) -> str:
    if order.by == "size":
        return bytes_sql(store.database, store.table, "value")
    return "NULL" if order.by == "key" else _time(store, f"{order.by}_at")


def _time_conditions(store: "SqlStore", wanted: ItemFilter) -> Iterator[_Condition]:
    states = {"past": store.expired_sql, "never": "expires_at IS NULL" if store.has_ttl else "1 = 1"}
    # Without the plus, SQLite leaves the primary key and sorts all such rows afresh for each batch.
    plus = "+" if store.database.dialect == "sqlite" else ""
    yield from ((states[state].replace("expires_at", f"{plus}expires_at"), []) for state in wanted.expiry)
    for test in wanted.times:
        seconds = int(test.span.total_seconds()) * (-1 if test.of == "age" else 1)
        edge = f"julianday('now') + {seconds} / 86400.0" if plus else f"now() + interval '{seconds} seconds'"
        if test.of == "age":
            yield f"{_time(store, 'updated_at')} {'>' if test.under else '<='} {edge}", []
        else:
            yield f"{_time(store, 'expires_at')} {'<' if test.under else '>='} {edge} AND NOT {store.expired_sql}", []


def _all_of(conditions: Sequence[_Condition]) -> _Condition:
    return " AND ".join(f"({sql})" for sql, _ in conditions), [it for _, parameters in conditions for it in parameters]


# SQLite


def _value_sql() -> str:
    return unless_huge("value", "CAST(value AS BLOB)")


def _sifted(store: "SqlStore", wanted: ItemFilter, column: str = "NULL") -> Iterator[Row]:
    """The prefix, key and `column` of each match, in key order."""
    conditions = [store.condition(wanted.scope), *_time_conditions(store, wanted), *_sqlite_clues(wanted)]
    columns = f"prefix, key, {column}, {_value_sql() if wanted.reads_values else 'NULL'}"
    covers = cache(lambda prefix: wanted.covers(store.namespace(prefix)))
    for stretch in store.stretches(columns, *_all_of(conditions), wanted.scope):
        report()
        for row in track(stretch):
            if covers(row[0]) and (not wanted.reads_values or wanted.holds(key_text(row[1]), _loaded(row[3]))):
                yield row[:3]


def _sifted_first(store: "SqlStore", wanted: ItemFilter, order: ItemOrder, count: int, column: str) -> list[Row]:
    rows = _sifted(store, wanted, column)
    if order.by == "key":
        return order.first(rows, count, lambda row: (key_text(row[0]), key_text(row[1])))
    if order.by == "field":
        rows = ((*row[:2], order.of_value(_loaded(row[2]))) for row in rows)
    return order.first(rows, count, itemgetter(2))


def _loaded(raw: bytes | None) -> Any:
    try:
        return load_json(raw or b"")
    except UnreadableError:
        return None


def _sqlite_clues(wanted: ItemFilter) -> Iterator[_Condition]:
    """Tests that may pass too much, and never too little. LIKE ignores the case of ASCII."""

    def like(text: str) -> str:
        return "%".join(["", *re.findall("[A-Za-z0-9]+", text), ""])

    if None in wanted.pattern:
        yield "CAST(prefix AS TEXT) LIKE ?", [like(" ".join(filter(None, wanted.pattern)))]
    # The text is as its writer spelled it, and JSON may spell any letter with a backslash.
    in_value = unless_huge("value", r"CAST(value AS TEXT) LIKE ? OR CAST(value AS TEXT) LIKE '%\u00%'", "0")
    for word in wanted.words:
        if as_number(word) is None:
            yield f"CAST(key AS TEXT) LIKE ? OR {in_value}", [like(word)] * 2
    for test in wanted.fields:
        is_one_text = test.operator == "=" and len(test.values) == 1
        yield in_value, [like(" ".join([*test.path, *map(str, test.values * is_one_text)]))]


# PostgreSQL


def _postgres_page(store: "SqlStore", wanted: ItemFilter, order: ItemOrder, offset: int, limit: int) -> list[Row]:
    if order == ItemOrder() and wanted.scope.namespace and wanted.is_only_pattern and _can_walk(store):
        chosen, parameters = _walk(store, wanted, offset + limit)
    else:
        condition, parameters = _postgres_condition(store, wanted)
        ordering, fields = _postgres_order(store, order)
        chosen = f"SELECT * FROM {store.table.sql} WHERE {condition} ORDER BY {ordering}"
        parameters += fields
    # Outside the limit, or PostgreSQL works out the columns of every row that it sorts or skips.
    sql = f"SELECT {store.item_sql} FROM ({chosen} LIMIT ? OFFSET ?) page"
    return store.database.query(sql, [*parameters, limit, offset])


def _can_walk(store: "SqlStore") -> bool:
    """Whether it has the official Store's index, whose prefixes are in the order of their bytes."""
    sql = "SELECT 1 FROM pg_index WHERE indrelid = ?::regclass AND indisvalid AND pg_get_indexdef(indexrelid) LIKE ?"
    return store.official and bool(store.database.query(sql, [store.table.sql, "%(prefix text_pattern_ops)"]))


def _walk(store: "SqlStore", wanted: ItemFilter, most: int) -> _Condition:
    """From one namespace to the next, and through each by key.

    The primary key is in the order of the locale, in which a namespace and those below it needn't be neighbours.
    """
    table, start = store.table.sql, store.prefix(wanted.scope.namespace)
    following = f"SELECT prefix FROM {table} WHERE prefix {{}} AND prefix ~<~ ? ORDER BY prefix USING ~<~ LIMIT 1"
    sql = (
        f"WITH RECURSIVE names(name) AS (({following.format('~>=~ ?')}) UNION ALL"
        f" SELECT ({following.format('~>~ name')}) FROM names WHERE name IS NOT NULL)"
        f" SELECT items.* FROM names, LATERAL (SELECT * FROM {table} WHERE prefix = name ORDER BY key LIMIT {most:d})"
        " items WHERE name ~ ?"
    )
    return sql, [start, f"{start}/", f"{start}/", _prefix_regex(store, wanted)]


def _prefix_regex(store: "SqlStore", wanted: ItemFilter) -> str:
    separator = re.escape(store.separator)
    labels = (f"[^{separator}]*" if label is None else re.escape(label) for label in wanted.pattern)
    return f"^{separator.join(labels)}({separator}|$)"


def _postgres_condition(store: "SqlStore", wanted: ItemFilter) -> _Condition:
    conditions = [*_time_conditions(store, wanted), store.condition(wanted.scope)]
    if None in wanted.pattern or (wanted.pattern and not store.official):
        conditions.append(("prefix <> '' AND prefix ~ ?", [_prefix_regex(store, wanted)]))
    exists = "jsonb_path_exists(value::jsonb, ?::text::jsonpath)"
    for test in wanted.fields:
        field, passing = _json_paths(test)
        both = f"{exists} AND NOT {exists}", [field, passing]
        conditions.append(both if test.operator == "!=" else (exists, [passing]))
    for word in wanted.words:
        regex, number = word_regex(word), as_number(word)
        found = f"@ like_regex {_literal(regex)}" + ("" if number is None else f" || @ == {number}")
        conditions.append((f"key ~ ? OR {exists}", [regex, f"strict $.** ? ({found})"]))
    return _all_of(conditions)


def _json_paths(test: FieldTest) -> tuple[str, str]:
    """To the field, and to those of its values that pass. For `!=`, those that are equal."""
    field = "lax $.**" + "".join(f".{_literal(name)}" for name in test.path)
    sign = "==" if test.operator in ("=", "!=") else test.operator
    return field, f"{field} ? ({' || '.join(f'@ {sign} {_literal(value)}' for value in test.values)})"


def _literal(value: Any) -> str:
    # A NUL is left bare: the database wrapper answers it with no rows, and PostgreSQL its escape with an error.
    return re.sub(r"(\\\\)|\\u0000", lambda found: found[1] or "\0", json.dumps(value, ensure_ascii=False))


def _postgres_order(store: "SqlStore", order: ItemOrder) -> _Condition:
    way = " DESC" if order.descending else ""
    if order.by == "key":
        return f"prefix{way}, key{way}", []
    if order.by != "field":
        return f"{_sorted_column(store, order)}{way} NULLS LAST, prefix, key", []
    field = "(value::jsonb" + " -> ?::text" * len(order.field) + ")"
    kind, text = f"jsonb_typeof({field})", f"({field} #>> '{{}}')"
    parts = (
        f"array_position(ARRAY['number', 'string', 'boolean'], {kind})",
        f"CASE {kind} WHEN 'number' THEN {text}::numeric END",
        f"CASE WHEN {kind} IN ('string', 'boolean') THEN {text} END COLLATE \"C\"",
    )
    return "".join(f"{part}{way} NULLS LAST, " for part in parts) + "prefix, key", [*order.field] * 5
