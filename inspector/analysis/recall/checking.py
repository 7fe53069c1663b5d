"""Whether an embedder is the model that made a Store's vectors. No Store records that, so texts are embedded again."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul

from inspector.analysis.recall.texts import WHOLE_VALUE, configured_paths, texts_to_embed
from inspector.model.errors import BadInputError
from inspector.model.field_paths import path_of
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.recall import ModelCheck, RunningEmbedder
from inspector.model.store import ItemQuery, Namespace
from inspector.model.vectors import ItemVectors, Vector
from inspector.sources.protocols import Store, VectorIndex

_SAMPLES = 5
_CANDIDATES = 60
# A hosted model's answers vary a little, and so do a quantised copy's.
_SAME_MODEL = 0.99


def some_embedded(index: VectorIndex, namespace: Namespace) -> list[ItemVectors]:
    """The first items that have a vector, in this namespace or else anywhere."""
    found = list(islice((it for it in track(index.listing(ItemQuery(namespace))) if it.fields), _CANDIDATES))
    return found if found or not namespace else some_embedded(index, ())


def check_model(
    store: Store, index: VectorIndex, embedder: RunningEmbedder, embedded: Sequence[ItemVectors]
) -> ModelCheck:
    """Raises if the size differs. A vector that may be of another text can show the same model, but never another."""
    current = [it for it in embedded if not it.older]
    samples = list(_samples(store, index, embedder, _spread(current or embedded)))
    if not samples:
        return ModelCheck("unknown")
    made = embedder.embed([text for text, _ in samples])
    check_sizes(store, made, len(samples[0][1][0]))
    # Against each of the item's vectors, since PostgreSQL forgets the order in which `*` numbered them.
    likeness = (max(cosine(new, old) for old in stored) for new, (_, stored) in zip(made, samples, strict=True))
    matched = sum(it >= _SAME_MODEL for it in likeness)
    texts_are_known = bool(current) and (embedder.config is not None or not index.joins_fields)
    if not texts_are_known:
        return ModelCheck("same", matched, matched) if matched else ModelCheck("unknown")
    return ModelCheck("same" if 2 * matched > len(samples) else "other", len(samples), matched)


def check_sizes(store: Store, vectors: Sequence[Vector], size: int | None) -> None:
    wanted = size or len(vectors[0])
    if other := next((len(vector) for vector in vectors if len(vector) != wanted), None):
        said = tr("The embedder gives {0} numbers, and the vectors in {1} have {2}; use the model that made them.")
        raise BadInputError(said.format(other, store.label, wanted))


def cosine(first: Vector, second: Vector) -> float:
    """Two vectors of zeros are alike."""
    lengths = math.hypot(*first), math.hypot(*second)
    if len(first) != len(second) or not all(lengths):
        return float(len(first) == len(second) and not any(lengths))
    return float(sum(map(mul, first, second))) / math.prod(lengths)


def _spread(embedded: Sequence[ItemVectors]) -> list[ItemVectors]:
    places = {number * (len(embedded) - 1) // (_SAMPLES - 1) for number in range(_SAMPLES)}
    return [embedded[at] for at in sorted(places)] if embedded else []


def _samples(
    store: Store, index: VectorIndex, embedder: RunningEmbedder, chosen: Sequence[ItemVectors]
) -> Iterator[tuple[str, list[Vector]]]:
    """One text of each item, with that item's vectors."""
    items = list(index.items([it[:2] for it in chosen]).values())
    for item, vectors in zip(items, store.vectors(items) or [{}] * len(items), strict=True):
        joined = configured_paths(index, embedder.config) or WHOLE_VALUE
        texts = texts_to_embed(index, item.value, joined if index.joins_fields else map(path_of, vectors))
        if text := next((text for name, text in texts.items() if name in vectors and text.strip()), None):
            yield text, list(vectors.values())
