"""The viewer's top line: what is shown, and the ways to show it."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from inspector.model.content import About
from inspector.model.diff import LineCounts
from inspector.model.text import size_text
from inspector.ui.widgets.controls import Segments, icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label, tooltip
from inspector.ui.widgets.layout import row
from inspector.ui.words import place_name


class Header(QFrame):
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
        previous = icon_button("caret-up", actions["previous"].text(), actions["previous"].trigger)
        following = icon_button("caret-down", actions["next"].text(), actions["next"].trigger)
        for name, button in {**self.modes.buttons, "previous": previous, "next": following}.items():
            action = actions[name]
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            button.setToolTip(tooltip(f"{action.text()}  {keys}"))
            button.setEnabled(action.isEnabled())
            action.enabledChanged.connect(button.setEnabled)
        more = icon_button("dots-three-bold", self.tr("More viewer actions"))
        more.setMenu(menu)
        self.setLayout(
            row(
                self.place,
                self.path,
                row(self.added, self.removed, spacing=5),
                self.flag,
                (self.note, 1),
                self.modes,
                row(previous, following, more, spacing=0),
                margins=(12, 5, 6, 5),
            )
        )
        self.show_title("")

    def show_title(self, title: str) -> None:
        self.path.setText(title)
        self.note.setText("")
        for label in (self.place, self.added, self.removed, self.flag):
            label.hide()

    def show_about(self, about: About, counts: LineCounts | None = None, *, with_note: bool = True) -> None:
        self.place.setText(place_name(about.place) if about.place else "")
        self.place.set_tone(about.place)
        self.path.setText(about.path)
        self.added.setText(f"+{counts.added:,}" if counts else "")
        self.removed.setText(f"−{counts.removed:,}" if counts else "")
        rebuilt = self.tr("rebuilt") if about.rebuilt and with_note else ""
        self.flag.setText(self.tr("expired") if about.expired else rebuilt)
        self.flag.set_tone("bad" if about.expired else "warning")
        size = "" if about.size is None else size_text(about.size)
        self.note.setText(" · ".join(filter(None, (size, about.note))) if with_note else "")
        for label in (self.place, self.added, self.removed, self.flag):
            label.setVisible(bool(label.text()))
