"""Opens clean-up's dialogs. Each is imported when it is first wanted, which keeps the window's start quick."""

from inspector.model.address import StoreAddress
from inspector.model.cleanup import Selection
from inspector.ui.shell import Shell


def preview_deletion(shell: Shell, selection: Selection) -> None:
    from inspector.ui.cleanup.delete_dialog import DeleteDialog

    DeleteDialog(shell, selection).present()


def put_back(shell: Shell, address: StoreAddress, data: bytes) -> None:
    from inspector.ui.cleanup.edit_dialog import EditDialog

    EditDialog(shell, "put back", address, data).present()
