"""The guest's life: limits, hooks, self-test, the agent, then the host's commands."""

import os
import sys
import traceback
from contextlib import suppress

from .channel import GuestError, Message, host

_IDENTITY = ("user", "identity", "assistant_id")


def main() -> None:
    host.open()
    start = host.commands.get()
    doing = "The sandbox's hooks don't fit these library releases, so the run was refused"
    try:
        _limit_memory(start["memory_mb"])
        from .driver import Driver
        from .hooks import install

        driver = Driver(start, install(start))
        doing = "The agent failed to load"
        driver.load()
    except BaseException as error:
        _report("fatal", doing, error, start)
        os._exit(1)
    while True:
        command = host.commands.get()
        try:
            driver.obey(command)
        except BaseException as error:
            _report("crashed", "The agent failed", error, start)


def _limit_memory(megabytes: int) -> None:
    if sys.platform != "win32":
        import resource

        # macOS refuses this limit.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _report(kind: str, doing: str, error: BaseException, start: Message) -> None:
    if isinstance(error, GuestError):
        cause = error.__cause__
        host.send(kind, message=str(error), details="".join(traceback.format_exception(cause)) if cause else "")
        return
    first_line = str(error).strip().partition("\n")[0][:300]
    said = f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__
    if place := _own_line(error, start):
        said = f"{said}, at {place}"
    advice = ""
    if isinstance(error, MemoryError):
        advice = f"; it may use {start['memory_mb']} MB, so raise that limit if it needs more"
    elif isinstance(error, KeyError) and error.args and str(error.args[0]).isupper():
        advice = f"; the sandbox's environment is clean, so allow {error.args[0]} if the agent needs it"
    elif isinstance(error, AttributeError) and error.obj is None and error.name in _IDENTITY:
        advice = "; if it reads the server's identity, give the run a user and an assistant id (--user, --assistant-id)"
    elif isinstance(error, AttributeError) and error.obj is None and str(error.name).endswith("_id"):
        advice = f"; if it reads the run's context, set {error.name} there"
    elif isinstance(error, ModuleNotFoundError):
        advice = f"; choose another interpreter if {sys.executable} isn't the project's"
    host.send(kind, message=f"{doing} ({said}){advice}.", details="".join(traceback.format_exception(error)))


def _own_line(error: BaseException, start: Message) -> str | None:
    """The last line of the project's own code on the way to the error."""
    project = tuple(start["agent"]["import_paths"]) if start["agent"] else ()
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        is_library = "site-packages" in frame.filename or frame.filename.startswith(os.path.dirname(__file__))
        if frame.filename.startswith(project) and not is_library:
            return f"line {frame.lineno} of {os.path.basename(frame.filename)}"
    return None
