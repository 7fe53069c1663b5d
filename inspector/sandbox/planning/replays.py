"""A real thread's calls as turns to play again."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from inspector.analysis.writes import calls as recorded
from inspector.analysis.writes.routing import labels_for
from inspector.analysis.writes.subagents import Subagents
from inspector.analysis.writes.tree import CheckpointTree
from inspector.model.address import Address, StateAddress
from inspector.model.replay import ThreadWrites
from inspector.model.routes import Route, normalise, resolve
from inspector.model.run.script import Call, Decision, Identity
from inspector.model.text import as_text
from inspector.model.threads import ROOT, Checkpoint, ThreadLog
from inspector.model.writes import Version, Write
from inspector.sandbox.planning.forks import Forked
from inspector.sandbox.planning.turns import Turn, human

GIVEN = ("input", "update_state")
_APPROVE = Decision("approve")
_EVICTION_STUB = re.compile(r"Tool result too large.*?/large_tool_results/(\S+)")
_NEVER_RAN = "Tool call was cancelled: it never ran in the recorded thread."


class Replay:
    """The branch that ends at `tip`, or else the head's, from the start or from a fork of the same thread."""

    def __init__(
        self, log: ThreadLog, record: ThreadWrites, fork: Forked | None, *, built_in: bool, tip: str | None = None
    ) -> None:
        self._tree, self._built_in = CheckpointTree(log), built_in
        self._line = log.ancestry(tip or log.head)
        self._calls: dict[str, list[recorded.RecordedCall]] = defaultdict(list)
        found = recorded.read_calls(self._tree)
        self._subagents = Subagents(self._tree, found)
        for call in found:
            if not call.inherited and not (fork and call.proposed.id in fork.answered):
                self._calls[self._tree.outside_nodes(call.checkpoint).checkpoint_id].append(call)
        self.rebuilt: list[Write] = []
        """Files from subagents that kept no checkpoints. Their calls are lost, so each is written in one go."""
        self._played: set[str | None] = set()
        ids = [checkpoint.checkpoint_id for checkpoint in self._line]
        self._before_fork = set(ids[: ids.index(fork.checkpoint_id)]) if fork and fork.checkpoint_id in ids else set()
        branch = next((it for it in record.branches if it.tip == (tip or log.head)), None)
        self._writes = [write for write in record.writes if branch is None or write.id in branch.write_ids]
        # The conversation holds only a stub of these results. With the whole text, they are evicted again.
        self._evicted = {
            evicted_name(it): as_text(it.after.data or b"") for it in self._writes if it.origin == "eviction"
        }

    def turns(self, identity: Identity) -> list[Turn]:
        turns = [Turn(identity, messages=human("Replay."))]
        for checkpoint in self._line:
            given = [write for write in self._given() if write.checkpoint_id == checkpoint.checkpoint_id]
            if given or (checkpoint.source == "input" and checkpoint.checkpoint_id not in self._before_fork):
                said = (it.text for task in checkpoint.tasks for it in task.messages if it.role == "human")
                files = {write.path: write.after.data for write in given if write.path}
                turns.append(Turn(identity, messages=human(next(said, "") or "Replay."), files=files))
            turns[-1] = replace(turns[-1], calls=turns[-1].calls + self._made_at(checkpoint, self._line[-1]))
        return [turn for turn in turns if turn.calls or turn.files]

    @property
    def originals(self) -> list[Write]:
        """The recorded writes that `turns` covers."""
        given = {write.id for write in (*self._given(), *self.rebuilt)}
        return [
            write
            for write in self._writes
            if write.id in given
            or write.tool_call_id in self._played
            or (write.tool_call_id is None and write.origin not in (*GIVEN, "subagent") and not self._before_fork)
        ]

    def _given(self) -> list[Write]:
        return [it for it in self._writes if it.origin in GIVEN and it.checkpoint_id not in self._before_fork]

    def _made_at(self, checkpoint: Checkpoint, head: Checkpoint) -> tuple[Call, ...]:
        made = self._calls[checkpoint.checkpoint_id]
        return tuple(
            self._call(call, head, parallel=number > 0 and made[number - 1].message is call.message)
            for number, call in enumerate(made)
        )

    def _call(self, call: recorded.RecordedCall, head: Checkpoint, *, parallel: bool) -> Call:
        tree = self._tree
        run = next(
            (it for it in reversed(call.runs) if tree.is_ancestor(tree.outside_nodes(it.checkpoint), head)), None
        )
        ran = run.ran if run else call.current
        call_id = call.proposed.id or uuid.uuid4().hex
        self._played.add(call_id)
        inner = self._subagent_calls(call, run)
        # The built-in agent has none of the original's reviewers or permissions, so their refusals are kept.
        refused = run is not None and run.outcome == "refused"
        kept = (run is None and not inner) or (refused and (self._built_in or "User rejected" in str(run and run.text)))
        text = run.text if run else _NEVER_RAN
        stub = _EVICTION_STUB.match(text)
        whole = stub and self._evicted.get(stub[1])
        result = {
            "text": whole or text,
            "evicted": bool(whole),
            "status": "success" if run and run.outcome == "ok" else "error",
            "always": kept or (self._built_in and ran.name == "execute"),
        }
        return Call(ran.name, ran.args, parallel=parallel, calls=inner, decision=_APPROVE, id=call_id, recorded=result)

    def _subagent_calls(self, call: recorded.RecordedCall, run: recorded.CallResult | None) -> tuple[Call, ...]:
        if call.proposed.name != "task":
            return ()
        ns = self._subagents.run_by(run.checkpoint, run.task) if run and run.task else None
        started = (
            ns for ns, own in self._tree.agents.items() if own[0].metadata.get("lc_tool_call_id") == call.proposed.id
        )
        ns = ns or next((it for it in started if it != ROOT), None)
        if not ns:
            return tuple(self._handed_back(run.task.id)) if run and run.task else ()
        line = self._tree.log.ancestry(self._tree.agents[ns][-1].checkpoint_id)
        return tuple(made for checkpoint in line for made in self._made_at(checkpoint, line[-1]))

    def _handed_back(self, task_id: str) -> Iterator[Call]:
        for write in self._writes:
            if write.origin == "subagent" and write.task_id == task_id and write.after.data is not None:
                self.rebuilt.append(write)
                arguments = {"file_path": write.path, "content": as_text(write.after.data) or ""}
                yield Call("write_file", arguments, decision=_APPROVE, id=stand_in_id(write))


