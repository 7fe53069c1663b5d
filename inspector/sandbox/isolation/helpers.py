"""Helper programs of the user's, such as tool servers, which a run sees only if they are allowed."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr

_LONGEST_FIRST_LINE = 512


def search_path(names: Iterable[str]) -> list[str]:
    """The folders to add to the run's PATH."""
    return [os.path.dirname(_find(name)) for name in names]


def folders(names: Iterable[str]) -> list[str]:
    """What the programs need to start: where each is installed, and where the interpreter of a script is."""
    programs = [_find(name) for name in names]
    programs += filter(None, map(_interpreter, tuple(programs)))
    return [str(_installation(Path(it).parent)) for program in programs for it in link_chain(program)]


def link_chain(program: str) -> Iterator[str]:
    """A program is often a chain of links, each of which must be there to follow."""
    yield program
    while os.path.islink(program):
        program = os.path.normpath(os.path.join(os.path.dirname(program), os.readlink(program)))
        yield program


def _find(name: str) -> str:
    if (program := shutil.which(os.path.expanduser(name))) is None:
        raise BadInputError(tr("There is no program {0} on your PATH; give its whole path.").format(name))
    return os.path.abspath(program)


def _interpreter(program: str) -> str | None:
    with suppress(OSError, IndexError), open(program, "rb") as file:
        line = os.fsdecode(file.readline(_LONGEST_FIRST_LINE))
        words = line.removeprefix("#!").split() if line.startswith("#!") else []
        return shutil.which(words[-1] if os.path.basename(words[0]) == "env" else words[0])
    return None


def _installation(folder: Path) -> Path:
    """An environment or a Node release keeps its libraries beside `bin`. The home folder is never shown."""
    if Path.home().is_relative_to(folder):
        raise BadInputError(
            tr("A helper in {0} would show the run all your files; move it to a folder of its own.").format(folder)
        )
    is_prefix = folder.name == "bin" and folder.parent not in (Path.home(), Path.home() / ".local")
    return folder.parent if is_prefix and (folder.parent / "lib").is_dir() else folder
