"""The Clean up page, and everything in the window that changes or exports data.

Other features start here. Each entry point only opens a page or a preview: nothing changes until the user confirms.

    open_cleanup(shell, ("users",))                      # the page, on a namespace
    preview_deletion(shell, Expired(("users",)))         # any `Selection` of inspector.model.cleanup, such as
    preview_deletion(shell, ChosenThreads(("t1",)))      # `WholeNamespace`, `ChosenItems` or `OrphanedVectors()`
    put_back(shell, StoreAddress(namespace, key), data)  # make these bytes the item's contents again
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspector.model.address import StoreAddress
    from inspector.model.cleanup import Selection
    from inspector.model.store import Namespace
    from inspector.ui.shell import Shell

PAGE = "cleanup"


def install(shell: "Shell") -> None:
    from inspector.ui.cleanup.feature import CleanupFeature

    CleanupFeature(shell)


def open_cleanup(shell: "Shell", namespace: "Namespace" = ()) -> None:
    from inspector.ui.cleanup.page import CleanupPage

    page = shell.window.show_panel(PAGE)
    assert isinstance(page, CleanupPage)
    page.overview.go_to(namespace)


def preview_deletion(shell: "Shell", selection: "Selection") -> None:
    from inspector.ui.cleanup.delete_dialog import DeleteDialog

    DeleteDialog(shell, selection).present()


def put_back(shell: "Shell", address: "StoreAddress", data: bytes) -> None:
    from inspector.ui.cleanup.edit_dialog import EditDialog

    EditDialog(shell, "put back", address, data).present()
