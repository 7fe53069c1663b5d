"""Turns what the guest and the disk show into calls and writes."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from inspector.analysis.writes.calls import outcome_of
from inspector.formats.files import state_file, stored_file
from inspector.model import messages
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.evidence import Reason
from inspector.model.files import overflow_folder
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.run.events import Called, Notice, RunEvent, Said, Wrote
from inspector.model.run.script import Identity
from inspector.model.writes import ABSENT, FILE_TOOLS, UNKNOWN, Backend, Origin, Outcome, Version, Write
from inspector.sandbox.isolation.disk import Disk
from inspector.sandbox.isolation.environment import Environment
from inspector.sandbox.observing.changes import RunChanges
from inspector.sandbox.observing.routing import Routing, is_named
from inspector.sandbox.protocol import Packet

_MOST_CHANGES = 1_000
_LONGEST_RESULT = 100_000
OVERFLOW_ORIGINS: dict[str | None, Origin] = {"large_tool_results": "eviction", "conversation_history": "summary"}
_SHELL_REFUSAL = re.compile(
    r"""(?:cannot (?:create|touch|remove)[a-z ]* ['‘]?(/[^'’:\n]+)['’]?: [^\n]+)"""
    r"""|(?:(/[^\s'’:]+)['’]?: Read-only file system)"""
)


@dataclass(frozen=True)
class ObservedChange:
    backend: Backend
    address: Address | None = None
    before: Version = UNKNOWN
    after: Version = UNKNOWN
    path: str | None = None
    outcome: Outcome = "ok"
    note: str | None = None
    node: str | None = None

    @property
    def reason(self) -> Reason:
        return Reason("observed_in_part", note=self.note) if self.note else Reason("observed")


@dataclass
class OpenCall:
    id: str
    tool: str
    arguments: dict[str, Any]
    subagent: str | None
    began: bool = False
    decided: bool = False
    proposed_path: str | None = None
    result: Packet | None = None
    changes: list[ObservedChange] = field(default_factory=list)


