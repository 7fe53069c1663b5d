"""Imports the user's module from its unchanged source."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

from .channel import GuestError, Packet
from .language import tr


def import_target(agent: Packet) -> ModuleType:
    sys.path[:0] = agent["import_paths"]
    target = agent["target"]
    sys.argv = [target]
    return _import_file(Path(target)) if os.path.isabs(target) else importlib.import_module(target)


def _import_file(file: Path) -> ModuleType:
    """By its package's name where it has one, since running the file would break its relative imports."""
    top = file.parent
    while (top / "__init__.py").exists() and top != top.parent:
        top = top.parent
    if top == file.parent:
        # A folder with no __init__.py is still a package, if it is below an import path.
        above = (Path(path) for path in sys.path if path and file.is_relative_to(path))
        top = max(above, key=lambda path: len(path.parts), default=top)
    sys.path += [str(folder) for folder in (top, file.parent) if str(folder) not in sys.path]
    parts = [part for part in file.relative_to(top).with_suffix("").parts if part != "__init__"]
    if all(part.isidentifier() for part in parts) and parts[0] not in sys.modules:
        return importlib.import_module(".".join(parts))
    spec = importlib.util.spec_from_file_location("_sandboxed_agent", file)
    if spec is None or spec.loader is None:
        raise GuestError(tr("{0} is not a Python file; name the file that defines the agent.").format(file.name))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
