"""A `.jsonl` export as a source, from the files that the first release wrote."""

import json
import random
from pathlib import Path

import pytest

from inspector.model.errors import SourceError
from inspector.model.store import ItemQuery
from tests.support.reading import contents, opened

STORED = Path(__file__).parents[1] / "stored" / "1"
STORE, THREAD = STORED / "store-export.jsonl", STORED / "thread-export.jsonl"
LINES = STORE.read_text().splitlines() + THREAD.read_text().splitlines()
TEXT = "\n".join(LINES) + "\n"
LOGO = b"\x89PNG\x00\xff"
WHOLE = (
    {"drink": '{"text":"茶","confidence":0.9}'.encode(), "/logo.png": LOGO, "/prefs.md": b"Short answers.\n"},
    {"/logo.png": LOGO, "/notes/plan.md": "Tea, 茶\r\n".encode()},
)
RESPELLED = "\n".join(json.dumps(dict(reversed(json.loads(line).items())), ensure_ascii=False) for line in LINES)
SAVED_AS = {
    "plain": TEXT.encode(),
    "marked": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "blank lines": ("\n" + TEXT.replace("\n", " \n\t\n")).encode(),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": ("\ufeff" + TEXT).encode("utf-16-be"),
    "joined": b"".join(f"{line}\n".encode("utf-8-sig") for line in LINES),
    "twice": (TEXT * 2).encode(),
    "respelled": RESPELLED.encode(),
}


def read(path):
    with opened(path) as sources:
        items = {item.key: item.data for item in sources.store.items(ItemQuery())}
        return (items, contents(sources.checkpoints.files("t").files)), sources.warnings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.jsonl"


@pytest.mark.parametrize("how", SAVED_AS)
def test_it_reads_the_same_however_it_was_saved(path, how):
    path.write_bytes(SAVED_AS[how])
    assert read(path) == (WHOLE, [])
    if how != "respelled":
        assert read(path.rename(path.with_suffix(".txt"))) == (WHOLE, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[0][:50].encode(), "damaged JSON"),
        (RESPELLED.split("\n")[0].encode("gbk"), "damaged JSON"),
        (b"[1]", "neither a Store item nor"),
        (LINES[0].replace('"version": 1', '"version": 2').encode(), "version 2"),
        (LINES[0].replace('"alice"', "7").encode(), "`namespace`"),
        (LINES[3].replace('"content"', '"other"').encode(), "`content`"),
        pytest.param(b"[" * 500_000, "nested", id="nested"),
    ],
)
def test_a_damaged_line_is_named_and_the_rest_shows(path, line, cause):
    path.write_bytes(b"\r\n".join([LINES[0].encode(), b"", line, *map(str.encode, LINES[1:])]))
    found, (warning,) = read(path)
    assert found == WHOLE
    assert warning.startswith("Line 3 of saved.jsonl is left out") and cause in warning


def test_doubtful_lines_show_with_a_warning(path):
    path.write_text(TEXT.replace("Tea", "Rum").replace("2026-12-29T04", "soon") + LINES[2].replace("Short", "Long"))
    (items, files), warnings = read(path)
    assert (items["/prefs.md"], files["/notes/plan.md"][:3]) == (b"Long answers.\n", b"Rum")
    for warning, cause in zip(warnings, ("`expires_at`", "`sha256`", "replaces an earlier line"), strict=True):
        assert cause in warning


def test_any_damage_costs_only_the_lines_that_it_touches(path):
    chance = random.Random(3)
    for _ in range(150):
        line = bytearray(chance.choice(LINES).replace('"t"', '"u"').replace("alice", "bob").encode())
        line[chance.randrange(len(line))] = chance.randrange(256)
        path.write_bytes(TEXT.encode() + line)
        with opened(path) as sources:
            assert {it.key: it.data for it in sources.store.items(ItemQuery(("users", "alice")))} == WHOLE[0]
            assert all(sources.checkpoints.log(it.thread_id).head for it in sources.checkpoints.threads().rows)


def test_many_faults_are_counted(path):
    path.write_text(TEXT + "x\n" * 30)
    assert read(path)[1][10:] == ["20 more lines of saved.jsonl have faults."]


@pytest.mark.parametrize("data", [b"", b'{"role": "user"}\n', TEXT.encode("utf-16-le")])
def test_another_kind_of_file_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(SourceError, match="holds no exported item or file"):
        opened(path)


def test_a_file_past_the_limit_is_refused(path):
    with path.open("wb") as file:
        file.truncate(256_000_001)
    with pytest.raises(SourceError, match="too large to open"):
        opened(path)


def test_a_database_is_one_whatever_its_name(path, corpus):
    with opened(Path(corpus("composite").sources[0]).rename(path)) as sources:
        assert sources.checkpoints.keeps_history


def test_a_change_to_the_file_shows(path):
    path.write_text(LINES[0])
    with opened(path) as sources:
        stamp = sources.store.stamp()
        path.write_text(TEXT)
        assert sources.store.stamp() != stamp
        assert len(list(sources.store.items(ItemQuery()))) == 3


def test_exporting_it_again_gives_the_same_bytes(path, cli):
    for original, *what in ((STORE, "--namespace", "users"), (THREAD, "--thread", "t")):
        cli("export", original, *what, "--to", path)
        assert path.read_bytes() == original.read_bytes()
        path.unlink()


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("check", "3 items in 2 namespaces"),
        ("threads --json", '"t"'),
        ("files --thread t", "/notes/plan.md"),
        ("state --thread t", "Tea"),
        ("history --thread t --json", "/logo.png"),
        ("namespaces", "users.alice.facts"),
        ("items", "drink"),
        ("cat --namespace users.alice.memories --key /prefs.md", "Short answers."),
        ("search --text 茶", "drink"),
        ("storage", "Expired items"),
        ("doctor", "expired-kept"),
        ("who-can-see --namespace users.alice.memories --key /prefs.md", "users.alice.memories"),
        ("blame --thread t --path /notes/plan.md", "Tea"),
    ],
)
def test_commands_read_it(cli, command, shown):
    name, *options = command.split()
    done = cli(name, STORE, THREAD, *options)
    assert shown in done.stdout, done.stderr


@pytest.mark.parametrize("command", ["purge", "delete-threads --thread t", "put --namespace a --key k --value -"])
def test_nothing_changes_it(path, cli, command):
    path.write_text(TEXT)
    name, *options = command.split()
    done = cli(name, path, *options, "--yes", input="{}")
    assert done.exit_code and "saved.jsonl can only be read" in done.stderr
    assert path.read_text() == TEXT
