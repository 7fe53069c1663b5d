"""The Run sidebar: an agent in a sandbox, and where each of its writes lands."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.subjects import Moment
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection

if TYPE_CHECKING:
    from inspector.ui.run.panel import RunPanel

_NAME = "run"


def install(shell: Shell) -> None:
    window = shell.window
    what_if = QCoreApplication.translate("Run", "What if the routes were different?")

    def make() -> QWidget:
        from inspector.ui.run.panel import RunPanel

        return RunPanel(shell)

    def panel() -> "RunPanel":
        from inspector.ui.run.panel import RunPanel

        shown = window.show_panel(_NAME)
        assert isinstance(shown, RunPanel)
        return shown

    def fill(menu: QMenu, selection: Selection) -> None:
        moments = [*selection.checkpoints, *map(Moment, selection.threads)]
        if len(moments) == 1:
            fork = QCoreApplication.translate("Run", "Fork in the sandbox")
            menu.addAction(icon("git-fork"), fork, lambda: panel().prepare_fork(moments[0]))
        if len(selection.threads) == 1:
            menu.addAction(icon("flask"), what_if, lambda: panel().prepare_what_if(selection.threads[0]))

    def prepare_program(path: str, *, start: bool = False) -> None:
        window.show_start(False)
        panel().prepare_program(path)
        if start:
            panel().run()

    def offer_run() -> None:
        """A project that has an agent and no database has nothing to show until that runs."""
        opened = shell.state.opened.value
        if opened and (agent := opened.connection.agent) and not (opened.checkpoints or opened.store):
            shell.state.program_wanted.emit(agent) if agent.endswith(".py") else panel()

    shell.state.opened.changed.connect(offer_run)
    shell.state.program_wanted.connect(prepare_program)
    shell.state.recording_wanted.connect(lambda path: prepare_program(path, start=True))
    window.add_sidebar(_NAME, QCoreApplication.translate("Run", "Run"), "flask", make, "Ctrl+2", width=350)
    for text, act, shortcut in (
        (QCoreApplication.translate("Run", "Run in the sandbox"), lambda: panel().run(), "Ctrl+Return"),
        (QCoreApplication.translate("Run", "Record a program…"), lambda: prepare_program(""), None),
        (QCoreApplication.translate("Run", "Stop the run"), lambda: panel().session.stop(), "Ctrl+."),
        (QCoreApplication.translate("Run", "Discard the run"), lambda: panel().session.discard(), None),
        (what_if, lambda: panel().prepare_what_if(), None),
        (QCoreApplication.translate("Run", "Storage lab…"), lambda: panel().open_lab(), None),
    ):
        window.add_action("tools", text, act, shortcut)
    shell.add_menu_filler(fill)
