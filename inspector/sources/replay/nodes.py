"""Which node each task ran. A task's path names a node that an edge led to, but only numbers one that was sent to."""

import re
from collections.abc import Sequence

from inspector.model.threads import Task

SENDS = "__pregel_tasks"
SEND_BYTES = 160
"""A send names its node within so many bytes. The rest repeats a call's arguments, or the whole state."""

_PULLED = "pregel_pull, "
_SENT = re.compile(r"~__pregel_push, (\d+)(?:, \d+)?$")
_PACKED_SEND = re.compile(rb"\xa4Send[\x92-\x94](?:([\xa0-\xbf])|\xd9(.))", re.DOTALL)
_JSON_SEND = re.compile(rb'"node": ?"([^"\\]+)"')


def node_sent_to(start: bytes) -> str:
    """From the start of a stored send. Empty if that doesn't tell, as when it is encrypted."""
    if found := _PACKED_SEND.search(start, 0, SEND_BYTES):
        length = found[1][0] & 0x1F if found[1] else found[2][0]
        return start[found.end() : found.end() + length].decode(errors="replace")
    found = _JSON_SEND.search(start, 0, SEND_BYTES)
    return found[1].decode(errors="replace") if found else ""


def node_of(path: str, earlier: Sequence[Task], source: object) -> str | None:
    """`earlier` are the tasks of the step before, and `source` is that of the checkpoint which this one ran from."""
    if _PULLED in path:
        return path.partition(_PULLED)[2]
    sent = [node for task in earlier for node in task.sent_to]
    if path:
        found = _SENT.match(path)
        return sent[int(found[1])] or None if found and int(found[1]) < len(sent) else None
    # Older savers keep no path, so only a step that was due to run one node tells.
    due = {"__start__"} if source == "input" else {*sent, *(node for task in earlier for node in task.next_nodes)}
    return due.pop() or None if len(due) == 1 else None
