"""The one runner: it plays a plan's turns on the built-in agent or the user's, and tells what happens."""

import hashlib
import itertools
from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace

from inspector.analysis.writes.edits import argument
from inspector.formats.messages import read_message
from inspector.model.address import StateAddress
from inspector.model.errors import CancelledError, InspectorError, NotFoundError
from inspector.model.language import tr
from inspector.model.messages import Message
from inspector.model.overlay import Overlay
from inspector.model.routes import normalise
from inspector.model.run.events import Called, Compared, Failed, Finished, Idle, Kept, Notice, RunEvent, Started, Wrote
from inspector.model.run.script import Call, Decision, Identity
from inspector.model.text import one_line
from inspector.model.writes import Version, Write
from inspector.sandbox import expectations
from inspector.sandbox.host import keeping
from inspector.sandbox.host.failures import failure, unusable
from inspector.sandbox.host.guest_session import GuestSession, RunError
from inspector.sandbox.observing import approvals
from inspector.sandbox.observing.changes import RunChanges
from inspector.sandbox.observing.comparison import differences, pair_up
from inspector.sandbox.planning.plan import RunPlan, prompt_turn
from inspector.sandbox.planning.turns import Turn, scripted_turns, with_subagents
from inspector.sandbox.protocol import Packet
from inspector.sources.opened import Sources


