"""What the index keeps of a thread: ids, paths, times and hashes, and no stored text."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from inspector.analysis.writes.edits import applied
from inspector.analysis.writes.records.activity import ThreadActivity, read_activity
from inspector.analysis.writes.thread_summary import ThreadSummary
from inspector.model.routes import normalise
from inspector.model.secrets import mask_values
from inspector.model.threads import ThreadLog
from inspector.model.users import USER_KEYS, RunValues, user_of
from inspector.model.writes import FILE_TOOLS, UNKNOWN, Version

_NO_LABELS = {"source", "step", *USER_KEYS}


class FileTexts(NamedTuple):
    """The digests of a file outside the State: as a thread loaded it into its prompt, and after each of its writes.

    A digest is empty where there was no text, or it can't be rebuilt.
    """

    path: str
    loaded: str
    written: tuple[str, ...]


class ThreadFacts(NamedTuple):
    """What a thread's own rows tell about its user, its times and the places that it touched."""

    thread_id: str
    started: float = 0
    """In seconds since 1970, as is `ended`."""
    ended: float = 0
    users: tuple[str, ...] = ()
    """Those that its runs' metadata names."""
    stale_users: tuple[str, ...] = ()
    """Those in metadata that may be left from another thread's run."""
    labels: tuple[str, ...] = ()
    """The digests of its metadata's other values, such as an assistant's id, of which a namespace may be made."""
    files: tuple[FileTexts, ...] = ()
    writes_elsewhere: bool = False
    """It may have written a file to the Store or the disk."""
    earlier_users: tuple[str, ...] = ()
    """Those that its dropped steps pointed to, as inferred when it was compacted."""
    activity: ThreadActivity = ThreadActivity("")
    """Its own tools and nodes, by which the authors of records are found."""


def short_digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def label_digest(label: str) -> str:
    return short_digest(label.encode(errors="replace"))


def thread_facts(log: ThreadLog, summary: ThreadSummary | None, memory: Mapping[str, bytes]) -> ThreadFacts:
    """`summary` is None for a thread that wrote only to its State. `memory` has the texts that it loaded, by path."""
    values = RunValues(log)
    users: dict[bool, set[str]] = {False: set(), True: set()}
    for checkpoint in log.checkpoints:
        if user := user_of(checkpoint.metadata):
            users[values.may_be_stale(checkpoint)].add(user)
    times = [it.created_at for it in log.checkpoints if it.created_at]
    notes = [note for it in log.checkpoints if (note := it.compaction)]
    times += (note.started for note in notes if note.started)
    users[False].update(user for note in notes if note.basis == "metadata" for user in note.users)
    metadata = {name: it for name, it in log.by_id[log.head].metadata.items() if isinstance(it, str | int)}
    return ThreadFacts(
        log.thread_id,
        min(times).timestamp() if times else 0,
        max(times).timestamp() if times else 0,
        tuple(sorted(users[False])),
        tuple(sorted(users[True])),
        tuple(label_digest(str(it)) for name, it in mask_values(metadata).items() if name not in _NO_LABELS),
        tuple(_file_texts(log, summary, memory)),
        bool(summary and summary.unplaced),
        tuple(sorted({user for note in notes if note.basis != "metadata" for user in note.users})),
        read_activity(log),
    )


def encode_facts(facts: ThreadFacts) -> str:
    return json.dumps([*facts[:-1], facts.activity.packed()], separators=(",", ":"))


def decode_facts(text: str) -> ThreadFacts:
    thread_id, started, ended, users, stale_users, labels, files, writes_elsewhere, earlier, activity = json.loads(text)
    texts = tuple(FileTexts(path, loaded, tuple(written)) for path, loaded, written in files)
    return ThreadFacts(
        thread_id,
        started,
        ended,
        tuple(users),
        tuple(stale_users),
        tuple(labels),
        texts,
        writes_elsewhere,
        tuple(earlier),
        ThreadActivity.unpacked(activity),
    )


def _file_texts(log: ThreadLog, summary: ThreadSummary | None, memory: Mapping[str, bytes]) -> Iterator[FileTexts]:
    own = {change.path for checkpoint in log.checkpoints for change in checkpoint.changes} if memory else set()
    loaded = {normalise(path): data for path, data in memory.items() if data.strip() and path not in own}
    versions = {path: Version(data) for path, data in loaded.items()}
    written: dict[str, list[str]] = {path: [] for path in loaded}
    for op in summary.unplaced if summary else ():
        if op.write.outcome == "ok" and op.write.tool in FILE_TOOLS:
            version = versions[op.path] = applied(op.write.tool, op.write.arguments, versions.get(op.path, UNKNOWN))
            written.setdefault(op.path, []).append(short_digest(version.data) if version.data else "")
    for path, texts in written.items():
        yield FileTexts(path, short_digest(loaded[path]) if path in loaded else "", tuple(texts))
