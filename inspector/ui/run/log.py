"""What the agent printed, and its tracebacks."""

from PySide6.QtWidgets import QPlainTextEdit

from inspector.model.run.events import Failed, Logged, RunEvent
from inspector.model.secrets import mask_address
from inspector.model.text import printable
from inspector.ui.theme import font

_MOST_LINES = 2_000
_MOST_AT_ONCE = 200
_LONGEST_LINE = 500


class RunLog(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Log"))
        self.setPlaceholderText(self.tr("What the agent prints appears here."))
        self.setReadOnly(True)
        self.setFont(font(11, mono=True))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setMaximumBlockCount(_MOST_LINES)

    def add_event(self, event: RunEvent) -> None:
        lines = (
            event.lines
            if isinstance(event, Logged)
            else event.details.splitlines()
            if isinstance(event, Failed)
            else ()
        )
        if lines:
            shown = (mask_address(line[:_LONGEST_LINE]) for line in lines[-_MOST_AT_ONCE:])
            self.appendPlainText(printable("\n".join(shown)))
