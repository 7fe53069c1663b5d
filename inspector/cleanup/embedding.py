"""Giving vectors to the items that lack them or whose text has changed, and never those of a second model."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from inspector.analysis.recall.checking import check_model, check_sizes, cosine, some_embedded
from inspector.analysis.recall.texts import WHOLE_VALUE, config_notes, configured_paths, need_index, texts_to_embed
from inspector.cleanup.kept_vectors import none_kept
from inspector.cleanup.recording import Recording
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, MatchingItems, Outcome, Skipped, WholeNamespace
from inspector.model.errors import BadInputError
from inspector.model.field_paths import path_of
from inspector.model.language import tr
from inspector.model.progress import Progress, report, track
from inspector.model.recall import EmbedReason, EmbedRow, RunningEmbedder
from inspector.model.store import Item, ItemQuery, Namespace, is_within
from inspector.model.text import one_line
from inspector.model.vectors import ItemName, ItemVectors, Vector
from inspector.sources.opened import Sources
from inspector.sources.protocols import Store, VectorIndex
from inspector.sources.writable.opening import open_writer, writable_store, write_refusal
from inspector.sources.writable.protocols import ItemChange, StoreWriter, WritableStore

Embeddable = WholeNamespace | ChosenItems | MatchingItems

_ITEMS_PER_READ = 200
_TEXTS_PER_CALL = 64
_SAME_TEXT = 1 - 1e-6


@dataclass
class EmbeddingPlan:
    """`seen` has, for each of `rows`, the digest of the value that was previewed and the paths to embed in it."""

    target: WritableStore
    selection: Embeddable
    rows: list[EmbedRow] = field(default_factory=list)
    seen: list[tuple[bytes, tuple[str, ...]]] = field(default_factory=list)
    characters: int = 0
    notes: list[str] = field(default_factory=list)
    refusal: str | None = None
    outcome: Outcome = field(default_factory=Outcome)
    unchanged: int = 0
    """Of those that were embedded again, how many already had those very vectors."""
    stopped: bool = False


class _UsualPaths:
    """The fields to embed: the index config's or else, inferred, those that an item's neighbours have."""

    def __init__(self, configured: tuple[str, ...] | None, embedded: Iterable[ItemVectors]) -> None:
        self.configured = configured
        self.by_namespace: dict[Namespace, set[str]] = defaultdict(set)
        for namespace, fields in {(it.namespace, it.fields) for it in embedded}:
            self.by_namespace[namespace].update(map(path_of, fields))
        self._anywhere = set[str]().union(*self.by_namespace.values())

    def of(self, index: VectorIndex, item: ItemVectors) -> tuple[str, ...]:
        if index.joins_fields:
            return self.configured or WHOLE_VALUE
        own = set(map(path_of, item.fields))
        usual = set(self.configured or self.by_namespace.get(item.namespace) or self._anywhere or WHOLE_VALUE)
        # A put can name its own fields, and those are not mixed with the whole value.
        return tuple(sorted(own if "$" in own else own | (usual - {"$"}) if own else usual))


def plan_embedding(
    sources: Sources, selection: Embeddable, embedder: RunningEmbedder, *, everything: bool = False
) -> EmbeddingPlan:
    """With `everything`, items whose vectors seem current are embedded again too."""
    target = writable_store(sources, "embed")
    store, index = target.store, need_index(target.store)
    listed = list(track(index.listing(ItemQuery()), tr("Finding what would change")))
    embedded, chosen = [it for it in listed if it.fields], _chosen(store, selection, listed)
    due = [it for it in chosen if everything or it.older or not it.fields]
    plan = EmbeddingPlan(target, selection, notes=config_notes(index, embedder.config))
    plan.notes += _same_model(store, index, embedder, embedded, {it[:2] for it in due})
    paths = _UsualPaths(configured_paths(index, embedder.config), embedded)
    for start in track(range(0, len(due), _ITEMS_PER_READ), tr("Finding what would change")):
        some = due[start : start + _ITEMS_PER_READ]
        items = index.items([it[:2] for it in some])
        for it in (it for it in some if it[:2] in items and not items[it[:2]].problem):
            item, own = items[it[:2]], paths.of(index, it)
            if (texts := texts_to_embed(index, item.value, own)) or it.fields:
                reason: EmbedReason = "changed" if it.older else "asked" if it.fields else "missing"
                plan.rows.append(EmbedRow(it.namespace, it.key, reason, tuple(texts)))
                plan.seen.append((_digest(item), own))
                plan.characters += sum(map(len, texts.values()))
    plan.notes += _plan_notes(plan.rows, len(due), paths)
    plan.refusal = write_refusal(sources)
    return plan


def apply_embedding(sources: Sources, plan: EmbeddingPlan, embedder: RunningEmbedder) -> Outcome:
    """Only vectors change. If it fails or is stopped, `plan.outcome` says how far it came."""
    target, index = plan.target, need_index(plan.target.store)
    outcome = plan.outcome = Outcome(len(plan.rows))
    plan.unchanged = 0
    if not plan.rows:
        return outcome
    # The embedder's file, or the Store, may have changed since the preview.
    _same_model(target.store, index, embedder, some_embedded(index, ()), {row[:2] for row in plan.rows})
    with (
        open_writer(sources, target, "item") as writer,
        Recording(target, writer.tables, "embed", "item", plan.selection) as recording,
    ):
        assert isinstance(writer, StoreWriter)
        for batch in _batches(plan.rows):
            report(Progress(tr("Embedding"), batch.start, outcome.total))
            if plan.stopped:
                break
            changes, same = _changes(plan, index, embedder, batch)
            left = recording.commit(partial(writer.put, changes))[1] if changes else {}
            written = {change.key for change in changes} - left.keys()
            outcome.done += len(written - same)
            plan.unchanged += len(same - left.keys())
            outcome.skipped += (target.skipped(*pair) for pair in left.items())
            outcome.undo_id = recording.undo_id
    return outcome


def new_vectors(
    store: Store, embedder: RunningEmbedder, address: StoreAddress, value: Any
) -> tuple[dict[str, Vector], list[str]]:
    """The vectors of one item's new value, and what to say of them."""
    index, name = need_index(store), (address.namespace, address.key)
    own = next(index.listing(ItemQuery(address.namespace, exact=True, keys=(address.key,))), ItemVectors(*name))
    neighbours = some_embedded(index, address.namespace)
    embedded = list(dict.fromkeys([*neighbours, *some_embedded(index, ())]))
    notes = [*config_notes(index, embedder.config), *_same_model(store, index, embedder, embedded, {name})]
    paths = _UsualPaths(configured_paths(index, embedder.config), neighbours).of(index, own)
    texts = texts_to_embed(index, value, paths)
    if not texts:
        said = tr("It has no text at {0}, so it gets no vector and a search by meaning won't find it.")
        return {}, [*notes, said.format(one_line(", ".join(paths)))]
    vectors = dict(zip(texts, _embed(store, index, embedder, list(texts.values())), strict=True))
    return vectors, [*notes, tr("It gets new vectors for: {0}.").format(one_line(", ".join(texts)))]


