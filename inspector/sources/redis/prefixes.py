"""The prefixes of the saver's and the Store's keys: as the address gives them, the library's own, or else found."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from inspector.model.language import tr
from inspector.sources.redis.client import RedisClient
from inspector.sources.redis.documents import as_key, field_paths, parsed, text_fields
from inspector.sources.redis.scanning import scan, starting_with

REGISTRY = b"write_keys_zset:"
ROOT_NS = "__empty__"
ID_FIELDS = ("thread_id", "checkpoint_ns", "checkpoint_id")
ITEM_FIELDS = ("prefix", "key")
VECTOR_FIELDS = (*ITEM_FIELDS, "field_name")

_ANY_ULID = b"*:0" + b"[0-9A-Z]" * 25
_SAMPLES = 20


class Prefixes(NamedTuple):
    """Each ends in its colon. `main` is that of checkpoints or items, and `side` that of their writes or vectors."""

    main: bytes
    side: bytes
    in_use: bool
    option: str
    """What makes an address name `main`; empty for the library's own."""


def saver_prefixes(client: RedisClient, notes: list[str]) -> Prefixes:
    given, side = (_given(client, name) for name in ("checkpoint_prefix", "checkpoint_write_prefix"))
    main = given or b"checkpoint:"
    samples = _samples(client, main, ID_FIELDS)
    if not samples and not given:
        pointers = (key for page in scan(client, b"*_latest:*:" + as_key(ROOT_NS)) for key in page)
        named = {key.partition(b"_latest:")[0] + b":" for key in pointers} - {main}
        found = {
            prefix: some for prefix in sorted(named) if (some := _samples(client, prefix, ID_FIELDS, anyones=True))
        }
        main = _only(client, found, "checkpoint_prefix", notes) or main
        samples = found.get(main, [])
    side = side or _write_prefix(client, main, samples) or b"checkpoint_write:"
    return Prefixes(main, side, bool(samples), _option("checkpoint_prefix", main, b"checkpoint:"))


def store_prefixes(client: RedisClient, notes: list[str]) -> Prefixes:
    given, side = (_given(client, name) for name in ("store_prefix", "vector_prefix"))
    main = given or b"store:"
    in_use = bool(_samples(client, main, ITEM_FIELDS))
    vectors_unknown = in_use and not side and main != b"store:"
    if (not in_use and not given) or vectors_unknown:
        ids = ulids_by_prefix(client)
        keys = {prefix + max(some): prefix for prefix, some in ids.items()}
        of_vectors = {keys[key] for key in _having(client, keys, VECTOR_FIELDS, anyones=True)}
        if not in_use:
            of_items = {keys[key] for key in _having(client, keys, ITEM_FIELDS, "updated_at", "value", anyones=True)}
            main = _only(client, of_items, "store_prefix", notes) or main
            in_use = main in of_items
        side = side or min((prefix for prefix in of_vectors if ids[prefix] & ids.get(main, set())), default=None)
    return Prefixes(main, side or b"store_vectors:", in_use, _option("store_prefix", main, b"store:"))


def ulids_by_prefix(client: RedisClient) -> dict[bytes, set[bytes]]:
    """Every key that ends as a Store's do."""
    ids = defaultdict(set)
    for page in scan(client, _ANY_ULID):
        for key in page:
            ids[key[:-26]].add(key[-26:])
    return dict(ids)


def _given(client: RedisClient, option: str) -> bytes | None:
    name = client.address.options.get(option, "").removesuffix(":")
    return as_key(f"{name}:") if name else None


def _option(name: str, prefix: bytes, usual: bytes | None = None) -> str:
    return "" if prefix == usual else f"?{name}={quote(prefix[:-1], safe=':')}"


def _only(client: RedisClient, found: Iterable[bytes], option: str, notes: list[str]) -> bytes | None:
    prefixes = sorted(found)
    if len(prefixes) > 1:
        said = tr("{0} has several key prefixes, so none of them is open; add one of these to the address: {1}")
        notes.append(said.format(client.label, ", ".join(_option(option, prefix) for prefix in prefixes)))
    return prefixes[0] if len(prefixes) == 1 else None


def _samples(client: RedisClient, prefix: bytes, names: tuple[str, ...], *, anyones: bool = False) -> list[bytes]:
    """A few documents under the prefix that have these fields."""
    for page in scan(client, starting_with(prefix)):
        # A Store's key has only an id after its prefix, and a checkpoint's has several parts.
        keys = [key for key in page if (b":" in key[len(prefix) :]) == (names == ID_FIELDS)]
        for some in (keys[:_SAMPLES], keys[_SAMPLES:]):
            if found := _having(client, some, names, anyones=anyones):
                return found[:_SAMPLES]
    return []


def _having(
    client: RedisClient, keys: Iterable[bytes], texts: tuple[str, ...], *others: str, anyones: bool = False
) -> list[bytes]:
    """With a text in each of `texts`, and anything in the `others`."""
    wanted = list(keys)
    replies = client.each((("JSON.GET", key, *field_paths(texts + others)) for key in wanted), anyones=anyones)
    return [
        key
        for key, reply in zip(wanted, replies, strict=True)
        if text_fields(reply, texts) and all((parsed(reply) or {}).get(path) for path in field_paths(others))
    ]


def _write_prefix(client: RedisClient, main: bytes, checkpoints: list[bytes]) -> bytes | None:
    """A checkpoint's registry names its writes' keys, and has no prefix of its own."""
    tails = [key[len(main) :] for key in checkpoints]
    for tail, members in zip(tails, client.each(("ZRANGE", REGISTRY + tail, 0, 0) for tail in tails), strict=True):
        if members and (head := members[0].rsplit(b":", 2)[0]).endswith(b":" + tail):
            return bytes(head.removesuffix(tail))
    return None