class Observer:
    def __init__(self, disk: Disk, changes: RunChanges, environment: Environment, identity: Identity) -> None:
        self.identity = identity
        self.routing = Routing([], disk)
        self.open: dict[str, OpenCall] = {}
        self.loading = True
        self.in_doubt: set[str] = set()
        """The ids of calls that weren't seen to run, while a node changed something that may have been for them."""
        self.made: set[str] = set()
        """The ids of the calls that a model made in a hand-built graph, whether or not anything ran them."""
        self._awaited: set[str] = set()
        """The keys of calls that a hand-built graph's node has yet to run."""
        self._held: list[tuple[str | None, ObservedChange]] = []
        """What nodes have changed meanwhile, with the task of each where that is known."""
        self._doubted: set[str] = set()
        self._disk, self._changes, self._environment = disk, changes, environment
        self._numbers = itertools.count(1)
        self._unsaid: dict[str, Said] = {}

    @property
    def thread(self) -> str:
        return self.identity.thread or ""

    def read(self, message: Packet) -> Iterator[RunEvent]:
        kind, key = message["kind"], message.get("call") or ""
        if kind in ("proposed", "began"):
            yield from self._say_the_rest()
            new = OpenCall(message["id"], message["tool"], message["args"], message["subagent"])
            self.open.setdefault(key, new).began |= kind == "began"
        if kind == "began":
            yield from self.look_at_disk(message["during"])
            yield from self._release()
            self._awaited.discard(key)
            self._doubted.discard(key)
        elif kind == "awaited":
            yield from self.look_at_disk(message["during"])
            self._awaited.update(message["calls"])
            self.made.update(key.rpartition("|")[2] for key in message["calls"])
        elif kind == "node_ended":
            yield from self.look_at_disk(message["during"])
            yield from self._end_node(message["task"], message["answered"])
        elif kind == "ended" and key in self.open:
            self.open[key].result = message if message["text"] is not None else None
            self.open[key].began = message["text"] is not None
            yield from self.look_at_disk(key)
        elif kind == "answered" and key in self.open and not self.open[key].began:
            self.open[key].result = message
            yield from self._close(key)
        elif kind == "saved":
            for key in [key for key in message["calls"] if key in self.open and self.open[key].result]:
                yield from self._close(key)
        elif kind in ("state", "store", "other", "blocked"):
            yield from self._note(key, replace(self._change(message), node=message.get("node")), message.get("task"))
        elif kind == "said":
            yield from self._say(Said(self.thread, message["message_id"], message["text"], message["subagent"]))
        elif kind in ("request", "request_piece"):
            self._changes.requests.note(self.thread, message)
        elif kind == "done":
            yield from self._correct(message["corrections"])

    def end_turn(self) -> Iterator[RunEvent]:
        yield from self._say_the_rest()
        running = [key for key, call in self.open.items() if call.began and not call.result]
        yield from self.look_at_disk(running[-1] if running else None)
        yield from self._release()
        for key in list(self.open):
            yield from self._close(key)
        self._awaited.clear()
        self._doubted.clear()

    def look_at_disk(self, key: str | None) -> Iterator[RunEvent]:
        changes = self._disk.changes()
        for path, before, after in itertools.islice(changes, _MOST_CHANGES):
            before, after = map(self._environment.masked_version, (before, after))
            yield from self._note(key, disk_change(path, self._disk.address(path), before, after))
        if more := sum(1 for _ in changes):
            yield Notice(
                tr("One call changed {0:,} files; only the first {1:,} are listed.").format(
                    more + _MOST_CHANGES, _MOST_CHANGES
                )
            )

    def given(self, path: str, data: bytes | None) -> Wrote:
        """A file that goes in with a turn's input."""
        address = StateAddress(self.thread, path)
        change = ObservedChange("state", address, self._changes.version(address) or ABSENT, Version(data))
        return self._wrote(replace(self._write(None, change), origin="input", path=path))

    def expected_write(self, call: OpenCall, outcome: Outcome = "not_run") -> Write:
        expected = self.routing.expected_place(call.arguments.get("file_path"), self.identity.values)
        write = replace(self._blank(call), outcome=outcome, backend=expected.backend, route=expected.route)
        known = expected.backend is not None
        why = Reason("expected_place")
        write = replace(write, evidence="routed" if known else "unknown", reasons=(why,) if known else ())
        return at_address(write, expected.address)

    def _say(self, piece: Said) -> Iterator[Said]:
        earlier = self._unsaid.get(piece.message_id)
        shown, held = self._environment.masked_so_far((earlier.text if earlier else "") + piece.text)
        self._unsaid[piece.message_id] = replace(piece, text=held)
        if shown:
            yield replace(piece, text=shown)

    def _say_the_rest(self) -> Iterator[Said]:
        rest, self._unsaid = self._unsaid, {}
        yield from (piece for piece in rest.values() if piece.text)

    def _change(self, message: Packet) -> ObservedChange:
        if message["kind"] == "state":
            files = (message[side] for side in ("before", "after"))
            before, after = (ABSENT if it is None else Version(state_file("", it).data) for it in files)
            return ObservedChange("state", StateAddress(self.thread, message["path"]), before, after)
        if message["kind"] == "store":
            address = StoreAddress(tuple(message["namespace"]), message["key"])
            return ObservedChange("store", address, stored_version(message["before"]), stored_version(message["after"]))
        if message["kind"] == "blocked":
            return blocked(message["path"])
        return unseen_change(message)

    def _note(self, key: str | None, change: ObservedChange, task: str | None = None) -> Iterator[RunEvent]:
        if call := self.open.get(key or ""):
            if change.address or change not in call.changes:
                call.changes.append(change)
        elif self._awaited:
            self._held.append((task, change))
        else:
            yield self._wrote(self._write(None, change))

    def _end_node(self, task: str, answered: list[str]) -> Iterator[RunEvent]:
        """A node that answers one call, with no tool seen to run, has done that call's work."""
        own = [change for by, change in self._held if by in (task, None)]
        self._held = [(by, change) for by, change in self._held if by not in (task, None)]
        if len(answered) == 1 and answered[0] in self.open:
            self.open[answered[0]].changes += own
        elif own:
            self._doubted.update(answered or self._awaited)
            yield from (self._wrote(self._write(None, change)) for change in own)
        self._awaited.difference_update(answered)
        if not self._awaited:
            yield from self._release()

    def _release(self) -> Iterator[RunEvent]:
        held, self._held = self._held, []
        self._doubted.update(self._awaited if held else ())
        yield from (self._wrote(self._write(None, change)) for _, change in held)

    def _close(self, key: str) -> Iterator[RunEvent]:
        call = self.open.pop(key)
        if key in self._doubted and not call.decided:
            self.in_doubt.add(call.id)
        result = call.result or {"text": "", "failed": False}
        status = "error" if result["failed"] else "success"
        outcome = outcome_of(messages.Message("tool", result["text"], status=status)) if call.result else "not_run"
        if call.decided and call.result and not call.began:
            outcome = "refused"
        text = result["text"][:_LONGEST_RESULT]
        yield Called(
            self.thread, call.id, call.tool, call.arguments, outcome, text, call.subagent, result.get("sha256")
        )
        changes = call.changes
        if call.tool == "execute":
            paths = dict.fromkeys(found[1] or found[2] for found in _SHELL_REFUSAL.finditer(text))
            changes += (blocked(path) for path in paths if not self._disk.address(path))
        if call.tool in FILE_TOOLS and any(change.address for change in changes):
            # A custom backend that keeps its files in the Store or on disk was seen there.
            changes = [change for change in changes if change.backend != "other"]
        writes = [self._write(call, change) for change in changes]
        # Middleware may have written something of its own during a call that then failed.
        own = (it for it in writes if it.origin == "outside" or (it.origin == "call" and it.outcome == outcome))
        if call.tool in FILE_TOOLS and not any(own):
            unseen = self.expected_write(call, outcome)
            if outcome == "ok":
                unseen = replace(unseen, reasons=(Reason("no_change_seen"),))
            writes.insert(0, unseen)
        for write in writes:
            yield self._wrote(replace(write, result=write.result or text[:1_000]))

    def _blank(self, call: OpenCall | None) -> Write:
        write = Write(None if self.loading else self.thread, None, None, None, "ok", None, "observed")
        write = replace(write, at=datetime.now(UTC), id=f"sandbox/{next(self._numbers)}")
        if call is None:
            return write
        path = call.arguments.get("file_path") if call.tool in FILE_TOOLS else None
        return replace(
            write,
            tool_call_id=call.id,
            tool=call.tool,
            path=path if isinstance(path, str) else None,
            subagent=call.subagent,
            arguments=call.arguments,
            proposed_path=call.proposed_path,
        )

    def _write(self, call: OpenCall | None, change: ObservedChange) -> Write:
        write = self._blank(call)
        route, path = self._seen_at(change, write)
        overflow = OVERFLOW_ORIGINS.get(overflow_folder(path or ""))
        if overflow and write.path and overflow_folder(write.path):
            overflow = None  # The call itself asked for that folder.
        origin: Origin = overflow or ("call" if call else "other")
        if self.loading:
            origin = "import"
        elif change.backend == "disk" and not change.address:
            origin = "outside"
        write = replace(
            write,
            path=path if overflow else write.path or path,
            outcome=change.outcome,
            backend=change.backend,
            origin=origin,
            route=route,
            result=change.note,
            before=change.before,
            after=change.after,
            reasons=(change.reason,),
            node=change.node,
        )
        return at_address(write, change.address)

    def _seen_at(self, change: ObservedChange, write: Write) -> tuple[Route | None, str | None]:
        """The route that leads to a change, and the path at which the agent would find it."""
        if change.address is None:
            return None, change.path
        ways = list(self.routing.paths_to(change.address, self.identity.values))
        overflowed = not write.tool_call_id or write.tool_call_id in change.address.path
        if overflowed and (way := next((way for way in ways if overflow_folder(way[1])), None)):
            return way
        expected = self.routing.expected_place(write.path, self.identity.values)
        if expected.backend == change.backend and not (overflowed and overflow_folder(change.address.path)):
            aside = change.backend == "store" and write.tool != "delete" and not is_named(write.path, change.address)
            return None if aside else expected.route, write.path
        return ways[0] if ways else (None, change.address.path)

    def _wrote(self, write: Write) -> Wrote:
        if write.address and write.outcome == "ok" and write.evidence == "observed":
            self._changes.note(write.address, write.before, write.after)
            self._changes.note_route(write)
        return Wrote(write)

    def _correct(self, files: Packet) -> Iterator[Notice]:
        """The thread's files as the turn left them, where the writes seen would suggest others."""
        for path, file in files.items():
            address = StateAddress(self.thread, path)
            actual = ABSENT if file is None else Version(state_file(path, file).data)
            expected = self._changes.version(address) or ABSENT
            self._changes.note(address, expected, actual)
            if expected == ABSENT:
                yield Notice(
                    tr("{0} is still in the thread's files: a subagent's delete doesn't reach its parent.").format(path)
                )
            else:
                yield Notice(
                    tr("The last write to {0} didn't last: a parallel step, subagent or outer graph undid it.").format(
                        path
                    )
                )


