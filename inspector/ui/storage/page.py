"""A column for each place: its bytes by kind or field, its free space, and its largest parts, which lead further in."""

from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from inspector.api.storage import usage
from inspector.model.address import PLACES, Place
from inspector.model.cleanup import ChosenThreads
from inspector.model.errors import InspectorError
from inspector.model.free_space import FreeSpace
from inspector.model.progress import Progress
from inspector.model.storage import Area, Share, Usage
from inspector.model.store import Namespace
from inspector.model.subjects import Entry, Moment
from inspector.model.text import size_text, visible_name
from inspector.ui.cleanup import open_cleanup, preview_deletion
from inspector.ui.cleanup.compact_button import enable_if_compactable, preview_compaction
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.long_panel import LongPanel, progress_text
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.storage.bars import BAR_HEIGHT, Bars
from inspector.ui.widgets.controls import Segments, button, field, icon_button
from inspector.ui.widgets.dialogs import Dialog, accepted
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Banner, IconLabel, Placeholder
from inspector.ui.words import place_name

_FIELDS_IN_VIEW = 6


class StoragePage(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        columns = [_Column(shell, place) for place in PLACES]
        again = button(self.tr("Measure again"), icon_name="arrow-clockwise")
        for each in columns:
            again.clicked.connect(each.measure_again)
        about = self.tr("The bytes of what is stored, without a database's indexes. Click a bar to go in.")
        words = column(Label(self.tr("What takes the space"), "display"), ElidedLabel(about, tone="muted"), spacing=2)
        cards = row(*((surface(column(it, margins=1), "card"), 1) for it in columns), spacing=12)
        self.setLayout(column(row((words, 1), again), (cards, 1), margins=18, spacing=14))
        self.setFocusProxy(columns[0])
        self._store = columns[PLACES.index("store")]

    def go_to(self, namespace: Namespace) -> None:
        self._store.go_to(namespace)


class _Column(LongPanel):
    def __init__(self, shell: Shell, place: Place) -> None:
        super().__init__(shell)
        self._place = place
        self._trail: list[tuple[Area, str]] = []
        self._afresh = True
        self._total = Label(look="display")
        self._back = icon_button("arrow-left", self.tr("Up one level in {0}").format(place_name(place)), self._up)
        self._area = ElidedLabel(look="small", tone="muted", middle=True)
        self._kinds = Bars(self.tr("{0} by kind").format(place_name(place)), place)
        self._kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._fields = Bars(self.tr("State by field"), place) if place == "state" else None
        self._split = Segments({"kind": self.tr("By kind"), "field": self.tr("By field")})
        self._split.chosen.connect(lambda: self.reload())
        by = self._split if self._fields else Label(self.tr("BY KIND"), "section")
        shares = filter(None, (self._kinds, self._fields))
        self._by_kind = surface(column(row(by, STRETCH, margins=(12, 4)), *shares, 8, spacing=0))
        self._free = Banner()
        self._compact = button(self.tr("Compact…"), lambda: preview_compaction(shell, self._here.names))
        self._parts = Bars(self.tr("Largest in {0}").format(place_name(place)), place)
        self._note = Label(look="small", tone="muted", wrap=True)
        self._open = button(self.tr("Open thread"), self._open_thread)
        self._clean = button("", self._clean_up, icon_name="trash")
        actions = row(STRETCH, self._open, self._compact, self._clean)
        self._compact.hide()
        self._footer = surface(column(self._note, actions, margins=(12, 8), spacing=4), edge="top")
        charts = column(
            self._by_kind,
            row(Label(self.tr("LARGEST"), "section"), margins=(12, 4)),
            (self._parts, 1),
            self._footer,
            spacing=0,
        )
        self._holder = Placeholder(surface(charts))
        self._holder.show_loading()
        name = Label(place_name(place), "title", place)
        heading = row(IconLabel(PLACE_ICONS[place], place, 18), name, STRETCH, self.stop_button, self._total)
        whereabouts = surface(row(self._back, (self._area, 1), spacing=4))
        whereabouts.setMinimumHeight(26)
        top = column(heading, whereabouts, margins=(12, 10, 12, 0), spacing=0)
        self.setLayout(column(top, self.progress, self.outdated, self._free, (self._holder, 1), spacing=0))
        self._parts.picked.connect(self._picked)
        self._parts.opened.connect(self._enter)
        self._parts.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self.state.selection.add(self._parts, self._selection)
        self.state.opened.changed.connect(self._forget)
        self.setFocusProxy(self._parts)

    @property
    def _here(self) -> Area:
        return self._trail[-1][0] if self._trail else Area(self._place)

    def go_to(self, names: tuple[str, ...]) -> None:
        self._trail = [(Area(self._place, names[:end]), name) for end, name in enumerate(names, 1)]
        self.reload()

    def measure_again(self) -> None:
        self._afresh = True
        self.reload()

    def refresh(self) -> None:
        self._afresh = True
        super().refresh()

    async def read(self, quietly: bool) -> None:
        opened = self.state.opened.value
        sources = (
            opened and {"state": opened.checkpoints, "store": opened.store, "disk": opened.workspaces}[self._place]
        )
        self._back.setVisible(bool(self._trail))
        whole = sources if isinstance(sources, str) else ", ".join(PurePath(root).name for root in sources or ())
        self._area.setText(" › ".join([whole, *(visible_name(label) for _, label in self._trail)]))
        if not sources:
            self._free.say("")
            self._total.setText("")
            offer = self.tr("Add a source…"), self.shell.open_wanted.emit
            self._holder.show_notice(self.tr("Not open"), icon=PLACE_ICONS[self._place], offer=offer)
            return
        if not quietly:
            self._holder.expect()
        measured = await self.shell.jobs.call(usage, self._here, self._afresh, self._split.current == "field")
        self._afresh = False
        if self._place == "state":
            await enable_if_compactable(self.shell, self._compact)
            self._compact.show()
        self._show(measured)

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if progress.done and self.progress.isVisible():
            self._total.setText("")
            self._holder.show_notice(self.tr("Measuring…"), progress_text(progress), "hourglass")

    def failed(self, error: InspectorError) -> None:
        self._total.setText("")
        self._holder.show_error(error, self.measure_again)

    def stopped(self) -> None:
        self._holder.show_notice(self.tr("Stopped"), offer=(self.tr("Measure again"), self.measure_again))

    def _show(self, measured: Usage) -> None:
        self._total.setText(size_text(measured.total))
        self._kinds.show_shares(measured.kinds, measured.total)
        self._kinds.setFixedHeight(BAR_HEIGHT * len(measured.kinds))
        if self._fields:
            self._fields.show_shares(measured.fields, measured.total)
            self._fields.setFixedHeight(BAR_HEIGHT * min(len(measured.fields), _FIELDS_IN_VIEW))
            self._fields.setVisible(self._split.current == "field")
            self._kinds.setVisible(self._split.current == "kind")
        self._show_free(measured.free)
        self._by_kind.setVisible(self._place != "disk")  # which has only files
        self._parts.show_shares(measured.parts, measured.total)
        self._note.setText(measured.note)
        self._note.setVisible(bool(measured.note))
        in_thread = self._place == "state" and bool(self._trail)
        self._open.setVisible(in_thread)
        self._clean.setText(self.tr("Delete thread…") if in_thread else self.tr("Clean up…"))
        self._clean.setVisible(self._place != "disk")
        self._footer.setVisible(self._place != "disk" or bool(measured.note))
        if measured.total:
            self._holder.show_content()
        else:
            self._holder.show_notice(self.tr("Nothing is stored here"), icon=PLACE_ICONS[self._place])

    def _show_free(self, free: FreeSpace | None) -> None:
        if free is None:
            self._free.say("")
            return
        said = self.tr("{0} is free inside the database.").format(size_text(free.size))
        offer = self.tr("Give it back…"), lambda: self.shell.start(self._explain(said, free), background=True)
        self._free.say(said, offer=offer)

    async def _explain(self, said: str, free: FreeSpace) -> None:
        """The statement locks the database, so it is the user who runs it."""
        statement = field(self.tr("SQL statement"), "")
        statement.setText(free.statement)
        statement.setReadOnly(True)
        body = column(Label(f"{said} {free.advice}", wrap=True), statement)
        if await accepted(Dialog(self, self.tr("Give free space back"), body, self.tr("Copy the statement"))):
            QGuiApplication.clipboard().setText(free.statement)

    def _picked(self, share: Share) -> None:
        """A click goes in at once, but the arrow keys only move."""
        if QGuiApplication.mouseButtons() == Qt.MouseButton.LeftButton:
            self._enter(share)

    def _enter(self, share: Share) -> None:
        if isinstance(share.target, Area):
            if share.target != self._here:
                self._trail.append((share.target, share.label))
                self.reload()
        elif share.target:
            self.shell.go(None, Entry(share.target))

    def _forget(self) -> None:
        self._trail.clear()
        self._free.say("")
        self._total.setText("")
        self._holder.show_loading()

    def _up(self) -> None:
        del self._trail[-1:]
        self.reload()

    def _open_thread(self) -> None:
        self.shell.go(Moment(self._here.names[0]))

    def _clean_up(self) -> None:
        if self._place == "state" and self._trail:
            preview_deletion(self.shell, ChosenThreads(self._here.names))
        else:
            open_cleanup(self.shell, self._here.names)

    def _selection(self) -> Selection:
        target = next((share.target for share in self._parts.selected), None)
        if not isinstance(target, Area):
            return Selection(entries=(target,) if target else ())
        if target.place == "store":
            return Selection(namespaces=(target.names,))
        return Selection(threads=target.names if target.place == "state" else ())
