"""Stored names, which are never trusted as paths, turned into those of an export's files."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Sequence

_NAME_BYTES = 180
_PATH_BYTES = 700
_SHORTEST_NAME = 32
_NUMBER_BYTES = 8  # for the ending that tells namesakes apart
# What some file system refuses, drops or reads as a command, wherever the folder may be copied to.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f-\x9f/\\<>:"|?*\ud800-\udfff\u202a-\u202e\u2066-\u2069]|[. ]\Z'
    r"|\A\.(?=git\Z)|\A(?=(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|\Z)).",
    re.IGNORECASE,
)


class Names:
    """Gives each file its own path, even where the disk ignores case or Unicode form."""

    def __init__(self, reserved: str, room: int | None = None) -> None:
        """`room` is how long a path may be, on a system that allows less than most."""
        self._room = room
        self._folders: dict[tuple[str, ...], tuple[str, ...]] = {(): ()}
        self._taken: set[tuple[tuple[str, ...], str]] = {((), reserved)}

    def place(self, parts: Sequence[str]) -> tuple[str, ...]:
        folder: tuple[str, ...] = ()
        for depth in range(1, len(parts)):
            used = len("/".join(folder).encode())
            if used > _PATH_BYTES - 2 * _NAME_BYTES or self._left(folder) < _size(parts[depth - 1]) + _SHORTEST_NAME:
                return self._claim(folder, "/".join(parts[depth - 1 :]))
            wanted = tuple(parts[:depth])
            if wanted not in self._folders:
                self._folders[wanted] = self._claim(folder, wanted[-1])
            folder = self._folders[wanted]
        return self._claim(folder, parts[-1])

    def _claim(self, folder: tuple[str, ...], wanted: str) -> tuple[str, ...]:
        name, longest = _escaped(wanted), min(_NAME_BYTES, max(self._left(folder), _SHORTEST_NAME))
        if len(encoded := name.encode()) > longest:
            digest = hashlib.sha256(encoded).hexdigest()[:8]
            start, end = encoded[: min(100, longest - 20)], encoded[-min(40, max(10, longest - 110)) :]
            name = f"{start.decode(errors='ignore')}~{digest}~{end.decode(errors='ignore')}"
        stem, suffix = os.path.splitext(name)
        number = 1
        while (claim := (folder, unicodedata.normalize("NFD", name).casefold())) in self._taken:
            number += 1
            name = f"{stem}~{number}{suffix}"
        self._taken.add(claim)
        return (*folder, name)

    def _left(self, folder: tuple[str, ...]) -> int:
        return _PATH_BYTES if self._room is None else self._room - len("/".join(folder)) - _NUMBER_BYTES


def _escaped(name: str) -> str:
    return _UNSAFE.sub(lambda found: "%" + found[0].encode(errors="surrogatepass").hex("%").upper(), name) or "%"


def _size(name: str) -> int:
    return min(len(_escaped(name).encode()), _NAME_BYTES) + _NUMBER_BYTES
