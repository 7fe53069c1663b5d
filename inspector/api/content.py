"""One entry's contents, in the forms that the viewer shows."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path

from inspector.analysis.memories.record_tree import record_lines
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.viewing import display
from inspector.analysis.viewing.markdown import markdown_parts
from inspector.analysis.viewing.versions import LoadedVersion, load, sha256_of
from inspector.formats.blobs import UnreadableError, any_size, load_json
from inspector.formats.plain import pretty_json
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.content import About, Content, Excerpt, Form
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.language import tr
from inspector.model.secrets import MASK, is_env_file
from inspector.model.subjects import Given, Side
from inspector.model.text import size_text
from inspector.settings.saving import save_private
from inspector.sources.opened import Sources

READ_BYTES = display.TEXT_BYTES + 4  # enough to tell a file that is past the limit, and to end a character


def sendable(side: Side) -> Side:
    """The side, without what lies past the limits. The window calls this itself, before it asks."""
    data = side.version.data if isinstance(side, Given) else None
    if not isinstance(side, Given) or data is None or len(data) <= READ_BYTES:
        return side
    return Excerpt(side.address, side.path, replace(side.version, data=data[:READ_BYTES]), side.note, len(data))


def read_about(sources: Sources, side: Side) -> About:
    return load(sources, side, READ_BYTES).about


def read_content(
    sources: Sources, side: Side, form: Form = "source", *, reveal: bool = False, thorough: bool = False
) -> Content:
    """Quick unless `thorough`: ask again with that if the text comes back `rough`."""
    loaded = load(sources, side, READ_BYTES)
    kind = loaded.about.kind
    if form == "value":
        return _details(loaded, reveal, thorough)
    if loaded.data is None:
        return Content(loaded.about, refusal=loaded.about.problem)
    if kind == "image" and form == "preview":
        return Content(loaded.about)
    if form == "hex" or kind in ("binary", "image"):
        return _hex(loaded, loaded.data, reveal)
    if kind == "json" and form == "preview":
        content = _text(replace(loaded, is_value=True), reveal, thorough)
        return (
            replace(content, tree=record_lines(content.text.characters))
            if loaded.is_value and content.text
            else content
        )
    return _text(loaded, reveal, thorough, as_markdown=kind == "markdown" and form == "preview")


def read_bytes(sources: Sources, side: Side, limit: int | None = None) -> bytes:
    """The exact bytes. Of a Store item that can't be decoded, those are its stored value."""
    with any_size() if isinstance(side, StoreAddress) and limit is None else nullcontext():
        loaded = load(sources, side, limit)
    data = loaded.value if loaded.data is None else loaded.data
    if data is None:
        raise NotFoundError(tr("{0} has no bytes to give. {1}").format(loaded.about.path, loaded.about.problem))
    return data


def copyable_text(sources: Sources, side: Side, *, reveal: bool) -> str:
    """The whole text with its own line ends, masked as it is on the screen."""
    loaded = load(sources, side, READ_BYTES)
    text, is_utf8 = display.decoded(loaded.data or b"")
    if loaded.data is None or not is_utf8 or "\0" in text or len(loaded.data) > display.TEXT_BYTES:
        raise BadInputError(
            tr("Only text of up to {0} can be copied; save it instead.").format(size_text(display.TEXT_BYTES))
        )
    return text if reveal else mask_text(loaded.masked_value(text), loaded.about.path)


def save_bytes(sources: Sources, side: Side, destination: str) -> int:
    """Returns how many bytes were saved."""
    target = Path(os.path.realpath(destination))
    for source in (*sources.local_paths, *(workspace.root for workspace in sources.workspaces)):
        own = Path(os.path.realpath(source))
        # SQLite would take a new file under one of these names for its own.
        beside = str(target) in (f"{own}-wal", f"{own}-shm", f"{own}-journal")
        if beside or (target.exists() and target.is_relative_to(own)):
            raise BadInputError(
                tr("{0} is part of an open source, which is never changed; pick another name.").format(destination)
            )
    save_private(target, _parts(sources, side) if isinstance(side, DiskAddress) else read_bytes(sources, side))
    return target.stat().st_size


