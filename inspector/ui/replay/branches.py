"""Choosing the position's branch by name, and comparing it with another."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from inspector.model.subjects import Moment, TreeComparison
from inspector.model.text import one_line
from inspector.ui.icons import icon
from inspector.ui.position import branch_names
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import icon_button
from inspector.ui.widgets.labels import literal, tooltip
from inspector.ui.widgets.layout import row

_ALL = "all"


class BranchChooser(QWidget):
    """Hidden in a thread with no forks."""

    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__()
        self._shell = shell
        self._player = player
        self._names: dict[str | None, str] = {}
        self._box = QComboBox()
        self._box.setAccessibleName(self.tr("Branch"))
        self._box.setFixedWidth(170)
        self._box.activated.connect(self._chosen)
        compare = icon_button("git-diff", self.tr("Compare with another branch"))
        self._others = QMenu(self)
        self._others.aboutToShow.connect(self._fill_others)
        compare.setMenu(self._others)
        self.setLayout(row(self._box, compare, spacing=2))
        self.hide()
        player.listed.connect(self.follow)

    def follow(self) -> None:
        outline, box = self._player.outline, self._box
        names = branch_names(outline) if outline and len(outline.branches) > 1 else {}
        if names != self._names:
            self._names = names
            box.clear()
            for tip, name in names.items():
                text = one_line(name, 70)
                box.addItem(icon("git-branch"), text if tip else self.tr("{0} (latest)").format(text), tip or "")
            box.addItem(icon("git-branch"), self.tr("All branches"), _ALL)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 12)
        self.setVisible(bool(names))
        box.setCurrentIndex(box.findData(_ALL if self._player.filter.all_branches else self._tip or ""))
        box.setToolTip(tooltip(box.currentText()))

    @property
    def _tip(self) -> str | None:
        return self._shell.state.branch.value

    def _chosen(self) -> None:
        chosen, player = self._box.currentData(), self._player
        if chosen != _ALL and player.outline and (chosen or None) != self._tip:
            self._shell.go(Moment(player.outline.thread_id, chosen or None))
        turn = player.filter.turn if chosen == _ALL else None
        player.set_filter(replace(player.filter, turn=turn, all_branches=chosen == _ALL))

    def _fill_others(self) -> None:
        self._others.clear()
        for tip, name in self._names.items():
            if tip != self._tip:
                self._others.addAction(self.tr("Compare with {0}").format(literal(name)), partial(self._compare, tip))

    def _compare(self, other: str | None) -> None:
        if outline := self._player.outline:
            # Checkpoint ids sort by time.
            tips = sorted((self._tip, other), key=lambda tip: tip or outline.head)
            older, newer = (Moment(outline.thread_id, tip) for tip in tips)
            self._shell.go(subject=TreeComparison(older, newer))
