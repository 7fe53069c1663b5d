"""Finding out which of its threads and its Store a server lets us read."""

from collections.abc import Callable

from inspector.model.credentials import CredentialError
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.settings.addresses import Location
from inspector.sources.adapter import DatabaseContents, OpenRequest
from inspector.sources.server.checkpoints import ServerCheckpoints
from inspector.sources.server.client import Client, ForbiddenError, ReplyError
from inspector.sources.server.listing import ThreadListing
from inspector.sources.server.store import ServerStore


def connect(request: OpenRequest) -> DatabaseContents:
    """A server can switch off either part, or keep it from this key."""
    location, api_key = Location("server", request.address), request.api_key()
    client = Client(location, request.source, api_key, request.cancellation)
    request.on_close(client.close)
    listing = ThreadListing(client, request.notes)
    store, no_threads, no_store = _try_both(client, listing, request)
    # The server doesn't say which header its own auth reads, and a handler that misses its header may fail in any way.
    if no_threads and no_store and not _is_absent(no_threads) and client.send_key_as_token():
        first_refusal = no_threads
        store, no_threads, no_store = _try_both(client, listing, request)
        if no_threads and no_store and isinstance(first_refusal, ForbiddenError):
            no_threads = first_refusal
    if no_threads and no_store:
        if _is_absent(no_threads):
            raise SourceError(
                tr("{0} answers, but not as an Agent Server does; check the address.").format(client.label)
            )
        raise no_threads
    if no_threads:
        request.notes.append(tr("Its threads are left out. {0}").format(no_threads))
    if no_store:
        request.notes.append(tr("Its Store is left out. {0}").format(no_store))
    if api_key and not client.is_local and location.text.startswith("http://"):
        request.notes.append(
            tr("The API key goes to {0} unencrypted; use https:// if it offers that.").format(client.label)
        )
    return DatabaseContents(None if no_threads else ServerCheckpoints(client, listing), None if no_store else store)


def _try_both(
    client: Client, listing: ThreadListing, request: OpenRequest
) -> tuple[ServerStore, SourceError | None, SourceError | None]:
    """The Store, and why the threads and the Store can't be read, if so."""
    no_threads = _refusal(listing.newest)
    store = ServerStore(client, None if no_threads else listing, request.notes)
    return store, no_threads, _refusal(lambda: store.open(request.connection.routes, request.wanted))


def _is_absent(refusal: SourceError) -> bool:
    return isinstance(refusal, ReplyError) and refusal.status in (404, 405, 501)


def _refusal(read: Callable[[], object]) -> SourceError | None:
    try:
        read()
    except (ReplyError, CredentialError) as error:
        return error
    return None
