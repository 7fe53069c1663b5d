"""Clean-up over a Store that is no SQL and has no transactions, where an agent can write between any two calls."""

import json

import pytest

from inspector.api.cleanup.plans import DeletionPlan, UndoPlan, changes
from inspector.model.cleanup import WholeNamespace
from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.model.store import Item
from inspector.sources.cancellation import Cancellation
from inspector.sources.opened import Sources
from inspector.sources.protocols import Store
from inspector.sources.writable.protocols import Batch, CandidateRow, StoreWriter, WritableStore


class Documents(Store):
    label = "documents"
    has_ttl = False
    writable = f"{__name__}:WritableDocuments"

    def __init__(self):
        self.texts = {("n", key): '{"v": 1}' for key in "abc"}
        self.after_saving = lambda: None
        self.starts_over = False
        self.reason = None

    def items(self, query, offset=0, limit=None):
        for (label, key), text in sorted(self.texts.items()):
            yield Item((label,), key, json.loads(text), text.encode())

    def stamp(self):
        return str(self.texts)


class WritableDocuments(WritableStore):
    name = identity = "documents"

    def __init__(self, store, cancellation):
        super().__init__(store)

    def why_not(self, action):
        return self.store.reason

    def find_items(self, query, age=None):
        return (CandidateRow(key, hash(text), len(text)) for key, text in self.store.texts.items())

    def saved_items(self, tables, batch):
        return (((label, key), text, None) for label, key, text in batch.before[0])

    def open(self, noun, saved=None, *, wipe=None):
        return DocumentWriter(self.store)


class DocumentWriter(StoreWriter):
    tables = (("documents", ("label", "name", "document")),)

    def __init__(self, store):
        self.store, self.texts = store, store.texts

    def delete(self, found, save):
        read = {it.key: self.texts[it.key] for it in found if hash(self.texts.get(it.key)) == it.mark}
        save(Batch([*read], [[(*key, text) for key, text in read.items()]], [[]]))
        self.store.after_saving()
        going = [key for key, text in read.items() if self.texts.get(key) == text]
        if self.store.starts_over and len(going) < len(read):
            return self.delete(found, save)
        for key in going:
            del self.texts[key]
        return {it.key: "changed" for it in found if it.key not in going}

    def restore(self, batch, action, *, renew):
        left = {key: "newer" for key in batch.keys if key in self.texts}
        for label, name, text in batch.before[0]:
            if (label, name) in batch.keys:
                self.texts.setdefault((label, name), text)
        return left

    def put(self, changes, save):
        return {change.key: "changed" for change in changes}

    def close(self):
        pass


@pytest.fixture
def sources():
    with Sources(Connection(), Cancellation()) as sources:
        sources.store = Documents()
        yield sources


@pytest.mark.parametrize("starts_over", [False, True])
def test_an_item_written_after_it_was_saved_is_no_part_of_the_change(sources, starts_over):
    store = sources.store
    store.starts_over, store.after_saving = starts_over, lambda: store.texts.update({("n", "b"): '{"v": 2}'})
    outcome = DeletionPlan(sources, WholeNamespace(("n",))).apply()
    assert (outcome.done, [it.name for it in outcome.skipped], [*store.texts]) == (2, ["b"], [("n", "b")])
    (change,) = changes(sources, (), None).changes
    assert (change.count, change.unsure, change.status) == (2, 0, "applied")

    store.texts.clear()  # The agent deletes its own, and undo must not bring the older one back.
    undone = UndoPlan(sources, outcome.undo_id).apply()
    assert (undone.total, undone.done, undone.skipped, [*store.texts]) == (2, 2, [], [("n", "a"), ("n", "c")])


@pytest.mark.parametrize("erase", [False, True])
def test_a_step_that_changes_nothing_after_saving_leaves_nothing_to_undo(sources, erase):
    store = sources.store
    store.after_saving = lambda: store.texts.update(dict.fromkeys(store.texts, "{}"))
    outcome = DeletionPlan(sources, WholeNamespace(("n",))).apply(erase=erase)
    history = changes(sources, (), None)
    assert (outcome.done, outcome.undo_id, history.changes, history.problems) == (0, None, (), ())


def test_a_step_that_is_cut_off_can_be_undone(sources):
    def cut_off():
        del sources.store.texts["n", "a"]
        raise SourceError("The server has gone.")

    original, sources.store.after_saving = dict(sources.store.texts), cut_off
    with pytest.raises(SourceError, match="undoes whatever went"):
        DeletionPlan(sources, WholeNamespace(("n",))).apply()
    (change,) = changes(sources, (), None).changes
    assert (change.status, change.count, change.unsure) == ("interrupted", 0, 3)
    assert (UndoPlan(sources, change.id).apply().done, sources.store.texts) == (1, original)


def test_an_adapter_says_why_it_cannot_delete(sources):
    sources.store.reason = "This account may only read."
    with pytest.raises(SourceError, match="may only read"):
        DeletionPlan(sources, WholeNamespace(("n",)))
