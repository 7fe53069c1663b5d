"""The guest's reads of the open Store. They are all that it can ask of the user's databases."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from inspector.model.address import Address, StoreAddress
from inspector.model.store import Item, ItemQuery
from inspector.model.text import as_text
from inspector.model.writes import ABSENT, Version
from inspector.sandbox.protocol import Message
from inspector.sources.protocols import Store

QUESTIONS = ("get", "search", "list_namespaces")
_UNDATED = datetime.fromtimestamp(0, UTC)


class StoreView:
    """`rewound` holds the versions that a replayed thread first met, which stand in for today's."""

    def __init__(self, store: Store | None, rewound: Mapping[Address, Version]) -> None:
        self._store, self._rewound = store, rewound

    def answer(self, question: Message) -> Any:
        if question["kind"] == "list_namespaces":
            return [count.namespace for count in self._store.namespaces()] if self._store else []
        namespace = tuple(question["namespace"])
        if question["kind"] == "get":
            address = StoreAddress(namespace, question["key"])
            return self._plain(address, self._get(address))
        items = self._store.items(ItemQuery(namespace), question["offset"], question["limit"]) if self._store else ()
        return [self._plain(StoreAddress(item.namespace, item.key), item) for item in items]

    def version(self, address: StoreAddress) -> Version:
        item = self._get(address)
        return self._rewound.get(address, Version(item.data) if item else ABSENT)

    def _get(self, address: StoreAddress) -> Item | None:
        return self._store.get(address.namespace, address.key) if self._store else None

    def _plain(self, address: StoreAddress, item: Item | None) -> Message | None:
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
