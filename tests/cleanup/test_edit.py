from datetime import datetime, timedelta

import pytest
from deepagents.backends import StoreBackend

import inspector
from inspector.api.cleanup.editing import apply_edit, open_draft, preview_edit
from inspector.cleanup import editing
from inspector.model.address import StoreAddress
from inspector.model.editing import Edit, Raced
from inspector.model.errors import InspectorError
from tests.cleanup.stores import open_bench
from tests.support.reading import opened

ADDRESS = StoreAddress(("n",), "/m.md")


def put(cli, bench, *options, data=None):
    given = ("--file", "-") if data is not None else ()
    return cli(
        "put", bench.source, "--namespace", "n", "--key", "/m.md", "--yes", "--json", *given, *options, input=data
    )


def agent_reads(bench):
    return StoreBackend(store=bench.store, namespace=lambda _: ("n",)).download_files(["/m.md"])[0].content


def test_the_agent_reads_an_added_file_and_undo_removes_it(bench, cli):
    data = "新\r\nno newline\\u0000".encode()
    change = put(cli, bench, data=data).json["undo"]
    assert agent_reads(bench) == data
    assert [item.key for item in bench.store.search(("n",))] == ["/m.md"]
    cli("undo", bench.source, "--id", change)
    assert not bench.names()


def test_an_edit_drops_the_embedding_and_undo_brings_it_back(bench, cli):
    bench.store.put(("n",), "/m.md", {"content": "old", "title": "/m.md"}, index=["content"])
    original = bench.dump()
    edited = put(cli, bench, data=b"new")
    assert "embedding would be out of date" in edited.stderr
    assert agent_reads(bench) == b"new"
    assert bench.store.get(("n",), "/m.md").value["title"] == "/m.md"
    vectors = "langgraph_store" if bench.kind == "postgres-kv" else "store_vectors"
    assert not bench.sql(f"SELECT 1 FROM {vectors} WHERE embedding IS NOT NULL")
    cli("undo", bench.source, "--id", edited.json["undo"])
    assert bench.dump() == original


def test_undoing_an_edit_keeps_a_later_write_of_the_agent(bench, cli):
    bench.put("n", "/m.md", "old")
    change = put(cli, bench, data=b"ours").json["undo"]
    bench.put("n", "/m.md", "theirs")
    assert cli("undo", bench.source, "--id", change, "--json").json == {"restored": 0, "skipped": 1}
    assert agent_reads(bench) == b"theirs"


def test_a_raced_edit_is_refused_even_at_the_last_moment(bench, monkeypatch):
    bench.put("n", "/m.md", "first")
    with opened(bench.source) as sources:
        edit = Edit(ADDRESS, open_draft(sources, ADDRESS).version, b"ours")
        preview = preview_edit(sources, edit)
        opening = editing.open_writer
        monkeypatch.setattr(editing, "open_writer", lambda *args: bench.put("n", "/m.md", "theirs") or opening(*args))
        assert apply_edit(sources, preview).current.data == b"theirs"
        assert isinstance(preview_edit(sources, edit), Raced)
    assert agent_reads(bench) == b"theirs"


def test_a_renewal_blocks_neither_an_edit_nor_its_undo(ttl_bench, cli):
    ttl_bench.put("n", "/m.md", "old", expires_in=-5)
    with opened(ttl_bench.source) as sources:
        edit = Edit(ADDRESS, open_draft(sources, ADDRESS).version, b"ours")
        ttl_bench.sql("UPDATE store SET expires_at = '2001-01-01 00:00:00'")
        change = apply_edit(sources, preview_edit(sources, edit)).undo_id
        ttl_bench.sql("UPDATE store SET expires_at = '2999-01-01 00:00:00'")
        assert cli("undo", ttl_bench.source, "--id", change, "--json").json["restored"] == 1
        draft = open_draft(sources, ADDRESS)
    assert draft.data == b"old"
    assert draft.expires_at.year > 2900


def test_a_ttl_is_set_cleared_and_undone(ttl_bench, cli):
    ttl_bench.put("n", "/m.md", expires_in=-5)
    original = ttl_bench.dump()
    changes = [put(cli, ttl_bench, "--ttl", "2h").json["undo"]]
    assert ttl_bench.store.sweep_ttl() == 0
    with opened(ttl_bench.source) as sources:
        item = sources.store.get(("n",), "/m.md")
    assert item.ttl_minutes == 120
    assert abs(item.expires_at - item.updated_at - timedelta(hours=2)) < timedelta(minutes=1)
    changes.append(put(cli, ttl_bench, "--ttl", "none").json["undo"])
    assert ttl_bench.sql("SELECT expires_at, ttl_minutes FROM store") == [(None, None)]
    assert ttl_bench.names("store_vectors")
    for change in reversed(changes):
        cli("undo", ttl_bench.source, "--id", change)
    assert ttl_bench.dump() == original


def test_files_of_an_older_release_keep_their_shape(sqlite_bench, cli):
    sqlite_bench.store.put(("n",), "/old.md", {"content": ["a", "b"], "created_at": "x", "modified_at": "x"})
    put(cli, sqlite_bench, data=b"c\nd")
    assert sqlite_bench.store.get(("n",), "/m.md").value["content"] == ["c", "d"]


