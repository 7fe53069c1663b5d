"""Exporting and erasing all of a user's data, from the People page."""

from functools import partial

from PySide6.QtCore import QCoreApplication

from inspector.model.cleanup import OfUser
from inspector.ui.cleanup.dialogs import export_items
from inspector.ui.shell import PersonAction, Shell


def install(shell: Shell) -> None:
    export, erase = QCoreApplication.translate("erasing", "Export…"), QCoreApplication.translate("erasing", "Erase…")
    shell.person_actions.append(PersonAction(export, "export", lambda user: export_items(shell, OfUser(user))))
    shell.person_actions.append(PersonAction(erase, "trash", partial(erase_user, shell)))


def erase_user(shell: Shell, user: str) -> None:
    from inspector.ui.erasing.dialog import EraseDialog

    EraseDialog(shell, user).present()
