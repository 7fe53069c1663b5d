"""Which of an item's vectors still stand for a text of its edited value."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from inspector.model.field_paths import named_texts, path_steps
from inspector.model.store import Item
from inspector.sources.writable.protocols import WritableStore

# Where a path gives several texts, the Store names their vectors `path.0`, `path.1` and so on.
_NUMBERED = re.compile(r"(.+)\.\d+", re.DOTALL)


def kept_vectors(target: WritableStore, names: Iterable[object], item: Item | None, new: Any) -> dict[str, str]:
    """Maps the name of each vector whose text is unchanged to its name in `new`: a text may have moved in a list."""
    if item is None or not isinstance(item.value, dict):
        return {}
    held = {name for name in names if isinstance(name, str)}
    paths = held | {numbered[1] for name in held if (numbered := _NUMBERED.fullmatch(name))}
    # `*.0` may be a path of its own, or the first text of `*`. A vector stays only if both readings agree.
    readings: dict[str, set[str | None]] = defaultdict(set)
    for path in paths:
        before, after = named_texts(item.value, path), named_texts(new, path)
        if target.json_limits.reorders_fields and "*" in path_steps(path) and len(before) > 1:
            # The fields were numbered in an order that the Store has lost, so one changed text puts all in doubt.
            matched = {name: name for name in before} if sorted(before.values()) == sorted(after.values()) else {}
        else:
            matched = _matched({name: text for name, text in before.items() if name in held}, after)
        for name in held & before.keys():
            readings[name].add(matched.get(name))
    kept = {name: to for name, (to, *others) in readings.items() if to is not None and not others}
    takers = Counter(kept.values())
    return {name: to for name, to in kept.items() if to == name or takers[to] == 1}


def none_kept(_names: Iterable[object]) -> dict[str, str]:
    return {}


def _matched(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    matched = {name: name for name, text in before.items() if after.get(name) == text}
    vacant = defaultdict(list)
    for name, text in after.items():
        if name not in matched:
            vacant[text].append(name)
    for name, text in before.items():
        if name not in matched and vacant[text]:
            matched[name] = vacant[text].pop(0)
    return matched