@pytest.mark.parametrize("value", ["[1]", "{", '{"a": NaN}', '{"a": "\\ud800"}'])
def test_a_value_that_the_store_could_not_read_is_refused(sqlite_bench, cli, value):
    result = cli("put", sqlite_bench.source, "--namespace", "n", "--key", "k", "--value", "-", "--yes", input=value)
    assert (result.exit_code, sqlite_bench.names()) == (2, set())


def test_without_yes_it_shows_the_diff_and_changes_nothing(sqlite_bench, cli):
    sqlite_bench.put("n", "/m.md", "old\n")
    result = cli("put", sqlite_bench.source, "--namespace", "n", "--key", "/m.md", "--file", "-", input="new\n")
    assert "-old\n+new" in result.stderr
    assert agent_reads(sqlite_bench) == b"old\n"


def test_a_whole_value_over_a_file_is_compared_as_json_with_its_secrets_masked(sqlite_bench, cli):
    sqlite_bench.store.put(("n",), "/m.md", {"content": "old", "api_key": "abcdefgh12345"})
    address = "--namespace", "n", "--key", "/m.md"
    shown = cli("put", sqlite_bench.source, *address, "--value", "-", input='{"content": "new"}').stderr
    assert '-  "content": "old",' in shown
    assert "abcdefgh12345" not in shown


@pytest.mark.parametrize(
    ("key", "value", "secret"),
    [
        ("/.env", {"content": "A=1"}, True),
        ("/m.md", {"content": "text", "api_key": "abcdefgh12345"}, False),
        ("record", {"api_key": "abcdefgh12345"}, True),
        ("record", {"text": "tea"}, False),
    ],
)
def test_a_draft_and_its_diff_say_whether_they_would_show_a_secret(sqlite_bench, key, value, secret):
    sqlite_bench.store.put(("n",), key, value)
    with opened(sqlite_bench.source) as sources:
        draft = open_draft(sources, StoreAddress(("n",), key))
        preview = preview_edit(sources, Edit(draft.address, draft.version, b'{"new": 1}', draft.is_file))
    assert (draft.is_file, draft.holds_secrets, preview.value.holds_secrets) == (key != "record", secret, secret)


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("absent", {"ttl": "1d"}, "There is no item"),
        ("/m.md", {"ttl": "0s"}, "TTL of zero"),
        ("", {"value": {}}, "needs a namespace and a key"),
        ("k", {"value": '{"a": 1, "a": 2}'}, '"a" is given twice'),
        ("k", {"value": '{"a": 1E-999}'}, "1E-999"),
        ("k", {"value": '{"a": 18446744073709551617}'}, "18446744073709551617"),
        ("k", {"value": '{"a":' * 255 + "1" + "}" * 255}, "254 levels"),
    ],
)
def test_a_refusal_names_its_cause(sqlite_bench, key, change, cause):
    sqlite_bench.put("n", "/m.md")
    with inspector.open(sqlite_bench.source) as memory, pytest.raises(InspectorError, match=cause):
        memory.put("n", key, **change)


def test_the_deepest_value_that_the_store_can_write_is_taken(sqlite_bench):
    with inspector.open(sqlite_bench.source) as memory:
        memory.put("n", "k", value='{"a":' * 254 + "0.0" + "}" * 254).apply()
    sqlite_bench.store.put(("n",), "again", sqlite_bench.store.get(("n",), "k").value, index=False)
    assert len(sqlite_bench.names()) == 2


def test_editing_a_file_dates_it_and_keeps_its_shape_and_its_other_numbers(sqlite_bench):
    sqlite_bench.put("n", "/m.md")
    sqlite_bench.put("n", "/a.md")
    raw = b'{"content":["old"],"modified_at":"then","score":0.10000000000000000001}'
    sqlite_bench.sql("UPDATE store SET value = ? WHERE key = '/m.md'", raw)
    with inspector.open(sqlite_bench.source) as memory:
        memory.put("n", "/m.md", file="one two\nthree").apply()
        item = memory.item("n", "/m.md")
    assert (item.value["content"], b"0.10000000000000000001" in item.raw) == (["one two", "three"], True)
    assert abs(datetime.fromisoformat(item.value["modified_at"]) - item.updated_at) < timedelta(minutes=1)


def test_the_preview_warns_that_an_expired_item_will_still_be_swept(sqlite_bench):
    sqlite_bench.put("n", "/m.md", expires_in=-5)
    sqlite_bench.put("n", "/live.md")
    with inspector.open(sqlite_bench.source) as memory:
        plans = [memory.put("n", key, file="new", ttl=ttl) for key in ("/m.md", "/live.md") for ttl in (None, "1d")]
    assert ["has expired" in " ".join(plan.notes) for plan in plans] == [True, False, False, False]


@pytest.mark.parametrize(
    ("key", "data", "said"),
    [
        ("/record.md", b"text", "It is a JSON record"),
        ("/a.bin", b"\xff\x00", "saved as binary"),
        ("/a.png", b"\xff", ""),
    ],
)
def test_the_preview_warns_of_a_file_that_replaces_a_record_or_is_not_text(tmp_path, key, data, said):
    with open_bench("sqlite", tmp_path) as bench, inspector.open(bench.source) as memory:
        bench.store.put(("n",), "/record.md", {"fact": "tea"})
        plan = memory.put("n", key, file=data)
        assert [said in note for note in plan.notes] == [True] * bool(said)
        plan.apply()
        assert set(bench.store.get(("n",), key).value) == {"content", "encoding", "created_at", "modified_at"}
