"""What the three panes share: a heading, a tree that follows the shared state, and a footer."""

from collections.abc import Mapping
from typing import ClassVar

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from inspector.api.trees import list_tree
from inspector.model.address import Address, Place, StateAddress, StoreAddress
from inspector.model.errors import EncryptionError, InspectorError
from inspector.model.overlay import Patch
from inspector.model.routes import DEFAULT_PREFIX, PLACEHOLDER, Route
from inspector.model.store import Namespace
from inspector.model.subjects import Entry, Given, Moment, address_of
from inspector.model.tree import FolderId, Mark, Node, Span, Totals, TreeRequest, timeless
from inspector.ui.icons import PLACE_ICONS, icon
from inspector.ui.panel import Panel
from inspector.ui.panes.folding import FOLDED_WIDTH, FoldedPlace
from inspector.ui.panes.tree import NodeList
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.theme import theme
from inspector.ui.widgets.controls import icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label, tooltip
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Banner, IconLabel, Placeholder
from inspector.ui.words import place_name
from inspector.worker.client import Worker

_HEADING_MARGINS = 85
_ROOMY = 270
_LEAST_WIDTH, _ANY_WIDTH = 150, 100_000


class _Heading(QWidget):
    double_clicked = Signal()

    def __init__(self, place: Place, layout: QLayout) -> None:
        super().__init__()
        self._place = place
        self.setLayout(layout)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.tint(self._place, 0.08))
            painter.fillRect(QRect(0, 0, self.width(), 2), theme.colour(self._place))
            painter.fillRect(QRect(0, self.height() - 1, self.width(), 1), theme.colour("rule"))


