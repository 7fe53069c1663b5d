"""The editors that the Run panel's forms share."""

import json
from typing import Any

from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from inspector.ui.theme import font


def text_box(name: str, height: int = 52, *, mono: bool = True) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setProperty("look", "input")
    box.setAccessibleName(name)
    box.setPlaceholderText(name)
    box.setTabChangesFocus(True)
    box.setFont(font(12, mono=mono))
    box.setFixedHeight(height)
    return box


def typed_text(box: QPlainTextEdit) -> str:
    """`toPlainText` would turn non-breaking spaces into plain ones."""
    return box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")


def choice(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(9)
    box.setMaxVisibleItems(20)
    return box


def json_object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
