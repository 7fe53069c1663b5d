"""Taking a user's rows out of earlier undo files. Everyone else's stay, and can still be undone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from typing import Any

from inspector.analysis.owners.belongings import Belongings
from inspector.cleanup.history import forget
from inspector.cleanup.recognising import made_in
from inspector.cleanup.undo_file import BATCH, COMMITTED, HEADER, PAGE, UNDONE, UndoFile, undo_ids
from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.cleanup import Name
from inspector.model.erasure import ErasureOutcome
from inspector.model.errors import CancelledError, InspectorError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.text import visible_name
from inspector.model.users import first_user
from inspector.sources.writable.protocols import Key, Row, Writable

_Frame = tuple[bytes, int, Any]


class Scrubber:
    """`taken` went although the data doesn't decide that they are the user's, and `spared` stay although it does."""

    def __init__(self, theirs: Belongings, taken: Set[Name], spared: Set[Name]) -> None:
        self._theirs, self._taken, self._spared = theirs, taken, spared
        self.threads: set[str] = set()
        """Those whose rows were taken out."""

    def scrub(self, targets: Sequence[Writable], outcome: ErasureOutcome) -> None:
        for change_id in track(sorted(undo_ids()), tr("Clearing undo files")):
            try:
                with UndoFile.open(change_id) as undo:
                    target = next((it for it in targets if made_in(it, undo.header)), None)
                if target:
                    with UndoFile.open(change_id, to_append=True) as undo:
                        self._scrub_file(undo, target, outcome)
            except CancelledError:
                raise
            except InspectorError:
                outcome.unscrubbed.append(change_id)

    def _scrub_file(self, undo: UndoFile, target: Writable, outcome: ErasureOutcome) -> None:
        undo.drop_loose_pages()
        keys = {key for it in undo.batch_frames() for key in undo.batch(it._replace(commit=None)).keys}
        is_all_theirs = (undo.header.selection or {}).get("user") == self._theirs.user
        named = _named_users(undo, target) if target.kind == "threads" else {}
        names = {key: name for key in keys if (name := target.locate(key)) not in self._spared}
        verdicts = {key: is_all_theirs or self._is_theirs(name, named.get(key, set())) for key, name in names.items()}
        going = {key for key, verdict in verdicts.items() if verdict}
        self.threads.update(names[key][1] for key in going if target.kind == "threads")
        stored = undo.load(undo.frames[0])
        header = self._without_names(stored)
        if keys and going == keys:
            undo.close()
            forget(undo.id)
        elif going or header != stored:
            undo.rewrite(_frames_without(undo, target, header, going))
        outcome.scrubbed += [undo.id] * bool(going)
        outcome.unscrubbed += [undo.id] * (None in verdicts.values())

    def _is_theirs(self, name: Name, named: Set[str]) -> bool | None:
        """None if it may be. `named` are the users in a thread's saved metadata."""
        (namespace, label), theirs = name, self._theirs
        if name in self._taken:
            return True
        if namespace is not None:
            is_open = theirs.user in namespace and namespace not in theirs.owners.namespaces
            return theirs.has_namespace(namespace) or (None if is_open else False)
        if named:
            return theirs.user in named and (len(named) == 1 or None)
        return theirs.has_thread(label) or (False if label in theirs.heads else None)

    def _without_names(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """A header names what was chosen and, in SQLite, two keys from the ends of the table."""
        names = {self._theirs.user, *self._theirs.threads, *self._theirs.earlier.heads, *self.threads}
        spellings = "|".join(map(re.escape, {*names, *map(visible_name, names)}))
        as_a_word, header = re.compile(rf"(?<![^\W_])(?:{spellings})(?![^\W_])"), dict(stored)

        def is_named(text: object) -> bool:
            return isinstance(text, str) and bool(as_a_word.search(text))

        def blanked(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: it if name in ("kind", "parts") else blanked(it) for name, it in value.items()}
            return [*map(blanked, value)] if isinstance(value, list) else "…" if is_named(value) else value

        if is_named(header["description"]):
            header["description"] = "…"
        # Undoing a move finds the originals by its namespaces.
        if header.get("selection") and not header.get("other_half"):
            header["selection"] = blanked(header["selection"])
        if (marks := header.get("landmarks")) and any(is_named(cell) for bound in marks[3] for cell in bound):
            header["landmarks"] = [*marks[:2], [], []]
        return header


def _named_users(undo: UndoFile, target: Writable) -> dict[Key, set[str]]:
    """Only where the saved checkpoints have their metadata in a cell of its own."""
    columns, named = undo.header.tables[0][1], defaultdict[Key, set[str]](set)
    for frames in undo.batch_frames() if "metadata" in columns else ():
        for table, rows in map(undo.page, frames.pages) if frames.pages else enumerate(undo.batch(frames).before):
            for row in rows if table == 0 else ():
                with suppress(UnreadableError):
                    cell = row[columns.index("metadata")]
                    metadata = load_json(cell) if isinstance(cell, str | bytes) else None
                    if isinstance(metadata, dict) and (user := first_user(metadata)):
                        named[target.key_of_row(columns, row)].add(user)
    return named


def _frames_without(undo: UndoFile, target: Writable, header: Mapping[str, Any], going: Set[Key]) -> Iterator[_Frame]:
    yield HEADER, 0, header
    if not going:
        yield from ((frame.kind, frame.amount, undo.load(frame)) for frame in undo.frames[1:])
        return
    for frames in undo.batch_frames():
        whole = undo.batch(frames._replace(commit=None))
        if keys := [key for key in undo.batch(frames).keys if key not in going]:
            yield from ((PAGE, page.amount, undo.load(page)) for page in frames.pages)
            sides = (_rows_of(undo, target, side, {*keys}, {*whole.keys}) for side in (whole.before, whole.after))
            yield BATCH, len(keys), (keys, *sides, *([len(frames.pages)] if frames.pages else []))
            if frames.commit:
                yield COMMITTED, len(keys), None
    if (left := undo.left()) is not None:
        yield UNDONE, len(left - going), [*(left - going)]


def _rows_of(
    undo: UndoFile, target: Writable, side: Sequence[Sequence[Row]], wanted: Set[Key], known: Set[Key]
) -> list[list[Row]]:
    kept = []
    for (_, columns), rows in zip(undo.header.tables, side, strict=True):
        keys = [target.key_of_row(columns, row) for row in rows]
        if not known >= {*keys}:
            raise InspectorError(tr("The undo file's rows don't fit {0}.").format(target.name))
        kept.append([row for key, row in zip(keys, rows, strict=True) if key in wanted])
    return kept
