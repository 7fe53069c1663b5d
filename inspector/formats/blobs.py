"""Inert decoding of what LangGraph's serializer wrote, and encoding it again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

import orjson
import ormsgpack

from inspector.model.language import tr
from inspector.model.secrets import CLASS_KEY
from inspector.model.text import size_text

# Shallow enough for whatever walks a value recursively afterwards: masking, printing, pickling.
MAX_DEPTH = 256

# The bytes that can't open a msgpack map, array or extension. A value is no deeper than the count of the others.
_NOT_OPENINGS = bytes(
    set(range(256)) - {*range(0x80, 0xA0), *range(0xC7, 0xCA), *range(0xD4, 0xD9), *range(0xDC, 0xE0)}
)
_QUICK_JSON_BYTES = 1_000_000  # orjson reserves many times the size of its input
_OUTLINE = bytes.maketrans(b"123456789{", b"000000000[")
_ENCRYPTED = "+aes"
UNREAD = "unread "
"""Begins the kind of a value that was left in its database for its size, which follows."""
_AES_KEY_LENGTHS = (16, 24, 32)
_ONE_ARGUMENT, _ARGUMENTS, _KEYWORDS, _METHOD, _PYDANTIC_1, _PYDANTIC_2, _NUMPY, _SNAPSHOT = range(8)

_most_bytes: int | None = None
_any_size = ContextVar("any size", default=False)


class UnreadableError(Exception):
    """One value can't be decoded. The message completes "It can't be read: ..."."""


class KeyMismatchError(UnreadableError):
    """The key is missing or wrong, or else this one value is damaged: the cipher can't tell which."""


class Packed(NamedTuple):
    """A msgpack extension that is left undecoded until someone wants it."""

    code: int
    data: bytes


def limit_size(most_bytes: int) -> None:
    """From now on, this process calls a larger value unreadable."""
    global _most_bytes
    _most_bytes = most_bytes


def size_limit() -> int | None:
    """A source leaves a larger value where it is, if it can."""
    return None if _any_size.get() else _most_bytes


@contextmanager
def any_size() -> Iterator[None]:
    """For reading bytes that are to be saved or copied. They are still not decoded past the limit."""
    token = _any_size.set(True)
    try:
        yield
    finally:
        _any_size.reset(token)


def too_large(size: int) -> UnreadableError:
    said = tr("it takes {0}, and only values of up to {1} are decoded")
    return UnreadableError(said.format(size_text(size), size_text(_most_bytes or 0)))


def is_encrypted(kind: str | None) -> bool:
    return bool(kind and kind.endswith(_ENCRYPTED))


def decode(kind: str | None, data: bytes | None, key: bytes | None = None, *, lazy: bool = False) -> Any:
    """A stored value as plain data. With `lazy`, objects inside it stay `Packed` until `expand`."""
    data = data or b""
    _check_size(data)
    if kind and is_encrypted(kind):
        kind, data = kind.removesuffix(_ENCRYPTED), _decrypt(data, key)[0]
    if kind == "msgpack":
        return _unpack(data, Packed) if lazy else _unpack_whole(data)
    if kind == "json":
        return load_json(data)
    if kind in ("null", "empty"):
        return None
    if kind in ("bytes", "bytearray"):
        return data
    if kind and kind.startswith(UNREAD) and kind.removeprefix(UNREAD).isdecimal():
        raise too_large(int(kind.removeprefix(UNREAD)))
    if kind == "pickle":
        raise UnreadableError(tr("it is pickled, and pickles are never loaded"))
    raise UnreadableError(tr("its serializer {0!r} is not known").format(kind))


def load_json(data: bytes | str) -> Any:
    if type(data) is bytes and len(data) < _QUICK_JSON_BYTES:
        outline = data.translate(_OUTLINE)
        # orjson rounds integers past 64 bits, and refuses NaN and lone surrogates.
        if b"0000000000000000000" not in outline and outline.count(b"[") <= MAX_DEPTH:
            try:
                return orjson.loads(data)
            except ValueError:
                pass
    _check_size(data)
    try:
        text = data if isinstance(data, str) else data.decode("utf-8", "surrogatepass")
        value = json.loads(text)
    except ValueError as error:
        raise UnreadableError(tr("it is damaged JSON")) from error
    except RecursionError as error:
        raise _too_deep() from error
    return expand(value) if text.count("[") + text.count("{") > MAX_DEPTH else value


