"""Reading the lines of an export. A line that can't be read is named, and the rest still count."""

import base64
import json
import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import webencodings

from inspector.formats.blobs import UnreadableError, load_json
from inspector.formats.files import state_file
from inspector.formats.times import read_time
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.store import Item, Namespace
from inspector.model.text import size_text
from inspector.sources.cache import StampedCache
from inspector.sources.cancellation import Cancellation
from inspector.sources.items import read_item
from inspector.system.garbage import collector_paused

T = TypeVar("T")

VERSION = 1
LARGEST = 256_000_000  # It is held in memory, several times over.

_FIRST_LINE = re.compile(r'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"(namespace|thread_id)"')
_TIMES = ("created_at", "updated_at", "expires_at")
_NOTES_SHOWN = 10


class ExportContents(NamedTuple):
    """`items` are sorted. `threads` holds file values by thread, checkpoint and path."""

    items: list[Item]
    threads: dict[str, dict[str, dict[str, Any]]]


def is_export(path: Path) -> bool:
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return True
    with suppress(OSError):
        # An empty file may be a new database, whose locks closing it would drop.
        if path.stat().st_size:
            with path.open("rb") as file:
                return bool(_FIRST_LINE.match(_text(file.read(4096))))
    return False


class ExportFile:
    """Read whole, and again whenever it changes."""

    def __init__(self, path: Path, cancellation: Cancellation, notes: list[str]) -> None:
        self.path = path.resolve()
        self._cancellation = cancellation
        self._notes = notes
        self._contents = StampedCache(1)

    def stamp(self) -> Hashable:
        with self._explained():
            status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def read(self) -> ExportContents:
        return self._contents.get(None, self.stamp(), self._read)

    @collector_paused()
    def _read(self) -> ExportContents:
        items: dict[tuple[Namespace, str], Item] = {}
        threads: dict[str, dict[str, dict[str, Any]]] = {}
        notes, name = [], self.path.name
        for number, line in self._lines():
            try:
                doubt = _add(load_json(line), items, threads)
            except UnreadableError as error:
                notes.append(tr("Line {0} of {1} is left out: {2}.").format(number, name, error))
            else:
                if doubt:
                    notes.append(tr("Line {0} of {1} is shown, but {2}.").format(number, name, doubt))
        if not items and not threads:
            said = tr("{0} holds no exported item or file; give a .jsonl file that `export` wrote.").format(name)
            raise SourceError(" ".join([said, *notes[:1]]))
        if len(notes) > _NOTES_SHOWN + 1:
            notes[_NOTES_SHOWN:] = [tr("{0:,} more lines of {1} have faults.").format(len(notes) - _NOTES_SHOWN, name)]
        self._notes += [note for note in notes if note not in self._notes]
        return ExportContents([items[key] for key in sorted(items)], threads)

    def _lines(self) -> Iterator[tuple[int, str]]:
        with self._explained():
            if self.path.stat().st_size > LARGEST:
                said = tr("{0} is over {1}, too large to open; export one namespace at a time.")
                raise SourceError(said.format(self.path.name, size_text(LARGEST)))
            text = _text(self.path.read_bytes())
        for number, line in enumerate(re.split(r"\r*\n|\r", text) if "\r" in text else text.split("\n"), 1):
            self._cancellation.check()
            # Files that were joined keep their byte-order marks, and DOS ends one with Ctrl-Z.
            if line := line.strip("\ufeff\x1a \t"):
                yield number, line

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SourceError(tr("Can't read {0}: {1}; check the path.").format(self.path, error.strerror)) from error


def _text(data: bytes) -> str:
    """A byte that is no text becomes `\\xNN`, which JSON refuses, so it costs only its own line."""
    text: str = webencodings.decode(data, "utf-8", errors="backslashreplace")[0]
    return text


def _add(
    line: Any, items: dict[tuple[Namespace, str], Item], threads: dict[str, dict[str, dict[str, Any]]]
) -> str | None:
    """Returns what is doubtful about a line that could be read."""
    if not isinstance(line, dict) or not line.keys() & {"namespace", "thread_id"}:
        raise UnreadableError(tr("it is neither a Store item nor a thread's file"))
    if (version := _field(line, "version", int)) != VERSION:
        raise UnreadableError(tr("it has version {0}, and this release reads {1}").format(version, VERSION))
    if "namespace" in line:
        item = _item(line)
        repeated = items.get((item.namespace, item.key), item) != item
        items[item.namespace, item.key] = item
        if unread := [name for name in _TIMES if line.get(name) is not None and read_time(line[name]) is None]:
            return _bad_field(unread[0])
    else:
        thread_id, checkpoint_id, path = (_field(line, name, str) for name in ("thread_id", "checkpoint_id", "path"))
        value = {name: _field(line, name, str) for name in ("content", "encoding")}
        files = threads.setdefault(thread_id, {}).setdefault(checkpoint_id, {})
        repeated = files.get(path, value) != value
        files[path] = value
        if line.get("sha256") not in (None, state_file(path, value).sha256):
            return tr("its content doesn't match its `sha256`")
    return tr("it replaces an earlier line that differs") if repeated else None


def _item(line: dict[str, Any]) -> Item:
    labels = _field(line, "namespace", list)
    if not all(isinstance(label, str) for label in labels):
        raise UnreadableError(_bad_field("namespace"))
    if "raw" in line:
        try:
            raw = base64.b64decode(_field(line, "raw", str), validate=True)
        except ValueError:
            raise UnreadableError(_bad_field("raw")) from None
    else:
        text = json.dumps(_field(line, "value", object), ensure_ascii=False, separators=(",", ":"))
        raw = text.encode(errors="backslashreplace")
    created, updated, expires = map(line.get, _TIMES)
    key, minutes = _field(line, "key", str), line.get("ttl_minutes")
    return read_item(tuple(labels), key, raw, created, updated, expires, ttl_minutes=minutes)


def _field(line: dict[str, Any], name: str, kind: type[T]) -> T:
    if name not in line or not isinstance(value := line[name], kind):
        raise UnreadableError(_bad_field(name))
    return value


def _bad_field(name: str) -> str:
    return tr("its `{0}` is missing or can't be read").format(name)
