"""The guest's reads of the open Store. They are all that it can ask of the user's databases."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

from inspector.model.address import Address, StoreAddress
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.model.text import as_text
from inspector.model.writes import ABSENT, Version
from inspector.sandbox.protocol import Packet
from inspector.sources.protocols import Store

QUESTIONS = ("get", "search", "list_namespaces")
_BYTES_KEPT = 8_000_000
_UNDATED = datetime.fromtimestamp(0, UTC)


class StoreView:
    """`rewound` holds the versions that a replayed thread first met, which stand in for today's."""

    def __init__(self, store: Store | None, rewound: Mapping[Address, Version]) -> None:
        self._store, self._rewound = store, rewound
        self._orders: dict[Namespace, list[tuple[datetime, Namespace, str]]] = {}

    def answer(self, question: Packet) -> Any:
        if question["kind"] == "list_namespaces":
            return [count.namespace for count in self._store.namespaces()] if self._store else []
        namespace = tuple(question["namespace"])
        if question["kind"] == "get":
            address = StoreAddress(namespace, question["key"])
            return self._plain(address, self._get(address))
        page = self._page(namespace, question["offset"], question["limit"])
        return [item and self._plain(StoreAddress(item.namespace, item.key), item) for item in page]

    def version(self, address: StoreAddress) -> Version:
        item = self._get(address)
        return self._rewound.get(address, Version(item.data) if item else ABSENT)

    def _page(self, prefix: Namespace, offset: int, limit: int) -> list[Item | None]:
        """The last updated first, with None for an item that has gone since the order was read."""
        if self._store is None:
            return []
        at_hand: dict[tuple[Namespace, str], Item] = {}
        if prefix not in self._orders:
            order, size = [], 0
            for item in self._store.items(ItemQuery(prefix)):
                order.append((item.updated_at or _UNDATED, item.namespace, item.key))
                if (size := size + len(item.raw)) <= _BYTES_KEPT:
                    at_hand[item.namespace, item.key] = item
            self._orders[prefix] = sorted(order, key=itemgetter(0), reverse=True)
        wanted = [(namespace, key) for _, namespace, key in self._orders[prefix][offset : offset + limit]]
        lacking: dict[Namespace, list[str]] = defaultdict(list)
        for namespace, key in wanted:
            if (namespace, key) not in at_hand:
                lacking[namespace].append(key)
        for namespace, keys in lacking.items():
            found = self._store.items(ItemQuery(namespace, exact=True, keys=tuple(keys)))
            at_hand |= {(namespace, item.key): item for item in found}
        return list(map(at_hand.get, wanted))

    def _get(self, address: StoreAddress) -> Item | None:
        return self._store.get(address.namespace, address.key) if self._store else None

    def _plain(self, address: StoreAddress, item: Item | None) -> Packet | None:
        value = item.value if item else None
        created, updated = (item and item.created_at) or _UNDATED, (item and item.updated_at) or _UNDATED
        if (earlier := self._rewound.get(address)) == ABSENT:
            return None
        if earlier and (text := as_text(earlier.data or b"")) is not None:
            shape = value if isinstance(value, dict) else {}
            content = text.split("\n") if isinstance(shape.get("content"), list) else text
            value = {"created_at": created.isoformat(), "modified_at": updated.isoformat(), **shape, "content": content}
        if not isinstance(value, dict):
            return None
        times = {"created_at": created.isoformat(), "updated_at": updated.isoformat()}
        return {"namespace": address.namespace, "key": address.key, "value": value, **times}
