"""MongoDB's addresses, and opening what one leads to."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from inspector.model.credentials import CredentialError
from inspector.model.errors import InspectorError, LoginError, SourceError
from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest
from inspector.sources.mongodb.address import MongoAddress

if TYPE_CHECKING:
    from inspector.sources.mongodb.client import MongoReader


class MongoAdapter(Adapter):
    def clean(self, url: str) -> str:
        return MongoAddress.pasted(url).url

    def label(self, address: str) -> str:
        parts = MongoAddress.of(address)
        return parts.label(parts.database)

    def password(self, address: str) -> str | None:
        return MongoAddress.of(address).password

    def with_password(self, address: str, password: str | None) -> str:
        return MongoAddress.of(address).with_password(password).url

    def open(self, request: OpenRequest) -> DatabaseContents:
        from inspector.sources.mongodb.checkpoints import MongoCheckpoints
        from inspector.sources.mongodb.detect import ServerSurvey
        from inspector.sources.mongodb.store import MongoStore

        reader = _log_in(request)
        saver, store = ServerSurvey(reader).choose(
            request.connection.schema, request.connection.store_table, request.notes
        )
        return DatabaseContents(
            MongoCheckpoints(reader, *saver, request.aes_key()) if saver else None,
            MongoStore(reader, store) if store else None,
        )

    def choices(self, request: OpenRequest) -> tuple[Sequence[str], Sequence[str]]:
        """A database is offered as a schema, and a collection as a table."""
        from inspector.sources.mongodb.detect import ServerSurvey

        survey, stores = ServerSurvey(_log_in(request)), []
        with suppress(InspectorError):  # Until a database is chosen, its collections aren't known.
            stores = [it.name for it in survey.in_scope(request.connection.schema, "store")]
        return survey.databases, stores


def _log_in(request: OpenRequest) -> "MongoReader":
    from inspector.sources.mongodb.client import MongoReader

    try:
        reader = MongoReader(MongoAddress.of(request.address), request.cancellation, request.notes)
        request.on_close(reader.close)
        reader.command("admin", {"ping": 1})
    except CredentialError as error:
        error.source = request.source
        raise
    except SourceError as error:
        raise LoginError(str(error)) from None
    return reader
