"""The window's lists of threads and namespaces."""

import random
from collections import Counter

from inspector.analysis.tree.store import StoreTree
from inspector.api.thread_list import sift_threads
from inspector.api.trees import store_is_huge
from inspector.model.progress import reporting_to
from inspector.model.tree import Span
from tests.support.agents import Agent, write
from tests.support.reading import opened


def test_a_long_filter_reports_what_it_has_and_how_far_it_is(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.api.thread_list._THREADS_PER_READ", 1)
    for thread in ("x1", "y", "x2", "x3"):
        Agent(sqlite_storage).run(write("/a.md", "a"), thread=thread)
    heard = []
    with opened(*sqlite_storage.sources) as sources, reporting_to(heard.append):
        parts = list(sift_threads(sources, "id", "X", 2))
    assert [page.total for page in parts] == [1, 2, 3, 3]
    assert [(it.done, it.total) for it in dict.fromkeys(heard) if it.done] == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert [row.thread.thread_id for row in parts[-1].rows] == ["x1", "x2"]


def test_every_page_of_the_namespace_tree_equals_a_plain_count(storage):
    chance = random.Random(8)
    stored = {(tuple(chance.choices(("a", "a-", "ab", "b"), k=chance.randint(1, 3))), f"k{n % 3}") for n in range(60)}
    for namespace, key in stored:
        storage.store.put(namespace, key, {})
    within = Counter(namespace[:depth] for namespace, _ in stored for depth in range(len(namespace) + 1))
    with opened(*storage.sources) as sources:
        assert not store_is_huge(sources)
        tree = StoreTree(sources.store)
        for folder in within:
            below = sorted((name, count) for name, count in within.items() if name and name[:-1] == folder)
            rows = [*below, *sorted((key, None) for namespace, key in stored if namespace == folder)]
            span = Span(chance.randrange(3), chance.randint(1, 5))
            nodes, total = tree.children(folder, span)
            assert total == len(rows)
            shown = [(node.id if node.kind == "folder" else node.name, node.entries) for node in nodes]
            assert shown == rows[span.offset : span.offset + span.limit]
            assert [tree.find(folder, name).entries for name, _ in below] == [count for _, count in below]
            assert tree.find(folder, (*folder, "aa")) is None
