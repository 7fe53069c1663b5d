"""An edit keeps each vector whose text it didn't change, and no other."""

import json
import random

import pytest
from langgraph.store.base import get_text_at_path

from inspector.api.cleanup.editing import apply_edit, open_draft, preview_edit
from inspector.model.address import StoreAddress
from inspector.model.editing import Edit
from inspector.model.field_paths import texts_at
from tests.cleanup.stores import open_bench
from tests.support.reading import opened

FACTS = ("facts",)
PATHS = ["$", "title", "body", "body.text", "body.0", "tags", "tags[*]", "tags[0]", "tags[-1]", "tags[9]"]
PATHS += ["{title,body.text}", "notes[*].text", "body.*", "*"]


def embed(texts):
    return [[numbers.gauss(0, 1) for _ in range(16)] for numbers in map(random.Random, texts)]


@pytest.fixture(params=["sqlite", "postgres"])
def indexed(request, tmp_path):
    url = None if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with open_bench(request.param, tmp_path, url, {"dims": 16, "embed": embed}) as bench:
        yield bench


def any_value(rng):
    def word():
        return rng.choice(["tea", "café", "soup", 1, 1.5, True, None])

    return {
        "title": word(),
        "body": {"text": word(), "0": word()},
        "tags": [word() for _ in range(rng.randrange(4))],
        "notes": [{"text": word()} for _ in range(rng.randrange(3))],
    }


def vectors(bench, key):
    column = "embedding" if bench.kind == "sqlite" else "embedding::text"
    return dict(bench.sql(f"SELECT field_name, {column} FROM store_vectors WHERE key = ?", key))


def put(cli, bench, value):
    address = "--namespace", "facts", "--key", "k"
    return cli("put", bench.source, *address, "--value", "-", "--yes", "--json", input=json.dumps(value))


def test_paths_give_the_texts_that_the_library_embeds():
    rng = random.Random(0)
    for value in (any_value(rng) for _ in range(50)):
        for path in [*PATHS, "", "tags.*", "{title, tags}.x", "notes[*].{text}", "body[0]", "tags[x]", "tags.0"]:
            assert texts_at(value, path) == get_text_at_path(value, path), path


def test_what_stays_is_what_the_library_would_write_for_the_unchanged_texts(indexed):
    rng, stayed, went = random.Random(1), 0, 0
    with opened(indexed.source) as sources:
        for number, path in enumerate(PATHS * 3):
            address, old = StoreAddress(FACTS, str(number)), any_value(rng)
            new = old | dict(rng.sample(sorted(any_value(rng).items()), 2))
            indexed.store.put(FACTS, address.key, old, index=[path])
            indexed.store.put(FACTS, f"oracle {number}", new, index=[path])
            before, right = vectors(indexed, address.key), vectors(indexed, f"oracle {number}")

            edit = Edit(address, open_draft(sources, address).version, json.dumps(new).encode(), is_file=False)
            apply_edit(sources, preview_edit(sources, edit))

            after = vectors(indexed, address.key)
            assert after.items() <= right.items(), path
            if path != "*" and (path, indexed.kind) != ("body.*", "postgres"):  # Where in doubt, less is kept.
                assert {*after.values()} == {*before.values()} & {*right.values()}, path
            stayed, went = stayed + len(after), went + len(before) - len(after)
    assert min(stayed, went) > 10


def test_the_preview_names_what_is_kept_and_dropped_and_undo_restores_all(indexed, cli):
    value = {"title": "drinks", "text": "green tea", "tags": ["hot", "daily"]}
    indexed.store.put(FACTS, "k", value, index=["title", "text", "tags[*]"])
    original = indexed.dump()

    done = put(cli, indexed, value | {"text": "coffee", "tags": ["daily"]})

    assert "dropped, since their text changes: tags[*].0, text." in done.stderr
    assert "kept, since their text is unchanged: tags[*].1, title." in done.stderr
    queries = ("drinks", "green tea", "hot", "daily")
    assert [it for it in queries if indexed.store.search(FACTS, query=it)[0].score > 0.999] == ["drinks", "daily"]
    cli("undo", indexed.source, "--id", done.json["undo"])
    assert indexed.dump() == original


def test_a_new_item_does_not_inherit_the_vectors_of_a_deleted_one(sqlite_bench, cli):
    sqlite_bench.store.put(FACTS, "k", {"title": "old"})
    sqlite_bench.store.delete(FACTS, "k")
    assert vectors(sqlite_bench, "k")
    put(cli, sqlite_bench, {"title": "new"})
    assert not vectors(sqlite_bench, "k")


def test_the_same_value_keeps_its_embedding(bench, cli):
    bench.store.put(FACTS, "k", {"title": "tea", "n": 1})
    assert "kept" in put(cli, bench, {"n": 1, "title": "tea"}).stderr
    assert bench.store.search(FACTS, query="tea")[0].score is not None
