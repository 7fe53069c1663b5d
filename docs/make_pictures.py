"""Makes the pictures in docs/images, from the real window on the demo: python docs/make_pictures.py"""

import asyncio
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import qasync
from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1]))

from inspector.model.connection import Connection
from inspector.model.launch import Launch
from inspector.ui.language import ENGLISH, choose_language
from inspector.ui.replay.player import Player
from inspector.ui.startup.lifetime import open_launch
from tests.support.window import WindowDriver

IMAGES = Path(__file__).parent / "images"
SIZE = 1360, 860
FRAME_MS, LAST_FRAME_MS = 900, 3_000
TOUR = (
    ("Memories", "Memories", "Needs invoices in euros"),
    ("People", "Users", "u_1842"),
    ("Activity", "Activity log", "preferences.md"),
)


@contextmanager
def demo(loop: qasync.QEventLoop, theme: str, language: str = ENGLISH) -> Iterator[WindowDriver]:
    choose_language(language)
    window = WindowDriver(loop, Launch(Connection(), demo=True, theme=theme))
    try:
        window.main.resize(*SIZE)
        window.run(open_launch(window.shell))
        yield window
    finally:
        window.close()


def picture(window: WindowDriver) -> Image.Image:
    for _ in range(2):
        window.wait(0.2)
        window.settle()
    return ImageQt.fromqpixmap(window.main.grab()).convert("RGB")


def save(window: WindowDriver, name: str) -> None:
    picture(window).save(IMAGES / f"{name}.png", optimize=True)


def save_tour(window: WindowDriver) -> None:
    frames = [picture(window)]
    for page, name, row in TOUR:
        window.click(page)
        window.pick(name, row)
        frames.append(picture(window))
    save_animation("tour", frames, LAST_FRAME_MS)


def save_replay(window: WindowDriver) -> None:
    player, frames = window.shell.findChild(Player), []
    for position in range(len(player.shown)):
        player.seek(position)
        frames.append(picture(window))
    save_animation("replay", frames, FRAME_MS)


def save_animation(name: str, frames: list[Image.Image], frame_ms: int) -> None:
    """One palette and no dithering, so that each frame stores only the pixels that changed."""
    some = frames[:: len(frames) // 6 + 1]
    sample = Image.new("RGB", (frames[0].width, frames[0].height * len(some)))
    for number, frame in enumerate(some):
        sample.paste(frame, (0, number * frame.height))
    palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [frame_ms] * len(rest) + [LAST_FRAME_MS]
    first.save(IMAGES / f"{name}.gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def save_pages(window: WindowDriver) -> None:
    window.click("Doctor")
    window.pick("Findings", "/memory/formatting.md")
    save(window, "doctor")
    window.click("Memories")
    window.pick("Memories", "Needs invoices in euros")
    save(window, "memories")
    window.type("Namespace pattern", "orgs.acme.users.u_2001.semantic")
    window.click("By meaning")
    window.type("Question to recall for", "What must invoices show?")
    window.press("Return")
    save(window, "recall")
    window.click("People")
    window.pick("Users", "u_2001")
    save(window, "people")


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home, qasync.QEventLoop(QApplication([])) as loop:
        os.environ["MEMORY_INSPECTOR_HOME"] = home
        asyncio.set_event_loop(loop)
        with demo(loop, "dark") as window:
            save(window, "window")
            save_replay(window)
            save_tour(window)
        with demo(loop, "dark", "zh_CN") as window:
            save(window, "window-zh")
        with demo(loop, "light") as window:
            save(window, "window-light")
            save_pages(window)


if __name__ == "__main__":
    main()
