"""What a saver stores, in one shape for every database and still undecoded."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from inspector.formats.blobs import KeyMismatchError, UnreadableError, encrypt_like, is_encrypted, load_json, pack
from inspector.model.errors import EncryptionError
from inspector.model.language import tr


class Blob(NamedTuple):
    """A value as LangGraph's serializer wrote it. `kind` is its type, such as `msgpack` or `json`."""

    kind: str | None
    data: bytes | None


class WriteRecord(NamedTuple):
    """What one task of a checkpoint wrote to one channel. `kind` and `data` are as in a `Blob`."""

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


class CheckpointRecord(NamedTuple):
    """One checkpoint. `ns` is empty for the main agent. Content and metadata may be serialized, or plain data."""

    thread_id: str
    ns: str
    id: str
    parent_id: str | None
    content: Blob | Body | dict[str, Any]
    raw_metadata: bytes | dict[str, Any] | None

    @property
    def metadata(self) -> Mapping[str, Any]:
        """Decoded afresh each time."""
        if isinstance(self.raw_metadata, dict):
            return self.raw_metadata
        try:
            metadata = load_json(self.raw_metadata or b"{}")
        except UnreadableError as error:
            return {"unreadable": tr("The metadata can't be read: {0}.").format(error)}
        return metadata if isinstance(metadata, dict) else {}


def step_in(metadata: Mapping[str, Any]) -> int | None:
    step = metadata.get("step")
    return step if isinstance(step, int) else None


def by_checkpoint(writes: Iterable[WriteRecord]) -> dict[str, list[WriteRecord]]:
    """For the rows of one thread: a copied thread has the same checkpoint ids."""
    grouped: dict[str, list[WriteRecord]] = {}
    for write in writes:
        grouped.setdefault(write.checkpoint_id, []).append(write)
    return grouped


class Decoder:
    """Decodes with the user's key, and tells one damaged row from a key that opens nothing."""

    def __init__(
        self, label: str, key: str | None, decode: Callable[..., Any], encrypted_samples: Callable[[], Iterable[Blob]]
    ) -> None:
        self._label = label
        self._key = key.encode() if key else None
        self._decode = decode
        self._encrypted_samples = encrypted_samples

    def value(self, blob: Blob | WriteRecord, *, lazy: bool = False) -> Any:
        try:
            return self._decode(blob.kind, blob.data, self._key, lazy=lazy)
        except KeyMismatchError:
            if self._key_works:
                raise
            raise self._key_error() from None

    def encoded(self, value: Any, like: Blob) -> Blob:
        """A lazily decoded value as msgpack again, and encrypted if `like` is."""
        data = pack(value)
        if is_encrypted(like.kind):
            return Blob("msgpack+aes", encrypt_like(like.data or b"", data, self._key))
        return Blob("msgpack", data)

    def body(self, row: CheckpointRecord) -> Body:
        if isinstance(row.content, Body):
            return row.content
        content = self.value(row.content, lazy=True) if isinstance(row.content, Blob) else row.content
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
                self._decode(blob.kind, blob.data, self._key, lazy=True)
            except KeyMismatchError:
                continue
            except UnreadableError:
                pass
            return True
        return False

    def _key_error(self) -> EncryptionError:
        label = self._label
        if self._key is None:
            return EncryptionError(
                tr("The checkpoints in {0} are encrypted; set LANGGRAPH_AES_KEY to their key.").format(label)
            )
        return EncryptionError(
            tr(
                "The AES key doesn't open the checkpoints in {0}; set LANGGRAPH_AES_KEY to the key that wrote them."
            ).format(label)
        )
