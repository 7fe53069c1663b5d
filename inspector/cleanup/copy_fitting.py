"""What a target Store can hold of another's items, and the notes that say what it can't."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal

import orjson

from inspector.cleanup.json_values import checked_json
from inspector.formats.times import read_time
from inspector.model.cleanup_rule import age_text
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Item, Namespace
from inspector.sources.protocols import Store
from inspector.sources.writable.protocols import NO_VECTORS, JsonLimits, Vectors, WholeItem, WritableStore

Loss = Literal[
    "ttl",
    "other ttl",
    "no length",
    "length",
    "rounded",
    "expired",
    "times",
    "native",
    "vectors",
    "size",
    "several",
    "embedded",
    "unembedded",
    "replaced vectors",
]

_EXPONENT = re.compile(rb"[eE]\+?[0-9]+\s*[,}\]]")
_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_LONG_NUMBER = b"0" * 19
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Fitting:
    """`losses` counts the items that each note is about."""

    def __init__(self, source: Store, limits: JsonLimits | None, target: WritableStore, *, same_store: bool) -> None:
        """`limits` are the source's, if they are known."""
        self._limits_differ = limits != target.json_limits
        self.losses: Counter[Loss] = Counter()
        self._source, self._target, self._same_store = source, target, same_store
        self._same_kind = type(source) is type(target.store)
        self._ttl, self._room = target.ttl_room(), target.vector_room()
        self._source_has_vectors = source.vectors([]) is not None

    def misfits(self, page: Sequence[WholeItem], namespaces: Sequence[Namespace]) -> dict[int, str]:
        """Why the target can't take an item into its namespace, by the item's position."""
        found = dict(self._due(page)) | dict(self._bad_values(page, namespaces))
        bad_names = {it: why for it in {*namespaces} if (why := self.why_not_namespace(it))}
        if bad_names or not self._is_name("".join([item.key for item in page])):
            for at, (item, namespace) in enumerate(zip(page, namespaces, strict=True)):
                if namespace in bad_names or not self._is_name(item.key):
                    found[at] = bad_names.get(namespace) or tr("The target can't hold a character of its key.")
        return found

    def why_not_namespace(self, namespace: Namespace) -> str | None:
        if not namespace or "" in namespace:
            return tr("A namespace needs at least one label, and none may be empty.")
        if any(self._target.separator in label or not self._is_name(label) for label in namespace):
            return tr("The target can't hold a character of its namespace, such as a dot within a label.")
        return None

    def fitted(self, page: Sequence[WholeItem]) -> Sequence[WholeItem]:
        """Items that are no misfits, as the target takes them, with the vectors that it has room for."""
        limits = self._target.json_limits
        if limits.drops_exponents and self._limits_differ:
            page = [
                it._replace(value=checked_json(it.value.decode(), limits).encode())
                if _EXPONENT.search(it.value)
                else it
                for it in page
            ]
        if not self._same_kind:
            page = [it if it.native is None else it._replace(native=None) for it in page]
        if self._source_has_vectors and self._room:
            pairs = zip(page, vectors_of(self._source, page), strict=True)
            page = [it._replace(vectors=self._with_room(vectors)) if vectors else it for it, vectors in pairs]
        return page

    def count_losses(self, page: Sequence[WholeItem]) -> None:
        """Of items that will be copied."""
        losses, ttl, now = self.losses, self._ttl, datetime.now(UTC)
        timed = [it for it in page if it.expires_at is not None]
        if ttl.for_all is not None:
            losses["other ttl"] += sum(self._expiry(it, now) != read_time(it.expires_at) for it in page)
        elif not ttl.expiry:
            losses["ttl"] += len(timed)
        else:
            losses["expired"] += sum([(read_time(it.expires_at) or now) < now for it in timed])
            lengths = [it.ttl_minutes for it in timed if isinstance(it.ttl_minutes, int | float)]
            if ttl.length is None:
                losses["length"] += len(lengths)
            elif not self._same_store:
                losses["no length"] += len(timed) - len(lengths)
                losses["rounded"] += sum(it % 1 != 0 for it in lengths) if ttl.length == "whole minutes" else 0
        losses["times"] += len([it for it in page if it.created_at is None or it.updated_at is None])
        if not self._same_kind:
            losses["native"] += len([it for it in page if it.native is not None])
        for vectors in vectors_of(self._source, page) if self._source_has_vectors else ():
            losses[self._vector_loss(vectors)] += 1

    def notes(self, copied: int) -> Iterator[str]:
        if not copied:
            return
        ttl, room, losses = self._ttl, self._room, self.losses
        sentences: dict[Loss, str] = {
            "ttl": tr("Items that lose their TTL and will never expire, since the target has none: {0:,}."),
            "other ttl": tr("Items whose expiry changes, since the target expires all {1} after their update: {0:,}."),
            "length": tr("Items that keep their expiry, but not their TTL's length, which the target lacks: {0:,}."),
            "no length": tr("Items that a read won't renew, since the source lacks their TTL's length: {0:,}."),
            "rounded": tr("Items whose TTL's length is rounded up to whole minutes; their expiry stays: {0:,}."),
            "expired": tr("Items that have expired, so that the target's next sweep deletes them: {0:,}."),
            "times": tr("Items that get the present time, since the source lacks one of theirs: {0:,}."),
            "native": tr("Items with a date or an object in their value, which arrives as plain JSON: {0:,}."),
            "vectors": tr("Items that lose their vectors, since the target is not set up with an index: {0:,}."),
            "size": tr("Items that lose vectors, since the target's have {2} numbers and theirs don't: {0:,}."),
            "several": tr("Items that keep only one of their vectors, since the target holds no more: {0:,}."),
            "replaced vectors": tr("Replaced items that have vectors now, and will have none: {0:,}."),
        }
        details = age_text(ttl.for_all) if ttl.for_all is not None else "", room and room.size
        yield from (sentence.format(losses[loss], *details) for loss, sentence in sentences.items() if losses[loss])
        if self._same_store:
            return
        is_indexed = bool(room and self._target.has_vectors())
        bare = losses["unembedded"] if self._source_has_vectors else copied
        if not self._source.shows_vectors:
            yield tr(
                "The source has no vectors, as an export has none, so search by meaning won't find the new items"
                " until they are embedded."
            )
        elif is_indexed and bare:
            yield tr("Items without a vector in the source, which search by meaning won't find: {0:,}.").format(bare)
        if is_indexed and losses["embedded"] + losses["several"]:
            yield tr("No Store records its embedding model. The vectors are of use only if both have the same.")
        if ttl.expiry and not self._source.has_ttl:
            yield tr("The source tells no TTLs, so the copies will never expire.")
        yield from self._target.copying_notes()

    def _is_name(self, text: str) -> bool:
        return (text.isascii() or not _HALF_CHARACTER.search(text)) and self._target.can_look_up(text)

    def _expiry(self, item: WholeItem, now: datetime) -> datetime | None:
        """As it will be in the target."""
        if self._ttl.for_all is None:
            return read_time(item.expires_at) if self._ttl.expiry else None
        return min(read_time(item.updated_at) or now, now) + self._ttl.for_all

    def _due(self, page: Sequence[WholeItem]) -> Iterator[tuple[int, str]]:
        """An expired item must not come back to life, and a move must not hand one over to be deleted at once."""
        if self._ttl.expiry and not self._ttl.drops_expired:
            return
        now = datetime.now(UTC)
        for at, item in enumerate(page):
            if (read_time(item.expires_at) or now) < now:
                yield at, tr("It has expired, and the target can't hold an expired item.")
            elif (self._expiry(item, now) or now) < now:
                yield at, tr("It was updated longer ago than the target's TTL, so it would be deleted at once.")

    def _bad_values(self, page: Sequence[WholeItem], namespaces: Sequence[Namespace]) -> Iterator[tuple[int, str]]:
        target, limits = self._target, self._target.json_limits
        for at, item in enumerate(page):
            try:
                if not _is_plain_object(item.value) or (self._limits_differ and _is_near_a_limit(item.value)):
                    checked_json(item.value.decode(), limits)
                if target.has_own_limits:
                    target.check_item(namespaces[at], item.value.decode())
            except UnicodeDecodeError:
                yield at, tr("Its value is not UTF-8 text.")
            except BadInputError as error:
                yield at, str(error)

    def _with_room(self, vectors: Vectors) -> Vectors:
        assert self._room
        fitting = [pair for pair in vectors.items() if self._room.size in (None, len(pair[1]))]
        return dict(fitting[: self._room.most]) or NO_VECTORS

    def _vector_loss(self, vectors: Vectors) -> Loss:
        if not vectors:
            return "unembedded"
        if self._room is None:
            return "vectors"
        if any(self._room.size not in (None, len(vector)) for vector in vectors.values()):
            return "size"
        return "several" if len(self._with_room(vectors)) < len(vectors) else "embedded"


def vectors_of(store: Store, page: Sequence[WholeItem]) -> Sequence[Vectors]:
    return store.vectors([Item(it.namespace, it.key, None, b"") for it in page]) or [NO_VECTORS] * len(page)


def _is_plain_object(value: bytes) -> bool:
    try:
        return type(orjson.loads(value)) is dict
    except ValueError:
        return False


def _is_near_a_limit(value: bytes) -> bool:
    """Whether it is worth checking thoroughly. Never too few."""
    return b"\\u0000" in value or _LONG_NUMBER in value.translate(_AS_ZEROS) or bool(_EXPONENT.search(value))