def evicted_name(write: Write) -> str:
    """The record doesn't always tie an eviction to its call, but the file is named after it."""
    return (write.path or "").rpartition("/")[2]


def stand_in_id(write: Write) -> str:
    return f"rebuilt_{uuid.uuid5(uuid.NAMESPACE_OID, write.id).hex[:12]}"


def routes_seen(writes: Iterable[Write]) -> list[Route]:
    routes = []
    for write in writes:
        if write.route and (write.route.backend != "store" or write.route.namespace):
            routes.append(write.route)
    return routes


def labels_seen(routes: Sequence[Route], writes: Iterable[Write]) -> dict[str, Any]:
    """The values of the routes' placeholders, as the thread's own writes show them."""
    values: dict[str, Any] = {}
    for write in writes:
        found = resolve(routes, normalise(write.path)) if write.path and write.namespace else None
        if found and found[0].namespace and write.namespace:
            values |= labels_for(found[0].namespace, write.namespace) or {}
    return values


def first_versions(writes: Iterable[Write]) -> dict[Address, Version]:
    """What the thread first met in the Store and on disk. An edit wouldn't fit the text that it has since left."""
    first: dict[Address, Version] = {}
    for write in writes:
        if write.outcome == "ok" and write.address and not isinstance(write.address, StateAddress):
            first.setdefault(write.address, write.before)
    return {address: version for address, version in first.items() if version.certainty != "unknown"}
