"""What the agent or the program printed, its tracebacks, and the line in which a program is answered."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from inspector.model.run.events import Failed, InputWanted, Logged, Notice, Printed, Refused, RunEvent
from inspector.model.secrets import mask_address
from inspector.model.text import printable
from inspector.ui.run.session import RunSession
from inspector.ui.theme import font
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.layout import column, row, surface

_MOST_LINES = 2_000
_MOST_AT_ONCE = 200
_LONGEST_LINE = 2_000


class RunLog(QWidget):
    def __init__(self, session: RunSession) -> None:
        super().__init__()
        self._session = session
        self._asked = False
        self._text = QPlainTextEdit()
        self._text.setAccessibleName(self.tr("Log"))
        self._text.setPlaceholderText(self.tr("What the agent prints appears here."))
        self._text.setReadOnly(True)
        self._text.setFont(font(11, mono=True))
        self._text.setMaximumBlockCount(_MOST_LINES)
        self._line = field(self.tr("Program input"), self.tr("Type to the program, then Enter"))
        end = button(
            self.tr("End input"),
            lambda: session.send_input(None),
            "flat",
            tip=self.tr("Tell the program that no more input follows"),
        )
        self._input = surface(row((self._line, 1), end, margins=6, spacing=4))
        self.setLayout(column((self._text, 1), self._input, spacing=0))
        self._line.returnPressed.connect(self._send)
        session.began.connect(self._begin)
        session.happened.connect(self._take)
        session.phase_changed.connect(self._offer_input)
        self._begin()
        self._offer_input()

    def _begin(self) -> None:
        self._asked = False
        self._text.clear()
        wrapping = QPlainTextEdit.LineWrapMode
        self._text.setLineWrapMode(wrapping.WidgetWidth if self._session.program else wrapping.NoWrap)

    def _offer_input(self) -> None:
        self._input.setVisible(self._session.program is not None and self._session.phase == "working")

    def _take(self, event: RunEvent) -> None:
        match event:
            case Printed(text):
                self._write(text.replace("\r\n", "\n"))
            case InputWanted():
                self._asked = True
                self._line.setFocus()
            case Logged(lines):
                self._add_lines("\n".join(lines))
            # A program's own traceback is among what it printed.
            case Notice() | Refused() | Failed() if self._session.program:
                self._add_lines(f"» {event.message}\n")
            case Failed() if event.details:
                self._add_lines(event.details)

    def _send(self) -> None:
        # What `input()` didn't ask for may be a password.
        self._write((self._line.text() if self._asked else "") + "\n")
        self._asked = False
        self._session.send_input(self._line.text() + "\n")
        self._line.clear()

    def _add_lines(self, text: str) -> None:
        self._write("\n" * bool(self._text.document().lastBlock().text()) + text)

    def _write(self, text: str) -> None:
        lines = [mask_address(line[:_LONGEST_LINE]) for line in text.split("\n")[-_MOST_AT_ONCE:]]
        if self._text.document().lastBlock().length() > _LONGEST_LINE:
            lines.insert(0, "")
        bar, cursor = self._text.verticalScrollBar(), QTextCursor(self._text.document())
        at_end = bar.value() == bar.maximum()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(printable("\n".join(lines)))
        if at_end:
            bar.setValue(bar.maximum())
