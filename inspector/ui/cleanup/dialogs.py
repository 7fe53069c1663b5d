"""Opens clean-up's dialogs. Each is imported when it is first wanted, which keeps the window's start quick."""

from typing import TYPE_CHECKING

from inspector.model.address import StoreAddress
from inspector.model.cleanup import ItemSelection, Selection
from inspector.ui.shell import Shell

if TYPE_CHECKING:
    from inspector.model.export import Exportable
    from inspector.ui.cleanup.edit_dialog import Purpose


def preview_deletion(shell: Shell, selection: Selection) -> None:
    from inspector.ui.cleanup.delete_dialog import DeleteDialog

    DeleteDialog(shell, selection).present()


def put_back(shell: Shell, address: StoreAddress, data: bytes) -> None:
    from inspector.ui.cleanup.edit_dialog import EditDialog

    EditDialog(shell, "put back", address, data).present()


def preview_ttl(shell: Shell, selection: ItemSelection) -> None:
    from inspector.ui.cleanup.ttl_dialog import TtlDialog

    TtlDialog(shell, selection).present()


def edit_item(shell: Shell, purpose: "Purpose", address: StoreAddress) -> None:
    from inspector.ui.cleanup.edit_dialog import EditDialog

    EditDialog(shell, purpose, address).present()


def export_items(shell: Shell, what: "Exportable") -> None:
    from inspector.ui.cleanup.export_dialog import ExportDialog

    ExportDialog(shell, what).present()
