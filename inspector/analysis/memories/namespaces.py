"""The tree of namespaces, with a `*` branch wherever sibling namespaces have the same shape."""

from collections.abc import Iterator, Mapping, Sequence

from inspector.model.item_filter import Pattern
from inspector.model.item_table import NamespaceRow
from inspector.model.page import PAGE_SIZE
from inspector.model.store import NamespaceCount

_ROWS_AT_FIRST = 18


def namespace_rows(counts: Sequence[NamespaceCount], opened: Mapping[Pattern, int]) -> Iterator[NamespaceRow]:
    """The whole Store first. `opened` says how many children each open branch lists."""
    return _rows((), counts, opened)


def first_opened(counts: Sequence[NamespaceCount]) -> dict[Pattern, int]:
    """As many levels as fit on a small screen, and then the branches that show the Store's shape."""
    opened: dict[Pattern, int] = {(): PAGE_SIZE}
    while closed := [row.pattern for row in _rows((), counts, opened) if row.has_children and not row.open]:
        starred = [pattern for pattern in closed if pattern[-1] is None]
        named = [pattern for pattern in closed if (*pattern[:-1], None) not in opened.keys() | starred]
        for more in ([pattern for pattern in closed if None not in pattern], starred + named):
            wider = opened | dict.fromkeys(more, PAGE_SIZE)
            if more and sum(1 for _ in _rows((), counts, wider)) <= _ROWS_AT_FIRST:
                opened = wider
                break
        else:
            break
    return opened


def _rows(pattern: Pattern, counts: Sequence[NamespaceCount], opened: Mapping[Pattern, int]) -> Iterator[NamespaceRow]:
    depth = len(pattern)
    below = [count for count in counts if len(count.namespace) > depth]
    is_open = bool(below) and pattern in opened
    items, expired = sum([count.items for count in counts]), sum([count.expired for count in counts])
    yield NamespaceRow(pattern, items, expired, bool(below), is_open)
    if not is_open:
        return
    children: dict[str, list[NamespaceCount]] = {}
    for count in below:
        children.setdefault(count.namespace[depth], []).append(count)
    if _share_a_label(below, depth):
        yield from _rows((*pattern, None), below, opened)
    for label in sorted(children)[: opened[pattern]]:
        yield from _rows((*pattern, label), children[label], opened)
    if len(children) > opened[pattern]:
        yield NamespaceRow(pattern, 0, left_out=len(children) - opened[pattern])


def _share_a_label(counts: Sequence[NamespaceCount], depth: int) -> bool:
    """Whether two of the labels at this depth have a child of the same name."""
    parents: dict[str, str] = {}
    names = (count.namespace for count in counts if len(count.namespace) > depth + 1)
    return any(parents.setdefault(name[depth + 1], name[depth]) != name[depth] for name in names)
