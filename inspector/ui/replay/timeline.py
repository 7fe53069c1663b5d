"""The strip along the bottom: transport, filters and the lanes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from inspector.ui.icons import icon
from inspector.ui.position import step_title, turn_title
from inspector.ui.replay.branches import BranchChooser
from inspector.ui.replay.lanes import Lanes
from inspector.ui.replay.marks import Shape, WriteMark
from inspector.ui.replay.player import Filter, Player
from inspector.ui.replay.turns import TurnStrip
from inspector.ui.replay.wording import action_name, lane_tone, outcome_name
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import add_choices, button, field, icon_button, keys_text
from inspector.ui.widgets.labels import ElidedLabel, Label, literal, tooltip
from inspector.ui.widgets.layout import column, row, surface
from inspector.ui.widgets.notices import IconLabel
from inspector.ui.words import counted

_SPEEDS = (0.5, 1.0, 2.0, 4.0, 16.0)

_WIDTH_FOR_ALL = 1_200


class Timeline(QFrame):
    def __init__(self, shell: Shell, player: Player, edit_routes: Callable[[], None]) -> None:
        super().__init__()
        self._shell = shell
        self._player = player
        self._edit_routes = edit_routes
        self.lanes = Lanes(self.tr("Timeline"))
        self._title = Label(look="title")
        self._place = Label(look="strong")
        self._tool = Label(look="mono")
        self._path = ElidedLabel(look="mono", tone="muted", middle=True)
        self._warning = IconLabel("warning", "warning")
        self._placing = Label(self.tr("Finding where they landed…"), "small", "warning")
        self._placing.setToolTip(self.tr("The Store and other threads are still being searched"))
        self._now = button(self.tr("Back to now"), player.leave, "link")
        bar = row(
            self._title,
            self._make_transport(),
            self._place,
            self._tool,
            (self._path, 1),
            self._now,
            self._warning,
            self._make_filters(),
            margins=(14, 4, 8, 4),
            spacing=10,
        )
        turns = TurnStrip(shell, player, self.lanes)
        self.setLayout(column(surface(bar, "bar", "both"), turns, self.lanes, spacing=0))
        # The labels change with every write, and must not push the window wider.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._key = self._make_key()
        shell.window.status_right.addWidget(self._key)
        self.lanes.picked.connect(self._picked)
        player.listed.connect(self._show_list)
        player.listed.connect(self._make_room)
        player.moved.connect(self._show_position)
        player.playing_changed.connect(self._show_playing)
        self._branch.follow()
        self._show_list()
        self._show_position()
        self._show_playing()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._player.toggle()
        elif event.key() == Qt.Key.Key_Escape and self._player.position is not None:
            self._player.leave()
        elif event.key() == Qt.Key.Key_Slash:
            self._filter.setFocus()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """The branches take the room of what has a key or says nothing."""
        is_tight = not self._branch.isHidden() and self.width() < _WIDTH_FOR_ALL
        for widget in (self._title, self._zoom):
            widget.setVisible(not is_tight)
        self._filter.setFixedWidth(90 if is_tight else 130)

    def showEvent(self, event: QShowEvent) -> None:
        self._key.show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._key.hide()

    def _make_transport(self) -> QWidget:
        player = self._player
        self._play = button("", self._then_focus(player.toggle), "primary", "play-fill")
        self._play.setFixedWidth(36)
        self._speed = button("", None, "flat", tip=self.tr("Speed"))
        self._speed.setAccessibleName(self.tr("Speed"))
        self._speed.setMenu(speeds := QMenu(self))
        speeds.aboutToShow.connect(self._fill_speeds)
        buttons = [
            icon_button(name, title, self._then_focus(slot))
            for name, title, slot in (
                ("caret-double-left", self.tr("First write"), lambda: self._picked(0)),
                ("skip-back-fill", self.tr("Previous write"), lambda: player.step(-1)),
                ("skip-forward-fill", self.tr("Next write"), lambda: player.step(1)),
                ("caret-double-right", self.tr("Last write"), lambda: self._picked(len(player.shown) - 1)),
            )
        ]
        self._transport = surface(row(*buttons[:2], self._play, *buttons[2:], self._speed, spacing=2))
        return self._transport

    def _make_legend(self) -> QWidget:
        titles: dict[Shape, str] = {
            "dot": self.tr("Confirmed"),
            "ring": self.tr("Inferred"),
            "cross": self.tr("Failed"),
            "lost": self.tr("Lost"),
        }
        self._legend = {
            shape: surface(row(WriteMark(shape), Label(title, "small", "muted"), spacing=4))
            for shape, title in titles.items()
        }
        return surface(row(*self._legend.values(), spacing=10))

    def _make_filters(self) -> QWidget:
        self._branch = BranchChooser(self._shell, self._player)
        self._filter = field(self.tr("Filter writes by path"), self.tr("Path"), "magnifying-glass")
        self._filter.setFixedWidth(130)
        self._filter.textEdited.connect(lambda text: self._narrow(path=text))
        self._filter.returnPressed.connect(self.lanes.setFocus)
        self._funnel = icon_button("funnel", self.tr("Filter by agent, outcome or turn"))
        self._funnel.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_filters)
        out = icon_button("magnifying-glass-minus", self.tr("Zoom out"), lambda: self.lanes.zoom(0.5))
        closer = icon_button("magnifying-glass-plus", self.tr("Zoom in"), lambda: self.lanes.zoom(2))
        self._zoom = surface(row(out, closer, spacing=2))
        return surface(
            row(
                self._branch,
                self._filter,
                self._funnel,
                self._zoom,
                button(self.tr("Routes…"), self._edit_routes, "flat"),
                spacing=2,
            )
        )

    def _make_key(self) -> QWidget:
        """For the status line, which has room for it at any size."""
        hints = row(spacing=6)
        for keys, text in ((keys_text("Ctrl+P"), self.tr("play")), (keys_text("Ctrl+[") + " ]", self.tr("step"))):
            hints.addWidget(Label(keys, "chip"))
            hints.addWidget(Label(text, "small", "faint"))
        return surface(row(self._placing, self._make_legend(), hints, spacing=24))

    def _then_focus(self, slot: Callable[[], object]) -> Callable[[], None]:
        """After a click on the transport, Space and the arrows carry on from there."""

        def act() -> None:
            slot()
            self.lanes.setFocus()

        return act

    def _picked(self, position: int) -> None:
        self._player.pause()
        self._player.seek(position)

    def _narrow(self, **changes: Any) -> None:
        self._player.set_filter(replace(self._player.filter, **changes))

    def _fill_speeds(self) -> None:
        menu = self._speed.menu()
        menu.clear()
        add_choices(menu, {it: f"{it:g}×" for it in _SPEEDS}, self._player.speed, self._player.set_speed)

    def _fill_filters(self) -> None:
        menu, chosen = self._funnel.menu(), self._player.filter
        menu.clear()
        names = sorted({write.subagent for write in self._player.writes if write.subagent})
        agents: dict[str | None, str] = {None: self.tr("Any agent"), "": self.tr("Main agent")}
        agents |= {name: literal(name) for name in names}
        add_choices(menu, agents, chosen.agent, lambda agent: self._narrow(agent=agent))
        menu.addSeparator()
        outcomes: dict[str | None, str] = {None: self.tr("Any outcome")}
        outcomes |= {it: outcome_name(it) for it in ("ok", "error", "refused", "not_run", "lost")}
        add_choices(menu, outcomes, chosen.outcome, lambda outcome: self._narrow(outcome=outcome))
        turns: dict[str | None, str] = {None: self.tr("Any turn")}
        turns |= {it.id: literal(turn_title(it)) for it in self._player.turns_with_writes()}
        if len(turns) > 1:
            menu.addSeparator()
            add_choices(menu.addMenu(self.tr("Turn")), turns, chosen.turn, lambda turn: self._narrow(turn=turn))

    def _show_list(self) -> None:
        player, found = self._player, None if self._player.in_run else self._player.thread_writes
        self._title.setText(self.tr("Sandbox") if player.in_run else self.tr("Replay"))
        self.lanes.set_writes(player.shown, self._empty_text())
        self._transport.setEnabled(bool(player.shown))
        if self._filter.text() != player.filter.path:
            self._filter.setText(player.filter.path)
        narrowed = (player.filter.agent, player.filter.outcome, player.filter.turn) != (None, None, None)
        self._funnel.setIcon(icon("funnel-fill", "accent") if narrowed else icon("funnel"))
        self._placing.setVisible(found is not None and found.provisional and not player.status)
        self._legend["lost"].setVisible(any(write.lost for write in player.shown))
        problems = [player.status, *(problem.message for problem in found.problems[:5])] if found else []
        self._warning.setToolTip(tooltip("\n".join(filter(None, problems))))
        self._warning.setVisible(any(problems))

    def _empty_text(self) -> str:
        player = self._player
        if player.writes and player.filter == Filter():
            return self.tr("This branch wrote nothing.")
        if player.writes:
            return self.tr("No write passes the filters.")
        if player.in_run:
            return self.tr("The run's writes appear here as they happen.")
        if player.thread_writes and not player.status:
            return self.tr("This thread wrote nothing.")
        return player.status or self.tr("Choose a thread to replay its writes.")

    def _show_position(self) -> None:
        player, write, position = self._player, self._player.selected, self._player.position
        on_write = (
            write is not None and position is not None and position >= 0 and player.shown[position].id == write.id
        )
        self.lanes.set_position(position, on_write=on_write)
        total = len(player.shown)
        if on_write and position is not None:
            self._place.setText(self.tr("Write {0} of {1}").format(f"{position + 1:,}", f"{total:,}"))
        else:
            writes = counted(total, self.tr("{0} write"), self.tr("{0} writes")) if total else ""
            self._place.setText(" · ".join(filter(None, (self._step(), writes))))
        self._tool.setText(action_name(write)[:40] if write else "")
        self._tool.set_tone(lane_tone(write.backend) if write else None)
        self._path.setText(write.path or "" if write else "")
        self._now.setVisible(position is not None and not player.in_run)

    def _step(self) -> str:
        outline, moment = self._player.outline, self._shell.state.moment.value
        at = moment.checkpoint_id if moment else None
        return step_title(outline, at) if outline and at and at in outline.checkpoints else ""

    def _show_playing(self) -> None:
        playing = self._player.playing
        self._play.setIcon(icon("pause-fill" if playing else "play-fill", "on_accent"))
        self._play.setAccessibleName(self.tr("Pause") if playing else self.tr("Play"))
        self._play.setToolTip(self._play.accessibleName())
        self._speed.setText(f"{self._player.speed:g}×")
