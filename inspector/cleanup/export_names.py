"""Stored names, which are never trusted as paths, turned into those of an export's files."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Sequence

_NAME_BYTES = 180
_PATH_BYTES = 700
# What some file system refuses, drops or reads as a command, wherever the folder may be copied to.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f-\x9f/\\<>:"|?*\ud800-\udfff\u202a-\u202e\u2066-\u2069]|[. ]\Z'
    r"|\A\.(?=git\Z)|\A(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).",
    re.IGNORECASE,
)


class Names:
    """Gives each file its own path, even where the disk ignores case or Unicode form."""

    def __init__(self, reserved: str) -> None:
        self._folders: dict[tuple[str, ...], tuple[str, ...]] = {(): ()}
        self._taken: set[tuple[tuple[str, ...], str]] = {((), reserved)}

    def place(self, parts: Sequence[str]) -> tuple[str, ...]:
        folder: tuple[str, ...] = ()
        for depth in range(1, len(parts)):
            if len("/".join(folder).encode()) > _PATH_BYTES - 2 * _NAME_BYTES:
                return self._claim(folder, "/".join(parts[depth - 1 :]))
            wanted = tuple(parts[:depth])
            if wanted not in self._folders:
                self._folders[wanted] = self._claim(folder, wanted[-1])
            folder = self._folders[wanted]
        return self._claim(folder, parts[-1])

    def _claim(self, folder: tuple[str, ...], wanted: str) -> tuple[str, ...]:
        name = _UNSAFE.sub(lambda found: "%" + found[0].encode(errors="surrogatepass").hex("%").upper(), wanted) or "%"
        if len(encoded := name.encode()) > _NAME_BYTES:
            digest = hashlib.sha256(encoded).hexdigest()[:8]
            name = f"{encoded[:100].decode(errors='ignore')}~{digest}~{encoded[-40:].decode(errors='ignore')}"
        stem, suffix = os.path.splitext(name)
        number = 1
        while (claim := (folder, unicodedata.normalize("NFD", name).casefold())) in self._taken:
            number += 1
            name = f"{stem}~{number}{suffix}"
        self._taken.add(claim)
        return (*folder, name)
