"""Runs commands in children that are killed at a chosen step: `python -m tests.cleanup.crashing`.

Each line of input is `[step, arguments]`, and each line of output is the exit code of its child. A step is the
moment before or after anything that touches the database or the undo file, or halfway through a write to the file.
"""

import contextlib
import io
import json
import os
import pkgutil
import signal
import subprocess
import sys
from pathlib import Path

from inspector.cleanup import deleting
from inspector.cleanup.undo_file import UndoFile
from inspector.cli import main
from inspector.sources.postgres.writing import PostgresWriter
from inspector.sources.sqlite.writing import SqliteWriter
from inspector.sources.writable import protocols
from tests.support.systems import need_fork


@contextlib.contextmanager
def crashing():
    """Gives `killed(step, *arguments)`, which runs a command and says whether it was killed before it ended."""
    need_fork()
    root, command = Path(__file__).parents[2], [sys.executable, "-m", "tests.cleanup.crashing"]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def killed(step, *arguments):
            print(json.dumps([step, arguments]), file=process.stdin, flush=True)
            code = int(process.stdout.readline())
            assert code in (0, -signal.SIGKILL)
            return code != 0

        yield killed


def arm(steps_left):
    def step(last_words=lambda: None):
        nonlocal steps_left
        steps_left -= 1
        if steps_left < 0:
            last_words()
            os.kill(os.getpid(), signal.SIGKILL)

    def watch(owner, name):
        real = getattr(owner, name)

        def watched(self, *args, **options):
            if owner is UndoFile:
                step(lambda: real(self, args[0][: len(args[0]) // 2], **options))
            result = real(self, *args, **options)
            step()
            return result

        setattr(owner, name, watched)

    deleting.ITEMS_PER_BATCH = protocols._ITEMS_PER_PAGE = 2
    deleting.BYTES_PER_BATCH = 1_000  # so that any thread is large, and no batch of items
    watch(UndoFile, "_write")
    for writer in (SqliteWriter, PostgresWriter):
        for name in ("_begin", "delete", "insert", "_commit"):
            watch(writer, name)


if __name__ == "__main__":
    for package in ("inspector.cli.commands", "inspector.api.cleanup"):  # once, and not in every child
        for module in pkgutil.iter_modules(pkgutil.resolve_name(package).__path__, f"{package}."):
            pkgutil.resolve_name(module.name)
    for line in sys.stdin:
        steps, arguments = json.loads(line)
        if not (child := os.fork()):
            arm(steps)
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                os._exit(main(arguments, standalone_mode=False) or 0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
