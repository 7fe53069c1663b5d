"""Replay: the timeline of a thread's writes or a sandbox run's, and the details of one write.

Other features may use `show_write`, and `lanes.Lanes` for a timeline of their own.
"""

from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.model.subjects import Subject
from inspector.model.writes import Write
from inspector.ui.position import fold_all_turns, leave_subagent, show_turn
from inspector.ui.replay.counts import Counts
from inspector.ui.replay.loading import Loader
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell
from inspector.ui.widgets.lazy import Lazy


def install(shell: Shell) -> Iterator[None]:
    player = Player(shell)
    Loader(shell, player)
    Counts(shell, player)

    def timeline() -> QWidget:
        from inspector.ui.replay.timeline import Timeline

        return Timeline(shell, player, lambda: _edit_routes(shell))

    def details() -> QWidget:
        from inspector.ui.replay.details import WriteDetails

        return WriteDetails(shell, player)

    window = shell.window
    window.timeline_slot.addWidget(Lazy(timeline))
    yield
    window.add_tab("write", QCoreApplication.translate("replay", "Write"), details, "Alt+1")
    for text, slot, shortcut in (
        (QCoreApplication.translate("replay", "Play or pause"), player.toggle, "Ctrl+P"),
        (QCoreApplication.translate("replay", "Previous write"), lambda: player.step(-1), "Ctrl+["),
        (QCoreApplication.translate("replay", "Next write"), lambda: player.step(1), "Ctrl+]"),
        (QCoreApplication.translate("replay", "First write"), lambda: player.seek(0), "Ctrl+Home"),
        (QCoreApplication.translate("replay", "Last write"), lambda: player.seek(len(player.shown) - 1), "Ctrl+End"),
        (QCoreApplication.translate("replay", "Back to now"), player.leave, "Ctrl+0"),
    ):
        window.add_action("replay", text, slot, shortcut)
    window.menus["replay"].addSeparator()
    for text, slot, shortcut in (
        (QCoreApplication.translate("replay", "What did this turn change?"), lambda: show_turn(shell), "Ctrl+T"),
        (
            QCoreApplication.translate("replay", "Fold or unfold all turns"),
            lambda: fold_all_turns(shell.state),
            "Ctrl+Shift+T",
        ),
        (QCoreApplication.translate("replay", "Up from the subagent"), lambda: leave_subagent(shell), "Alt+Up"),
    ):
        window.add_action("replay", text, slot, shortcut)
    window.menus["replay"].addSeparator()
    window.add_action("replay", QCoreApplication.translate("replay", "Routes…"), lambda: _edit_routes(shell))


def show_write(shell: Shell, write: Write, subject: Subject | None = None) -> None:
    """Go to a write of any thread. The viewer shows `subject`, or else the write's diff."""
    player = shell.findChild(Player)
    assert player
    player.go_to(write, subject)


def _edit_routes(shell: Shell) -> None:
    from inspector.ui.replay.routes import ask_for_routes

    if shell.state.opened.value:
        shell.start(ask_for_routes(shell), "routes dialog", background=True)
