import json
import os
import random
import re

import pytest

from inspector.analysis.viewing import display
from inspector.analysis.viewing.highlight import highlight, language_of
from inspector.analysis.viewing.markdown import markdown_parts
from inspector.api.content import copyable_text, read_content, save_bytes
from inspector.api.diff import compare, compare_trees, last_change
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.connection import Connection
from inspector.model.content import Ink
from inspector.model.errors import BadInputError
from inspector.model.subjects import Given, Moment, TreeComparison
from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, delete, edit, write
from tests.support.systems import set_home


def given(data, path="/a.txt"):
    return Given(None, path, Version(data.encode() if isinstance(data, str) else data))


def opened(*sources):
    return open_sources(Connection(tuple(map(str, sources))))


def with_ink(text, wanted):
    mask = bytes(wanted(ink) for ink in text.inks)
    return [text.characters[found.start() : found.end()] for found in re.finditer(b"\x01+", mask)]


@pytest.mark.parametrize(
    ("path", "source", "ink", "words"),
    [
        ("/a.md", "# Title\ntext `code`\n", Ink.HEADING, ["# Title"]),
        ("/a.md", "a\n```sh\n# not one\n```\n## Two", Ink.HEADING, ["## Two"]),
        ("/a.json", '{"a": "b", "c": 1}', Ink.NAME, ['"a"', '"c"']),
        ("/a.py", "\n🙂 = 1\ndef f(): return 'x'", Ink.KEYWORD, ["def", "return"]),
        ("/large_tool_results/call_1", '[{"a": "b"}]', Ink.NAME, ['"a"']),
        ("/Dockerfile", "FROM python\n", Ink.KEYWORD, ["FROM"]),
    ],
)
def test_source_is_coloured_by_its_name(path, source, ink, words):
    assert with_ink(read_content(None, given(source, path)).text, lambda it: it == ink) == words


def test_slow_colouring_is_put_off_until_asked_for():
    source = "def f(): pass\n" * 600
    quick, rough = highlight(source, language_of("a.py"), thorough=False)
    whole, still_rough = highlight(source, language_of("a.py"), thorough=True)
    assert (rough, quick[-3], still_rough, whole[-3]) == (True, Ink.PLAIN, False, Ink.KEYWORD)


def test_pieces_are_short_and_lose_nothing():
    rng = random.Random(2)
    for _ in range(50):
        source = "".join(rng.choice(["\n", " ", "🙂", "x" * 700, "y" * 1500]) for _ in range(rng.randrange(1, 30)))
        text = display.text_of(source, "/a.txt")
        lines = {}
        for index in range(len(text)):
            assert len(text.piece(index)) <= display.PIECE
            lines[text.lines[index]] = lines.get(text.lines[index], "") + text.piece(index)
        assert list(lines.values()) == source.removesuffix("\n").split("\n")


def test_control_characters_and_other_encodings_are_spelled_out():
    content = read_content(None, given(b"a caf\xe9 in town \x1b[2J\r\nnext\r\n"))
    assert content.text.characters == "a caf\\xe9 in town \\x1b[2J\nnext\n"
    assert "UTF-8" in content.notices[0]


def test_spelling_out_counts_towards_the_limit():
    content = read_content(None, given(b"\x1b" * 1_300_000))
    assert len(content.text.characters) <= display.TEXT_BYTES
    assert "of 1.3 MB" in content.notices[0]


def test_json_preview_keeps_numbers_and_repeated_keys_as_written():
    source = '{"a":1.10,"a":[],"b":[1e400,{"c":"x,\\"{"}]}'
    text = read_content(None, given(source, "/a.json"), "preview").text.characters
    assert "".join(text.split()) == source
    assert text.startswith('{\n  "a": 1.10,\n  "a": [],\n  "b": [\n    1e400,')
    assert read_content(None, given("[" * 100_000, "/a.json"), "preview").text.characters == "[" * 100_000


def test_markdown_never_names_anything_to_load():
    parts, _ = markdown_parts('<img src="/etc/a.png"> ![cat](/etc/b.png)\n\n<script>x</script>\n\n```"><img>\n<b>\n```')
    assert set(re.findall(r"<(\w+)", "".join(parts))) == {"p", "span", "pre", "code"}
    assert "[image not loaded: cat]" in parts[0]


def test_long_lists_and_tables_come_in_whole_parts():
    parts, is_all = markdown_parts("1. item\n" * 400 + "\n|a|b|\n|-|-|\n" + "|x|y|\n" * 400)
    assert is_all
    assert all(it.count(f"<{tag}") == it.count(f"</{tag}") for it in parts for tag in ("ol", "table", "tr"))
    assert f'start="{parts[0].count("<li>") + 1}"' in parts[1]
    assert ("".join(parts).count("<li>"), "".join(parts).count("<td>")) == (400, 800)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("/.env", "KEY=hunter2\n"),
        ("/a.md", "Use postgresql://bob:hunter2@db/x here\n"),
        ("/a.json", '{"openai_api_key": "hunter2", "n": 1}'),
    ],
)
def test_secrets_are_masked_in_every_form_until_revealed(path, source):
    side = given(source, path)
    for form in ("source", "preview", "hex"):
        content = read_content(None, side, form)
        assert content.has_secrets
        assert "hunt" not in repr(content)
    assert "hunter2" not in copyable_text(None, side, reveal=False)
    assert "hunter2" not in repr(compare(None, given(source + "\nmore", "/copy.txt"), side))
    assert read_content(None, side, reveal=True).text.characters == copyable_text(None, side, reveal=True) == source


