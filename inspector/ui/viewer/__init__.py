"""The viewer, which shows the subject. `views` has the code view and the diff view, for other panels to embed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspector.ui.shell import Shell


def install(shell: "Shell") -> None:
    from inspector.ui.viewer.feature import ViewerFeature  # A worker imports `decoding`, and needs no widgets.

    ViewerFeature(shell)
