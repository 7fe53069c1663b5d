"""The viewer: asks a worker for the subject in the chosen mode, and shows the answer."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.content import Content
from inspector.model.diff import Diff
from inspector.model.errors import InspectorError, SourceError
from inspector.model.subjects import Comparison, Entry, Subject, TreeComparison, address_of
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.viewer.changed_files import ChangedFiles
from inspector.ui.viewer.copy_and_save import copy_contents, copy_patch, save_contents, save_patch
from inspector.ui.viewer.decoding import decode_picture
from inspector.ui.viewer.header import ViewerHeader
from inspector.ui.viewer.pages import Pages
from inspector.ui.viewer.requests import Answer, ViewRequest, about_of, is_rough
from inspector.ui.viewer.views import TextView
from inspector.ui.widgets.controls import pop_up
from inspector.ui.widgets.layout import column, splitter

_LOADING_AFTER_MS = 400
_POLISH_AFTER = 0.12
_MENU = (
    ("copy", "copy_path", "save", "save_before"),
    ("copy_patch", "save_patch"),
    ("find", "line"),
    ("swap", "structure", "unified", "whole", "hex"),
)


@dataclass(frozen=True)
class _Shown:
    request: ViewRequest
    answer: Answer


class Viewer(Panel):
    """The old subject stays on the screen until the new one is ready, so that stepping through versions is steady."""

    def __init__(self, shell: Shell, titles: Mapping[str, str], actions: Mapping[str, QAction]) -> None:
        super().__init__(shell)
        self._actions = actions
        self._subject: Subject | None = None
        self._mode = self._entry_mode = "source"
        self._chosen = self._loading = False
        self._by_structure: bool | None = None
        self._then: Callable[[], None] | None = None
        self._shown: _Shown | None = None
        self._further: dict[str, QWidget] = {}
        self._slow = QTimer(self, singleShot=True, interval=_LOADING_AFTER_MS)
        self._slow.timeout.connect(self._show_loading)
        self.header = ViewerHeader(titles, actions, self._fill_menu(QMenu(self)))
        self.header.modes.chosen.connect(self.choose)
        self.pages = Pages(self.state.revealed, self.save)
        self.changed = ChangedFiles(shell)
        self.changed.hide()
        self.changed.files.picked.connect(self.reload)
        self.changed.files.opened.connect(self.focus_page)
        self.changed.files.menu_wanted.connect(lambda position: pop_up(self._fill_menu(QMenu(self)), position))
        for view in (self.pages.source, self.pages.diff):
            view.canvas.menu_opening.connect(self._fill_menu)
        body = splitter("", Qt.Orientation.Horizontal, (self.changed, 240), (self.pages, 610))
        body.setStretchFactor(1, 1)
        self.setLayout(column(self.header, (body, 1), spacing=0))
        self.setAccessibleName(self.tr("Viewer"))
        self.state.revealed.changed.connect(self.reload)
        self.state.refreshed.connect(self.changed.forget)
        self.state.thread_writes.changed.connect(self._writes_placed)
        self.options_changed()

    def follow(self) -> None:
        """The subject changed. A comparison opens on its diff, and an entry in the mode last chosen for one."""
        previous, subject = self._subject, self.state.subject.value
        self._subject = subject
        self.changed.forget()
        scrubbing = isinstance(previous, Comparison) and isinstance(subject, Comparison)
        if not (scrubbing and address_of(previous) == address_of(subject) is not None):
            at_line = isinstance(subject, Entry) and subject.line is not None
            self._mode = "diff" if not isinstance(subject, Entry) else "source" if at_line else self._entry_mode
            self._chosen, self._by_structure = False, None
            self._actions["hex"].setChecked(False)
        if subject is None:
            self._clear("")
            self.pages.holder.show_loading()
        # Steps that come faster than answers would cancel each other, and nothing would be drawn.
        if scrubbing and self._loading:
            self.refresh()
        else:
            self.reload()

    def choose(self, mode: str, *, focus: bool = False) -> None:
        self._mode, self._chosen = mode, True
        # Details shows no contents, so it is for the one entry that it was asked for.
        if isinstance(self._subject, Entry) and mode != "details":
            self._entry_mode = mode
        self._then = self.focus_page if focus else None
        self.shell.window.show_browser()
        self.reload()

    def options_changed(self) -> None:
        unified, whole = (self._actions[name].isChecked() for name in ("unified", "whole"))
        self.pages.diff.set_layout(unified=unified, folding=not whole)

    def focus_page(self) -> None:
        (self.pages.current or self.header.modes.buttons[self.header.modes.current]).setFocus()

    def begin_find(self, *, for_line: bool = False) -> None:
        """A page that has no text to search gives way to the source."""
        views = [view for view in self.pages.findChildren(TextView) if view.isVisible()]
        if views:
            views[0].find_bar.begin(for_line=for_line)
        elif self._mode != "source":
            self.choose("source")
            self._then = lambda: self.begin_find(for_line=for_line)

    def step_change(self, direction: int) -> None:
        """Past a file's last change comes the next changed file."""
        if self.pages.current is self.pages.diff and self.pages.diff.step_change(direction):
            return
        if self._is_tree and self.changed.step(direction):
            self.reload()

    def swap(self) -> None:
        subject = self._subject
        if isinstance(subject, TreeComparison):
            self.shell.go(subject=TreeComparison(subject.after, subject.before))
        elif isinstance(subject, Comparison):
            self.shell.go(subject=Comparison(subject.after, subject.before))

    def switch_structure(self) -> None:
        self._by_structure = self._actions["structure"].isChecked()
        self.reload()

    def copy_patch(self) -> None:
        if self._subject:
            self.shell.start(copy_patch(self.shell, self._subject), (self, "copy"))

    def save_patch(self) -> None:
        if self._subject:
            self.shell.start(save_patch(self.shell, self._subject), (self, "save"), background=True)

    def save(self, *, earlier: bool = False) -> None:
        if self._shown:
            request = self._shown.request
            side = request.before if earlier and request.before else request.side
            self.shell.start(save_contents(self.shell, side), (self, "save"), background=True)

    def copy(self) -> None:
        if self._shown:
            self.shell.start(copy_contents(self.shell, self._shown.request.side), (self, "copy"))

    def copy_path(self) -> None:
        if self._shown:
            QGuiApplication.clipboard().setText(self._shown.request.side.path)

    async def load(self) -> None:
        self._loading = True
        try:
            subject = self._subject
            if isinstance(subject, TreeComparison):
                subject = await self._changed_file(subject)
            else:
                self.changed.hide()
            if subject is not None:
                as_hex, reveal = self._actions["hex"].isChecked(), self.state.revealed.value
                request = ViewRequest.of(subject, self._mode, as_hex=as_hex, reveal=reveal)
                await self._show(replace(request, by_structure=self._by_structure))
        finally:
            self._loading = False
            self._slow.stop()
        then, self._then = self._then, None
        if then:
            then()

    def failed(self, error: InspectorError) -> None:
        self._clear(address.label if (address := address_of(self._subject)) else "")
        self.changed.setVisible(self.changed.isVisible() and self.changed.is_of(self._subject))
        self.pages.holder.show_error(error, self.reload)

    @property
    def _is_tree(self) -> bool:
        return isinstance(self._subject, TreeComparison)

    async def _changed_file(self, trees: TreeComparison) -> Comparison | None:
        if not self.changed.is_of(trees):
            self._slow.start()
        tree = await self.changed.read(trees)
        self.changed.setVisible(bool(tree.files))
        if tree.files:
            return await self.changed.chosen()
        self._clear(self.changed.title.text())
        same = self.tr("Files that are the same on both sides: {0}.").format(f"{tree.unchanged:,}")
        title = (
            self.tr("Nothing differs") if tree.all_places and not tree.unplaced else self.tr("No State files differ")
        )
        self.pages.holder.show_notice(title, f"{same}\n{self.changed.caveats.text()}".strip(), "equals")
        self.pages.banner.show_problems(tree.problems)
        return None

    async def _show(self, request: ViewRequest) -> None:
        shown = self._shown
        if shown is None or shown.request != request:
            self._slow.start()
        answer = await request.ask(self.shell.clicks)
        if self._shown == _Shown(request, answer) and about_of(answer).kind != "image":
            return
        self.shell.tasks.cancel((self, "polish"))
        about = about_of(answer)
        mode = request.mode_for(about, chosen=self._chosen)
        if about.kind == "image" and mode == "preview":
            await self._show_picture(request)
        else:
            self._draw(request, answer, keep_place=shown is not None and request.continues(shown.request))
        if request.line and mode == "source" and (shown is None or shown.request != request):
            self.pages.source.go_to_line(request.line)
        self._shown = _Shown(request, answer)
        self.header.show_about(about, answer.counts if isinstance(answer, Diff) else None, with_note=mode != "diff")
        self.header.modes.select(mode)
        self.header.explain_diff(possible=request.can_diff)
        self._enable(request, answer, mode)
        if is_rough(answer):
            self.shell.start(self._polish(request), (self, "polish"))

    def _draw(self, request: ViewRequest, answer: Answer, *, keep_place: bool) -> None:
        if isinstance(answer, Diff):
            self.pages.show_diff(answer, keep_place=keep_place)
        elif isinstance(answer, Content):
            self.pages.show_content(answer, as_details=request.mode == "details", keep_place=keep_place)
        else:
            if request.mode not in self._further:
                self._further[request.mode] = self.pages.add(self.shell.viewer_modes[request.mode][1]())
            self.pages.say()
            self.pages.turn_to(self._further[request.mode])

    async def _show_picture(self, request: ViewRequest) -> None:
        try:
            self.pages.picture.show_picture(await self.shell.jobs.call(decode_picture, request.side))
            self.pages.turn_to(self.pages.picture)
        except SourceError as error:
            self.pages.refuse(self.tr("This image is not shown"), str(error), can_save=True)
        self.pages.say()

    async def _polish(self, request: ViewRequest) -> None:
        """Colouring that was put off, once the subject has stayed for a moment."""
        await asyncio.sleep(_POLISH_AFTER)
        self._draw(request, await request.ask(self.shell.jobs, thorough=True), keep_place=True)

    def _enable(self, request: ViewRequest, answer: Answer, mode: str) -> None:
        about, by_structure = about_of(answer), answer.by_structure if isinstance(answer, Diff) else None
        self._actions["structure"].setChecked(bool(by_structure))
        is_text = about.kind in ("text", "markdown", "json")
        enabled = dict.fromkeys(self._actions, True) | {
            **dict.fromkeys(self.shell.viewer_modes, not self._is_tree),
            **dict.fromkeys(("unified", "whole"), mode == "diff"),
            **dict.fromkeys(("copy", "hex"), is_text),
            **dict.fromkeys(("next", "previous"), self._is_tree or (mode == "diff" and self.pages.diff.has_changes)),
            **dict.fromkeys(("copy_patch", "save_patch"), request.before is not None or mode == "diff"),
            "swap": request.before is not None,
            "structure": by_structure is not None,
            "preview": about.kind in ("markdown", "json", "image"),
            "diff": request.can_diff,
            "save": about.has_bytes or about.is_item,
            "save_before": request.before is not None,
        }
        for name, action in self._actions.items():
            action.setEnabled(enabled[name])

    def _clear(self, title: str) -> None:
        self.shell.tasks.cancel((self, "polish"))
        self._shown = None
        self.header.show_title(title)
        self.pages.say()
        for name, action in self._actions.items():
            action.setEnabled(name == "find")

    def _show_loading(self) -> None:
        self._clear(address.label if (address := address_of(self._subject)) else "")
        self.pages.holder.show_loading()

    def _writes_placed(self) -> None:
        self.changed.forget()
        if self._is_tree:
            self.refresh()

    def _fill_menu(self, menu: QMenu) -> QMenu:
        for group in _MENU:
            menu.addSeparator()
            menu.addActions([self._actions[name] for name in group])
        return menu
