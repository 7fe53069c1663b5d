"""The window's life: from the first connection to a tidy exit."""

import asyncio
import gc
import signal
import sys

import qasync
from PySide6.QtCore import QCoreApplication, QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.model.errors import BadInputError, InspectorError
from inspector.model.launch import Launch
from inspector.model.subjects import Moment
from inspector.model.text import printable
from inspector.settings.folders import resource
from inspector.ui.features import install_features
from inspector.ui.language import install_language
from inspector.ui.preferences import restore_layout, save_layout, saved_scheme
from inspector.ui.shell import Shell
from inspector.ui.theme import theme
from inspector.worker.client import Worker


def run_window(launch: Launch, clicks: Worker) -> int:
    qInstallMessageHandler(_print_qt_message)
    application = QApplication(["memory-inspector"])
    application.setApplicationName("memory-inspector")
    application.setDesktopFileName("memory-inspector")
    application.setWindowIcon(QIcon(str(resource("memory-inspector.svg"))))
    application.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        loop.run_until_complete(_live(launch, clicks))
    return 0


def build_shell(loop: asyncio.AbstractEventLoop, launch: Launch, clicks: Worker) -> Shell:
    theme.choose(launch.theme or saved_scheme())
    jobs = Worker()
    clicks.language = jobs.language = install_language()
    shell = Shell(loop, launch, clicks, jobs)
    install_features(shell)
    if not launch.screenshot:
        restore_layout(shell.window)
    return shell


async def open_launch(shell: Shell) -> None:
    """Open what the command line named."""
    launch = shell.launch
    connection = launch.connection
    if launch.demo:
        from inspector.api.demo import demo_connection

        shell.notify(
            QCoreApplication.translate(
                "Shell", "Getting the demo ready. The first time, a real agent runs to write it…"
            )
        )
        connection = await shell.clicks.call(demo_connection)
    if connection.sources:
        await shell.open(connection)
    if launch.thread_id is not None:
        from inspector.api.browse import check_thread

        await shell.clicks.call(check_thread, launch.thread_id)
        shell.state.moment.set(Moment(launch.thread_id))


def _print_qt_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    # Without a display, Qt remarks on every feature of a window manager that it lacks.
    if not message.startswith("This plugin does not support"):
        print(printable(message), file=sys.stderr)


async def _live(launch: Launch, clicks: Worker) -> None:
    shell = build_shell(asyncio.get_running_loop(), launch, clicks)
    # A full collection walks every object that Qt's bindings made on import, which stalls painting.
    gc.freeze()
    try:
        if launch.screenshot:
            await _save_screenshot(shell, launch.screenshot)
        else:
            await _run_until_closed(shell)
    finally:
        shell.window.hide()
        await shell.close()


async def _run_until_closed(shell: Shell) -> None:
    closed = asyncio.Event()
    shell.window.close_wanted.connect(closed.set)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: closed.set())
    # Python handles a signal only when it next runs, which an idle Qt loop never lets it do.
    pulse = QTimer(shell, interval=500)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    shell.start(open_launch(shell), "open")
    shell.window.show()
    await closed.wait()
    save_layout(shell.window, saved_scheme() if theme.chosen and theme.chosen == shell.launch.theme else theme.chosen)


async def _save_screenshot(shell: Shell, destination: str) -> None:
    failures: list[InspectorError] = []
    shell.tasks.failed.connect(failures.append)
    shell.window.show()
    await open_launch(shell)
    await shell.tasks.quiet()
    if not shell.window.grab().save(destination, "PNG"):
        raise BadInputError(f"Can't write the screenshot to {destination}; choose a folder that you may write to.")
    if failures:
        raise failures[0]
