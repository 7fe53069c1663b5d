"""The window's life: from the first connection to a tidy exit."""

import asyncio
import gc
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

import qasync
from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.model.browsing import ThreadRow
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.launch import Launch
from inspector.model.page import Page
from inspector.model.subjects import Moment
from inspector.model.text import printable
from inspector.settings.folders import resource
from inspector.ui.connect.demo import open_demo
from inspector.ui.features import install_features
from inspector.ui.language import install_language
from inspector.ui.preferences import restore_geometry, restore_layout, save_layout, saved_scheme
from inspector.ui.shell import Shell
from inspector.ui.startup.fonts import check_any_font, name_missing_fonts
from inspector.ui.startup.warming import warm_up
from inspector.ui.theme import theme
from inspector.ui.threads import ThreadsPanel
from inspector.ui.widgets.lazy import HOLD_PANELS, Lazy
from inspector.ui.window import THREADS, MainWindow
from inspector.worker.client import Worker

FirstThreads = Callable[[], Awaitable[Page[ThreadRow]]]

_AT_HAND_SECONDS = 0.012
_FIRST_THREADS_SECONDS = 0.6


def run_window(launch: Launch, clicks: Worker, first_threads: FirstThreads | None) -> int:
    qInstallMessageHandler(_print_qt_message)
    application = QApplication(["memory-inspector", "-style", "fusion"])
    check_any_font()
    application.setApplicationName("memory-inspector")
    application.setDesktopFileName("memory-inspector")
    application.setWindowIcon(QIcon(str(resource("memory-inspector.svg"))))
    application.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        loop.run_until_complete(_live(launch, clicks, first_threads))
    return 0


def build_shell(loop: asyncio.AbstractEventLoop, launch: Launch, clicks: Worker) -> Shell:
    """The whole window at once."""
    shell = bare_shell(loop, launch, clicks)
    for _ in install_features(shell):
        pass
    if not launch.screenshot:
        restore_geometry(shell.window)
        restore_layout(shell.window)
    return shell


async def open_launch(shell: Shell) -> None:
    """Open what the command line named."""
    launch = shell.launch
    if launch.demo or launch.connection.sources:
        try:
            await (open_demo(shell, shell.clicks) if launch.demo else shell.open(launch.connection))
        finally:
            shell.window.show_start(shell.state.opened.value is None)
    if launch.thread_id is not None:
        from inspector.api.thread_list import check_thread

        await shell.clicks.call(check_thread, launch.thread_id)
        shell.state.moment.set(Moment(launch.thread_id))
    if launch.page in shell.window.panels:
        shell.window.show_panel(launch.page, focus=True)


def _print_qt_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    # Without a display, Qt remarks on every feature of a window manager that it lacks.
    if not message.startswith("This plugin does not support"):
        print(printable(message), file=sys.stderr)


def bare_shell(loop: asyncio.AbstractEventLoop, launch: Launch, clicks: Worker) -> Shell:
    theme.choose(launch.theme or saved_scheme())
    jobs = Worker()
    clicks.language = jobs.language = install_language()
    return Shell(loop, launch, clicks, jobs)


async def _live(launch: Launch, clicks: Worker, first_threads: FirstThreads | None) -> None:
    make_shell = build_shell if launch.screenshot else bare_shell
    shell = make_shell(asyncio.get_running_loop(), launch, clicks)
    try:
        if launch.screenshot:
            await _save_screenshot(shell, launch.screenshot)
        else:
            await _run_until_closed(shell, first_threads)
    finally:
        shell.window.hide()
        await shell.close()


async def _run_until_closed(shell: Shell, first_threads: FirstThreads | None) -> None:
    closed = asyncio.Event()
    shell.window.close_wanted.connect(closed.set)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: closed.set())
    # Python handles a signal only when it next runs, which an idle Qt loop never lets it do.
    pulse = QTimer(shell, interval=500)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    await start_up(shell, first_threads)
    shell.start(name_missing_fonts(shell), background=True)
    await closed.wait()
    save_layout(shell.window, saved_scheme() if theme.chosen and theme.chosen == shell.launch.theme else theme.chosen)


async def start_up(shell: Shell, first_threads: FirstThreads | None) -> asyncio.Task[None]:
    """Returns once the window stands and has begun to open its sources, with the task that warms it up."""
    await _unfold(shell, first_threads)
    shell.start(open_launch(shell), "open")
    return shell.start(warm_up(shell), background=True)


async def _unfold(shell: Shell, first_threads: FirstThreads | None) -> None:
    """Show the threads as soon as they are read, and then build the rest of the window around them."""
    window, features = shell.window, install_features(shell)
    next(features)
    restore_geometry(window)
    if first_threads:
        await _show_first_threads(window, first_threads)
    window.setProperty(HOLD_PANELS, True)
    for _ in features:
        await _let_qt_catch_up()
    restore_layout(window)
    while window.isVisible() and (waiting := [it for it in window.findChildren(Lazy) if it.waits]):
        for _ in waiting[0].build():
            await _let_qt_catch_up()
    window.setProperty(HOLD_PANELS, False)
    window.show()
    # A full collection would walk every object that Qt's bindings made on import, and stall painting.
    gc.freeze()
    gc.enable()


async def _show_first_threads(window: MainWindow, first_threads: FirstThreads) -> None:
    window.show_start(False)
    threads = window.show_panel(THREADS, focus=True)
    assert isinstance(threads, ThreadsPanel)
    # If they are at hand, the first paint has them. If not, that paint is out of the way when they come.
    asyncio.get_running_loop().call_later(_AT_HAND_SECONDS, window.show)
    # Whatever is wrong or slow will be met again, and explained, when the sources are opened.
    with suppress(InspectorError, TimeoutError):
        threads.show_page(await asyncio.wait_for(first_threads(), _FIRST_THREADS_SECONDS))
    window.show()
    await asyncio.sleep(0.02)


async def _let_qt_catch_up() -> None:
    """Laying out and painting take one turn of the loop, and the user's input another."""
    for _ in range(3):
        await asyncio.sleep(0)


async def _save_screenshot(shell: Shell, destination: str) -> None:
    failures: list[InspectorError] = []
    shell.tasks.failed.connect(failures.append)
    gc.enable()
    shell.window.show()
    await open_launch(shell)
    await shell.tasks.quiet()
    if not shell.window.grab().save(destination, "PNG"):
        raise BadInputError(f"Can't write the screenshot to {destination}; choose a folder that you may write to.")
    if failures:
        raise failures[0]
