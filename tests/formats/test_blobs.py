"""The decoder is inert, and whatever it is fed it answers with plain data or one reason."""

import dataclasses
import datetime
import json
import pickle
import random
import sys
import uuid

import ormsgpack
import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Overwrite, Send
from pydantic import SecretStr

from inspector.formats.blobs import MAX_DEPTH, UnreadableError, decode, expand
from inspector.formats.files import stored_file
from inspector.formats.messages import as_list, read_message, reduce_messages, title_of
from inspector.formats.plain import jsonable, pretty_json
from inspector.model.secrets import mask_values
from inspector.sources.replay.channels import file_writes
from tests.support.mutating import ROUNDS, mutated

WORDS = (
    *("content", "encoding", "base64", "type", "role", "id", "lc", "kwargs", "args", "tool_calls", "tool_call_id"),
    *("user", "remove", "__overwrite__", "__class__", "value", "text", "Uint8Array", "file_path", "/.env", "a://b:c@d"),
)


@dataclasses.dataclass
class Point:
    x: int


SAMPLES = (
    [HumanMessage("Hi", id="1"), AIMessage([{"type": "text", "text": "文"}]), RemoveMessage(id="1")],
    [
        AIMessage("", tool_calls=[{"name": "write_file", "args": {"a": 1}, "id": "c"}]),
        ToolMessage("", tool_call_id="c"),
    ],
    Overwrite({"/a": {"content": "eA==", "encoding": "base64"}, "/b": None, "/c": {"content": ["x", "y"]}}),
    {(1, 2): {3}, 4: uuid.UUID(int=5), None: datetime.datetime(2025, 1, 1), "p": Point(1), "s": SecretStr("x")},
    Send("tools", {"n": float("nan"), "b": b"\xff"}),
)


def extension(code, payload):
    return ormsgpack.packb(ormsgpack.Ext(code, payload))


def use(value):
    """Everything that is done with a decoded value."""
    json.loads(json.dumps(jsonable(mask_values(value)), allow_nan=False))
    pretty_json(value)
    pickle.dumps([read_message(message) for message in as_list(value)])
    reduce_messages(value, [value])
    title_of(value)
    stored_file("/k", value)
    file_writes(value)


def outcome(kind, data, *, lazy=False):
    try:
        value = expand(decode(kind, data, lazy=True)) if lazy else decode(kind, data)
        use(value)
    except UnreadableError:
        return "unreadable"
    return repr(value)


def test_objects_become_records_and_nothing_is_imported():
    assert "antigravity" not in sys.modules
    data = extension(0, ormsgpack.packb(["antigravity", "fly", "high"]))
    assert decode("msgpack", data) == {"__class__": "antigravity.fly", "value": "high"}
    assert "antigravity" not in sys.modules
    assert decode(*JsonPlusSerializer().dumps_typed(Point(1))) == {"__class__": f"{__name__}.Point", "x": 1}


@pytest.mark.parametrize("wrap", [lambda data: b"\x91" + data, lambda data: b"\x81\xa1k" + data])
def test_depth_limit(wrap):
    data = b"\x01"
    for _ in range(MAX_DEPTH):
        data = wrap(data)
    value = decode("msgpack", data)
    assert decode("json", json.dumps(value).encode()) == value
    assert pickle.loads(pickle.dumps(jsonable(mask_values(value)))) == json.loads(pretty_json(value)) == value
    for kind, deeper in (("msgpack", wrap(data)), ("json", json.dumps([value]).encode()), ("json", b"[" * 100_000)):
        with pytest.raises(UnreadableError, match="nested more than"):
            decode(kind, deeper)


@pytest.mark.parametrize("lists", [0, 1000])
def test_extensions_within_extensions_cannot_overflow_the_stack(lists):
    data = b"\x01"
    for _ in range(600):
        data = b"\x91" * lists + extension(7, data)
    assert outcome("msgpack", data) == outcome("msgpack", data, lazy=True) == "unreadable"


def test_wide_values_are_not_taken_for_deep_ones():
    wide = [{"文": [number]} for number in range(2000)]
    assert decode("msgpack", ormsgpack.packb(wide)) == decode("json", json.dumps(wide).encode()) == wide


def test_mutated_blobs():
    chance = random.Random(ROUNDS)
    blobs = [JsonPlusSerializer().dumps_typed(sample)[1] for sample in SAMPLES]
    for _ in range(ROUNDS):
        data = mutated(chance, blobs)
        # A repeated key can drop a damaged object before a lazy decode looks at it.
        assert outcome("msgpack", data) in (outcome("msgpack", data, lazy=True), "unreadable"), data


def test_json_reads_as_in_the_standard_library():
    chance = random.Random(ROUNDS)
    samples = [b'{"a": [1, -0, 0.1e-320, 123456789012345678, "\\u6587\\n", null], "b": {"\xe6\x96\x87": 1.5E3}}']
    words = (b"9", b"9" * 19, b"NaN", b"e999", b"\\ud800", b"\xed\xa0\x80", b"\xef\xbb\xbf", b"-", b".", b" ")
    for data in (mutated(chance, samples, words) for _ in range(ROUNDS)):
        try:
            expected = repr(json.loads(data.decode("utf-8", "surrogatepass")))
        except ValueError:
            with pytest.raises(UnreadableError):
                decode("json", data)
        else:
            assert repr(decode("json", data)) == expected


def test_well_formed_values_of_the_wrong_shape():
    chance = random.Random(ROUNDS)

    def value(depth):
        kind = chance.randrange(5 if depth else 2)
        if kind < 2:
            return chance.choice((*WORDS, None, True, -1, 300, 1.5, "", b"\xff", ["Uint8Array"]))
        if kind == 2:
            return [value(depth - 1) for _ in range(chance.randrange(4))]
        if kind == 3:
            return {chance.choice((*WORDS, 1, None)): value(depth - 1) for _ in range(chance.randrange(6))}
        payload = chance.choice((value(depth - 1), [value(0), value(0), value(depth - 1)]))
        return ormsgpack.Ext(chance.randrange(10), ormsgpack.packb(payload, option=ormsgpack.OPT_NON_STR_KEYS))

    for _ in range(ROUNDS):
        data = ormsgpack.packb(value(4), option=ormsgpack.OPT_NON_STR_KEYS)
        assert outcome("msgpack", data) == outcome("msgpack", data, lazy=True), data
