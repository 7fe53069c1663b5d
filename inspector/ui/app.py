"""Starting the window. The first worker starts before Qt is imported, so that the two load side by side."""

from inspector.model.launch import Launch
from inspector.ui.preflight import check_display
from inspector.worker.client import Worker


def run(launch: Launch) -> int:
    check_display(screenshot=launch.screenshot is not None)
    clicks = Worker()
    clicks.start()
    from inspector.ui.lifetime import run_window

    return run_window(launch, clicks)
