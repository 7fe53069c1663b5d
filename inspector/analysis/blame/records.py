"""A Store record's versions, and which of the writes to it set each field."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from inspector.analysis.blame.revisions import with_blame
from inspector.analysis.diff.lines import split_lines
from inspector.analysis.writes.records.fingerprints import TELLING_LETTERS, leaves
from inspector.analysis.writes.records.versions import record_version
from inspector.model.blame import NOBODY, Revision
from inspector.model.store import Item
from inspector.model.writes import ABSENT, UNKNOWN, Write

_FIELD = re.compile(r'\s*(?:"(?:[^"\\]|\\.)*": )?("(?:[^"\\]|\\.)*"|[-+.\deE]+),?\s*')
_OUTLINE = re.compile(r'\s*(?:"(?:[^"\\]|\\.)*": )?[][{}],?\s*')


def record_revisions(writes: Sequence[Write], item: Item | None) -> list[Revision]:
    """`writes` are oldest first. The last is followed by an `outside` version unless it left the record as it is."""
    revisions = [Revision("write", write.after, write, write.at) for write in writes]
    now = record_version(item) if item else ABSENT
    if now != (revisions[-1].version if revisions else ABSENT):
        revisions.append(Revision("outside", now, at=item.updated_at if item else None))
    return revisions


def with_field_blame(revisions: Sequence[Revision]) -> Iterator[Revision]:
    """A put replaces the whole record. Where the version before is unknown, only the calls tell what it changed."""
    for number, revision in enumerate(with_blame(revisions)):
        before = revisions[number - 1].version if number else revision.write.before if revision.write else ABSENT
        if revision.version.data is None or before != UNKNOWN or (revision.write and revision.write.before == ABSENT):
            yield revision
            continue
        given = [_given(it.write) for it in revisions[: number + 1]]
        # A node's state doesn't say which fields it meant to change.
        rest = NOBODY if revision.write and revision.write.tool else number
        lines = (line.decode(errors="replace") for line in split_lines(revision.version.data))
        owners = [number if _OUTLINE.fullmatch(line) else _last_to_give(line, given, rest) for line in lines]
        yield replace(revision, counts=None, owners=tuple((len(list(run)), owner) for owner, run in groupby(owners)))


def _given(write: Write | None) -> list[str]:
    return [text for _, text in leaves(dict(write.arguments))] if write else []


def _last_to_give(line: str, given: Sequence[Sequence[str]], otherwise: int) -> int:
    value = line.strip()
    if found := _FIELD.fullmatch(line):
        value = json.loads(found[1], strict=False) if found[1].startswith('"') else found[1]
    for number in reversed(range(len(given))):
        for text in given[number]:
            if value == text or (min(len(value), len(text)) >= TELLING_LETTERS and (value in text or text in value)):
                return number
    return otherwise
