"""The viewer's place in the window, and its menu entries."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from inspector.ui.preferences import preferences
from inspector.ui.shell import Shell
from inspector.ui.widgets.notices import Placeholder

if TYPE_CHECKING:
    from collections.abc import Callable

    from PySide6.QtGui import QAction

    from inspector.ui.viewer.panel import Viewer
    from inspector.ui.window import MenuName

_LAYOUT = "viewer/diff"


class ViewerFeature(QObject):
    """The viewer itself is made when there is first something to show."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._viewer: Viewer | None = None
        shell.made_ahead.append(self._made)
        self._empty = Placeholder(QWidget())
        hint = self.tr("Pick a file or item to read it, or a step or turn to see what it changed.")
        self._empty.show_notice(self.tr("Nothing selected"), hint, "file-text")
        shell.window.viewer_slot.addWidget(self._empty)
        self.actions: dict[str, QAction] = {}
        self._add_actions()
        shell.state.subject.changed.connect(self._follow)

    def _add_actions(self) -> None:
        window = self._shell.window
        self.titles = {
            "source": self.tr("Source"),
            "preview": self.tr("Preview"),
            "diff": self.tr("Diff"),
            "details": self.tr("Details"),
            **{key: title for key, (title, _) in self._shell.viewer_modes.items()},
        }
        for menu in ("file", "view", "go"):
            window.menus[menu].addSeparator()
        for number, (mode, title) in enumerate(self.titles.items(), 1):
            self._add(mode, "view", title, partial(_choose, mode), f"Ctrl+Shift+{number}")
        self._add("unified", "view", self.tr("Unified diff"), lambda it: it.options_changed(), "Ctrl+Shift+U")
        self._add("whole", "view", self.tr("Show unchanged lines"), lambda it: it.options_changed())
        self._add("hex", "view", self.tr("Show as hex"), lambda it: it.choose("source"))
        self._add("structure", "view", self.tr("Compare JSON by structure"), lambda it: it.switch_structure())
        self._add("swap", "view", self.tr("Swap before and after"), lambda it: it.swap(), "Ctrl+Shift+X")
        for option in ("unified", "whole", "hex", "structure"):
            self.actions[option].setCheckable(True)
        self.actions["unified"].setChecked(preferences().value(_LAYOUT) == "unified")
        self.actions["unified"].toggled.connect(
            lambda on: preferences().setValue(_LAYOUT, "unified" if on else "split")
        )
        self._add("save", "file", self.tr("Save contents as…"), lambda it: it.save(), "Ctrl+S")
        self._add("save_before", "file", self.tr("Save the earlier version as…"), lambda it: it.save(earlier=True))
        self._add("copy", "file", self.tr("Copy contents"), lambda it: it.copy(), "Ctrl+Shift+C")
        self._add("copy_path", "file", self.tr("Copy path"), lambda it: it.copy_path())
        self._add("copy_patch", "file", self.tr("Copy as a patch"), lambda it: it.copy_patch())
        self._add("save_patch", "file", self.tr("Save as a patch…"), lambda it: it.save_patch())
        self._add("line", "go", self.tr("Go to line…"), lambda it: it.begin_find(for_line=True), "Ctrl+G")
        self._add("next", "go", self.tr("Next change"), lambda it: it.step_change(1), "F7")
        self._add("previous", "go", self.tr("Previous change"), lambda it: it.step_change(-1), "Shift+F7")
        self.actions["find"] = window.add_action("go", self.tr("Find in text…"), self._find, "Ctrl+F")

    def _add(
        self, name: str, menu: "MenuName", text: str, act: "Callable[[Viewer], object]", shortcut: str | None = None
    ) -> None:
        action = self._shell.window.add_action(
            menu, text, lambda: self._shell.state.subject.value and act(self._made()), shortcut
        )
        action.setEnabled(False)
        self.actions[name] = action

    def _find(self) -> None:
        """In whichever code or diff view has the focus, and otherwise in the viewer."""
        from inspector.ui.viewer.views import TextView

        focused = QApplication.focusWidget()
        while focused and not isinstance(focused, TextView):
            focused = focused.parentWidget()
        if focused:
            cast(TextView, focused).begin_find()
        elif self._viewer and self._viewer.isVisible():
            self._viewer.begin_find()

    def _made(self) -> "Viewer":
        if self._viewer is None:
            from inspector.ui.viewer.panel import Viewer

            self._viewer = Viewer(self._shell, self.titles, self.actions)
            self._viewer.hide()
            self._shell.window.viewer_slot.addWidget(self._viewer)
        return self._viewer

    def _follow(self) -> None:
        has_subject = self._shell.state.subject.value is not None
        if has_subject:
            self._made()
        self._empty.setVisible(not has_subject)
        if self._viewer:
            self._viewer.follow()
            self._viewer.setVisible(has_subject)


def _choose(mode: str, viewer: "Viewer") -> None:
    viewer.choose(mode, focus=True)
