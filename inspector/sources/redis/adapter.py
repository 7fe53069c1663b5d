"""Redis's addresses, and opening one."""

from contextlib import suppress

from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest
from inspector.sources.redis.address import RedisAddress, clean_url


class RedisAdapter(Adapter):
    def clean(self, url: str) -> str:
        return clean_url(url)

    def label(self, address: str) -> str:
        with suppress(BadInputError):  # Its port may be a variable that has yet to be read.
            return RedisAddress.parse(address).label
        return super().label(address)

    def account(self, address: str) -> str:
        """One password opens all of a server's databases, but one kept for TLS is never sent without it."""
        with suppress(BadInputError):
            found = RedisAddress.parse(address)
            return f"redis{'s' * found.tls}://{found.username or 'default'}@{found.server}"
        return super().account(address)

    def open(self, request: OpenRequest) -> DatabaseContents:
        from inspector.sources.redis.checkpoints import RedisCheckpoints
        from inspector.sources.redis.client import RedisClient
        from inspector.sources.redis.prefixes import saver_prefixes, store_prefixes
        from inspector.sources.redis.store import RedisItems

        client = RedisClient(RedisAddress.parse(request.address), request.cancellation)
        request.on_close(client.close)
        try:
            client.check_server()
        except CredentialError as error:
            error.source = request.source
            raise
        of_saver, of_store = saver_prefixes(client, request.notes), store_prefixes(client, request.notes)
        if not of_saver.in_use and not of_store.in_use:
            said = tr("{0} holds no checkpoints and no Store items; check the database number and the key prefixes.")
            request.notes.append(said.format(client.label))
        checkpoints, store = RedisCheckpoints(client, of_saver, request.aes_key()), RedisItems(client, of_store)
        # Redis has no empty tables, and an undo needs a Store whose last item has gone.
        empty = [source for source, prefixes in ((checkpoints, of_saver), (store, of_store)) if not prefixes.in_use]
        return DatabaseContents(checkpoints, store, gives_way=empty)
