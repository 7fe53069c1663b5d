"""Narrowing a search in the database. Each test here may pass too much, and never too little."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from inspector.model.store import Item, ItemQuery
from inspector.sources.protocols import Clue
from inspector.sources.sql.database import Row, Table, rows_that_fit, unless_huge
from inspector.sources.sql.rows import Layout

if TYPE_CHECKING:
    from inspector.sources.sql.store import SqlStore


# How fast batches may grow, and how long they should take. The agent can't commit to a SQLite Store during a read.
# PostgreSQL blocks nobody, can be interrupted, and is quickest when it scans a large part of the table at once.
_PACE = {"sqlite": (4, 0.03), "postgres": (2_000, 8.0)}
_FIRST_BATCH, _SMALLEST_BATCH, _MATCHES_PER_READ = 1_000, 50, 1_000
_ENCODED_CONTENT = (b"base64", b"uint8array")


def candidate_items(
    store: "SqlStore", query: ItemQuery, value_clues: Sequence[Clue], key_clues: Sequence[Clue], ascii_clue: Clue
) -> Iterator[list[Item]]:
    """The items that may match, in key order, with one list for each short read."""
    within, scope = store.condition(query)
    may_match, patterns = _item_test(store, value_clues, key_clues, ascii_clue)
    if store.database.dialect == "sqlite":
        may_match = unless_huge("value", may_match, "1 = 1")
    table, read = store.table.sql, store.database.query
    last: Row = ()
    room = rows_that_fit(())
    size, (growth, seconds) = _FIRST_BATCH, _PACE[store.database.dialect]
    # An order that no index has lets PostgreSQL scan the table itself, on several cores.
    order = "prefix, key" if store.database.dialect == "sqlite" else "prefix || '', key"
    keys, key_scope = store.condition(ItemQuery(query.namespace, query.exact))
    everything = store.rough_count() if store.database.dialect == "postgres" else 0
    while True:
        started = time.monotonic()
        after = "(prefix, key) > (?, ?) AND " if last else ""
        # Only the index is read to find where the batch ends.
        find_end = f"SELECT prefix, key FROM {table} WHERE {after}{keys} ORDER BY prefix, key LIMIT 1 OFFSET ?"
        end = () if 0 < everything < size else next(iter(read(find_end, [*last, *key_scope, size])), ())
        rows = read(
            f"SELECT {store.item_sql} FROM {table} WHERE {after}{'(prefix, key) <= (?, ?) AND ' if end else ''}"
            f"{within} AND ({may_match}) ORDER BY {order} LIMIT {room}",
            [*last, *end, *scope, *patterns],
        )
        full = len(rows) == room
        room = min(_MATCHES_PER_READ, rows_that_fit(rows))
        # A batch with many matches grows only as far as the next one is likely to fit in one read.
        most = 0.5 if full else min(growth, room / len(rows)) if rows else growth
        size = max(_SMALLEST_BATCH, int(size * min(most, seconds / (time.monotonic() - started + 1e-4))))
        yield [store.item(row) for row in rows]
        last = rows[-1][:2] if full else end
        if not last:
            return


def _item_test(
    store: "SqlStore", value_clues: Sequence[Clue], key_clues: Sequence[Clue], ascii_clue: Clue
) -> tuple[str, list[Any]]:
    if not ascii_clue and not all([*value_clues, *key_clues]):
        return "1 = 1", []
    keys, values = [_like(clue) for clue in key_clues], [_like(clue) for clue in value_clues]
    sharper = [_like(ascii_clue)] if ascii_clue and values != [_like(ascii_clue)] else []

    def holds(text: str, not_plain: str) -> str:
        exactly = f" AND ({_any_like(text, sharper)} OR {not_plain})" if sharper else ""
        return f"(({_any_like(text, values)}){exactly})"

    if store.database.dialect == "sqlite":
        # The text is as its writer spelled it, so any `\u` may hide a match. LIKE ignores the case of ASCII.
        text = "CAST(value AS TEXT)"
        hidden = f"{text} LIKE '%\\u%' OR {text} LIKE '%64\"%'"
        in_value = holds(text, f"length({text}) < length(CAST(value AS BLOB)) OR instr({text}, '\\/')")
        return f"{_any_like('key', keys)} OR {in_value} OR {hidden}", [*keys, *values, *sharper]
    # `jsonb` has one spelling for each text. Under "C", `lower` changes only ASCII, in every locale.
    in_content, in_value = (
        holds(f'lower({it} COLLATE "C")', f"length({it}) < octet_length({it})")
        for it in ("(value->>'content')", "value::jsonb::text")
    )
    in_key = _any_like('lower(key COLLATE "C")', keys)
    # Lowering takes most of the time, so digits or CJK are looked for first.
    caseless = [max(re.split("[a-z]", "a".join(clue)), key=len) for clue in value_clues]
    caseless = caseless if all(caseless) else []
    gate = " OR ".join(["strpos(value->>'content', ?) > 0"] * len(caseless)) or "true"
    return (
        f"CASE WHEN jsonb_typeof(value::jsonb->'content') = 'string' THEN ({gate}) AND {in_content}"
        f" ELSE {in_value} END OR value->>'encoding' = 'base64' OR {in_key}",
        [*caseless, *values, *sharper, *values, *sharper, *keys],
    )


def _any_like(expression: str, patterns: Sequence[str]) -> str:
    return " OR ".join([f"{expression} LIKE ? ESCAPE '!'"] * len(patterns)) or "1 = 0"


def _like(clue: Clue) -> str:
    return "%" + "%".join(re.sub("[%_!]", r"!\g<0>", piece) for piece in clue) + "%"


def candidate_threads(
    layout: Layout, thread_ids: Sequence[str], clues: Sequence[Clue], channel: str | None
) -> set[str]:
    """Those of the threads in which some value of the channel may match."""
    if not all(clues):
        return set(thread_ids)
    needles = [*dict.fromkeys(max(clue, key=len).encode() for clue in clues), *_ENCODED_CONTENT]
    return _threads_holding(layout, thread_ids, channel, needles)


def _threads_holding(layout: Layout, thread_ids: Sequence[str], channel: str | None, needles: list[bytes]) -> set[str]:
    found: set[str] = set()
    for table, column in reversed(layout.blob_columns):
        among, ids = layout.database.one_of("thread_id", [name for name in thread_ids if name not in found])
        sql = f"SELECT DISTINCT thread_id FROM {table.sql} WHERE {among} AND "
        test = _blob_test(layout, table, column, channel, len(needles))
        named = [channel] if channel and table.has("channel") else []
        found.update(row[0] for row in layout.database.query(sql + test, [*ids, *named, *needles]))
    return found


def _blob_test(layout: Layout, table: Table, column: str, channel: str | None, needles: int) -> str:
    if layout.database.dialect == "sqlite":
        holds = [f"holds_any(CAST({column} AS BLOB), {', '.join('?' * needles)})"]
        escaped = f"instr(CAST({column} AS BLOB), x'5c75')"
    else:
        holds = [f"""strpos(lower(encode({column}, 'escape') COLLATE "C"), encode(?, 'escape')) > 0"""] * needles
        escaped = f"position('\\x5c75'::bytea IN {column}) > 0"
    opaque = "coalesce(type, 'json') NOT IN ('msgpack', 'json', 'null', 'empty')"
    texts = " OR ".join([f"(coalesce(type, 'json') = 'json' AND {escaped})", *holds])
    test = unless_huge(column, f"{opaque} OR {texts}", "1 = 1")
    return f"{'channel = ? AND ' if channel and table.has('channel') else ''}({test})"