def _chosen(store: Store, selection: Embeddable, listed: Sequence[ItemVectors]) -> list[ItemVectors]:
    if isinstance(selection, WholeNamespace):
        return [it for it in listed if is_within(it.namespace, selection.namespace)]
    if isinstance(selection, ChosenItems):
        names = {(it.namespace, it.key) for it in selection.addresses}
    else:
        names = set(store.matching_keys(selection.wanted)) - {(it.namespace, it.key) for it in selection.spared}
    return [it for it in listed if it[:2] in names]


def _same_model(
    store: Store, index: VectorIndex, embedder: RunningEmbedder, embedded: Sequence[ItemVectors], going: set[ItemName]
) -> list[str]:
    """Raises, unless it is the Store's model or no vector stays that could be of another."""
    check = check_model(store, index, embedder, embedded)
    if check.model == "same":
        return list(filter(None, [check.warning]))
    if check.model == "other":
        raise BadInputError(tr("{0} Two models can't share a Store; use the one that made them.").format(check.warning))
    if any(it.fields and it[:2] not in going for it in track(index.listing(ItemQuery()))):
        said = tr("{0} Give the agent's index config as the embedder, or embed the whole Store.")
        raise BadInputError(said.format(check.warning))
    return []


def _plan_notes(rows: Sequence[EmbedRow], due: int, paths: _UsualPaths) -> Iterator[str]:
    if rows and paths.configured is None:
        yield tr("The fields to embed are inferred from the Store's vectors. An index config would name them.")
    if paths.by_namespace and (apart := sum(row.namespace not in paths.by_namespace for row in rows)):
        yield tr("In namespaces where nothing has a vector, which the agent may intend: {0:,}.").format(apart)
    if due > len(rows):
        yield tr("Left without a vector, since they have no text in the embedded fields: {0:,}.").format(
            due - len(rows)
        )


def _batches(rows: Sequence[EmbedRow]) -> Iterator[range]:
    start = texts = 0
    for end, row in enumerate(rows, 1):
        if (texts := texts + max(len(row.fields), 1)) >= _TEXTS_PER_CALL or end == len(rows):
            yield range(start, end)
            start, texts = end, 0


def _changes(
    plan: EmbeddingPlan, index: VectorIndex, embedder: RunningEmbedder, batch: range
) -> tuple[list[ItemChange], set[tuple[str, ...]]]:
    """What to write, and the keys of the items whose vectors turn out to be right already."""
    target, store = plan.target, plan.target.store
    found = index.items([plan.rows[at][:2] for at in batch])
    due: list[tuple[EmbedRow, Item, dict[str, str]]] = []
    for row, (digest, paths) in ((plan.rows[at], plan.seen[at]) for at in batch):
        if (item := found.get(row[:2])) and _digest(item) == digest:
            due.append((row, item, texts_to_embed(index, item.value, paths)))
        else:
            plan.outcome.skipped.append(Skipped(row.namespace, row.key, "changed" if item else "gone"))
    made = iter(_embed(store, index, embedder, [text for _, _, texts in due for text in texts.values()]))
    changes, same = [], set()
    for (row, item, texts), old in zip(due, store.vectors([it[1] for it in due]) or (), strict=True):
        key, new = target.key(StoreAddress(item.namespace, item.key)), {name: next(made) for name in texts}
        if _are_alike(old, new):
            same.add(key)
        # Vectors that only seemed old are written too, so that their time clears them.
        if key not in same or row.reason == "changed":
            changes.append(ItemChange(key, item.raw, None, "keep", none_kept, new))
    return changes, same


def _embed(store: Store, index: VectorIndex, embedder: RunningEmbedder, texts: Sequence[str]) -> list[Vector]:
    parts = (texts[start : start + _TEXTS_PER_CALL] for start in range(0, len(texts), _TEXTS_PER_CALL))
    vectors = [vector for part in parts for vector in embedder.embed(part)]
    if vectors:
        check_sizes(store, vectors, index.size())
    return vectors


def _are_alike(old: Mapping[str, Vector], new: Mapping[str, Vector]) -> bool:
    return old.keys() == new.keys() and all(cosine(old[name], new[name]) >= _SAME_TEXT for name in new)


def _digest(item: Item) -> bytes:
    return hashlib.sha256(item.raw).digest()
