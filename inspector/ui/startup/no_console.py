"""Showing a command's failure where there is no terminal to print it on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox


def show_failure(text: str) -> None:
    application = QApplication.instance() or QApplication(["memory-inspector"])
    box = QMessageBox(QMessageBox.Icon.Critical, "Memory Inspector", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.finished.connect(application.quit)
    box.show()
    application.exec()
