"""Turns a recorded program's packets into calls and writes. Its calls may overlap, so each packet names its author."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from inspector.analysis.writes.calls import outcome_of
from inspector.formats.files import state_file
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.evidence import Reason
from inspector.model.files import overflow_folder
from inspector.model.language import tr
from inspector.model.messages import Message
from inspector.model.routes import DEFAULT_PREFIX, Route, normalise
from inspector.model.run.events import Called, Notice, RunEvent, Wrote
from inspector.model.store import item_label
from inspector.model.writes import ABSENT, FILE_TOOLS, UNKNOWN, Origin, Outcome, Version, Write
from inspector.sandbox.isolation.disk import Disk
from inspector.sandbox.isolation.environment import Environment
from inspector.sandbox.observing import observer
from inspector.sandbox.observing.changes import RunChanges
from inspector.sandbox.observing.observer import ObservedChange
from inspector.sandbox.observing.program_disk import ProgramDisk, ProgramFileChange
from inspector.sandbox.observing.routing import is_named
from inspector.sandbox.protocol import Packet

_MOST_AT_ONCE = 1_000


@dataclass
class _Call:
    began: Packet
    ended: Packet | None = None
    wrote: bool = False

    @property
    def path(self) -> str | None:
        path = self.began["args"].get("file_path") if self.began["tool"] in FILE_TOOLS else None
        return path if isinstance(path, str) else None


class ProgramObserver:
    def __init__(self, disk: Disk, changes: RunChanges, environment: Environment) -> None:
        self.files = ProgramDisk(disk)
        self.thread = ""
        """The one that was last written to."""
        self._disk, self._changes, self._environment = disk, changes, environment
        self._calls: dict[str, _Call] = {}
        self._numbers = itertools.count(1)

    def read(self, packet: Packet) -> Iterator[RunEvent]:
        match packet["kind"]:
            case "began":
                self._calls[packet["call"]] = _Call(packet)
            case "ended" if call := self._calls.get(packet["call"]):
                call.ended = packet
            case "saved":
                for key in packet["calls"]:
                    yield from self._close(key)
            case "state":
                before, after = (_state_version(packet[it]) if it in packet else UNKNOWN for it in ("before", "after"))
                address = StateAddress(packet["thread"] or "", packet["path"])
                yield self._wrote(packet, ObservedChange("state", address, before, after))
            case "store":
                before = observer.stored_version(packet["before"]) if "before" in packet else UNKNOWN
                item = StoreAddress(tuple(packet["namespace"]), packet["key"])
                yield self._wrote(
                    packet, ObservedChange("store", item, before, observer.stored_version(packet["after"]))
                )
            case "touching":
                self.files.touching(packet)
            case "disk":
                yield from self.on_disk(self.files.reported(packet))
            case "blocked":
                yield self._wrote(packet, observer.blocked(packet["path"]))
            case "other":
                yield self._wrote(packet, observer.unseen_change(packet))
            case _ if notice := _notice(packet):
                yield Notice(notice)

    def on_disk(self, changes: Iterable[ProgramFileChange]) -> Iterator[RunEvent]:
        count = 0
        for path, before, after, by in changes:
            address, call = self._disk.address(path), self._calls.get(by.get("call") or "")
            rewritten = call and after != ABSENT and is_named(call.path, address)
            # Removing its temporary folder is only tidying up, and the recording would be left without the files.
            tidied = after == ABSENT and not call and self._disk.view_of(path) is self._disk.temporary
            if tidied or (before == after != UNKNOWN and not rewritten):
                continue
            before, after = map(self._environment.masked_version, (before, after))
            wrote = self._wrote(by, observer.disk_change(path, address, before, after))
            if (count := count + 1) <= _MOST_AT_ONCE:
                yield wrote
        if count > _MOST_AT_ONCE:
            said = tr("One call changed {0:,} files; only the first {1:,} are listed.")
            yield Notice(said.format(count, _MOST_AT_ONCE))

    def end(self) -> Iterator[RunEvent]:
        for key in list(self._calls):
            yield from self._close(key, cut_short=True)

    def _close(self, key: str, *, cut_short: bool = False) -> Iterator[RunEvent]:
        call = self._calls.get(key)
        if call and call.ended and call.ended["text"] is not None:
            began, text = call.began, call.ended["text"]
            outcome = outcome_of(Message("tool", text, status="error" if call.ended["failed"] else "success"))
            thread, call_id = began["thread"] or "", began["id"] or ""
            yield Called(thread, call_id, began["tool"], began["args"], outcome, text, began.get("subagent"))
            if call.path and not call.wrote and not (cut_short and outcome == "ok"):
                reasons = (Reason("no_change_seen"),) if outcome == "ok" else ()
                blank = self._blank(call.ended, outcome)
                yield Wrote(replace(blank, evidence="unknown", result=text[:1_000], reasons=reasons))
        self._calls.pop(key, None)

    def _blank(self, packet: Packet, outcome: Outcome) -> Write:
        call = self._calls.get(packet.get("call") or "")
        by = call.began if call else packet
        return Write(
            by.get("thread"),
            call.began["id"] if call else None,
            call.began["tool"] if call else None,
            call.path if call else None,
            outcome,
            None,
            "observed",
            subagent=by.get("subagent"),
            arguments=call.began["args"] if call else {},
            at=datetime.fromtimestamp(packet["at"], UTC) if "at" in packet else datetime.now(UTC),
            id=f"sandbox/{next(self._numbers)}",
            node=by.get("node"),
        )

    def _wrote(self, packet: Packet, change: ObservedChange) -> Wrote:
        write, address = self._blank(packet, change.outcome), change.address
        call = self._calls.get(packet.get("call") or "")
        own = bool(call) and (is_named(write.path, address) or write.tool == "delete" or not address)
        overflow = None if own or not address else observer.OVERFLOW_ORIGINS.get(overflow_folder(address.path))
        origin: Origin = packet.get("origin") or overflow or ("call" if call else "other")
        if call and own:
            call.wrote = True
        if address and change.outcome == "ok":
            self._changes.note(address, change.before, change.after)
            self.thread = address.thread_id if isinstance(address, StateAddress) else self.thread
        write = replace(
            write,
            path=(write.path if own else None) or (address.path if address else change.path),
            backend=change.backend,
            origin="outside" if change.backend == "disk" and not address else origin,
            route=_route(write.path, change) if own else None,
            result=change.note,
            before=change.before,
            after=change.after,
            reasons=(change.reason,),
        )
        self._changes.note_route(write := observer.at_address(write, address))
        return Wrote(write)


def _route(path: str | None, change: ObservedChange) -> Route | None:
    """A route strips its prefix, so what is missing from the address is the route that the call took."""
    address = change.address
    if not path or not address or not is_named(path, address):
        return None
    prefix = normalise(path).removesuffix(address.path.lstrip("/"))
    if isinstance(address, DiskAddress):
        literal = prefix.rstrip("/") == address.root
        return Route(DEFAULT_PREFIX if literal else prefix, "disk", root=address.root)
    return Route(prefix, address.place, address.namespace if isinstance(address, StoreAddress) else None)


def _state_version(file: object) -> Version:
    if file is None:
        return ABSENT
    found = state_file("", file)
    return observer.stored_version(file) if found.problem else Version(found.data)


def _notice(packet: Packet) -> str | None:
    match packet["kind"]:
        case "notice":
            return str(packet["message"])
        case "missed":
            return tr("The recording may lack a write or a step ({0}).").format(packet["error"])
        case "same_thread":
            said = tr("Two checkpointers have a thread {0}; the recording calls the later one {1}.")
            return said.format(packet["thread"], packet["name"])
        case "same_item":
            said = tr("Two Stores have the item {0}; the recording keeps the later one.")
            return said.format(item_label(tuple(packet["namespace"]), packet["key"]))
    return None