class Pane(Panel):
    place: ClassVar[Place]
    emptiness_changed = Signal()

    def __init__(self, shell: Shell, lifetime: str) -> None:
        super().__init__(shell)
        title = place_name(self.place)
        self.is_empty = False
        """It has had nothing to show since its thread or source was opened, and the user hasn't asked to see it."""
        self._stays_open = False
        self.tree = NodeList(title, self.place)
        self.holder = Placeholder(self.tree)
        self.holder.show_loading()
        self.opened: dict[FolderId, Span] | None = None
        self._reading = 0
        self._reveal: Address | None = None
        self._unfold: list[Address] = []
        self._patches: Mapping[Address, Patch] = {}
        self._totals: Totals | None = None
        self._problems = Banner()
        self._routes = ElidedLabel(look="chip", tone=self.place)
        self._summary = ElidedLabel(look="small", tone="muted")
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # It gives way first.
        self.when = ElidedLabel(look="small", tone="muted")
        self._maximise = icon_button("arrows-out-simple", self.tr("Maximise {0}").format(title), self._toggle_size)
        self._maximise.setStyleSheet("padding: 1px;")
        self._title = Label(title, "title", self.place)
        self._title.setMinimumHeight(20)  # as tall as the chip, which may be hidden
        name = row(IconLabel(PLACE_ICONS[self.place], self.place), self._title, STRETCH, spacing=7)
        name.addLayout(row(self._routes, self._maximise, spacing=3))
        self._lifetime = ElidedLabel(lifetime, "small", "muted")
        heading = _Heading(self.place, column(name, self._lifetime, margins=(12, 7, 6, 6), spacing=2))
        heading.double_clicked.connect(self._toggle_size)
        heading.setToolTip(tooltip(lifetime))
        self.footer = row((self._summary, 1), self.when, margins=(12, 4), spacing=6)
        # Notices go below the rows, which then stay where they are.
        footer = surface(self.footer, "panel", "top")
        self.body = column(heading, 3, (self.holder, 1), self._problems, footer, spacing=0)
        self._unfolded, self._strip = surface(self.body), FoldedPlace(self.place)
        self._strip.hide()
        self._strip.clicked.connect(self._unfold_by_hand)
        self.setLayout(column(self._unfolded, self._strip, spacing=0))
        self.setMinimumWidth(_LEAST_WIDTH)
        self.setFocusProxy(self.tree)
        shell.window.maximiser.changed.connect(self._show_size)

        self.tree.picked.connect(self._picked)
        self.tree.toggled.connect(self._toggled)
        self.tree.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self.state.selection.add(self.tree, self._selection)
        self.state.opened.changed.connect(self.forget)
        self.state.subject.changed.connect(self._follow_subject)
        self.state.overlay.changed.connect(self._follow_overlay)
        self.state.routes.changed.connect(self._show_routes)
        self._show_routes()

    def explain_absence(self) -> bool:
        """If there is nothing to list, say why and return True."""
        raise NotImplementedError

    def explain_emptiness(self) -> None:
        raise NotImplementedError

    def summarise(self, totals: Totals) -> str:
        raise NotImplementedError

    def show_when(self, totals: Totals) -> None:
        overlay = self.state.overlay.value
        self.when.setText(overlay.label if overlay and self._patches else self.tr("now"))

    def moment(self) -> Moment | None:
        return None

    async def reader(self) -> Worker:
        return self.shell.clicks

    def filter_text(self) -> str:
        return ""

    def holds(self, address: Address) -> bool:
        return address.place == self.place

    def set_folded(self, folded: bool) -> None:
        self._strip.explain(self.holder.title.text(), self.holder.detail.text())
        self._unfolded.setVisible(not folded)
        self._strip.setVisible(folded)
        self.setMinimumWidth(FOLDED_WIDTH if folded else _LEAST_WIDTH)
        self.setMaximumWidth(FOLDED_WIDTH if folded else _ANY_WIDTH)

    def keep_open(self) -> None:
        """It doesn't fold again until `may_fold_again`, so that stepping through a thread moves nothing."""
        self._stays_open = True
        self._tell_emptiness()

    def may_fold_again(self) -> None:
        self._stays_open = False

    def forget(self) -> None:
        self.may_fold_again()
        self._reading += 1
        self.opened, self._reveal, self._unfold = None, None, []
        self.tree.set_rows(())
        self.holder.show_loading()

    def refresh(self) -> None:
        self._reading += 1
        super().refresh()

    async def load(self) -> None:
        overlay = self.state.overlay.value
        self._patches = self._own_patches()
        self.tree.sandboxed = overlay is not None and overlay.kind == "sandbox"
        if not self._patches and self.explain_absence():
            self.clear_footer()
            self._tell_emptiness()
            return
        marks = {address: _mark(patch) for address, patch in self._patches.items()}
        reveal, unfold = self._reveal, tuple(self._unfold)
        request = TreeRequest(
            self.place, self._reading, self.moment(), self.opened, marks, reveal, unfold, self.filter_text()
        )
        listing = await (await self.reader()).call(list_tree, request)
        if listing.nodes:
            self.opened = dict(listing.opened)
        del self._unfold[: len(unfold)]
        self._totals = listing.totals
        self.tree.patches = self._patches
        self.tree.set_rows(listing.nodes)
        self.tree.redraw()
        self._summary.setText(self.summarise(listing.totals))
        self.show_when(listing.totals)
        problems = listing.totals.problems
        offer = self.offer_bytes(problems)
        self._problems.show_problems(problems if listing.nodes else (), offer)
        if listing.nodes:
            self.holder.show_content()
        elif problems:
            self.holder.show_notice(self.tr("Can't be read"), problems[0].message, "warning", offer, "warning")
            self._summary.setText("")
        else:
            self.explain_emptiness()
        self._stays_open |= bool(listing.nodes or problems or self.filter_text())
        self._tell_emptiness()
        if reveal in unfold:
            self.tree.select(reveal)

    def failed(self, error: InspectorError) -> None:
        self.clear_footer()
        self.holder.show_error(error, self.shell.refresh)
        self.keep_open()
        if isinstance(error, EncryptionError):
            self.shell.tasks.failed.emit(error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_heading()

    def clear_footer(self) -> None:
        self._totals = None
        self._problems.hide()
        self._summary.setText("")
        self.when.setText("")

    def _tell_emptiness(self) -> None:
        self.is_empty = not self._stays_open
        self.emptiness_changed.emit()

    def _unfold_by_hand(self) -> None:
        self.keep_open()
        self._maximise.setFocus()

    def _toggle_size(self) -> None:
        self.shell.window.maximiser.toggle(self)

    def _show_size(self) -> None:
        is_large = self.shell.window.maximiser.part is self
        self._maximise.setIcon(icon("arrows-in-simple" if is_large else "arrows-out-simple"))

    def _timed(self, address: Address) -> Address:
        moment = self.moment()
        if isinstance(address, StateAddress) and moment:
            return StateAddress(address.thread_id, address.path, moment.checkpoint_id)
        return address

    def _picked(self, node: Node) -> None:
        overlay = self.state.overlay.value
        if isinstance(node.id, tuple):
            return
        if overlay and (patch := overlay.patches.get(node.id)):
            self.shell.go(subject=Entry(Given(node.id, node.id.path, patch.version, overlay.label)))
        else:
            self.shell.go(subject=Entry(self._timed(node.id)))

    def _toggled(self, node: Node) -> None:
        opened = self.opened = dict(self.opened or {})
        assert isinstance(node.id, tuple)
        if node.kind != "folder":
            span = opened.get(node.id, Span())
            opened[node.id] = span.onward() if node.kind == "more" else span.backward()
        elif opened.pop(node.id, None) is None:
            opened[node.id] = Span()
        self.reload()

    def _follow_subject(self) -> None:
        shown = address_of(self.state.subject.value)
        if shown is None or shown.place != self.place:
            self.tree.clearSelection()
            return
        self.state.selection.turn_to(self.tree)
        self._reveal = timeless(shown)
        self._show_routes()
        if not self.tree.select(self._reveal):
            self._unfold.append(self._reveal)
            self.refresh_view()

    def _follow_overlay(self) -> None:
        overlay, patches = self.state.overlay.value, self._own_patches()
        if overlay and overlay.kind == "sandbox":
            self._unfold += (address for address in patches if address not in self._patches)
        elif patches == self._patches and not self.tree.sandboxed and not self.shell.tasks.running(self):
            # Most steps of a replay change only one pane.
            if self._totals:
                self.show_when(self._totals)
            return
        self.refresh_view()

    def _own_patches(self) -> dict[Address, Patch]:
        overlay = self.state.overlay.value
        return {at: patch for at, patch in overlay.patches.items() if self.holds(at)} if overlay else {}

    def refresh_view(self) -> None:
        """List again from what was already read. Scrubbing asks many times a second, so requests are merged."""
        super().refresh()

    def _show_routes(self) -> None:
        routes = [route for route in self.state.routes.value if route.backend == self.place]
        if isinstance(shown := address_of(self.state.subject.value), StoreAddress):
            routes.sort(key=lambda route: not _may_lead_to(route, shown.namespace))
        names = [self.tr("other paths") if it.prefix == DEFAULT_PREFIX else it.prefix for it in routes]
        self._routes.setText(names[0] + (f" +{len(names) - 1}" if names[1:] else "") if names else "")
        self._routes.setToolTip(
            "\n".join([self.tr("The agent's paths that lead here:"), *(f"{it.prefix} → {it.target}" for it in routes)])
        )
        self._fit_heading()

    def _fit_heading(self) -> None:
        """In a small pane the rows matter most, so what doesn't fit whole is left out."""
        spare = self.width() - self._title.sizeHint().width() - _HEADING_MARGINS
        self._routes.setVisible(bool(self._routes.text()) and self._routes.sizeHint().width() <= spare)
        self._lifetime.setVisible(self.height() >= _ROOMY)

    def _selection(self) -> Selection:
        ids = [node.id for node in self.tree.selected if node.kind in ("folder", "file", "value")]
        if entries := tuple(self._timed(found) for found in ids if not isinstance(found, tuple)):
            return Selection(entries=entries)
        return Selection(namespaces=tuple(it for it in ids if isinstance(it, tuple) and self.place == "store"))


def _may_lead_to(route: Route, namespace: Namespace) -> bool:
    labels = route.namespace or ()
    pairs = zip(labels, namespace, strict=False)
    return len(labels) == len(namespace) and all(ours == theirs or PLACEHOLDER.search(ours) for ours, theirs in pairs)


def _mark(patch: Patch) -> Mark:
    data = patch.version.data
    return Mark(None if data is None else len(data), patch.change, patch.version.certainty == "unknown")
