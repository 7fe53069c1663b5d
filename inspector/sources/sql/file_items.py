"""Finding out whether a namespace is home to an agent's files."""

from collections.abc import Sequence

from inspector.model.store import Item, Namespace
from inspector.sources.sql.store import SqlStore

_SAMPLE = 20


def some_files(store: SqlStore, namespaces: Sequence[Namespace]) -> list[Item]:
    """A few of the files that lie directly in these namespaces, under a key that is a path."""
    among, prefixes = store.database.one_of("prefix", [store.prefix(namespace) for namespace in namespaces])
    sql = f"SELECT {store.item_sql} FROM {store.table.sql} WHERE {among} AND substr(key, 1, 1) = '/' LIMIT {_SAMPLE}"
    return [item for item in map(store.item, store.database.query(sql, prefixes)) if item.file]
