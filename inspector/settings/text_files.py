"""Reading files that people type, whatever their editor did to them."""

import io
import os
import re
import stat
from pathlib import Path

import webencodings

from inspector.model.errors import BadInputError
from inspector.model.language import tr

_LARGEST = 1_000_000


def decode_text(data: bytes, name: str | Path) -> str:
    """UTF-8, or UTF-16 where a byte-order mark says so, without the mark. An error calls the data `name`."""
    said = tr("Line {0} of {1} is not UTF-8 text; save the file as UTF-8.")
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        raise BadInputError(said.format(error.object.count(b"\n", 0, error.start) + 1, name)) from None
    if "\0" in text:
        said = tr("Line {0} of {1} holds a NUL character, so it is not UTF-8 text; save the file as UTF-8.")
        raise BadInputError(said.format(text.count("\n", 0, text.index("\0")) + 1, name))
    return text


def read_text_file(path: Path) -> str:
    """The text, without a byte-order mark, and with line feeds only."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadInputError(tr("{0} is not a regular file; check the path.").format(path))
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise BadInputError(tr("Can't read {0}: {1}; check the path.").format(path, error.strerror)) from error
    if len(data) > _LARGEST:
        raise BadInputError(tr("{0} is over 1 MB, too large for a settings file; check the path.").format(path))
    return re.sub(r"\r+\n|\r", "\n", decode_text(data, path).lstrip("\ufeff").rstrip("\x1a"))


def read_env(path: Path) -> tuple[dict[str, str], list[str]]:
    """The variables of a `.env` file, and a sentence for each line that can't be read. None quotes the line."""
    from dotenv.parser import parse_stream
    from dotenv.variables import parse_variables

    values: dict[str, str] = {}
    problems = []
    for binding in parse_stream(io.StringIO(read_text_file(path))):
        if binding.error:
            text = binding.original.string
            line = binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            problems.append(
                tr("Line {0} of {1} can't be read; write it as NAME=value, and close its quotes.").format(line, path)
            )
        elif binding.key and binding.value is not None:
            known = {**os.environ, **values}
            values[binding.key] = "".join(part.resolve(known) for part in parse_variables(binding.value))
    return values, problems
