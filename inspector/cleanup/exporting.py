"""Writing a namespace, chosen items, a thread's files or a user's data to a folder or to JSON Lines."""

import base64
import json
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from inspector.analysis.owners.belongings import Belongings
from inspector.cleanup.chosen import chosen_queries
from inspector.cleanup.export_names import Names
from inspector.formats.plain import jsonable, pretty_json
from inspector.model.cleanup import ChosenItems, MatchingItems
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.export import Exported
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.model.subjects import Moment
from inspector.model.text import as_text
from inspector.model.threads import ThreadLog
from inspector.sources.opened import Sources
from inspector.system.files import replace
from inspector.system.paths import USUAL_LONGEST, plain_path, usable_path

VERSION = 1
MANIFEST = ".inspector-export.json"

_ITEM_FIELDS = ("value", "created_at", "updated_at", "expires_at", "ttl_minutes")


class _Entry(NamedTuple):
    """`origin` says what it is, in the manifest and in JSON Lines. `fields` follow it in JSON Lines."""

    parts: Sequence[str]
    data: bytes
    origin: dict[str, Any]
    fields: dict[str, Any]


def export(
    sources: Sources, what: Namespace | ChosenItems | MatchingItems | Moment, to: Path, *, as_lines: bool
) -> Exported:
    """Never overwrites: the file must be new, and the folder new or empty. A failure or a cancel leaves nothing."""
    problems: list[str] = []
    entries = _files(sources, what, problems) if isinstance(what, Moment) else _items(sources, what, problems)
    return _write(entries, to, problems, as_lines=as_lines)


def export_user(sources: Sources, theirs: Belongings, to: Path) -> Exported:
    """A folder with their items, both to read and to import again, and each thread's messages, state and files."""
    problems: list[str] = []
    return _write(_of_user(sources, theirs, problems), to, problems, as_lines=False)


def _write(entries: Iterator[_Entry], to: Path, problems: list[str], *, as_lines: bool) -> Exported:
    if "\0" in str(to):
        raise BadInputError(tr("The destination holds a NUL character; type it again."))
    renamed: list[tuple[str, str]] = []
    entries = track(entries, tr("Exporting"))
    with _explained(to):
        path = Path(usable_path(to))
        count = _write_lines(entries, path) if as_lines else _write_folder(entries, path, renamed)
    return Exported(str(to), count, tuple(renamed), tuple(problems))


def _of_user(sources: Sources, theirs: Belongings, problems: list[str]) -> Iterator[_Entry]:
    lines = []
    for namespace in theirs.namespaces:
        store = sources.need_store()
        for entry in _entries(map(store.whole, store.items(ItemQuery(namespace, exact=True))), 0, problems):
            lines.append(_line(entry))
            yield entry._replace(parts=["store", *entry.parts])
    if lines:
        yield _Entry(["items.jsonl"], "".join(lines).encode(), {"user": theirs.user}, {})
    for thread_id in theirs.threads:
        checkpoints, folder = sources.need_checkpoints(), ["threads", thread_id]
        log, state = checkpoints.log(thread_id), checkpoints.state(thread_id)
        problems += (tr("Thread {0}: {1}").format(thread_id, it.message) for it in (*log.problems, *state.problems))
        values = {name: value for name, value in state.values.items() if name != "files"}
        for name, value in (("messages.json", [*_all_messages(log)]), ("state.json", values)):
            data = pretty_json(value).encode(errors="backslashreplace")
            yield _Entry([*folder, name], data, {"thread_id": thread_id}, {})
        for entry in _files(sources, Moment(thread_id), problems):
            yield entry._replace(parts=[*folder, "files", *entry.parts])


def _all_messages(log: ThreadLog) -> Iterator[dict[str, Any]]:
    """On every branch and in every subagent, with those that a summary or an edit has since replaced."""
    seen = set()
    for checkpoint in log.checkpoints:
        for message in (*checkpoint.messages, *(it for task in checkpoint.tasks for it in task.messages)):
            calls = [{"id": call.id, "name": call.name, "args": call.args} for call in message.tool_calls]
            fields = {"role": message.role, "text": message.text, "tool_calls": calls}
            if (mark := (message.id or checkpoint.checkpoint_id, repr(fields))) not in seen:
                seen.add(mark)
                yield {"at": checkpoint.created_at, "checkpoint_ns": checkpoint.ns, "id": message.id, **fields}


