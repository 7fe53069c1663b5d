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
    if frame := _own_frame(error, start):
        said = tr("{0}, at line {1} of {2}").format(said, frame.lineno, os.path.basename(frame.filename))
    return {
        "message": sentence.format(said, _advice(error, start)),
        "details": "".join(traceback.format_exception(error)),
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


def _own_frame(error: BaseException, start: Message) -> traceback.FrameSummary | None:
    """The last line of the project's own code on the way to the error."""
    project = tuple(start["agent"]["import_paths"]) if start["agent"] else ()
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        is_library = "site-packages" in frame.filename or frame.filename.startswith(os.path.dirname(__file__))
        if frame.filename.startswith(project) and not is_library:
            return frame
    return None
