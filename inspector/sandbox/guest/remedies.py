"""Works out what a failed agent lacked. The host checks each guess against what the user has, and words it."""

import os
import re
import shutil
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .channel import GuestError, Packet

_IDENTITY = ("user", "identity", "assistant_id")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")
_CONTEXT_FIELD = re.compile(r"""(?:context|ctx|configurable["']?\]?)(?:\.get\(|\[|\.)["']?(\w+)""")
_KEY = re.compile(r"(?!LANG(SMITH|CHAIN)_)\w+_API_(KEY|TOKEN)")
_MOST = 30

input_fields: set[str] = set()
"""The fields of the loaded graph's input."""
_unset: dict[str, None] = {}
"""The variables that the project's own code asked for in vain."""
_unset_keys: list[str] = []
"""The last API key that anything asked for in vain."""
_not_found: dict[str, None] = {}
"""The programs that couldn't be started."""


class MissingValueError(GuestError):
    """The run's context lacks these fields."""

    def __init__(self, message: str, names: Iterable[str]) -> None:
        super().__init__(message)
        self.names = list(names)


def watch(is_own: Callable[[str], bool]) -> None:
    """Notes what is looked for and isn't there, since the error that follows often doesn't name it."""
    environment: Any = type(os.environ)
    look_up = environment.__getitem__

    def noting(self: Any, name: Any) -> Any:
        try:
            return look_up(self, name)
        except KeyError:
            frames = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
            if is_own(next((file for file in frames if not file.startswith("<frozen")), "")):
                _unset[os.fsdecode(name)] = None
            if _KEY.fullmatch(os.fsdecode(name)):
                _unset_keys[:] = [os.fsdecode(name)]
            raise

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event == "subprocess.Popen" and (program := args[0] or _first_word(args[1])) and not shutil.which(program):
            _not_found[os.fsdecode(program)] = None

    environment.__getitem__ = noting
    sys.addaudithook(audit)


def _first_word(line: Any) -> str:
    """Windows is given a command line, and no program."""
    found = re.match(r'"([^"]*)"|\S*', line) if isinstance(line, str) else None
    return (found[1] or found[0]) if found else ""


def guess(error: BaseException, memory_mb: int) -> Packet:
    found = [it for inner in causes(error) for it in _for(inner)]
    found += (("memory", str(memory_mb)) for inner in causes(error) if isinstance(inner, MemoryError))
    found += (("helper", name) for name in _not_found)
    remedies = [{"kind": kind, "name": name} for kind, name in dict.fromkeys(found)]
    return {"remedies": remedies[:_MOST], "unset": [] if isinstance(error, GuestError) else list(_unset)}


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error, those of its group, and those that it was raised from."""
    waiting, seen = [error], set()
    while waiting:
        if id(inner := waiting.pop(0)) not in seen:
            seen.add(id(inner))
            yield inner
            waiting += inner.exceptions if isinstance(inner, BaseExceptionGroup) else filter(None, [inner.__cause__])


def _for(error: BaseException) -> Iterator[tuple[str, str]]:
    frames = traceback.extract_tb(error.__traceback__)
    line = (frames[-1].line or "") if frames else ""
    key = error.args[0] if isinstance(error, KeyError) and error.args and isinstance(error.args[0], str) else None
    read = _CONTEXT_FIELD.findall(line)
    if isinstance(error, MissingValueError):
        yield from (("context", name) for name in error.names)
    elif isinstance(error, ModuleNotFoundError):
        yield "interpreter", (error.name or "").partition(".")[0]
    elif key and (key in _unset or key.isupper()):
        yield "variable", key
    elif key and (key in input_fields or key in read):
        yield "context", key
    elif isinstance(error, AttributeError) and error.obj is None and error.name in _IDENTITY:
        yield "user", ""
    elif isinstance(error, AttributeError | TypeError) and read and re.search("NoneType|context has no", str(error)):
        yield "context", getattr(error, "name", None) or read[0]
    elif isinstance(error, AttributeError) and (type(error.obj).__name__ == "AttributeDict" or _is_id_of_none(error)):
        yield "context", str(error.name)
    elif any("pydantic_settings" in frame.filename for frame in frames) and hasattr(error, "errors"):
        yield from (("variable", name) for name in _missing_settings(error))
    elif not isinstance(error, GuestError | SyntaxError | NameError | ImportError | AttributeError):
        yield from (("variable", name) for name in _variables_meant(str(error)[:2000]))


def _is_id_of_none(error: AttributeError) -> bool:
    return error.obj is None and str(error.name).endswith("_id")


def _variables_meant(said: str) -> list[str]:
    """Those that a message names or else, where a client only says that it has no key, the one that it looked for."""
    speaks_of_one = re.search(r"environment|\benv\b|must be set|not set|missing|required", said, re.IGNORECASE)
    named = [
        word for word in re.findall(r"\w+", said) if word in _unset or (speaks_of_one and _VARIABLE.fullmatch(word))
    ]
    wanted = named or (_unset_keys if re.search(r"api[ _]?(key|token)", said, re.IGNORECASE) else [])
    present = set(os.environ)
    return [name for name in wanted if name not in present]


def _missing_settings(error: Any) -> Iterator[str]:
    held = (frame.f_locals.values() for frame, _ in traceback.walk_tb(error.__traceback__))
    settings = next((it for values in held for it in values if type(it).__name__ == error.title), None)
    prefix = getattr(type(settings), "model_config", {}).get("env_prefix", "")
    fields = getattr(type(settings), "model_fields", {})
    for name in (str(problem["loc"][0]) for problem in error.errors() if problem["type"] == "missing"):
        yield (prefix + name if name in fields else name).upper()
