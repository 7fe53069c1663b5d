"""Standard streams, and the words of a command line."""

import errno
import io
import os
import shlex
import sys

from inspector.system import WINDOWS


def prepare_output() -> None:
    """Any stored text can be printed. Windows would give a pipe or a file a code page that lacks most of it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_ours_to_choose = WINDOWS and not stream.isatty() and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_ours_to_choose else None, errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to one an invalid argument."""
    is_bare = error.errno == errno.EINVAL and error.filename is None and not getattr(error, "winerror", None)
    return isinstance(error, BrokenPipeError) or (WINDOWS and is_bare)


def quoted_argument(word: str, windows: bool = WINDOWS) -> str:
    from subprocess import list2cmdline

    return list2cmdline([word]) if windows else shlex.quote(word)


def split_arguments(line: str, windows: bool = WINDOWS) -> list[str]:
    """Raises ValueError for an open quote. On Windows a backslash belongs to a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if windows else "\\"
    return list(words)
