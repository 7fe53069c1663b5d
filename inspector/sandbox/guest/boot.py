"""The guest's entry. It loads this folder as a package, so nothing is installed into the agent's environment."""

import importlib
import importlib.util
import os
import sys

_PACKAGE = "_memory_inspector_guest"


def boot() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    spec = importlib.util.spec_from_file_location(_PACKAGE, os.path.join(folder, "__init__.py"))
    assert spec is not None
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{_PACKAGE}.main").main()


if __name__ == "__main__":
    boot()
