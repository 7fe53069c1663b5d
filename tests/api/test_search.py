import base64
import json
import random
import re
import sqlite3
import sys
import threading
from contextlib import closing
from datetime import timedelta

import pytest

from inspector.analysis.search.matching import clues
from inspector.api.search import search
from inspector.api.visibility import _KeptRoutes
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, CancelledError
from inspector.model.search import Query, StoreFilters
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, delete, edit, write
from tests.support.corpus import CASES, fingerprint

MADE_UP_KEY = "sk-ant-" + "made0up1" * 4


def matches(sources, query):
    with open_sources(Connection(tuple(sources))) as opened:
        return [match for found in search(opened, query) for match in found.matches]


def keys(storage, text, **options):
    return {match.address.path for match in matches([storage.store_source], Query(text, **options))}


def test_finds_lines_in_all_three_places_and_changes_nothing(storage, cli):
    agent = Agent(storage)
    agent.run([write("/a.md", "one\nA Zebra\n"), write("/memories/m.md", "zebra"), write("/workspace/w", "\n\nZEBRA")])
    agent.run(write("/b.md", "a horse"), thread="other")
    before = fingerprint(storage.sources)
    rows = cli("search", *storage.sources, *agent.route_options, "--text", "zebra", "--json").json
    fields = ("place", "thread_id", "namespace", "key", "path", "line", "text")
    assert [tuple(row[field] for field in fields) for row in rows] == [
        ("store", None, ["users", "alice", "memories"], "/m.md", "/memories/m.md", 1, "zebra"),
        ("state", "t", None, None, "/a.md", 2, "A Zebra"),
        ("disk", None, None, None, "/w", 3, "ZEBRA"),
    ]
    assert fingerprint(storage.sources) == before
    assert "A Zebra" in cli("search", *storage.sources, "--text", "Zebra", "--match-case", "--in", "state").stdout


ALPHABET = [*"abksSK fit%_\"\\/'\n\t<", "ß", "É", "é", "e\u0301", "记", "忆", "Ж", "ж", "😀", "ﬁ", "K", "İ", "7"]


def test_the_database_never_drops_a_true_match(storage):
    chance = random.Random(6)
    texts = {f"/{number:02}": "".join(chance.choices(ALPHABET, k=14)) for number in range(40)}
    plain = [letter for letter in ALPHABET if letter.isascii()]
    texts |= {f"/{number}": "".join(chance.choices(plain, k=14)) for number in range(40, 52)}
    for number, (key, text) in enumerate(texts.items()):
        encoded = {"content": base64.b64encode(text.encode()).decode(), "encoding": "base64"}
        storage.store.put(("n",), key, [{"content": text}, {"content": text.split("\n")}, encoded][number % 3])
    files = {key: {"content": text, "encoding": "utf-8"} for key, text in texts.items()}
    agent = Agent(storage)
    agent.model.teach("Hello", [])
    for key in list(texts)[:8]:
        agent.invoke({"messages": [("user", "Hello")], "files": {key: files[key]}}, thread=key)
    with open_sources(Connection(tuple(storage.sources))) as sources:
        for text in list(texts.values()) * 3:
            start = chance.randrange(11)
            needle = chance.choice([str.upper, str.lower, str])(text[start : start + chance.randint(2, 5)])
            found = {(m.address.place, m.address.path) for part in search(sources, Query(needle)) for m in part.matches}
            true = [key for key, text in texts.items() if needle.casefold() in text.casefold()]
            assert found >= {("store", key) for key in true} | {("state", key) for key in true if key < "/08"}, needle


@pytest.mark.parametrize("name", CASES)
def test_narrowing_changes_no_answer_in_any_release(name, corpus):
    """A pattern is never narrowed by the database, so it gives the full answer."""
    chance = random.Random(name)
    with open_sources(Connection(tuple(corpus(name).sources))) as sources:

        def lines(text, **options):
            parts = search(sources, Query(text, earlier=True, **options))
            return [(match.address, line) for part in parts for match in part.matches for line in match.lines]

        texts = sorted({line.text for _, line in lines(r"\w", is_pattern=True)})
        for text in chance.sample(texts, min(5, len(texts))):
            assert lines(text[:12].swapcase()) == lines(re.escape(text[:12]), is_pattern=True)