class SandboxRun:
    def __init__(self, run_id: int, sources: Sources, plan: RunPlan) -> None:
        self.id = run_id
        self._sources, self._plan = sources, plan
        self._turns = deque(plan.turns)
        self._thread = plan.identity.thread or ""
        self._changes = RunChanges()
        self.requests = self._changes.requests
        self._conversations: dict[str, tuple[Message, ...]] = {}
        self._approvals: list[approvals.Approval] = []
        self._approval_ids = itertools.count(1)
        self._writes: list[Write] = []
        self._ended: dict[str, Called] = {}
        self._written: dict[str, set[str]] = defaultdict(set)
        self._failed, self._unmet = False, 0
        for path, data in plan.seed.files.items() if plan.seed else ():
            self._changes.note(StateAddress(self._thread, path), Version(data), Version(data))

    def add_call(self, call: Call) -> None:
        expectations.check_spelling(call.expect)
        self._turns += scripted_turns([call], self._plan.identity, self._plan.call_numbers)

    def add_prompt(self, prompt: str, identity: Identity) -> None:
        self._turns.append(prompt_turn(self._plan, prompt, identity))

    def decide(self, approval_id: int, decision: Decision) -> None:
        approval = next((it for it in self._approvals if it.id == approval_id and not it.decision), None)
        if approval is None:
            raise NotFoundError(tr("That call is no longer waiting for a decision."))
        approval.decide(decision)

    def overlay(self, thread_id: str | None) -> Overlay:
        thread_id = thread_id or self._thread
        return replace(self._changes.overlay(thread_id), messages=self._conversations.get(thread_id, ()))

    def events(self) -> Generator[RunEvent, None, None]:
        keep_in = self._plan.request.keep_in
        folder = keeping.make_folder(keep_in) if keep_in else None
        yield Started(self.id, self._plan.isolation, self._thread)
        yield from map(Notice, self._plan.notices)
        try:
            with ExitStack() as closing:
                self._session = GuestSession(self._sources, self._plan, self._changes, closing)
                if folder:
                    # Also when the run fails or is stopped.
                    closing.callback(self._session.keep, folder)
                yield from self._watch()
            if folder:
                yield Kept(str(folder))
        except CancelledError:
            raise
        except (InspectorError, OSError) as error:
            self._failed = True
            yield Failed(unusable(error) if isinstance(error, OSError) else str(error))
        yield Finished(self._failed, self._unmet)

    def _watch(self) -> Iterator[RunEvent]:
        try:
            for event in self._work():
                self._remember(event)
                yield event
            yield from self._session.last_words()
        except RunError as error:
            self._failed = True
            yield from self._session.last_words()
            yield from self._session.observer.end_turn()
            yield error.event

    def _work(self) -> Iterator[RunEvent]:
        yield from self._session.start()
        yield from self._play_all()
        if self._plan.originals is not None:
            pairs = pair_up(self._plan.originals, self._writes)
            yield from map(Notice, differences(pairs))
            yield Compared(pairs)
        while self._plan.request.stay_alive:
            yield Idle()
            while not self._turns:
                yield from self._session.wait()
            yield from self._play_all()

    def _remember(self, event: RunEvent) -> None:
        if isinstance(event, Wrote):
            write = event.write
            self._writes.append(write)
            # A read is compared with what the call asked to write, so damage on the way in shows too.
            data = argument(write.arguments, "content") if write.tool == "write_file" else write.after.data
            if write.outcome == "ok" and write.path and data is not None:
                self._written[normalise(write.path)].add(hashlib.sha256(data).hexdigest())
        elif isinstance(event, Called):
            self._ended[event.tool_call_id] = event

    def _play_all(self) -> Iterator[RunEvent]:
        while self._turns:
            yield from self._play(self._turns.popleft())

    def _play(self, turn: Turn) -> Iterator[RunEvent]:
        session, plan = self._session, self._plan
        if turn.restart:
            yield from session.restart()
        observer = session.observer
        observer.identity, self._thread = turn.identity, turn.identity.thread or ""
        self._ended.clear()
        observer.in_doubt.clear()
        first_write = len(self._writes)
        yield from itertools.starmap(observer.given, turn.files.items())
        if plan.seed and plan.seed.identity.thread == self._thread:
            turn, plan.seed = turn.after(plan.seed), None
        last = yield from session.work(turn.command())
        while last["kind"] == "paused" and (resume := (yield from self._review(turn, last["pauses"]))):
            last = yield from session.work(resume)
        self._conversations[self._thread] = tuple(map(read_message, last["messages"]))
        yield from observer.end_turn()
        yield from observer.read(last)
        played = turn.calls
        if last["kind"] == "crashed":
            self._failed = True
            yield failure(last, plan.request, fatal=False)
        if self._ended and (rest := tuple(call for call in turn.calls if call.id not in self._ended)):
            # A call that raises ends its turn, but needn't end the script.
            played = tuple(call for call in turn.calls if call.id in self._ended)
            if played:
                self._turns.appendleft(
                    replace(turn, calls=rest, messages=turn.messages[-1:], files={}, values={}, restart=False)
                )
        yield from self._check(played or turn.calls, turn.identity, self._writes[first_write:])

    def _check(self, calls: tuple[Call, ...], identity: Identity, writes: list[Write]) -> Iterator[RunEvent]:
        for call in with_subagents(calls):
            ended = self._ended.get(call.id or "")
            if ended and call.line and call.expect != "error" and ended.result.startswith(_no_such_tool(call)):
                self._failed = True
                others = ended.result.partition("try ")[2].rstrip(".")
                said = tr("{0}, line {1}: The agent has no tool `{2}`; use {3}.").format(
                    self._plan.script.name, call.line, call.tool, others
                )
                yield Failed(said, fatal=False)
            if ended is None and not self._failed and self._plan.originals is None:
                unrun = tr("The model made the call {0} ({1}), but the graph ran no tool for it.")
                said = (
                    unrun if call.id in self._session.observer.made else tr("The agent never made the call {0} ({1}).")
                )
                yield Notice(said.format(call.id, call.tool))
            if call.expect:
                ids = {inner.id for inner in with_subagents([call])}
                own = [write for write in writes if write.tool_call_id in ids]
                written = self._written[normalise(str(call.arguments.get("file_path", "/")))]
                in_doubt = not ids.isdisjoint(self._session.observer.in_doubt)
                checked = expectations.check(call, ended, own, identity.values, written, in_doubt=in_doubt)
                self._unmet += not checked.met
                yield checked

    def _review(self, turn: Turn, pauses: list[Packet]) -> Generator[RunEvent, None, Packet | None]:
        session, policy = self._session, self._plan.request.approvals
        if other := next((pause for pause in pauses if not approvals.is_review(pause)), None):
            yield Notice(
                tr("The agent paused with a question that is no approval: {0}").format(one_line(str(other["value"])))
            )
            return None
        self._approvals = approvals.read_approvals(pauses, list(session.observer.open.values()), self._approval_ids)
        scripted = {call.id: call.decision for call in with_subagents(turn.calls)}
        for approval in list(self._approvals):
            decision = scripted.get(approval.call.id) or (None if policy == "ask" else Decision(policy))
            if decision is None:
                yield approval.event(session.observer, session.version)
                continue
            approval.decide(decision)
            if self._plan.originals is None:
                said = tr("The agent paused before {0} ({1}); answered: {2}.")
                yield Notice(said.format(approval.call.id, approval.call.tool, approvals.answer_name(decision.kind)))
        while not all(approval.decision for approval in self._approvals):
            yield from session.wait()
        return approvals.resume_command(self._approvals)


def _no_such_tool(call: Call) -> str:
    return f"Error: {call.tool} is not a valid tool"
