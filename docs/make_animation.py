"""Makes docs/images/replay.gif: the real window on the demo, stepping through a thread's writes.

python docs/make_animation.py
"""

import asyncio
import os
import tempfile
from pathlib import Path

import qasync
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from inspector.model.connection import Connection
from inspector.model.launch import Launch
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell
from inspector.ui.startup.lifetime import build_shell, open_launch
from inspector.worker.client import Worker

DESTINATION = Path(__file__).parent / "images" / "replay.gif"
SIZE = 1360, 860
FRAME_MS, LAST_FRAME_MS = 900, 3_000


async def settled_picture(shell: Shell) -> Image.Image:
    while True:
        await shell.tasks.quiet()
        await asyncio.sleep(0.2)
        if not shell.tasks.busy:
            break
    image = shell.window.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits())).convert("RGB")


async def record() -> list[Image.Image]:
    shell = build_shell(asyncio.get_running_loop(), Launch(Connection(), demo=True, theme="dark"), Worker())
    try:
        shell.window.resize(*SIZE)
        shell.window.show()
        await open_launch(shell)
        await settled_picture(shell)
        player = shell.findChild(Player)
        assert player and player.shown, "The demo opened on a thread with no writes."
        frames = []
        for position in range(len(player.shown)):
            player.seek(position)
            frames.append(await settled_picture(shell))
        return frames
    finally:
        await shell.close()


def save(frames: list[Image.Image]) -> None:
    """One palette and no dithering, so that each frame stores only the pixels that changed."""
    sample = Image.new("RGB", (frames[0].width, frames[0].height * len(frames[::4])))
    for number, frame in enumerate(frames[::4]):
        sample.paste(frame, (0, number * frame.height))
    palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    first.save(DESTINATION, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MEMORY_INSPECTOR_HOME"] = home
        with qasync.QEventLoop(QApplication([])) as loop:
            asyncio.set_event_loop(loop)
            save(loop.run_until_complete(record()))
    print(f"{DESTINATION}: {DESTINATION.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
