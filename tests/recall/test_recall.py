"""Recall gives what the library's `store.search` gives, and says what that misses."""

import random
from urllib.parse import urlsplit

import pytest

import inspector
from inspector.model.errors import BadInputError, InspectorError
from tests.cleanup.stores import open_bench
from tests.sandbox.test_models import openai_reply, serving
from tests.support import embedders
from tests.support.embedders import embedder_in, word_index

pytestmark = pytest.mark.usefixtures("trusted_embedders")

WORDS = "tea coffee invoice euro cat dog email phone late early dark light plan free team export".split()  # noqa: SIM905


def sentence(numbers):
    return " ".join(numbers.sample(WORDS, 5))


def fill(bench, numbers, count=40):
    for number in range(count):
        value = {"text": sentence(numbers), "tags": [sentence(numbers) for _ in range(number % 3)]}
        namespace = ("users", numbers.choice(["t7", "t8"]), numbers.choice(["facts", "notes"]))
        bench.store.put(namespace, f"item-{number}", value, index=False if number % 9 == 0 else None)


@pytest.mark.parametrize(
    "config",
    [
        "word_index('text', 'tags[*]')",
        "word_index('text', distance_type='l2')",
        "word_index('text', distance_type='inner_product')",
        "{'dims': SIZE, 'embed': function}",
    ],
)
def test_order_and_scores_are_the_librarys(open_indexed, tmp_path, config):
    numbers, target = random.Random(config), embedder_in(tmp_path, "config", f"config = {config}\n")
    with open_indexed(eval(config, vars(embedders))) as bench, inspector.open(bench.source) as memory:
        fill(bench, numbers)
        bench.sql("UPDATE store SET expires_at = '2020-01-01 00:00:00' WHERE key LIKE 'item-1%'")
        before = bench.dump()
        asked = [
            (sentence(numbers), numbers.choice([("users",), ("users", "t7"), ("users", "t8", "facts")]), limit)
            for limit in (1, 2, 3, 5, 10, 50)
        ]
        ours = [memory.recall(question, target, namespace, limit=limit).hits for question, namespace, limit in asked]
        assert bench.dump() == before
        for hits, (question, namespace, limit) in zip(ours, asked, strict=True):
            theirs = bench.store.search(namespace, query=question, limit=limit, refresh_ttl=False)
            assert [(it.namespace, it.key) for it in hits] == [(it.namespace, it.key) for it in theirs]
            assert [it.score for it in hits] == pytest.approx([it.score for it in theirs], abs=1e-5)


def test_the_third_party_postgres_store_ranks_the_same(postgres_url, tmp_path):
    numbers = random.Random(1)
    with open_bench("postgres-kv", tmp_path, postgres_url, embedders.index) as bench:
        fill(bench, numbers)
        theirs = bench.store.search(("users", "t7"), query="green tea", limit=5)
    with inspector.open(postgres_url) as memory:
        ours = memory.recall("green tea", embedder_in(tmp_path, "index"), "users.t7", limit=5).hits
    assert [(it.key, it.score) for it in ours] == [(it.key, pytest.approx(it.score, abs=1e-5)) for it in theirs]


def test_it_says_why_each_item_is_missed(open_indexed, tmp_path):
    with open_indexed() as bench, inspector.open(bench.source) as memory:
        bench.store.put(("users", "ann"), "best", {"text": "likes green tea"}, ttl=5)
        bench.store.put(("users", "ann"), "far", {"text": "has a dog"})
        bench.store.put(("users", "ann"), "imported", {"text": "green tea"}, index=False)
        bench.store.put(("users", "bob"), "theirs", {"text": "green tea"})
        bench.sql("UPDATE store SET expires_at = '2020-01-01 00:00:00' WHERE key = 'best'")
        found = memory.recall("green tea", embedder_in(tmp_path, "function"), "users.ann", limit=1, explain=True)
    assert [(it.key, it.remark) for it in (*found.hits, *found.missed)] == [
        ("best", "expired"),
        ("far", "below the limit"),
        ("imported", "no vector"),
        ("theirs", "another namespace"),
    ]
    assert (found.check.model, found.without_vector, found.notes) == ("same", 1, ())


