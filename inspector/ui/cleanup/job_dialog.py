"""A dialog that previews something, does it on confirmation, and stays to say how it went."""

from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QVBoxLayout

from inspector.model.cleanup import LongLock
from inspector.model.errors import InspectorError
from inspector.model.progress import Progress, reporting_to
from inspector.ui.progress_bar import ProgressBar
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.controls import ButtonLook
from inspector.ui.widgets.dialogs import Dialog, accepted, confirm
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Banner
from inspector.ui.widgets.rows import RowList, paint_text


class JobDialog(Dialog):
    """Subclasses fill `body`. The `ok` button runs `proceed`, which closes the dialog with `finish` if it wants to."""

    def __init__(self, shell: Shell, look: ButtonLook = "primary") -> None:
        body: QVBoxLayout = column()
        subtitle, banner, bar = Label(tone="muted", wrap=True, selectable=True), Banner(), ProgressBar()
        super().__init__(shell.window, "", column(subtitle, banner, (body, 1), bar, spacing=10), "", look)
        self.shell, self.body, self.subtitle, self.banner, self.bar = shell, body, subtitle, banner, bar
        self.bar.hide()
        self.ok.setEnabled(False)

    def name(self, title: str, ok_text: str) -> None:
        self.setWindowTitle(title)
        next(label for label in self.findChildren(Label) if label.property("look") == "title").setText(title)
        self.ok.setText(ok_text)

    def fit_height(self, least: int = 0) -> None:
        if layout := self.layout():
            layout.activate()
            self.resize(self.width(), max(least, layout.totalHeightForWidth(self.width())))

    def present(self) -> None:
        self.shell.start(self._until_closed(), background=True)
        self.work(self.prepare())

    async def prepare(self) -> None:
        raise NotImplementedError

    async def proceed(self) -> None:
        raise NotImplementedError

    def work(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self.shell.start(coroutine, self, self.failed)

    def failed(self, error: InspectorError) -> None:
        self.bar.hide()
        self.banner.say(str(error), "bad")

    @contextmanager
    def showing_progress(self) -> Iterator[None]:
        """The bar shows while the requests inside are under way."""
        self.bar.advance(Progress())
        self.bar.show()
        with reporting_to(self.advance):
            yield
        self.bar.hide()

    def advance(self, progress: Progress) -> None:
        self.bar.advance(progress)

    async def agrees_to(self, lock: LongLock | None) -> bool:
        """Ask before a transaction that an agent may not outwait."""
        title, ok_text = self.tr("Lock the database?"), self.tr("Lock and continue")
        return lock is None or await confirm(self, title, lock.warning, ok_text, "danger")

    def offer_only_close(self) -> None:
        self.bar.hide()
        self.ok.hide()
        self.cancel.setText(self.tr("Close"))
        self.cancel.setEnabled(True)

    def accept(self) -> None:
        if self.ok.isEnabled():
            self.ok.setEnabled(False)
            self.work(self.proceed())

    def finish(self) -> None:
        self.done(self.DialogCode.Accepted)

    async def _until_closed(self) -> None:
        try:
            await accepted(self)
        finally:
            self.shell.tasks.cancel(self)


class Remark(NamedTuple):
    subject: str
    text: str = ""
    tone: Tone = "muted"


class RemarkList(RowList[Remark]):
    def key(self, row: Remark) -> Remark:
        return row

    def describe(self, row: Remark) -> str:
        return f"{row.subject}: {row.text}" if row.text else row.subject

    def paint_row(self, painter: QPainter, rect: QRect, row: Remark, selected: bool) -> None:
        split = rect.width() // 3 if row.text else rect.width()
        paint_text(painter, rect.adjusted(0, 0, split - rect.width() - 8, 0), row.subject, middle=True)
        paint_text(painter, rect.adjusted(split, 0, 0, 0), row.text, row.tone, font(12))
