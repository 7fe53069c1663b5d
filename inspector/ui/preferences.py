"""What the window remembers about itself between runs."""

from PySide6.QtCore import QByteArray, QMargins, QSettings, Qt
from PySide6.QtGui import QGuiApplication

from inspector.settings.folders import config_folder
from inspector.ui.theme import Scheme
from inspector.ui.widgets.layout import Splitter
from inspector.ui.window import THREADS, MainWindow

_VERSION = 1
_TITLE_BAR = QMargins(0, 40, 0, 0)  # Its real height is known only once the window shows.


def preferences() -> QSettings:
    """Losing these loses no work, so one that can't be read is simply ignored."""
    return QSettings(str(config_folder() / "window.ini"), QSettings.Format.IniFormat)


def saved_scheme() -> Scheme | None:
    scheme = preferences().value("theme")
    return "light" if scheme == "light" else "dark" if scheme == "dark" else None


def restore_geometry(window: MainWindow) -> None:
    if isinstance(geometry := preferences().value("geometry"), QByteArray) and window.restoreGeometry(geometry):
        return
    room = window.screen().availableSize().shrunkBy(_TITLE_BAR)
    if window.size().boundedTo(room) != window.size() and QGuiApplication.platformName() != "offscreen":
        window.resize(window.size().boundedTo(room))
        window.setWindowState(Qt.WindowState.WindowMaximized)


def restore_layout(window: MainWindow) -> None:
    saved = preferences()
    for key in saved.allKeys():
        if key.startswith("splitters/"):
            window.setProperty(key, saved.value(key))
    for splitter in window.findChildren(Splitter):
        if splitter.was_shown:
            splitter.recall()
    if (tab := window.panels.get(str(saved.value("tab")))) is not None:
        window.tabs.setCurrentWidget(tab)


def save_layout(window: MainWindow, scheme: Scheme | None) -> None:
    window.maximiser.restore()
    window.show_panel(THREADS)  # The next start shows this sidebar, so its width is the one to keep.
    saved = preferences()
    saved.setValue("version", _VERSION)
    saved.setValue("theme", scheme or "system")
    saved.setValue("geometry", window.saveGeometry())
    current = window.tabs.currentWidget()
    saved.setValue("tab", next((name for name, panel in window.panels.items() if panel is current), ""))
    for splitter in window.findChildren(Splitter):
        if splitter.objectName() and splitter.was_shown:
            saved.setValue(splitter.setting, splitter.to_remember())