def _parts(sources: Sources, address: DiskAddress) -> Iterator[bytes]:
    """A file on disk may be larger than the memory."""
    read = sources.workspace(address.root).read
    return takewhile(bool, (read(address.path, READ_BYTES, offset) for offset in count(0, READ_BYTES)))


def _text(loaded: LoadedVersion, reveal: bool, thorough: bool, *, as_markdown: bool = False) -> Content:
    part = display.readable_part(loaded.readable)
    text, is_utf8 = display.decoded(part)
    notices = [] if is_utf8 else [tr("Bytes that aren't UTF-8 are spelled out.")]
    if len(part) < len(loaded.readable):
        total = max(loaded.about.size or 0, len(loaded.readable))
        notices.append(_cut_short(len(part), total))
    masked = mask_text(loaded.masked_value(text), loaded.about.path)
    characters = display.shown(text if reveal else masked, hide_cr=display.only_crlf(text))
    content = Content(loaded.about, notices=tuple(notices), has_secrets=masked != text)
    if not characters:
        return replace(content, refusal=tr("This file is empty."))
    if not as_markdown:
        return replace(content, text=display.text_of(characters, loaded.language, thorough=thorough))
    parts, is_all = markdown_parts(characters)
    if not parts and not is_all:
        return replace(content, refusal=tr("Its first paragraph is too long to preview; Source shows it."))
    cut = (tr("The rest is too long to preview; Source shows more."),)
    return replace(content, html=parts, notices=content.notices if is_all else cut)


def _hex(loaded: LoadedVersion, data: bytes, reveal: bool) -> Content:
    part = data[: display.HEX_BYTES]
    text = display.decoded(part)[0]
    is_binary = loaded.about.kind in ("binary", "image")
    path = loaded.about.path
    has_secrets = is_env_file(path) if is_binary else mask_text(loaded.masked_value(text), path) != text
    if has_secrets and not reveal:
        return Content(loaded.about, refusal=tr("Its bytes hold secrets; reveal them to see this."), has_secrets=True)
    size = loaded.about.size or 0
    notices = (_cut_short(len(part), size),) * (len(part) < size)
    return Content(loaded.about, display.hex_text(part), notices=notices, has_secrets=has_secrets)


def _cut_short(shown: int, size: int) -> str:
    return tr("Showing the first {0} of {1}. Save it to get every byte.").format(size_text(shown), size_text(size))


def _details(loaded: LoadedVersion, reveal: bool, thorough: bool) -> Content:
    """An entry's facts, with the stored JSON if it is a Store item."""
    about, raw = loaded.about, loaded.value
    facts = list(about.facts)
    if about.size is not None:
        facts.append((tr("Size"), tr("{0:,} bytes").format(about.size)))
    if sha256 := sha256_of(loaded):
        facts.append(("SHA-256", sha256))
    about = replace(about, facts=tuple(facts))
    if raw is None:
        return Content(about, refusal=about.problem)
    hidden = None if loaded.is_value else _with_masked_file(loaded, raw)
    stored = raw if reveal or hidden is None else hidden
    path = about.path if loaded.is_value else "value.json"
    content = _text(LoadedVersion(replace(about, path=path, size=len(stored)), stored, is_value=True), reveal, thorough)
    return replace(content, about=about, has_secrets=content.has_secrets or hidden is not None)


def _with_masked_file(loaded: LoadedVersion, raw: bytes) -> bytes | None:
    """The stored value without its file's text, if that holds secrets: escaping would hide them from the masks."""
    text = display.decoded((loaded.data or raw)[:READ_BYTES])[0]
    if mask_text(text, loaded.about.path) == text:
        return None
    try:
        return pretty_json({**load_json(raw), "content": MASK}).encode(errors="backslashreplace")
    except (UnreadableError, TypeError):
        return MASK.encode()
