"""Whatever an edit accepts, the real libraries read back as the preview showed. What it refuses changes nothing."""

import base64
import json
import random
from collections import Counter

import pytest
from deepagents.backends import StoreBackend
from deepagents.backends.utils import _EXTENSION_TO_FILE_TYPE, _VIDEO_EXTRA_EXTENSIONS, create_file_data

from inspector.api.cleanup.editing import apply_edit, open_draft, preview_edit
from inspector.cleanup.file_values import file_kind
from inspector.model.address import StoreAddress
from inspector.model.editing import Edit
from inspector.model.errors import BadInputError
from tests.support.reading import opened

FILES = ("files",)
TEXT = "# Café 新\r\nShort answers.\n"
PLAIN = [
    "1",
    "-0",
    "0.1",
    "1.50",
    "1e2",
    "1e30",
    "1E-7",
    "true",
    "null",
    '"tea"',
    '"\\u00e9\\ud83d\\ude00"',
    '"\\\\u0000"',
]
ODD = [
    *("1e999", "-1e999", "1e-999", "1e300", "0e999999", "5e-324", "0.12345678901234567890123", "NaN", "-Infinity"),
    *(str(2**63), str(2**64), str(2**64 + 1), str(-(2**63) - 1), "9" * 30, "9" * 400, "9" * 5000),
    *('"\\u0000"', '"\\ud800"', '{"\\udc00": 1}', '{"\\u0000": 1}', '{"a": 1, "a": 2}', '"\x01"', "[1,]"),
    *("[" * depth + "]" * depth for depth in (200, 253, 254, 1100, 50_000)),
]
NAMESPACES = [FILES] * 6 + [("files", "below"), ("facts",), ("facts",), ("a b",), ("langgraph",), ("\0",), ("\udcff",)]
KEYS = ["/AGENTS.md", "/a.md", "/d/b.txt", "/c.png", "/e.pdf", "/f.bin", "/plain", "k1", "k2"] * 3
KEYS += ["", "/", "/a\n.md", "/../x.md", "/\0", "/\udcff", "/新 %_'.md"]
CONTENTS = [TEXT.encode(name) for name in ("utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "gb18030")]
CONTENTS += [b"", b"%PDF-1.4\n", b"a\0b", b"\xff\xfe\x00\x01", b"\x89PNG\r\n\x1a\n\x00", b"\xed\xa0\x80", b'{"a": 1}']


def backend(bench, namespace=FILES):
    return StoreBackend(store=bench.store, namespace=lambda _: namespace)


def put(cli, bench, key, option, data, namespace="files", yes=("--yes",)):
    return cli("put", bench.source, "--namespace", namespace, "--key", key, option, "-", *yes, input=data)


def any_json(rng, depth=0):
    if depth and rng.random() < 0.7:
        return rng.choice(ODD if rng.random() < 0.25 else PLAIN)
    if depth and rng.random() < 0.5:
        return f"[{', '.join(any_json(rng, depth + 1) for _ in range(rng.randrange(3)))}]"
    names = rng.sample(["content", "title", "n", "é", "modified_at"], rng.randrange(1, 3))
    fields = [f'"{name}": {any_json(rng, depth + 1)}' for name in names]
    return "{" + ", ".join(fields + ['"encoding": "base64"'] * (rng.random() < 0.1)) + "}"


def any_edit(rng, sources):
    address = StoreAddress(rng.choice(NAMESPACES), rng.choice(KEYS))
    is_file = rng.random() < 0.4
    data = rng.choice(CONTENTS) if is_file else any_json(rng).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return Edit(address, open_draft(sources, address).version, data, is_file)


def check_reads_back(bench, edit, shown):
    namespace, key = edit.address.namespace, edit.address.key
    value = bench.store.get(namespace, key).value
    found = bench.store.search(namespace, limit=100)
    assert [item.value for item in found if (item.namespace, item.key) == (namespace, key)] == [value]
    assert not bench.store.search(namespace, filter={"n": "absent"})
    if not edit.is_file:
        assert value == json.loads(edit.data)
    if not shown.as_file:
        assert repr(value) == repr(json.loads(shown.after))
    elif namespace != ("a b",):
        assert backend(bench, namespace).download_files([key])[0].content == shown.after
        if file_kind(key) == "text":
            assert value.get("encoding") != "base64"
    tools = backend(bench)
    assert "/kept.md" in [entry["path"] for entry in tools.ls("/").entries]
    assert [match["path"] for match in tools.grep("needle", "/").matches] == ["/kept.md"]
    assert tools.glob("kept.*", "/").matches
    tools.download_files(["/AGENTS.md"])[0].content.decode()  # As deepagents loads a memory.


@pytest.mark.parametrize("seed", [0])
def test_the_libraries_read_back_what_the_preview_showed(bench, seed):
    rng, outcomes = random.Random(seed), Counter()
    backend(bench).upload_files([("/kept.md", b"needle"), ("/AGENTS.md", b"old"), ("/a.md", "é".encode("latin-1"))])
    with opened(bench.source) as sources:
        for _ in range(120):
            try:
                preview = preview_edit(sources, any_edit(rng, sources))
            except BadInputError:
                outcomes["refused"] += 1
                continue
            assert apply_edit(sources, preview).undo_id
            check_reads_back(bench, preview.edit, preview.value)
            outcomes["file" if preview.edit.is_file else "record"] += 1
    assert min(outcomes[kind] for kind in ("refused", "file", "record")) >= 10


def test_each_odd_value_is_refused_or_read_back_as_typed(bench):
    address, accepted = StoreAddress(("facts",), "k"), set()
    with opened(bench.source) as sources:
        for odd in PLAIN + ODD:
            typed = f'{{"n": {odd}}}'
            try:
                edit = Edit(address, open_draft(sources, address).version, typed.encode(), is_file=False)
                apply_edit(sources, preview_edit(sources, edit))
            except BadInputError:
                continue
            accepted.add(odd)
            (item,) = bench.store.search(("facts",), filter={"absent": None} if bench.kind == "sqlite" else None)
            assert item.value == json.loads(typed)
            bench.store.put(("copies",), "k", item.value, index=False)
    assert accepted >= {*PLAIN, "1e300", str(2**63), "[" * 253 + "]" * 253}
    assert ("9" * 30 in accepted) == (bench.kind != "sqlite")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_stored_as_text_however_it_was_saved(sqlite_bench, cli, encoding):
    backend(sqlite_bench).upload_files([("/a.md", "é".encode("latin-1"))])
    done = put(cli, sqlite_bench, "/a.md", "--file", TEXT.encode(encoding))
    assert ("saved as UTF-8" in done.stderr) == (encoding != "utf-8")
    assert backend(sqlite_bench).edit("/a.md", "Short", "Long").occurrences == 1
    assert sqlite_bench.store.get(FILES, "/a.md").value["content"] == TEXT.replace("Short", "Long")


@pytest.mark.parametrize("key", ["/a.md", "/a.prompt"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-32"])
def test_text_in_an_unmarked_encoding_is_refused_by_its_line(sqlite_bench, cli, key, encoding):
    backend(sqlite_bench).write(key, "old")
    original = sqlite_bench.dump()
    done = put(cli, sqlite_bench, key, "--file", ("Café" if encoding == "cp1252" else "Tea").encode(encoding))
    assert (done.exit_code, sqlite_bench.dump()) == (2, original)
    assert "Line 1 of the new contents" in done.stderr


@pytest.mark.parametrize(
    "key, data", [("/a.png", b"\x89PNG\x00\xff"), ("/a.PDF", b"%PDF-1.4"), ("/a.bin", b"\xff\xfeab"), ("/a.db", b"\0")]
)
def test_a_binary_file_is_stored_byte_for_byte(bench, cli, key, data):
    put(cli, bench, key, "--file", data)
    read = backend(bench).read(key).file_data
    assert (read["encoding"], base64.b64decode(read["content"])) == ("base64", data)


def test_media_is_what_deepagents_takes_for_it():
    assert {file_kind(f"/a{suffix}") for suffix in {*_EXTENSION_TO_FILE_TYPE, *_VIDEO_EXTRA_EXTENSIONS}} == {"media"}


def test_text_in_which_the_agent_put_a_nul_can_still_be_edited(sqlite_bench, cli):
    backend(sqlite_bench).write("/a.md", "a\0b")
    put(cli, sqlite_bench, "/a.md", "--file", b"a\0c")
    assert sqlite_bench.store.get(FILES, "/a.md").value["content"] == "a\0c"


@pytest.mark.parametrize(
    "namespace, key, value, said",
    [
        ("files", "k", {"content": {"a": 1}}, "grep and glob fail for all files in files"),
        ("files.below", "k", {"content": [1]}, "grep and glob fail for all files in files"),
        ("empty", "/new.md", {"content": 1}, "grep and glob fail"),
        ("files", "/a.md", {"text": "tea"}, "as a file"),
        ("files", "/AGENTS.md", {"text": "tea"}, "as a file"),
        ("files", "/a.png", {"content": "x", "encoding": "base64"}, "says base64"),
        ("files", "/a.md", {"content": "/w==", "encoding": "base64"}, "as text"),
        ("files", "k", {"text": "tea"}, None),
        ("files", "/a.md", create_file_data("tea"), None),
        ("files2", "k", {"content": {"a": 1}}, None),
    ],
)
def test_a_record_that_would_break_the_file_tools_is_refused(sqlite_bench, cli, namespace, key, value, said):
    backend(sqlite_bench).write("/a.md", "tea")
    done = put(cli, sqlite_bench, key, "--value", json.dumps(value), namespace)
    assert done.exit_code == (2 if said else 0)
    assert (said or "") in done.stderr
    assert backend(sqlite_bench).grep("tea", "/").matches


def test_a_record_that_already_breaks_grep_can_be_edited_with_a_warning(sqlite_bench, cli):
    backend(sqlite_bench).write("/a.md", "tea")
    sqlite_bench.store.put(FILES, "k", {"content": {"a": 1}})
    done = put(cli, sqlite_bench, "k", "--value", '{"content": {"a": 2}}')
    assert (done.exit_code, "grep and glob fail in files" in done.stderr) == (0, True)


def test_a_record_with_text_as_its_content_gains_no_fields(bench, cli):
    bench.store.put(("facts",), "k", {"content": "tea", "weight": 0.5})
    put(cli, bench, "k", "--file", "coffee", "facts")
    assert bench.store.get(("facts",), "k").value == {"content": "coffee", "weight": 0.5}


def test_a_file_under_a_record_s_key_is_previewed_with_its_wrapping(sqlite_bench, cli):
    shown = put(cli, sqlite_bench, "profile", "--file", '{"a": 1}', yes=()).stderr
    assert '+  "content": "{\\"a\\": 1}",' in shown


@pytest.mark.parametrize(
    "namespace, key, said",
    [("files", "/a//b.md", "plain path"), ("files", "/a.md ", "plain path"), ("a|b", "/a.md", "refuses the label")],
)
def test_a_file_that_the_agent_could_not_reach_gets_a_warning(sqlite_bench, cli, namespace, key, said):
    assert said in put(cli, sqlite_bench, key, "--file", "tea", namespace, yes=()).stderr
    assert said not in put(cli, sqlite_bench, "/a/b.md", "--file", "tea", yes=()).stderr
