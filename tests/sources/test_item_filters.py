"""Filters and orders: what each means, and that every SQL Store gives the answer that plain Python gives."""

import random
from datetime import UTC, datetime

import pytest

from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.item_filter import ItemOrder, field_term, parse_filter, parse_pattern
from inspector.model.store import ItemQuery
from inspector.sources.opening import open_sources
from tests.cleanup.stores import open_bench

VALUES = {
    "low": {"content": {"text": "Wants a Refund", "category": "billing", "confidence": 0.2}},
    "high": {"content": {"text": "Änderung 100%", "category": "billing", "confidence": 0.9}, "tags": ["a", "b"]},
    "text": {"category": "product", "confidence": "0.1", "done": True},
    "bare": {"note": "refund later", "age": 41},
}
MEANINGS = {
    "": "bare high low text",
    "REFUND": "bare low",
    '"a refund"': "low",
    "“a refund”": "low",
    "änderung": "high",
    "100%": "high",
    "%": "high",
    "confidence": "",
    "hig": "high",
    "41": "bare",
    "category=billing confidence<0.3": "low",
    "content.confidence >= 0.2": "high low",
    "confidence=0.1": "text",
    "category!=billing": "text",
    "category=Billing": "",
    "tags=b": "high",
    "done=true": "text",
    "age>40": "bare",
    "age<1d": "bare high low text",
    "age>1d": "",
    "expires=never": "bare high low text",
}
TEXTS = ["a", "B", "b c", "é", "É", "100%", "a_b", "x\\y", "it's", "中文", "3", "true", "a.b", "(", "$", ""]
LABELS = ["a", "A", "a_", "ab", "a-b", "%", "é"]
NAMES = ["x", "y", "é", "a b"]


@pytest.fixture(params=["sqlite", "postgres", "postgres-kv"])
def bench(request, tmp_path):
    url = None if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with open_bench(request.param, tmp_path, url) as bench:
        yield bench


def test_what_a_filter_means(bench):
    for key, value in VALUES.items():
        bench.store.put(("facts",), key, value)
    with open_sources(Connection((bench.source,))) as sources:
        found = {text: " ".join(key for _, key in sources.store.matching_keys(parse_filter(text))) for text in MEANINGS}
    assert found == MEANINGS


def test_a_pattern_matches_whole_labels(bench):
    for name in ("o.acme.u.1.facts", "o.acme.u.1.facts.old", "o.acme.u.1.facts2", "o.acme.u.facts", "o.ACME.u.2.facts"):
        bench.put(name, "k")
    with open_sources(Connection((bench.source,))) as sources:
        found = sources.store.matching_keys(parse_filter("", parse_pattern("o.acme.u.*.facts")))
        assert [".".join(namespace) for namespace, _ in found] == ["o.acme.u.1.facts", "o.acme.u.1.facts.old"]


@pytest.mark.parametrize("text", ["confidence<", '"open', "age<3x", "x" * 1_001])
def test_a_filter_that_makes_no_sense_is_refused(text):
    with pytest.raises(BadInputError):
        parse_filter(text)


def random_value(chance, depth=0):
    kind = chance.randrange(7 if depth < 2 else 5)
    if kind == 5:
        return [random_value(chance, 2) for _ in range(chance.randrange(3))]
    if kind == 6:
        return {name: random_value(chance, depth + 1) for name in chance.sample(NAMES, 2)}
    return [*chance.sample(TEXTS, 2), chance.randrange(5), chance.randrange(9) / 2, chance.choice([True, None])][kind]


def random_filter(chance):
    def term():
        path, text = tuple(chance.sample(NAMES, chance.choice([1, 1, 2]))), chance.choice(TEXTS[:-1])
        field = field_term(path, chance.choice([text, "2", "1.5", "null"]))
        timed = chance.choice(["age<3d", "age>3d", "expires=past", "expires=never", "expires<1h", "expires>1h"])
        return chance.choice([f'"{text}"', field, field.replace("=", chance.choice(["!=", "<", ">="])), timed])

    pattern = tuple(chance.choice([None, *LABELS]) for _ in range(chance.choice([0, 0, 1, 2])))
    return parse_filter(" ".join(term() for _ in range(chance.choice([0, 1, 1, 1, 2]))), pattern)


def test_the_database_filters_and_sorts_as_python_does(bench):
    chance = random.Random(17)
    for number in range(90):
        namespace, key = chance.choices(LABELS, k=chance.randint(1, 3)), f"k{number:02}"
        expires_in = None if bench.kind == "postgres-kv" else chance.choice([None, -5, 30, 600])
        bench.put(".".join(namespace), key, expires_in=expires_in, updated_ago=chance.choice([None, 1, 5]))
        if number % 3:
            bench.store.put(tuple(namespace), key + "v", {name: random_value(chance) for name in NAMES[number % 2 :]})
    matched = 0
    with open_sources(Connection((bench.source,))) as sources:
        store = sources.store
        items = list(store.items(ItemQuery(())))
        for _ in range(120):
            wanted, by = random_filter(chance), chance.choice(["key", "updated", "expires", "size", "field"])
            order = ItemOrder(by, chance.random() < 0.5, (chance.choice(NAMES),) if by == "field" else ())
            expected = [item for item in items if wanted.matches(item, datetime.now(UTC))]
            names = sorted((item.namespace, item.key) for item in expected)
            assert sorted(store.matching_keys(wanted)) == names, wanted
            assert store.count_matching(wanted) == len(names), wanted
            pages = [item for start in range(0, len(names), 60) for item in store.item_page(wanted, order, start, 60)]
            assert sorted((item.namespace, item.key) for item in pages) == names, (wanted, order)
            if by != "key":  # That order is the database's own.
                assert [*map(order.of, pages)] == [*map(order.of, order.first(expected, 999, order.of))], order
            matched += bool(names)
    assert matched > 50