def test_no_letter_folds_into_a_clue():
    for letter in map(chr, range(128, sys.maxunicode + 1)):
        folded = letter.casefold()
        if folded != letter:
            for needle in {folded, f"1{folded}1", folded[1:] + "1", "1" + folded[:-1]}:
                assert set(clues(needle)[0]) <= {"1"}, (letter, needle)


def test_any_json_spelling_in_sqlite(sqlite_storage):
    spellings = {"/ascii": json.dumps({"content": "Café 记忆 a/b"}), "/odd": r'{"content":"\u0043af\u00e9 记忆 a\/b"}'}
    with closing(sqlite3.connect(sqlite_storage.store_source)) as database, database:
        database.executemany("INSERT INTO store (prefix, key, value) VALUES ('n', ?, ?)", spellings.items())
    for text in ("CAFÉ", "cafe\u0301", "记忆", "a/b"):
        assert keys(sqlite_storage, text) == set(spellings)


def test_wildcards_are_literal_and_json_is_searched_by_what_it_says(storage):
    storage.store.put(("n",), "percent", {"content": "100% a_b"})
    storage.store.put(("n",), "other", {"content": "1000 axb"})
    storage.store.put(("n",), "record", {"note": 'say "hi"\\there', "count": 3})
    assert keys(storage, "0%") == keys(storage, "a_b") == {"percent"}
    assert keys(storage, 'say "hi"\\t') == keys(storage, '"count": 3') == {"record"}
    assert keys(storage, "content") == set()
    assert keys(storage, r"^1\d+ a", is_pattern=True) == {"other"}


def test_many_batches_lose_and_repeat_nothing(storage, monkeypatch):
    for name, size in (("_FIRST_BATCH", 3), ("_SMALLEST_BATCH", 2), ("_MATCHES_PER_READ", 5)):
        monkeypatch.setattr(f"inspector.sources.sql.searching.{name}", size)
    hay = {f"/{number}": number % 7 < 3 or number % 11 == 0 for number in range(90)}
    for number, (key, wanted) in enumerate(hay.items()):
        storage.store.put(("n", "aB_c-D0"[number % 7]), key, {"content": f"hay {int(wanted)}"})
    found = [match.address.key for match in matches([storage.store_source], Query("hay 1"))]
    assert sorted(found) == sorted(key for key, wanted in hay.items() if wanted)


def test_the_agents_path_or_the_key_finds_an_item(sqlite_storage, cli):
    agent = Agent(sqlite_storage)
    agent.run([write("/memories/prefs.md", "tea"), write("/workspace/out.txt", "x")])

    def found(text, *arguments):
        return [
            (row["place"], row["key"], row["note"]) for row in cli("search", *arguments, "--text", text, "--json").json
        ]

    for options in (agent.route_options, []):
        for text in ("/memories/prefs.md", "ries/pre", "/memories/", "/prefs.md"):
            assert found(text, *sqlite_storage.sources, *options) == [("store", "/prefs.md", None)]
        assert found("/workspace/out.txt", *sqlite_storage.sources, *options) == [("disk", None, None)]
        assert found("/elsewhere/prefs.md", *sqlite_storage.sources, *options) == []
    [(_, key, note)] = found("/memories/prefs.md", sqlite_storage.store_source)
    assert key == "/prefs.md" and "no route confirms" in note


def test_text_with_a_slash_is_found_before_any_route_is_learned(sqlite_storage):
    Agent(sqlite_storage).run([write(path, "See /memories/a.md") for path in ("/memories/a.md", "/b", "/workspace/c")])
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        parts = search(sources, Query("/memories/a.md"))
        seen = [(match.address.place, sources.keep(_KeptRoutes).routes) for found in parts for match in found.matches]
        assert seen == [("store", ()), ("state", ()), ("disk", ())] and sources.keep(_KeptRoutes).routes


