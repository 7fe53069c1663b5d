"""Inert decoding of what LangGraph's serializer wrote."""

import json
from typing import Any, NamedTuple

import ormsgpack

from inspector.model.secrets import CLASS_KEY

_ENCRYPTED = "+aes"
_AES_KEY_LENGTHS = (16, 24, 32)
_ONE_ARGUMENT, _ARGUMENTS, _KEYWORDS, _METHOD, _PYDANTIC_1, _PYDANTIC_2, _NUMPY, _SNAPSHOT = range(8)


class UnreadableError(Exception):
    """One value can't be decoded. The message completes "It can't be read: ..."."""


class KeyMismatchError(UnreadableError):
    """The key is missing or wrong, or else this one value is damaged: the cipher can't tell which."""


class Packed(NamedTuple):
    """A msgpack extension that is left undecoded until someone wants it."""

    code: int
    data: bytes


def is_encrypted(kind: str | None) -> bool:
    return bool(kind and kind.endswith(_ENCRYPTED))


def decode(kind: str | None, data: bytes | None, key: bytes | None = None, *, lazy: bool = False) -> Any:
    """A stored value as plain data. With `lazy`, objects inside it stay `Packed` until `expand`."""
    data = data or b""
    if kind and is_encrypted(kind):
        kind, data = kind.removesuffix(_ENCRYPTED), _decrypt(data, key)
    if kind == "msgpack":
        return _unpack(data, Packed if lazy else _record)
    if kind == "json":
        return load_json(data)
    if kind in ("null", "empty"):
        return None
    if kind in ("bytes", "bytearray"):
        return data
    if kind == "pickle":
        raise UnreadableError("it is pickled, and pickles are never loaded")
    raise UnreadableError(f"its serializer {kind!r} is not known")


def load_json(data: bytes | str) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UnreadableError("it is damaged or too deeply nested JSON") from error


def expand(value: Any) -> Any:
    """Finish a lazy decode."""
    try:
        return _expand(value)
    except RecursionError as error:
        raise UnreadableError("it is too deeply nested") from error


def _expand(value: Any) -> Any:
    if isinstance(value, Packed):
        return _record(*value)
    if isinstance(value, dict):
        return {key: entry if type(entry) is str else _expand(entry) for key, entry in value.items()}
    return [_expand(entry) for entry in value] if isinstance(value, list) else value


def _unpack(data: bytes, hook: Any) -> Any:
    try:
        return ormsgpack.unpackb(data, ext_hook=hook, option=ormsgpack.OPT_NON_STR_KEYS)
    except (ValueError, TypeError, RecursionError) as error:
        raise UnreadableError("it is damaged or too deeply nested msgpack") from error


def _record(code: int, data: bytes) -> Any:
    """An object as a dictionary that names its class."""
    payload = _unpack(data, _record)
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


def _decrypt(data: bytes, key: bytes | None) -> bytes:
    if key is None or len(key) not in _AES_KEY_LENGTHS:
        raise KeyMismatchError("it is encrypted")
    from Crypto.Cipher import AES

    nonce, tag, ciphertext = data[:16], data[16:32], data[32:]
    try:
        return AES.new(key, AES.MODE_EAX, nonce=nonce).decrypt_and_verify(ciphertext, tag)
    except ValueError as error:
        raise KeyMismatchError("it is damaged, or encrypted with another key") from error
