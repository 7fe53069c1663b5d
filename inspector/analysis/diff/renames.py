"""Which deleted file became which added one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import product

from inspector.model.progress import track

_LEAST_SHARED = 0.5  # as in git
_MOST_PAIRS = 40_000
# A comma ends a piece too, so that JSON on one line is recognised after a small change.
_PIECE = re.compile(rb"[^\n,]{1,64}[\n,]?|[\n,]")


def find_renames(deleted: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, str]:
    """The old path of each added file that shares at least half of its bytes with a deleted one.

    Equal contents go first, and then the most alike; of those, files that kept their name. No empty file is paired.
    """
    gone, new = ({path: data for path, data in it.items() if data} for it in (deleted, added))
    found: dict[str, str] = {}

    def take(old_path: str, path: str) -> None:
        if old_path in gone and path in new and old_path.lstrip("/") != path.lstrip("/"):
            found[path] = old_path
            del gone[old_path], new[path]

    for olds, news in _grouped(gone, new, lambda path, data: (data, _name(path))):
        for pair in zip(olds, news, strict=False):
            take(*pair)
    for olds, news in _grouped(gone, new, lambda _, data: data):
        for pair in zip(olds, news, strict=False):
            take(*pair)
    few = len(gone) * len(new) <= _MOST_PAIRS
    groups = _grouped(gone, new, lambda path, _: None if few else _name(path))
    for _, _, old_path, path in sorted(it for olds, news in groups for it in _alike(olds, news, gone, new)):
        take(old_path, path)
    return found


def _grouped(
    gone: Mapping[str, bytes], new: Mapping[str, bytes], key: Callable[[str, bytes], Hashable]
) -> list[tuple[list[str], list[str]]]:
    groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((gone, new)):
        for path in sorted(files):
            groups[key(path, files[path])][side].append(path)
    return [(olds, news) for olds, news in groups.values() if olds and news]


def _alike(
    olds: list[str], news: list[str], gone: Mapping[str, bytes], new: Mapping[str, bytes]
) -> Iterator[tuple[float, bool, str, str]]:
    """In a form that sorts the best pair first."""
    if len(olds) * len(news) > _MOST_PAIRS:
        return
    old_pieces = {path: Counter(_PIECE.findall(gone[path])) for path in olds}
    new_pieces = {path: Counter(_PIECE.findall(new[path])) for path in news}
    for old_path, path in track(product(olds, news)):
        smaller, larger = sorted((len(gone[old_path]), len(new[path])))
        if smaller >= larger * _LEAST_SHARED:
            left, right = old_pieces[old_path], new_pieces[path]
            shared = sum(len(piece) * min(left[piece], right[piece]) for piece in left.keys() & right.keys())
            if shared >= larger * _LEAST_SHARED:
                yield -shared / larger, _name(old_path) != _name(path), old_path, path


def _name(path: str) -> str:
    return path.rpartition("/")[2]
