import asyncio

import pytest
import qasync

from tests.support.window import WindowDriver


@pytest.fixture
def qt_loop(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    loop = qasync.QEventLoop(qapp)
    asyncio.set_event_loop(loop)
    yield loop
    asyncio._set_running_loop(None)
    loop.close()
    asyncio.set_event_loop(None)


@pytest.fixture(autouse=True)
def _clipboard_needs_input(qapp, monkeypatch):
    if qapp.platformName() == "wayland":
        reason = "Wayland's clipboard belongs to an input device, and a headless Weston has none."
        monkeypatch.setattr(type(qapp.clipboard()), "text", lambda *_: pytest.skip(reason))


@pytest.fixture
def window(qt_loop, qtbot):
    driver = WindowDriver(qt_loop)
    yield driver
    driver.close()