def test_a_changed_secret_still_shows_as_a_change():
    diff = compare(None, given("A=1\nKEY=old\n", "/.env"), given("A=1\nKEY=new\n", "/.env"))
    assert (diff.counts, diff.old.characters) == ((1, 1), diff.new.characters)


def test_store_items_tell_their_facts_and_mask_their_value(storage):
    storage.store.put(("users", "bob"), "/.env", {"content": ["KEY=hunter2"], "created_at": "", "modified_at": ""})
    storage.store.put(("users", "bob"), "profile", {"api_key": "hunter2", "city": "Oslo"})
    with opened(*storage.sources) as sources:
        for key in ("/.env", "profile"):
            address = StoreAddress(("users", "bob"), key)
            details = read_content(sources, address, "value")
            assert dict(details.about.facts)["Namespace"] == "users › bob"
            assert "hunter2" not in repr(details) + repr(read_content(sources, address))
            assert "hunter2" in read_content(sources, address, "value", reveal=True).text.characters
        assert json.loads(details.text.characters)["city"] == "Oslo"
        assert read_content(sources, StoreAddress(("users",), "nope")).about.kind == "absent"


def test_a_huge_file_shows_its_start_and_saves_whole(tmp_path):
    (workspace := tmp_path / "workspace").mkdir()
    data = "漢字 and more text on a line\n".encode() * 200_000
    (workspace / "big.txt").write_bytes(data)
    with opened(workspace) as sources:
        address = DiskAddress(sources.workspaces[0].root, "/big.txt")
        content = read_content(sources, address)
        assert content.notices == ("Showing the first 4.0 MB of 6.2 MB. Save it to get every byte.",)
        assert data.startswith(content.text.characters.encode())
        assert "4.0 MB" in compare(sources, given("x"), address).refusal
        assert save_bytes(sources, address, str(tmp_path / "copy")) == len(data)
        with pytest.raises(BadInputError, match="never changed"):
            save_bytes(sources, given("x"), str(workspace / "big.txt"))
    assert (tmp_path / "copy").read_bytes() == (workspace / "big.txt").read_bytes() == data


@pytest.mark.parametrize("spelling", ["{0}", "sqlite:///{0}", "~/store.sqlite"])
def test_saving_never_replaces_a_database_however_it_was_named(spelling, sqlite_storage, tmp_path, monkeypatch):
    set_home(monkeypatch, tmp_path)
    path = sqlite_storage.store_source
    with opened(spelling.format(path)) as sources:
        for destination in (path, f"{path}-wal", f"{path}-journal"):
            with pytest.raises(BadInputError, match="never changed"):
                save_bytes(sources, given("x"), destination)


@pytest.mark.skipif(os.name != "posix", reason="needs links and FIFOs")
def test_unreadable_entries_say_why(tmp_path):
    (workspace := tmp_path / "workspace").mkdir()
    (tmp_path / "outside").write_text("private")
    (workspace / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(workspace / "fifo")
    with opened(workspace) as sources:
        for path, cause in (("/link", "outside"), ("/fifo", "regular file")):
            content = read_content(sources, DiskAddress(sources.workspaces[0].root, path))
            assert (content.about.kind, content.text) == ("unreadable", None)
            assert cause in content.refusal


def test_an_unknown_version_is_not_taken_for_an_empty_one():
    assert compare(None, Given(None, "/a", ABSENT), given("a\nb\n")).counts == (2, 0)
    diff = compare(None, Given(None, "/a", UNKNOWN), given("a\nb\n"))
    assert (diff.counts, diff.before.kind, any(block.changed for block in diff.blocks)) == (None, "unknown", False)


def test_changed_words_and_line_ends_are_visible():
    diff = compare(None, given("under five pages\r\nsame\r\n"), given("under two pages\r\nsame\n"))
    assert with_ink(diff.old, lambda ink: ink >= Ink.CHANGED) == ["five", "\\r"]
    assert compare(None, given("a"), given("a\n")).notices == ("The newline at the end was added.",)
    assert "Binary" in compare(None, given(b"\0a"), given("a")).refusal


def test_last_change_and_trees_of_a_real_thread(storage):
    agent = Agent(storage)
    first = agent.run(write("/a.md", "one\n"), write("/b.md", "b\n"), write("/same.md", "s"))
    agent.run(edit("/a.md", "one", "two"), delete("/b.md"), write("/c.md", "c\nd\n"))
    with opened(*storage.sources) as sources:
        for at, texts in ((None, ("one\n", "two\n")), (first, ("", "one\n"))):
            change = last_change(sources, StateAddress("t", "/a.md", at))
            diff = compare(sources, change.before, change.after)
            assert (diff.old.characters, diff.new.characters) == texts
        tree = compare_trees(sources, TreeComparison(Moment("t", first), Moment("t")))
    assert [(it.path, it.change, it.counts) for it in tree.files] == [
        ("/a.md", "modified", (1, 1)),
        ("/b.md", "deleted", (0, 1)),
        ("/c.md", "added", (2, 0)),
    ]
    assert tree.unchanged == 1
