"""Finding what a copy, a move or an import would do. This only reads, and keeps 8 bytes for each item."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import lru_cache, partial
from itertools import chain

from inspector.analysis.store_differences import same_value
from inspector.cleanup.chosen import chosen_queries
from inspector.cleanup.copy_fitting import Fitting, vectors_of
from inspector.formats.times import read_time
from inspector.model.cleanup import CopiedItems
from inspector.model.copying import COPIED, ROWS_LISTED, CopyOutcome, CopyRequest, CopyRow, Fate, rebased
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.progress import Progress, report
from inspector.model.store import Namespace, is_within, visible_namespace
from inspector.sources.opened import Sources
from inspector.sources.other_store import other_store
from inspector.sources.writable.opening import writable_store, write_refusal
from inspector.sources.writable.protocols import HeldItem, Key, WholeItem, in_pages
from inspector.system.garbage import collector_paused

_BUCKETS = 256
_SAME_MOMENT = timedelta(milliseconds=1)  # as finely as every Store keeps a time


class Marks:
    """A set of hashes, in a tenth of the memory of a `set`. They hold only in this process."""

    def __init__(self) -> None:
        self._buckets = [array("q") for _ in range(_BUCKETS)]
        self._is_sorted = True

    def update(self, marks: Iterable[int]) -> None:
        buckets, self._is_sorted = self._buckets, False
        for mark in marks:
            buckets[mark % _BUCKETS].append(mark)

    def __contains__(self, mark: int) -> bool:
        if not self._is_sorted:
            self._buckets, self._is_sorted = [array("q", sorted(bucket)) for bucket in self._buckets], True
        bucket = self._buckets[mark % _BUCKETS]
        at = bisect_left(bucket, mark)
        return at < len(bucket) and bucket[at] == mark


class CopyJob:
    """Both Stores, what the preview found, and what has become of it.

    A mark stands for a name and a value. Times are left out of it, since an agent's reads renew them.
    """

    def __init__(self, sources: Sources, request: CopyRequest) -> None:
        self.request = request
        self.from_sources = other_store(sources, request.source.connection, request.source.namespace)
        self.to_sources = other_store(sources, request.target.connection)
        self.target = writable_store(self.to_sources, "move" if request.move else "copy")
        self._store = store = self.from_sources.need_store()
        can_write = store.writable or request.move
        self.source = writable_store(self.from_sources, "delete" if request.move else None) if can_write else None
        self.source_name = self.source.name if self.source else store.label
        self.same_store = self._is_one_store()
        limits = self.source.json_limits if self.source else None
        self.fitting = Fitting(store, limits, self.target, same_store=self.same_store)
        self.counts: Counter[Fate] = Counter()
        self.size = 0
        self.rows: list[CopyRow] = []
        self.notes = [*self.from_sources.warnings] if request.source.connection else []
        self.copying, self.left_out, self.replacing = Marks(), Marks(), Marks()
        self.whole_pages: set[int] = set()
        """The marks of pages of which every item is copied: if one is read again, no item has to be looked up."""
        self.stopped = False
        self.outcome = CopyOutcome()
        start, end = request.source.namespace, request.target.namespace
        self.destination = lru_cache(1)(lambda namespace: rebased(namespace, start, end))
        self._prefix = lru_cache(1)(lambda namespace: self.target.prefix(rebased(namespace, start, end)))
        self._check()

    @property
    def refusal(self) -> str | None:
        changes_source = self.request.move or self.same_store
        return write_refusal(self.to_sources) or (write_refusal(self.from_sources) if changes_source else None)

    @property
    def described(self) -> CopiedItems:
        names = ("", "") if self.same_store else (self._store.label, self.target.store.label)
        return CopiedItems(self.request.source.namespace, self.request.target.namespace, *names)

    def pages(self) -> Iterator[list[WholeItem]]:
        """The source's items. Where the target lies within the source, what is in the target is not copied again."""
        start, end = self.request.source.namespace, self.request.target.namespace
        is_inside = self.same_store and is_within(end, start)
        for page in iter(collector_paused()(partial(next, self._read(), [])), []):
            names = {item.namespace for item in page}
            if strays := {it for it in names if not is_within(it, start) or (is_inside and is_within(it, end))}:
                page = [item for item in page if item.namespace not in strays]
            if page:
                yield page

    def keys(self, page: Sequence[WholeItem]) -> list[Key]:
        """In the target."""
        prefix = self._prefix
        return [(prefix(item.namespace), item.key) for item in page]

    def row(self, item: WholeItem, fate: Fate, reason: str = "") -> CopyRow:
        return CopyRow(item.namespace, item.key, self.destination(item.namespace), fate, reason)

    def preview(self) -> None:
        for page in self.pages():
            self._sort(page)
            report(Progress(tr("Finding what would be copied"), self.counts.total()))
        self.notes += self.fitting.notes(sum(self.counts[fate] for fate in COPIED))
        if self.request.move and self.source and self.counts:
            self.notes += self.source.deletion_notes()

    def _read(self) -> Iterator[list[WholeItem]]:
        queries = chosen_queries(self._store, self.request.chosen or self.request.source.namespace)
        if self.source is None:
            items = (item for query in queries for item in self._store.items(query))
            return in_pages(WholeItem.of(self._store.whole(item)) for item in items)
        pages = chain.from_iterable(map(self.source.whole_items, queries))
        return in_pages(chain.from_iterable(pages)) if self.request.chosen else pages

    def _is_one_store(self) -> bool:
        if self.source is None or self.source.identity != self.target.identity:
            return False
        # A physical clone has its original's identity. Copying onto itself would be harmless, and moving would not.
        return self.request.move or self._store.address == self.target.store.address

    def _check(self) -> None:
        start, end = self.request.source.namespace, self.request.target.namespace
        if self.same_store and start == end:
            raise BadInputError(tr("The items are there already; give another namespace, or another Store."))
        if end != start and end and (why := self.fitting.why_not_namespace(end)):
            raise BadInputError(why)
        if end != start and end[:1] == ("langgraph",):
            raise BadInputError(tr("The Store refuses langgraph as the first label; choose another."))

    @collector_paused()
    def _sort(self, page: list[WholeItem]) -> None:
        namespaces = [self.destination(item.namespace) for item in page]
        self._refuse_overlap(namespaces)
        keys, misfits = self.keys(page), self.fitting.misfits(page, namespaces)
        marks = marks_of(keys, page)
        held = self.target.held([key for at, key in enumerate(keys) if at not in misfits] if misfits else keys)
        fates: list[Fate] = ["new"] * len(page)
        if held or misfits:
            fates = [
                "unfit" if at in misfits else self._fate(page[at], held[key]) if key in held else "new"
                for at, key in enumerate(keys)
            ]
        self._list(page, fates, misfits)
        if all(fate in COPIED for fate in {*fates}):
            self.whole_pages.add(hash(tuple(marks)))
        else:
            self.left_out.update(mark for mark, fate in zip(marks, fates, strict=True) if fate not in COPIED)
            going = [at for at, fate in enumerate(fates) if fate in COPIED]
            page, keys, marks = [page[at] for at in going], [keys[at] for at in going], [marks[at] for at in going]
        self.copying.update(marks)
        self.size += sum([len(item.value) for item in page])
        self.fitting.count_losses(page)
        if replaced := {key: item for key, item in zip(keys, page, strict=True) if key in held} if held else {}:
            self.replacing.update(hash((key, held[key].value)) for key in replaced)
            self._count_dropped_vectors(
                [it for key, it in replaced.items() if not same_value(it.value, held[key].value)]
            )

    def _fate(self, item: WholeItem, held: HeldItem) -> Fate:
        is_same = same_value(item.value, held.value)
        if self.request.move and is_same:
            # The same value, made at the same moment: a move was cut off between its copying and its deleting.
            ours, theirs = read_time(item.created_at), read_time(held.created_at)
            if ours and theirs and abs(ours - theirs) < _SAME_MOMENT:
                return "finished"
        return "replaced" if self.request.overwrite else "there" if is_same else "taken"

    def _list(self, page: Sequence[WholeItem], fates: Sequence[Fate], misfits: dict[int, str]) -> None:
        if all(self.counts[fate] >= ROWS_LISTED for fate in {*fates}):
            self.counts.update(fates)
            return
        for at, fate in enumerate(fates):
            self.counts[fate] += 1
            if self.counts[fate] <= ROWS_LISTED:
                self.rows.append(self.row(page[at], fate, misfits.get(at, "")))

    def _count_dropped_vectors(self, replacing: Sequence[WholeItem]) -> None:
        if replacing and self.target.has_vectors():
            old = vectors_of(
                self.target.store, [it._replace(namespace=self.destination(it.namespace)) for it in replacing]
            )
            pairs = zip(old, self.fitting.fitted(replacing), strict=True)
            self.fitting.losses["replaced vectors"] += sum(bool(vectors and not new.vectors) for vectors, new in pairs)

    def _refuse_overlap(self, namespaces: Sequence[Namespace]) -> None:
        """Moving `a.b` up to `a` would put `a.b.b` among the items that have yet to be read."""
        start, end = self.request.source.namespace, self.request.target.namespace
        if self.same_store and is_within(start, end) and any(is_within(it, start) for it in {*namespaces}):
            said = tr("Some items would land within {0} itself; go by way of another namespace.")
            raise BadInputError(said.format(visible_namespace(start)))


def marks_of(keys: Sequence[Key], page: Sequence[WholeItem]) -> list[int]:
    return [hash((key, item.value)) for key, item in zip(keys, page, strict=True)]
