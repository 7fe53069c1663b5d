"""An entry's facts, beside the value that the Store holds for it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from inspector.model.content import Content, Text
from inspector.model.text import one_line
from inspector.ui.viewer.views import CodeView
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface


class DetailsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.value = CodeView(self.tr("Stored value"))
        self._facts: list[tuple[Label, Label]] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.setColumnStretch(1, 1)
        heading = row(Label(self.tr("STORED VALUE"), "section"), margins=(14, 12, 0, 4))
        self._stored = surface(column(heading, (self.value, 1), spacing=0), "base")
        facts = scrolling(surface(column(self._grid, STRETCH, margins=(14, 12)), "base", "right"))
        self.setLayout(row((facts, 1), (self._stored, 1), spacing=0))
        self.setFocusProxy(facts)

    def show_content(self, content: Content, *, keep_place: bool) -> None:
        about = content.about
        facts = [*about.facts, *([(self.tr("Version"), about.note)] if about.note and not about.facts else [])]
        facts += [(self.tr("Problem"), about.problem)] if about.problem else []
        while len(self._facts) < len(facts):
            labels = Label(look="small", tone="faint"), ElidedLabel(look="mono", middle=True)
            labels[1].setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            for number, label in enumerate(labels):
                self._grid.addWidget(label, len(self._facts), number)
            self._facts.append(labels)
        for number, (name, value) in enumerate(self._facts):
            fact = facts[number] if number < len(facts) else ("", "")
            name.setText(fact[0])
            value.setText(one_line(fact[1], 500))
            name.setVisible(number < len(facts))
            value.setVisible(number < len(facts))
        self._stored.setVisible(content.text is not None)
        self.value.show_text(content.text or Text(), keep_place=keep_place)
