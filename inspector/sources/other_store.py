"""A second Store, opened beside the sources to copy or to compare with. It is closed with them."""

from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.store import Namespace
from inspector.settings.addresses import locate
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources


def other_store(sources: Sources, connection: Connection | None, wanted: Namespace = ()) -> Sources:
    """Without a connection, the sources themselves. Either way, they have a Store."""
    if connection is None:
        sources.need_store()
        return sources
    opened = other_stores(sources)
    if connection not in opened:
        other = open_sources(connection, sources.cancellation, wanted)
        if other.store is None:
            other.close()
            said = tr("{0} holds no Store. The inspector makes no tables; run your Store's setup() there first.")
            raise SourceError(said.format(", ".join(locate(source).label for source in connection.sources)))
        opened[connection] = sources.closing.enter_context(other)
    return opened[connection]


def other_stores(sources: Sources) -> dict[Connection, Sources]:
    """Those that are open already, and so need no password again."""
    return sources.keep(_none_yet)


def _none_yet(_: Sources) -> dict[Connection, Sources]:
    return {}
