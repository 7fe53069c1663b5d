"""The files that deepagents writes by itself, as the conversation's notices of them tell.

They are oversized or clipped results, long messages, offloaded blobs, summaries, and the media of summarised messages.
"""

import mimetypes
import re
from collections.abc import Iterator, Sequence

from inspector.analysis.writes.calls import without_notice
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.state_changes import LoggedWrite
from inspector.analysis.writes.tree import CheckpointTree, in_reading_order, is_from_tool, is_input
from inspector.model.messages import REMOVE_ALL, Media, Message
from inspector.model.threads import Checkpoint, Task, ThreadLog

_EVICTED_TO = re.compile(r"Tool result too large.{0,200}?at this path: (/[^\n]*\S)", re.DOTALL)
_BELOW_ROOT = re.compile(r"(.*)/(?:large_tool_results|conversation_history)/[^/]+")


def tells_of_overflow(message: Message) -> bool:
    return bool(message.media or eviction_path(message))


def add_overflow(tree: CheckpointTree, writes: list[LoggedWrite], summary_file: str | None) -> None:
    """Name the thread files that are overflow, whatever a route stripped from their paths, and add the rest."""
    told = any(map(tells_of_overflow, _messages(tree.log)))
    noticed = [*(_evictions(tree) if told else ()), *_summaries(tree, summary_file)]
    roots = {found[1] for logged in noticed if (found := _BELOW_ROOT.fullmatch(logged.path or ""))}
    noticed += _blobs(tree, roots.pop() if len(roots) == 1 else None) if told else ()
    in_state: dict[str | None, list[LoggedWrite]] = {}
    for logged in writes if noticed else ():
        in_state.setdefault(logged.key, []).append(logged)
    for notice in noticed:
        saved = [logged for key in suffixes(notice.path or "") for logged in in_state.get(key, ())]
        for logged in saved:
            if logged.origin in ("other", "eviction", "summary"):
                logged.origin, logged.path = notice.origin, logged.key if notice.root_unknown else notice.path
        if not saved:
            writes.append(notice)


def eviction_path(message: Message) -> str | None:
    """The file that holds a message which was too long for the model."""
    found = _EVICTED_TO.match(without_notice(message.text)) if message.role == "tool" else None
    return found[1] if found else message.evicted_to


def _messages(log: ThreadLog) -> Iterator[Message]:
    for checkpoint in log.checkpoints:
        yield from checkpoint.messages
        for task in checkpoint.tasks:
            yield from task.messages


def _evictions(tree: CheckpointTree) -> Iterator[LoggedWrite]:
    """A notice is stored again with every copy of the conversation. Only a tool's own task repeats the write."""
    seen: set[tuple[str, str]] = set()
    for checkpoint, task, messages in in_reading_order(tree):
        for message in messages:
            if path := eviction_path(message):
                is_new = (path, message.text) not in seen or is_from_tool(checkpoint, task)
                seen.add((path, message.text))
                if is_new and not (task and is_input(checkpoint, task)):
                    yield LoggedWrite(_write_id(checkpoint, task, path), checkpoint, task, path, "eviction")


def _blobs(tree: CheckpointTree, root: str | None) -> Iterator[LoggedWrite]:
    """A message keeps a blob's digest, and not the `artifacts_root` that it lies under."""
    seen: set[str] = set()
    for checkpoint, task, messages in in_reading_order(tree):
        for digest in (media.sha256 for message in messages for media in message.media if media.offloaded):
            if digest not in seen and not (task and is_input(checkpoint, task)):
                write_id, path = _write_id(checkpoint, task, digest), f"{root or ''}/blobs/{digest}"
                yield LoggedWrite(write_id, checkpoint, task, path, "eviction", root_unknown=root is None)
            seen.add(digest)


def _summaries(tree: CheckpointTree, last: str | None) -> Iterator[LoggedWrite]:
    log = tree.log
    for checkpoint in log.checkpoints:
        for task in checkpoint.tasks:
            if task.summary_path:
                folder = task.summary_path.rpartition("/")[0]
                for name in dict.fromkeys(map(_file_name, _summarised_media(tree, checkpoint, task))):
                    path = f"{folder}/media/{name}"
                    yield LoggedWrite(_write_id(checkpoint, task, path), checkpoint, task, path, "summary")
                yield LoggedWrite(
                    _write_id(checkpoint, task, "summary"), checkpoint, task, task.summary_path, "summary"
                )
    if last:
        yield LoggedWrite(f"{log.head}//summary", log.by_id[log.head], None, last, "summary")


def _summarised_media(tree: CheckpointTree, checkpoint: Checkpoint, task: Task) -> Iterator[Media]:
    """The media of the messages that this summary stands for, and the one before it didn't."""
    conversation: dict[object, Message] = {}
    start = 0
    for step in tree.log.ancestry(checkpoint.checkpoint_id):
        # Input that had no id is stored again with one, so a stored conversation only fills in for lost rows.
        _append(conversation, [it for it in step.messages if not conversation or it.role != "human"])
        for earlier in step.tasks[: step.tasks.index(task)] if step is checkpoint else step.tasks:
            _append(conversation, earlier.messages)
            start = earlier.summary_cutoff or start
    for message in list(conversation.values())[start : task.summary_cutoff]:
        yield from message.media


def _append(conversation: dict[object, Message], messages: Sequence[Message]) -> None:
    for message in messages:
        if message.role != "remove":
            conversation[message.id or object()] = message
        elif message.id == REMOVE_ALL:
            conversation.clear()
        else:
            conversation.pop(message.id, None)


def _file_name(media: Media) -> str:
    return media.sha256[:16] + (mimetypes.guess_extension(media.mime_type.partition(";")[0]) or ".bin")


def _write_id(checkpoint: Checkpoint, task: Task | None, name: str) -> str:
    return f"{checkpoint.checkpoint_id}/{task.id if task else ''}/{name}"
