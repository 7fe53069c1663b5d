"""The Store's namespaces and items."""

from inspector.model.store import Namespace, NamespaceCount, is_within
from inspector.sources.opened import Sources


def list_namespaces(sources: Sources, under: Namespace = ()) -> list[NamespaceCount]:
    return [count for count in sources.need_store().namespaces() if is_within(count.namespace, under)]
