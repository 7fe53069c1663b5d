"""What the agent printed, and its tracebacks."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit

from inspector.model.run.events import Failed, Logged, RunEvent
from inspector.model.secrets import mask_address
from inspector.model.text import printable
from inspector.ui.run.session import RunSession
from inspector.ui.theme import font

_MOST_LINES = 2_000
_MOST_AT_ONCE = 200
_LONGEST_LINE = 500


class RunLog(QPlainTextEdit):
    def __init__(self, session: RunSession) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Log"))
        self.setPlaceholderText(self.tr("What the agent prints appears here."))
        self.setReadOnly(True)
        self.setFont(font(11, mono=True))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setMaximumBlockCount(_MOST_LINES)
        session.began.connect(self.clear)
        session.happened.connect(self._take)

    def _take(self, event: RunEvent) -> None:
        if isinstance(event, Logged):
            self._add(event.lines)
        elif isinstance(event, Failed) and event.details:
            self._add(event.details.splitlines())

    def _add(self, lines: Sequence[str]) -> None:
        shown = (mask_address(line[:_LONGEST_LINE]) for line in lines[-_MOST_AT_ONCE:])
        self.appendPlainText(printable("\n".join(shown)))