def at_address(write: Write, address: Address | None) -> Write:
    if isinstance(address, StoreAddress):
        return replace(write, address=address, namespace=address.namespace, key=address.key)
    return replace(write, address=address)


def stored_version(value: Any) -> Version:
    if value is None:
        return ABSENT
    file = stored_file("", value)
    return Version(
        file.data if file and not file.problem else json.dumps(value, ensure_ascii=False).encode(errors="replace")
    )


def blocked(path: str) -> ObservedChange:
    return ObservedChange(
        "disk", path=path, outcome="refused", note=tr("The sandbox stopped a write to {0}.").format(path)
    )


def disk_change(path: str, address: DiskAddress | None, before: Version, after: Version) -> ObservedChange:
    note = None if address else tr("It is outside the workspace, and the sandbox kept it from the real disk.")
    return ObservedChange("disk", address, before, after, path, note=note)


def unseen_change(packet: Packet) -> ObservedChange:
    """A write to a custom backend, or in the code's own SQL."""
    content = packet.get("content")
    after = Version(content.encode(errors="replace"), "rebuilt") if isinstance(content, str) else UNKNOWN
    note = tr("It went to {0}, whose contents the sandbox can't see.").format(packet["target"])
    return ObservedChange("other", None, UNKNOWN, after, packet["path"], packet["outcome"], note)
