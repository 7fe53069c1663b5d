"""The viewer's top line: what is shown, and the ways to show it."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from inspector.model.content import About
from inspector.model.diff import LineCounts
from inspector.model.text import size_text, visible_name
from inspector.ui.widgets.controls import Segments, action_tip, icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label, tooltip
from inspector.ui.widgets.layout import row, surface
from inspector.ui.words import place_name

_BUTTONS = {"structure": "brackets-curly", "swap": "arrows-left-right", "previous": "caret-up", "next": "caret-down"}
_ROOM_FOR_BUTTONS = 740


class ViewerHeader(QFrame):
    def __init__(self, titles: Mapping[str, str], actions: Mapping[str, QAction], menu: QMenu) -> None:
        super().__init__()
        self.setProperty("surface", "panel")
        self.setProperty("edge", "bottom")
        self.place = Label(look="chip")
        self.path = ElidedLabel(look="mono", middle=True)
        self.added, self.removed = Label(look="strong", tone="good"), Label(look="strong", tone="bad")
        self.flag = Label(look="chip")
        self.note = ElidedLabel(look="small", tone="faint")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.modes = Segments(titles)
        for name, segment in self.modes.buttons.items():
            segment.setToolTip(action_tip(actions[name]))
            segment.setEnabled(actions[name].isEnabled())
            actions[name].enabledChanged.connect(segment.setEnabled)
        steps = row(spacing=0)
        self._steps = surface(steps)
        for name, icon_name in _BUTTONS.items():
            action = actions[name]
            step = icon_button(icon_name, action.text(), action.trigger)
            step.setToolTip(action_tip(action))
            step.setVisible(False)
            action.enabledChanged.connect(step.setVisible)
            step.setCheckable(action.isCheckable())
            action.toggled.connect(step.setChecked)
            steps.addWidget(step)
        self._diff_tip = self.modes.buttons["diff"].toolTip()
        more = icon_button("dots-three-bold", self.tr("More viewer actions"))
        more.setMenu(menu)
        self.setLayout(
            row(
                self.place,
                self.path,
                row(self.added, self.removed, spacing=5),
                self.flag,
                (self.note, 1),
                row(self._steps, self.modes, more, spacing=2),
                margins=(12, 5, 6, 5),
            )
        )
        self.show_title("")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The entry's name matters more than buttons that the menus and keys repeat."""
        self._steps.setVisible(self.width() >= _ROOM_FOR_BUTTONS)

    def show_title(self, title: str) -> None:
        self.path.setText(title)
        self.note.setText("")
        for label in (self.place, self.added, self.removed, self.flag):
            label.hide()

    def explain_diff(self, *, possible: bool) -> None:
        why_not = self.tr("Only a thread keeps earlier versions. For this entry, the History tab rebuilds them.")
        self.modes.buttons["diff"].setToolTip(self._diff_tip if possible else tooltip(why_not))

    def show_about(self, about: About, counts: LineCounts | None = None, *, with_note: bool = True) -> None:
        self.place.setText(place_name(about.place) if about.place else "")
        self.place.set_tone(about.place)
        self.path.setText(visible_name(about.path))
        self.added.setText(f"+{counts.added:,}" if counts else "")
        self.removed.setText(f"−{counts.removed:,}" if counts else "")
        rebuilt = self.tr("rebuilt") if about.rebuilt and with_note else ""
        self.flag.setText(self.tr("expired") if about.expired else rebuilt)
        self.flag.set_tone("bad" if about.expired else "warning")
        size = "" if about.size is None else size_text(about.size)
        self.note.setText(" · ".join(filter(None, (size, about.note))) if with_note else "")
        for label in (self.place, self.added, self.removed, self.flag):
            label.setVisible(bool(label.text()))
