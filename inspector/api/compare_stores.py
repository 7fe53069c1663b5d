"""Comparing two namespaces, two Stores, or a Store and an export, down to each item's diff."""

import json

from inspector.analysis.diff.patch import git_patch
from inspector.analysis.store_differences import item_differences
from inspector.api.diff import compare
from inspector.formats.blobs import any_size
from inspector.formats.plain import jsonable
from inspector.model.copying import ItemDifference, StoreComparison, StorePart, rebased
from inspector.model.diff import Diff
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.results import Results
from inspector.model.secrets import mask_values
from inspector.model.store import Item, visible_namespace
from inspector.model.subjects import Given
from inspector.model.writes import Version
from inspector.sources.opened import Sources
from inspector.sources.other_store import other_store


def compare_stores(sources: Sources, first: StorePart, second: StorePart) -> StoreComparison:
    if first == second:
        raise BadInputError(tr("There is nothing to compare with; give another namespace, another Store, or both."))
    ours, theirs = (other_store(sources, part.connection, part.namespace) for part in (first, second))
    found, same = item_differences(ours.need_store(), first.namespace, theirs.need_store(), second.namespace)
    names = _name(ours, first), _name(theirs, second)
    warnings = [warning for side in (ours, theirs) if side is not sources for warning in side.warnings]
    for name, only_the_other in zip(names, ("added", "deleted"), strict=True):
        if not same and all(it.change == only_the_other for it in found):
            warnings.append(tr("There are no items in {0}.").format(name))
    return StoreComparison(*names, tuple(found), same, tuple(warnings))


def item_diff(sources: Sources, first: StorePart, second: StorePart, row: ItemDifference, *, reveal: bool) -> Diff:
    """Of the items as they are now."""
    path, *texts = _texts(sources, first, second, row, reveal)
    names = (_name(other_store(sources, part.connection), part) for part in (first, second))
    before, after = (Given(None, path, Version(text), name) for text, name in zip(texts, names, strict=True))
    return compare(sources, before, after, reveal=reveal, thorough=True)


def list_differences(
    sources: Sources, first: StorePart, second: StorePart, *, patches: bool, reveal: bool
) -> Results[ItemDifference]:
    found = compare_stores(sources, first, second)
    if not patches:
        return Results(found.differences, found.warnings)

    def with_patch(row: ItemDifference) -> ItemDifference:
        path, before, after = _texts(sources, first, second, row, reveal)
        name = "/".join(("", *row.namespace, path.removeprefix("/")))
        return row._replace(patch=git_patch(name, before, after, for_reading=True, masked=not reveal)[0])

    return Results(map(with_patch, track(found.differences, tr("Comparing"))), found.warnings)


def _name(sources: Sources, part: StorePart) -> str:
    return f"{sources.need_store().label} {visible_namespace(part.namespace)}".strip()


def _texts(
    sources: Sources, first: StorePart, second: StorePart, row: ItemDifference, reveal: bool
) -> tuple[str, bytes | None, bytes | None]:
    """A path and two versions: a file's contents if those differ, and otherwise the whole value."""
    with any_size():
        before, after = (
            other_store(sources, it.connection)
            .need_store()
            .get(rebased(row.namespace, first.namespace, it.namespace), row.key)
            for it in (first, second)
        )
    are_files = all(it.file and not it.problem for it in (before, after) if it)
    if are_files and (before and before.data) != (after and after.data):
        return row.key, before.data if before else None, after.data if after else None
    return f"{row.key}.json", _json(before, reveal), _json(after, reveal)


def _json(item: Item | None, reveal: bool) -> bytes | None:
    if item is None or (item.value is None and item.problem):
        return item.raw if item else None
    value = jsonable(item.value if reveal else mask_values(item.value))
    return (json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