def expand(value: Any, depth: int = 0) -> Any:
    """Finish a lazy decode."""
    kind = type(value)
    if kind is not Packed and kind is not dict and kind is not list:
        return value
    if depth >= MAX_DEPTH:
        raise _too_deep()
    if kind is Packed:
        return _record(value.code, _unpack_whole(value.data, depth + 1))
    if kind is dict:
        return {key: entry if type(entry) is str else expand(entry, depth + 1) for key, entry in value.items()}
    return [expand(entry, depth + 1) for entry in value]


def unwrap_snapshot(value: Any) -> Any:
    """A delta channel's stored value, with the objects inside it still `Packed`."""
    return _unpack(value.data, Packed) if is_snapshot(value) else value


def is_snapshot(value: Any) -> bool:
    return isinstance(value, Packed) and value.code == _SNAPSHOT


def as_snapshot(value: Any) -> Packed:
    return Packed(_SNAPSHOT, pack(value))


def as_model(module: str, name: str, fields: dict[str, Any]) -> Packed:
    """What LangGraph's serializer writes for a pydantic object, such as a message."""
    return Packed(_PYDANTIC_2, pack([module, name, fields, "model_validate_json"]))


def pack(value: Any) -> bytes:
    """A lazily decoded value as msgpack again. The objects inside it keep their bytes."""
    try:
        return ormsgpack.packb(value, default=lambda it: ormsgpack.Ext(*it), option=ormsgpack.OPT_NON_STR_KEYS)
    except (TypeError, ValueError) as error:
        raise UnreadableError(tr("it is damaged or too deeply nested msgpack")) from error


def encrypt_like(sample: bytes, data: bytes, key: bytes | None) -> bytes:
    """With the key and in the mode that encrypted `sample`."""
    from Crypto.Cipher import AES

    mode = _decrypt(sample, key)[1]
    assert key
    cipher = AES.new(key, mode)
    ciphertext, tag = cipher.encrypt_and_digest(data)
    return b"".join((cipher.nonce, tag, ciphertext))


def _check_size(data: bytes | str) -> None:
    if _most_bytes is not None and len(data) > _most_bytes:
        raise too_large(len(data))


def _too_deep() -> UnreadableError:
    return UnreadableError(tr("it is nested more than {0} levels deep").format(MAX_DEPTH))


def _unpack_whole(data: bytes, depth: int = 0) -> Any:
    # Unpacking from within the unpacker is quick, but nested deeply enough it overflows the C stack.
    if depth + len(data.translate(None, _NOT_OPENINGS)) <= MAX_DEPTH:
        return _unpack(data, _unpack_record)
    return expand(_unpack(data, Packed), depth)


def _unpack_record(code: int, data: bytes) -> Any:
    return _record(code, _unpack(data, _unpack_record))


def _unpack(data: bytes, hook: Any) -> Any:
    try:
        return ormsgpack.unpackb(data, ext_hook=hook, option=ormsgpack.OPT_NON_STR_KEYS)
    except (ValueError, TypeError) as error:
        raise UnreadableError(tr("it is damaged or too deeply nested msgpack")) from error


def _record(code: int, payload: Any) -> Any:
    """An object as a dictionary that names its class."""
    if code == _SNAPSHOT:
        return payload
    if code == _NUMPY and isinstance(payload, list):
        return {CLASS_KEY: "numpy.ndarray", **dict(zip(("dtype", "shape", "order", "data"), payload, strict=False))}
    if code > _PYDANTIC_2 or code < 0 or not isinstance(payload, list) or len(payload) < 3:
        return {CLASS_KEY: f"msgpack extension {code}", "value": payload}
    name, content = f"{payload[0]}.{payload[1]}", payload[2]
    if code in (_KEYWORDS, _PYDANTIC_1, _PYDANTIC_2) and isinstance(content, dict):
        return {CLASS_KEY: name} | content | {CLASS_KEY: name}
    return {CLASS_KEY: name, "args" if code == _ARGUMENTS else "value": content}


def _decrypt(data: bytes, key: bytes | None) -> tuple[bytes, Any]:
    """Also gives the mode."""
    if key is None or len(key) not in _AES_KEY_LENGTHS:
        raise KeyMismatchError(tr("it is encrypted"))
    from Crypto.Cipher import AES

    nonce, tag, ciphertext = data[:16], data[16:32], data[32:]
    # The mode isn't stored. Only these two make the 16-byte nonce that LangGraph reads back, and the tag tells which.
    with suppress(ValueError):
        return AES.new(key, AES.MODE_EAX, nonce=nonce).decrypt_and_verify(ciphertext, tag), AES.MODE_EAX
    try:
        return AES.new(key, AES.MODE_GCM, nonce=nonce).decrypt_and_verify(ciphertext, tag), AES.MODE_GCM
    except ValueError as error:
        raise KeyMismatchError(tr("it is damaged, or encrypted with another key")) from error
