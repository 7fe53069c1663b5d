"""Sharing the room: empty panes fold, and in a low window the viewer waits until it has something to show."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, Qt, QTimer

from inspector.ui.panes.folding import FOLDED_WIDTH
from inspector.ui.panes.pane import Pane
from inspector.ui.shell import Shell
from inspector.ui.widgets.layout import Splitter

_LOW_WINDOW = 800


class PaneRow(Splitter):
    def __init__(self, shell: Shell, panes: Sequence[Pane]) -> None:
        super().__init__("panes", Qt.Orientation.Horizontal)
        self._shell, self._panes = shell, panes
        self._shares = [1.0] * len(panes)  # as if none were folded
        self._folded = [False] * len(panes)
        for pane in panes:
            self.addWidget(pane)
            pane.emptiness_changed.connect(self._fold_the_empty)
        self.splitterMoved.connect(self._note_shares)
        shell.window.maximiser.changed.connect(self._fold_the_empty)
        for signal in (shell.window.maximiser.changed, shell.window.resized, shell.state.subject.changed):
            signal.connect(self._place_viewer)
        self._place_viewer()
        self._fold(self._folded)

    def recall(self) -> None:
        folded = self._folded
        self._fold([False] * len(folded))
        super().recall()
        self._note_shares()
        self._fold(folded)

    def to_remember(self) -> QByteArray:
        self._note_shares()
        folded = self._folded
        self._fold([False] * len(folded))
        state = super().to_remember()
        self._fold(folded)
        return state

    def _fold_the_empty(self) -> None:
        """If all are empty, each says why."""
        empty = [pane.is_empty and pane is not self._shell.window.maximiser.part for pane in self._panes]
        self._fold([is_empty and not all(empty) for is_empty in empty], only_if_changed=True)

    def _fold(self, folded: list[bool], *, only_if_changed: bool = False) -> None:
        is_same, self._folded = folded == self._folded, folded
        for pane, is_folded in zip(self._panes, folded, strict=True):
            pane.set_folded(is_folded)
        if not (is_same and only_if_changed):
            pairs = list(zip(self._shares, folded, strict=True))
            room = max(self.width(), 600) - FOLDED_WIDTH * sum(folded)
            whole = sum(share for share, is_folded in pairs if not is_folded)
            self.setSizes([FOLDED_WIDTH if is_folded else round(room * share / whole) for share, is_folded in pairs])

    def _note_shares(self) -> None:
        sizes = {at: size for at, size in enumerate(self.sizes()) if size and not self._folded[at]}
        whole = sum(self._shares[at] for at in sizes)
        for at, size in sizes.items():
            self._shares[at] = whole * size / sum(sizes.values())

    def _place_viewer(self) -> None:
        window = self._shell.window
        part = window.maximiser.part
        if part is not None and part not in self._panes:
            return
        waits = self._shell.state.subject.value is None and (part is not None or window.height() < _LOW_WINDOW)
        if waits != window.viewer.isHidden():
            window.viewer.setVisible(not waits)
            QTimer.singleShot(0, self, self._keep_selection_in_view)

    def _keep_selection_in_view(self) -> None:
        for pane in self._panes:
            if pane.tree.selected:
                pane.tree.scrollTo(pane.tree.currentIndex())
