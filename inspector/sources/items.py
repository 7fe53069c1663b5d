"""Making a Store's items from what it keeps, and picking those that a query asks for."""

from collections.abc import Iterable, Iterator
from itertools import islice

from inspector.formats.blobs import UnreadableError, load_json, too_large
from inspector.formats.files import stored_file
from inspector.formats.times import read_time
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, is_within


def read_item(
    namespace: Namespace,
    key: str,
    raw: bytes | int,
    created_at: object = None,
    updated_at: object = None,
    expires_at: object = None,
    expired: bool = False,
    ttl_minutes: object = None,
) -> Item:
    """`raw` is the value's JSON text, or the size of one left unread. Each time is a datetime or its ISO text.

    A damaged value becomes a problem.
    """
    raw, unread = (b"", raw) if isinstance(raw, int) else (raw, 0)
    try:
        if unread:
            raise too_large(unread)
        value, problem = load_json(raw), None
    except UnreadableError as error:
        value, problem = None, tr("Its value can't be read: {0}.").format(error)
    file = stored_file(key, value)
    return Item(
        namespace,
        key,
        value,
        raw,
        file,
        read_time(created_at),
        read_time(updated_at),
        read_time(expires_at),
        expired,
        ttl_minutes if isinstance(ttl_minutes, int | float) else None,
        problem or (file.problem if file else None),
        None,
        unread,
    )


def select_items(items: Iterable[Item], query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
    """`Store.items`, for a database that can't filter. `items` come sorted by namespace and key."""
    keys = None if query.keys is None else set(query.keys)
    chosen = (
        item
        for item in items
        if (item.namespace == query.namespace if query.exact else is_within(item.namespace, query.namespace))
        and (item.expired or not query.expired_only)
        and (keys is None or item.key in keys)
    )
    return islice(chosen, offset, None if limit is None else offset + limit)