def _line(entry: _Entry) -> str:
    return json.dumps(jsonable({"version": VERSION, **entry.origin, **entry.fields})) + "\n"


def _items(sources: Sources, what: Namespace | ChosenItems | MatchingItems, problems: list[str]) -> Iterator[_Entry]:
    store = sources.need_store()
    items = (store.whole(item) for query in chosen_queries(store, what) for item in store.items(query))
    return _entries(items, len(what) if isinstance(what, tuple) else 0, problems)


def _entries(items: Iterator[Item], shared_labels: int, problems: list[str]) -> Iterator[_Entry]:
    for item in items:
        fields = {name: getattr(item, name) for name in _ITEM_FIELDS}
        if item.problem:
            problems.append(tr("{0}: {1} Its stored bytes were exported.").format(item.key, item.problem))
            fields["raw"] = base64.standard_b64encode(item.raw).decode()
        key = item.key if item.data is not item.raw or item.key.endswith(".json") else f"{item.key}.json"
        parts = [*item.namespace[shared_labels:], *key.removeprefix("/").split("/")]
        yield _Entry(parts, item.data, {"namespace": item.namespace, "key": item.key}, fields)


def _files(sources: Sources, moment: Moment, problems: list[str]) -> Iterator[_Entry]:
    snapshot = sources.need_checkpoints().files(moment.thread_id, moment.checkpoint_id)
    problems += (problem.message for problem in snapshot.problems)
    for path, file in sorted(snapshot.files.items()):
        if file.problem:
            problems.append(tr("{0}: {1} It was left out.").format(path, file.problem))
            continue
        text = as_text(file.data)
        content = base64.standard_b64encode(file.data).decode() if text is None else text
        fields = {"content": content, "encoding": "base64" if text is None else "utf-8", "sha256": file.sha256}
        origin = {"thread_id": moment.thread_id, "checkpoint_id": snapshot.checkpoint_id, "path": path}
        yield _Entry(path.removeprefix("/").split("/"), file.data, origin, fields)


def _write_lines(entries: Iterator[_Entry], path: Path) -> int:
    """It gets its name last, since half an export would pass for a whole one."""
    if os.path.lexists(path):
        raise FileExistsError(0, "", path)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name[:40]}.", suffix=".unfinished")
    count = 0
    try:
        with open(descriptor, "w", encoding="ascii", newline="\n") as file:
            for entry in entries:
                file.write(_line(entry))
                count += 1
        path.touch(exist_ok=False)
        replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return count


def _write_folder(entries: Iterator[_Entry], root: Path, renamed: list[tuple[str, str]]) -> int:
    """The manifest comes last, so a folder without one is what a crash left."""
    if root.is_dir() and any(root.iterdir()):
        raise BadInputError(
            tr("{0} is not empty; export to a new or empty folder, so that nothing is overwritten.").format(root)
        )
    room = USUAL_LONGEST and USUAL_LONGEST - len(plain_path(os.path.abspath(root))) - 1
    names, manifest = Names(MANIFEST, room), []
    with ExitStack() as undoing:

        def remove(delete: Callable[[Path], None], path: Path) -> None:
            with suppress(OSError):
                delete(path)

        def make(folder: Path) -> None:
            if not folder.is_dir():
                make(folder.parent)
                folder.mkdir(mode=0o700)
                undoing.callback(remove, os.rmdir, folder)

        def write(path: Path, data: bytes) -> None:
            make((path := Path(usable_path(path.absolute()))).parent)
            with open(path, "xb", opener=_private) as file:
                undoing.callback(remove, os.unlink, path)
                file.write(data)

        for entry in entries:
            parts = names.place(entry.parts)
            write(root.joinpath(*parts), entry.data)
            if parts != tuple(entry.parts):
                renamed.append(("/".join(entry.parts), "/".join(parts)))
            manifest.append({"file": "/".join(parts), **entry.origin})
        write(root / MANIFEST, json.dumps({"version": VERSION, "files": manifest}, indent=1).encode())
        undoing.pop_all()
    return len(manifest)


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


@contextmanager
def _explained(to: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise BadInputError(tr("{0} already exists; export to a new name.").format(error.filename)) from None
    except OSError as error:
        raise InspectorError(
            tr("Can't export to {0}: {1}; choose another place.").format(to, error.strerror)
        ) from error
