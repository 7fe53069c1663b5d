"""Faults in the inspector itself, as opposed to bad input."""

import sys
import traceback

from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.model.secrets import mask_address
from inspector.model.text import one_line, printable


class FaultError(InspectorError):
    """An exception that nothing expected."""


def report_fault(error: BaseException) -> FaultError:
    """Log the traceback, with passwords masked, and give the sentence to show."""
    print(printable(mask_address("".join(traceback.format_exception(error)))), file=sys.stderr)
    said = one_line(mask_address(f"{type(error).__name__}: {error}"))
    return FaultError(
        tr("The inspector hit a fault of its own ({0}); the terminal has the details to report.").format(said)
    )
