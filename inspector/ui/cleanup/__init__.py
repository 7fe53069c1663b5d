"""The Clean up page, and everything in the window that changes or exports data.

Other features start here. Each entry point only opens a page or a preview: nothing changes until the user confirms.

    open_cleanup(shell, ("users",))                      # the page, on a namespace
    preview_deletion(shell, Expired(("users",)))         # any `Selection` of inspector.model.cleanup, such as
    preview_deletion(shell, ChosenThreads(("t1",)))      # `WholeNamespace`, `ChosenItems` or `OrphanedVectors()`
    put_back(shell, StoreAddress(namespace, key), data)  # make these bytes the item's contents again
"""

from inspector.ui.cleanup.dialogs import preview_deletion, put_back
from inspector.ui.cleanup.feature import install, open_cleanup

__all__ = ["install", "open_cleanup", "preview_deletion", "put_back"]
