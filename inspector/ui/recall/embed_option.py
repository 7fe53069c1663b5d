"""The editor's line for giving the new contents their vectors."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QWidget

from inspector.model.errors import BadInputError, InspectorError
from inspector.model.recall import Embedder
from inspector.ui.recall import why_no_recall
from inspector.ui.recall.embedder_choice import EmbedderChoice
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import literal
from inspector.ui.widgets.layout import STRETCH, row

T = TypeVar("T")


class EmbedOption(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._choice = shell, EmbedderChoice.of(shell)
        self.box = QCheckBox(self.tr("Embed the new text, so that a search by meaning finds it"))
        self._name = button(self.tr("Choose the embedder…"), lambda: shell.start(self._choose(), self), "link")
        self.setLayout(row(self.box, self._name, STRETCH))
        self.hide()

    async def offer(self, *, ticked: bool) -> None:
        """It starts ticked only where the embedder is known."""
        if not why_no_recall(self._shell):
            self.show()
            with suppress(InspectorError):  # The editor works without it.
                self._show_embedder(await self._choice.known(), ticked=ticked)

    async def use(self, request: Callable[[Embedder], Awaitable[T]]) -> T:
        embedder = await self._choice.known() or await self._choose()
        if embedder is None:
            raise BadInputError(self.tr("Choose the embedder, or untick Embed."))
        return await self._choice.use(embedder, request, self.window())

    async def _choose(self) -> Embedder | None:
        embedder = await self._choice.choose()
        self._show_embedder(embedder, ticked=True)
        return embedder

    def _show_embedder(self, embedder: Embedder | None, *, ticked: bool) -> None:
        if embedder:
            self._name.setText(literal(embedder.label))
            self.box.setChecked(ticked)
