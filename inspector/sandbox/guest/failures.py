"""An exception, as one sentence for the user: what happened, where in their code, and what to do."""

import os
import sys
import traceback

from .channel import GuestError, Message
from .language import tr

_IDENTITY = ("user", "identity", "assistant_id")


def describe(error: BaseException, sentence: str, start: Message) -> Message:
    """`sentence` has a place for the exception, and one for the advice."""
    if isinstance(error, GuestError):
        cause = error.__cause__
        return {"message": str(error), "details": "".join(traceback.format_exception(cause)) if cause else ""}
    first_line = str(error).strip().partition("\n")[0][:300]
    said = f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__
    report = traceback.TracebackException.from_exception(error)
    if own := [frame for frame in report.stack if _is_own(frame.filename, start)]:
        said = tr("{0}, at line {1} of {2}").format(said, own[-1].lineno, os.path.basename(own[-1].filename))
        del report.stack[: report.stack.index(own[0])]  # How the sandbox got there is of no use to them.
    return {
        "message": sentence.format(said, _advice(error, start)),
        "details": "".join(report.format()),
    }


def _advice(error: BaseException, start: Message) -> str:
    if isinstance(error, MemoryError):
        return tr("; it may use {0} MB, so raise that limit if it needs more").format(start["memory_mb"])
    if isinstance(error, KeyError) and error.args and str(error.args[0]).isupper():
        advice = tr(
            "; the sandbox's environment is clean, so allow {0} if the agent needs it (the Agent tab, or --env)"
        )
        return advice.format(error.args[0])
    if isinstance(error, AttributeError) and error.obj is None and error.name in _IDENTITY:
        return tr(
            "; if it reads the server's identity, give the run a user and an assistant id"
            " (Run as, or --user and --assistant-id)"
        )
    if isinstance(error, AttributeError) and error.obj is None and str(error.name).endswith("_id"):
        return tr("; if it reads the run's context, set {0} there").format(error.name)
    if isinstance(error, ModuleNotFoundError):
        return tr("; choose another interpreter if {0} isn't the project's").format(sys.executable)
    return ""


def _is_own(file: str, start: Message) -> bool:
    project = tuple(start["agent"]["import_paths"]) if start["agent"] else ()
    return file.startswith(project) and "site-packages" not in file and not file.startswith(os.path.dirname(__file__))
