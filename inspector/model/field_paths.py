"""The paths by which a LangGraph index names the texts to embed: `$`, `a.b`, `a[0]`, `a[*].b`, `a.*` and `{a,b.c}`."""

import json
import re
from typing import Any

_STEP = re.compile(r"\[[^\]]*\]?|\{[^}]*\}?|[^.\[{]+")


def path_steps(path: str) -> list[str]:
    return _STEP.findall(path)


def texts_at(value: Any, path: str) -> list[str]:
    """The texts that a Store embeds for this path, in its order."""
    found = [value]
    for step in path_steps(path) if path != "$" else ():
        found = [child for parent in found for child in _children(parent, step)]
        if step.startswith("{"):  # The library reads nothing after a choice of fields.
            break
    return [_text(part) for part in found if part is not None]


def named_texts(value: Any, path: str) -> dict[str, str]:
    """The same texts, by the names of their vectors. Where there are several, those are `path.0`, `path.1`."""
    texts = texts_at(value, path)
    return {f"{path}.{number}" if len(texts) > 1 else path: text for number, text in enumerate(texts)}


def path_of(name: str) -> str:
    """The path that a vector of this name was made for. Only one with a wildcard or a choice gives several texts."""
    numbered = re.fullmatch(r"(.*[*{].*)\.\d+", name, re.DOTALL)
    return numbered[1] if numbered else name


def _children(parent: Any, step: str) -> list[Any]:
    if isinstance(parent, list):
        if step in ("*", "[*]"):
            return parent
        index = re.fullmatch(r"\[\s*([-+]?\d{1,18})\s*\]", step)
        return [parent[int(index[1])]] if index and -len(parent) <= int(index[1]) < len(parent) else []
    if not isinstance(parent, dict) or step.startswith("["):
        return []
    if step.startswith("{"):
        return [_field(parent, steps) for name in step[1:-1].split(",") if (steps := path_steps(name.strip()))]
    return [*parent.values()] if step == "*" else [parent.get(step)]


def _field(value: Any, names: list[str]) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _text(part: Any) -> str:
    return json.dumps(part, sort_keys=True, ensure_ascii=False) if isinstance(part, list | dict) else str(part)