def test_another_model_gets_a_warning_and_another_size_is_refused(open_indexed, tmp_path, cli):
    with open_indexed() as bench:
        fill(bench, random.Random(1), 8)
        command = "recall", bench.source, "--namespace", "users", "--query", "tea", "--embedder"
        other, smaller = (cli(*command, embedder_in(tmp_path, name)) for name in ("other_model", "other_size"))
    assert (other.exit_code, smaller.exit_code) == (0, 2)
    assert "another model" in other.stderr
    assert "gives 8 numbers" in smaller.stderr


def test_sqlite_is_said_to_ignore_fields(tmp_path):
    more = "config = {'dims': SIZE, 'embed': function, 'fields': ['text']}\n"
    index = {"dims": embedders.SIZE, "embed": embedders.function, "fields": ["text"]}
    with open_bench("sqlite", tmp_path, index=index) as bench, inspector.open(bench.source) as memory:
        bench.store.put(("facts",), "tea", {"text": "green tea"})
        found = memory.recall("tea", embedder_in(tmp_path, "config", more))
    assert (found.hits[0].field, found.check.model) == ("$", "same")
    assert "ignores the config's `fields`" in found.notes[0]


def test_more_like_this_and_near_duplicates_need_no_embedder(open_indexed):
    texts = {"tea": "likes green tea", "again": "green tea likes", "near": "likes black tea", "dog": "has a dog"}
    with open_indexed() as bench, inspector.open(bench.source) as memory:
        for key, text in texts.items():
            bench.store.put(("users", "ann"), key, {"text": text})
        bench.store.put(("users", "bob"), "theirs", {"text": texts["dog"]})
        bench.store.put(("users", "ann"), "bare", {"text": texts["dog"]}, index=False)
        assert [it.key for it in memory.more_like("users.ann", "tea", limit=2).hits] == ["again", "near"]
        assert [[it.key for it in group] for group in memory.near_duplicates("users").groups] == [["again", "tea"]]
        with pytest.raises(BadInputError, match="has no vector"):
            memory.more_like("users.ann", "bare")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "has no 'broken'"),
        ("broken = 3", "with no embedder"),
        ("def broken(texts): raise KeyError('API_KEY')", "API_KEY"),
        ("def broken(texts): return [0.5] * SIZE", "a list of numbers for each"),
    ],
)
def test_an_embedder_that_fails_is_explained(tmp_path, code, cause):
    with open_bench("sqlite", tmp_path, index=word_index("text")) as bench, inspector.open(bench.source) as memory:
        bench.store.put(("facts",), "tea", {"text": "green tea"})
        with pytest.raises(InspectorError, match=cause):
            memory.recall("tea", embedder_in(tmp_path, "broken", code))


def test_the_embedders_file_cannot_change_the_store(tmp_path):
    with open_bench("sqlite", tmp_path, index=embedders.index) as bench, inspector.open(bench.source) as memory:
        bench.store.put(("facts",), "tea", {"text": "green tea"})
        before = bench.dump()
        code = f"import sqlite3\nsqlite3.connect({bench.source!r}).executescript('DROP TABLE IF EXISTS store')\n"
        assert [it.key for it in memory.recall("tea", embedder_in(tmp_path, "index", code)).hits] == ["tea"]
        assert bench.dump() == before


def test_the_embedder_reaches_only_an_allowed_host(tmp_path):
    with serving(openai_reply) as (url, requests), open_bench("sqlite", tmp_path, index=embedders.index) as bench:
        bench.store.put(("facts",), "tea", {"text": "green tea"})
        host, body = urlsplit(url).netloc, b'{"messages": []}'
        code = f"from urllib.request import urlopen\nhosted = lambda it: urlopen({url!r}, {body}) and function(it)"
        target = embedder_in(tmp_path, "hosted", code)
        with inspector.open(bench.source) as memory:
            with pytest.raises(InspectorError) as refusal:
                memory.recall("tea", target)
            assert (refusal.value.refused, requests) == ((host,), [])
            assert memory.recall("tea", inspector.Embedder(target, allow_hosts=[host])).hits
