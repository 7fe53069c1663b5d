"""Opening the demo, from the command line or from the window."""

from PySide6.QtCore import QCoreApplication

from inspector.ui.shell import Shell
from inspector.worker.client import Worker


async def open_demo(shell: Shell, worker: Worker) -> None:
    """`worker` writes the demo, if this is its first use."""
    from inspector.api.demo import demo_connection

    waiting = QCoreApplication.translate(
        "Flows", "Getting the demo ready. The first time, a real agent runs to write it…"
    )
    shell.notify(waiting)
    await shell.open(await worker.call(demo_connection))
