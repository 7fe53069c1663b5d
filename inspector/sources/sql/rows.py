"""A checkpointer's rows, in one shape for both databases and still undecoded."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from inspector.formats.blobs import KeyMismatchError, UnreadableError, decode, load_json
from inspector.model.errors import EncryptionError
from inspector.model.language import tr
from inspector.sources.database import Database, Table


class Blob(NamedTuple):
    kind: str | None
    data: bytes | None


class WriteRow(NamedTuple):
    thread_id: str
    checkpoint_id: str
    task_path: str
    task_id: str
    idx: int
    channel: str
    kind: str | None
    data: bytes | None


class Body(NamedTuple):
    """A checkpoint's own content. `values` are lazily decoded, or still `Blob`s."""

    ts: Any
    channels: Collection[str]
    values: Mapping[str, Any]
    versions_seen: Any = None


class CheckpointRow(NamedTuple):
    thread_id: str
    ns: str
    id: str
    parent_id: str | None
    content: Blob | Body
    raw_metadata: bytes | None

    @property
    def metadata(self) -> Mapping[str, Any]:
        """Decoded afresh each time."""
        try:
            metadata = load_json(self.raw_metadata or b"{}")
        except UnreadableError as error:
            return {"unreadable": tr("The metadata can't be read: {0}.").format(error)}
        return metadata if isinstance(metadata, dict) else {}


def step_in(metadata: Mapping[str, Any]) -> int | None:
    step = metadata.get("step")
    return step if isinstance(step, int) else None


class Layout(Protocol):
    """How one database lays a checkpointer out. `channels` names the values wanted; None means all."""

    database: Database
    checkpoints: Table
    writes: Table | None
    id_sql: str
    shallow: bool
    of_agent_server: bool
    """An Agent Server owns these tables, and keeps more of each thread in its own."""

    @property
    def blob_columns(self) -> Sequence[tuple[Table, str]]:
        """Every column that holds serialized values."""

    def select(
        self, where: str, parameters: Sequence[Any], channels: Sequence[str] | None, limit: int | None = None
    ) -> list[CheckpointRow]:
        """Rows of the checkpoints table: with a `limit` the newest, and otherwise in any order."""


def select_writes(layout: Layout, where: str, parameters: Sequence[Any]) -> list[WriteRow]:
    """Those of one checkpoint come in the order in which LangGraph applies them."""
    table = layout.writes
    if table is None:
        return []
    path = "coalesce(task_path, '')" if table.has("task_path") else "''"
    value = "blob" if table.has("blob") else "CAST(value AS BLOB)"
    # SQLite takes any value in any column, so each is read as what it should be.
    order = f"CAST({path} AS text), CAST(task_id AS text), CAST(idx AS integer)"
    columns = f"CAST(thread_id AS text), checkpoint_id, {order}, channel, CAST(type AS text), {value}"
    rows = layout.database.query(f"SELECT {columns} FROM {table.sql} WHERE {where}", parameters)
    return list(map(WriteRow._make, sorted(rows, key=itemgetter(2, 3, 4))))


def by_checkpoint(writes: Iterable[WriteRow]) -> dict[str, list[WriteRow]]:
    """For the rows of one thread: a copied thread has the same checkpoint ids."""
    grouped: dict[str, list[WriteRow]] = {}
    for write in writes:
        grouped.setdefault(write.checkpoint_id, []).append(write)
    return grouped


class Decoder:
    """Decodes with the user's key, and tells one damaged row from a key that opens nothing."""

    def __init__(self, layout: Layout, key: str | None) -> None:
        self._layout = layout
        self._key = key.encode() if key else None

    def value(self, blob: Blob | WriteRow, *, lazy: bool = False) -> Any:
        try:
            return decode(blob.kind, blob.data, self._key, lazy=lazy)
        except KeyMismatchError:
            if self._key_works:
                raise
            raise self._key_error() from None

    def body(self, row: CheckpointRow) -> Body:
        if isinstance(row.content, Body):
            return row.content
        content = self.value(row.content, lazy=True)
        if not isinstance(content, dict):
            raise UnreadableError(tr("it is not a checkpoint"))
        channels, values = content.get("channel_versions") or {}, content.get("channel_values") or {}
        if not isinstance(channels, dict) or not isinstance(values, dict):
            raise UnreadableError(tr("it is not a checkpoint"))
        return Body(content.get("ts"), channels, values, content.get("versions_seen"))

    def stored(self, body: Body, channel: str) -> Any:
        """The value that a checkpoint holds for a channel, lazily decoded, or None."""
        value = body.values.get(channel)
        return self.value(value, lazy=True) if isinstance(value, Blob) else value

    @cached_property
    def _key_works(self) -> bool:
        for blob in self._encrypted_samples() if self._key else ():
            try:
                decode(blob.kind, blob.data, self._key, lazy=True)
            except KeyMismatchError:
                continue
            except UnreadableError:
                pass
            return True
        return False

    def _encrypted_samples(self) -> Iterator[Blob]:
        for table, column in self._layout.blob_columns:
            sql = f"SELECT type, {column} FROM {table.sql} WHERE type LIKE '%+aes' LIMIT 20"
            yield from map(Blob._make, self._layout.database.query(sql))

    def _key_error(self) -> EncryptionError:
        label = self._layout.database.label
        if self._key is None:
            return EncryptionError(
                tr("The checkpoints in {0} are encrypted; set LANGGRAPH_AES_KEY to their key.").format(label)
            )
        return EncryptionError(
            tr(
                "The AES key doesn't open the checkpoints in {0}; set LANGGRAPH_AES_KEY to the key that wrote them."
            ).format(label)
        )
