"""Runs a hook just after a module is imported, so that a program loads nothing that it wouldn't load by itself."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

Hook = Callable[[Any], object]


def after_import(hooks: Mapping[str, Hook]) -> None:
    sys.meta_path.insert(0, _Finder(hooks))
    for name in hooks.keys() & sys.modules.keys():
        hooks[name](sys.modules[name])


class _Finder:
    def __init__(self, hooks: Mapping[str, Hook]) -> None:
        self._hooks = hooks

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self._hooks:
            return None
        others = (it for it in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(it, "find_spec"))
        spec: Any = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader, self._hooks[name])
        return spec


class _Loader:
    def __init__(self, loader: Any, hook: Hook) -> None:
        self._loader, self._hook = loader, hook

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._hook(module)