def test_earlier_versions_only_on_request(storage):
    agent = Agent(storage)
    agent.run([write("/a.md", "old tea"), write("/gone.md", "tea"), write("/memories/m.md", "likes tea")])
    agent.run([edit("/a.md", "tea", "milk"), delete("/gone.md"), edit("/memories/m.md", "tea", "milk")])
    assert matches(storage.sources, Query("tea")) == []
    earlier = matches(storage.sources, Query("tea", earlier=True))
    assert {(match.path, match.lines[0].text) for match in earlier} == {
        ("/a.md", "old tea"),
        ("/gone.md", "tea"),
        ("/memories/m.md", "likes tea"),
    }
    assert len(matches(storage.sources, Query("milk", earlier=True))) == 2


def test_filters(sqlite_storage):
    store = sqlite_storage.store
    store.put(("a",), "note", {"kind": "note", "meta": {"tags": ["x", "y"], "rank": 2}})
    store.put(("a", "b"), "old", {"kind": "fact"}, ttl=-1)
    store.put(("ab",), "soon", {"other": 1}, ttl=60)
    with closing(sqlite3.connect(sqlite_storage.store_source)) as database, database:
        database.execute("UPDATE store SET updated_at = '2020-01-01 00:00:00' WHERE key = 'old'")
    for wanted, expected in [
        (StoreFilters(fields=("kind",)), {"note", "old"}),
        (StoreFilters(fields=("kind=NOTE", "meta.tags=y", "meta.rank=2")), {"note"}),
        (StoreFilters(namespace=("a",)), {"note", "old"}),
        (StoreFilters(older_than=timedelta(days=7)), {"old"}),
        (StoreFilters(newer_than=timedelta(days=7)), {"note", "soon"}),
        (StoreFilters(expiry="expired"), {"old"}),
        (StoreFilters(expiry="expiring"), {"soon"}),
        (StoreFilters(expiry="never"), {"note"}),
    ]:
        assert keys(sqlite_storage, "", items=wanted) == expected
    assert keys(sqlite_storage, "fact", items=StoreFilters(fields=("kind",))) == {"old"}


def test_secrets_stay_masked(sqlite_storage, cli):
    (sqlite_storage.workspace / ".env").write_text("HUSH_NAME=plainhush\n")
    (sqlite_storage.workspace / "k.pem").write_text("-----BEGIN PRIVATE KEY-----\nplainhushAAAAAAAAAAAAAA\n-----END X")
    sqlite_storage.store.put(("n",), "record", {"api_key": "plainhush", "db": "postgresql://me:plainhush@db/x"})
    sqlite_storage.store.put(("n",), "/m.md", {"content": f"{'x' * 380} hush {MADE_UP_KEY}\npassword: plainhush"})
    done = cli("search", *sqlite_storage.sources, "--text", "hush", "--json")
    assert len(done.json) == 6
    assert "plainhush" not in done.stdout and "made0up1" not in done.stdout


def test_a_runaway_pattern_stops_and_a_search_can_be_cancelled(tmp_path):
    (tmp_path / "a").write_text("a" * 5000 + "!")
    with pytest.raises(BadInputError, match="takes too long"):
        matches([str(tmp_path)], Query(r"(a|aa)+$", is_pattern=True))
    for number in range(2000):
        (tmp_path / f"slow{number}").write_text("b" * 24 + "!")
    with open_sources(Connection((str(tmp_path),))) as sources, pytest.raises(CancelledError):
        threading.Timer(0.05, sources.cancellation.request).start()
        list(search(sources, Query(r"(b|bb)+$", is_pattern=True)))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "nothing to search for"),
        (("--text", "(", "--regex"), "not a valid pattern"),
        (("--text", "a{99999999}", "--regex"), "repeats too often"),
        (("--text", "a", "--in", "store"), "No Store is open"),
        (("--older-than", "soon"), "not an age"),
        (("--field", "=x"), "has no name"),
    ],
)
def test_bad_input(tmp_path, cli, arguments, said):
    done = cli("search", tmp_path, *arguments)
    assert done.exit_code == 2 and said in done.stderr
