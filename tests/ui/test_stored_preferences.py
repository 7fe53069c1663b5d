"""The window's preferences of format version 1."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtGui import QAction

from inspector.settings.folders import config_folder
from inspector.ui.language import choose_language, chosen_language
from inspector.ui.preferences import preferences, restore_layout, saved_scheme


@pytest.fixture
def saved_language(inspector_home):
    config_folder().mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "stored" / "1" / "window.ini", config_folder())
    language = chosen_language()
    choose_language("en")  # A window would install it for the rest of the process.
    return language


def test_the_window_takes_them_up(saved_language, window):
    restore_layout(window.main)
    assert (saved_scheme(), saved_language) == ("dark", "zh_CN")
    assert window.main.tabs.currentWidget() is window.main.panels["steps"]
    assert [it.isChecked() for it in window.main.findChildren(QAction) if "unified" in it.text().lower()] == [True]
    is_like_the_saved_screen = window.main.screen().geometry().width() == 800  # On another, Qt refuses.
    assert window.main.restoreGeometry(preferences().value("geometry")) or not is_like_the_saved_screen
