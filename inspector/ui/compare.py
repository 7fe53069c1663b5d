"""Choosing two things to compare: entries, their versions, threads or steps."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from inspector.model.address import Address
from inspector.model.subjects import Comparison, Given, Moment, Side, TreeComparison
from inspector.model.text import short_id, visible_name
from inspector.model.tree import timeless
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.controls import keys_text
from inspector.ui.widgets.labels import literal

Comparable = Side | Moment

_SHORTCUT = "Ctrl+D"


def install(shell: Shell) -> None:
    Comparer(shell)


class Comparer(QObject):
    """Selecting two steps, versions or threads compares them. One thing is marked, and then compared with the next."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._marked: Comparable | None = None
        shell.add_menu_filler(self._fill)
        shell.window.add_action("tools", self.tr("Compare"), self._compare_selection, _SHORTCUT, "git-diff")
        shell.window.menus["tools"].addSeparator()
        shell.state.opened.changed.connect(self._unmark)
        shell.state.selection.chosen.connect(self._compare_if_two)

    def _fill(self, menu: QMenu, selection: Selection) -> None:
        chosen = self._comparables(selection)
        here = self._shell.state.moment.value
        if len(chosen) == 2:
            menu.addAction(icon("git-diff"), self.tr("Compare these two"), lambda: self._compare_two(selection))
        elif len(chosen) == 1:
            (one,) = chosen
            if (marked := self._marked) is not None and _can_pair(marked, one):
                text = self.tr("Compare with {0}").format(literal(_name(marked), 40))
                menu.addAction(icon("git-diff"), text, lambda: self._compare(marked, one))
            if selection.checkpoints and isinstance(one, Moment):
                outline = self._shell.state.outline.value
                tip = outline.branch_at(one.checkpoint_id, self._shell.state.branch.value) if outline else None
                now = Moment(one.thread_id, tip)
                text = self.tr("What changed since this step")
                menu.addAction(icon("git-diff"), text, lambda: self._compare(one, now))
            if selection.threads and here and here.thread_id not in selection.threads:
                text = self.tr("Compare with the open thread")
                menu.addAction(icon("git-diff"), text, lambda: self._compare(here, one))
            menu.addAction(icon("push-pin"), self.tr("Mark for comparison"), lambda: self._mark(one))

    def _compare_selection(self) -> None:
        selection = self._shell.state.selection.value
        chosen = self._comparables(selection)
        if len(chosen) == 2:
            self._compare_two(selection)
        elif len(chosen) != 1:
            self._shell.notify(self.tr("Select one or two files, items, threads or steps to compare."))
        elif self._marked is not None and _can_pair(self._marked, chosen[0]):
            self._compare(self._marked, chosen[0])
        else:
            self._mark(chosen[0])

    def _compare_if_two(self, selection: Selection) -> None:
        """Not two entries of a pane: it highlights what the viewer shows, and would lose one of them."""
        if 2 in (len(selection.checkpoints), len(selection.versions), len(selection.threads)):
            self._compare_two(selection)

    def _compare_two(self, selection: Selection) -> None:
        chosen = self._comparables(selection)
        if len(chosen) == 2 and selection.versions and len(selection.entries) == 1:
            self._unmark()
            self._show(*chosen)  # History gives them oldest first.
        elif len(chosen) == 2:
            self._compare(*chosen)

    def _mark(self, marked: Comparable) -> None:
        self._marked = marked
        text = self.tr("{0} is marked. Select another, and choose Compare ({1}).").format(
            _name(marked), keys_text(_SHORTCUT)
        )
        self._shell.notify(text, offer=(self.tr("Unmark"), self._unmark))

    def _unmark(self) -> None:
        if self._marked is not None:
            self._marked = None
            self._shell.notify("")

    def _compare(self, first: Comparable, second: Comparable) -> None:
        """The older is Before, where that is known."""

        state = self._shell.state
        here = state.moment.value, state.subject.value

        async def order() -> None:
            from inspector.api.diff import is_newer

            # A rebuilt version is dated by its entry's whole history, which is long work.
            worker = self._shell.jobs if isinstance(second, Given) else self._shell.clicks
            is_reversed = await worker.call(is_newer, first, second)
            if here == (state.moment.value, state.subject.value):  # The user may have gone on meanwhile.
                self._show(*((second, first) if is_reversed else (first, second)))

        self._unmark()
        self._shell.start(order(), self)

    def _show(self, before: Comparable, after: Comparable) -> None:
        if isinstance(before, Moment) and isinstance(after, Moment):
            self._shell.go(subject=TreeComparison(before, after))
        elif not isinstance(before, Moment) and not isinstance(after, Moment):
            self._shell.go(subject=Comparison(before, after))

    def _comparables(self, selection: Selection) -> tuple[Comparable, ...]:
        """As they are shown at this moment: a mark must keep its version when the replay moves on."""
        entries = selection.versions or map(self._as_shown, selection.entries)
        return (*entries, *selection.checkpoints, *map(Moment, selection.threads))

    def _as_shown(self, address: Address) -> Side:
        overlay = self._shell.state.overlay.value
        patch = overlay.patches.get(timeless(address)) if overlay else None
        return Given(address, address.path, patch.version, overlay.label) if overlay and patch else address


def _can_pair(first: Comparable, second: Comparable) -> bool:
    return first != second and isinstance(first, Moment) == isinstance(second, Moment)


def _name(comparable: Comparable) -> str:
    if isinstance(comparable, Given):
        return (
            f"{visible_name(comparable.path)} ({comparable.note})" if comparable.note else visible_name(comparable.path)
        )
    if not isinstance(comparable, Moment):
        return comparable.label
    return " @ ".join(short_id(part) for part in (comparable.thread_id, comparable.checkpoint_id) if part)
