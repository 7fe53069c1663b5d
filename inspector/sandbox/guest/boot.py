"""The guest's entry. It loads this folder as a package, so nothing is installed into the agent's environment."""

import gc
import importlib
import importlib.machinery
import importlib.util
import os
import sys
from typing import Any

_PACKAGE = "_memory_inspector_guest"


def _reuse_installed_bytecode() -> None:
    """With a cache prefix, Python overlooks the bytecode that pip left, and a first run would compile it all again."""
    loader: Any = importlib.machinery.SourceFileLoader
    read, prefix = loader.get_data, sys.pycache_prefix

    def get_data(self: Any, path: str) -> Any:
        if prefix and path.startswith(prefix) and path.endswith(".pyc") and not os.path.exists(path):
            return read(self, os.path.join(os.path.dirname(self.path), "__pycache__", os.path.basename(path)))
        return read(self, path)

    loader.get_data = get_data


def load(module: str) -> Any:
    _reuse_installed_bytecode()
    folder = os.path.dirname(os.path.abspath(__file__))
    spec = importlib.util.spec_from_file_location(_PACKAGE, os.path.join(folder, "__init__.py"))
    assert spec is not None
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_PACKAGE}.{module}")


if __name__ == "__main__":
    # Importing the libraries makes millions of lasting objects, which the collector would go over again and again.
    gc.set_threshold(200_000)
    load(sys.argv[1] if sys.argv[1:] else "main").main()
