"""Starting the window. The first worker reads the first threads while this process is still loading Qt."""

import gc

from inspector.model.launch import Launch
from inspector.ui.startup.preflight import check_display
from inspector.worker.process import WorkerProcess, start_process


def run(launch: Launch, started: WorkerProcess | None = None) -> int:
    gc.disable()  # Until the window stands: starting makes many objects, and no garbage.
    started = started or start_process()
    check_display(screenshot=launch.screenshot is not None)
    from inspector.worker.client import Worker

    clicks = Worker(started)
    first_threads = None
    if launch.connection.sources and launch.project is None:
        from inspector.api.thread_list import FIRST_ROWS, thread_page

        clicks.use(launch.connection)
        first_threads = clicks.ask_ahead(thread_page, "newest", FIRST_ROWS)
    from inspector.ui.startup.lifetime import run_window

    return run_window(launch, clicks, first_threads)
