"""An exception, as one sentence for the user: what happened, and where in their code. With it go the ways out."""

import os
import traceback

from . import remedies
from .channel import GuestError, Packet
from .language import tr


def describe(error: BaseException, sentence: str, start: Packet) -> Packet:
    """`sentence` has a place for the exception."""
    ways_out = remedies.guess(error, start["memory_mb"])
    # A task group says only that something in it failed.
    inner = next(it for it in remedies.causes(error) if not isinstance(it, BaseExceptionGroup))
    if isinstance(inner, GuestError):
        cause = inner.__cause__
        return ways_out | {
            "message": str(inner),
            "details": "".join(traceback.format_exception(cause)) if cause else "",
        }
    first_line = str(inner).strip().partition("\n")[0][:300]
    said = f"{type(inner).__name__}: {first_line}" if first_line else type(inner).__name__
    report = traceback.TracebackException.from_exception(error)
    frames = [*report.stack, *(traceback.extract_tb(inner.__traceback__) if inner is not error else ())]
    if own := [frame for frame in frames if is_own(frame.filename, start)]:
        said = tr("{0}, at line {1} of {2}").format(said, own[-1].lineno, os.path.basename(own[-1].filename))
        del report.stack[: frames.index(own[0])]  # How the sandbox got there is of no use to them.
    if isinstance(inner, SystemExit | EOFError) and start["agent"] and os.path.isabs(start["agent"]["target"]):
        ways_out["remedies"].append({"kind": "program", "name": ""})
    return ways_out | {"message": sentence.format(said), "details": "".join(report.format())}


def is_own(file: str, start: Packet) -> bool:
    project = tuple(start["agent"]["import_paths"]) if start["agent"] else ()
    return file.startswith(project) and "site-packages" not in file and not file.startswith(os.path.dirname(__file__))
