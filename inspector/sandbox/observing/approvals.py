"""An agent's pauses for review, and the answers that resume it."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from inspector.analysis.writes.edits import applied
from inspector.model.address import Address
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.events import ApprovalNeeded
from inspector.model.run.script import Decision
from inspector.model.writes import FILE_TOOLS, UNKNOWN, Version
from inspector.sandbox.observing.observer import Observer, OpenCall
from inspector.sandbox.protocol import Packet

_KINDS = ("approve", "edit", "reject")


@dataclass
class Approval:
    id: int
    pause: Packet
    call: OpenCall
    allowed: tuple[str, ...]
    description: str
    decision: Decision | None = None

    def event(self, observer: Observer, version: Callable[[Address], Version]) -> ApprovalNeeded:
        write = observer.expected_write(self.call)
        before = version(write.address) if write.address else UNKNOWN
        after = applied(write.tool, write.arguments, before) if write.tool in FILE_TOOLS else UNKNOWN
        return ApprovalNeeded(self.id, replace(write, before=before, after=after), self.allowed, self.description)

    def decide(self, decision: Decision) -> None:
        if decision.kind not in self.allowed:
            choices = tr(" or ").join(map(answer_name, self.allowed))
            raise BadInputError(
                tr("The agent doesn't let a reviewer {0} `{1}`; {2} it.").format(
                    answer_name(decision.kind), self.call.tool, choices
                )
            )
        if decision.kind == "edit" and decision.arguments is None:
            raise BadInputError(tr("An edit needs the call's new arguments."))
        self.decision, self.call.decided = decision, True
        if decision.kind == "edit" and decision.arguments is not None:
            proposed = self.call.arguments.get("file_path")
            self.call.proposed_path = proposed if proposed != decision.arguments.get("file_path") else None
            self.call.arguments = dict(decision.arguments)

    def answer(self) -> Packet:
        assert self.decision is not None
        answer: Packet = {"type": self.decision.kind}
        if self.decision.kind == "edit":
            answer["edited_action"] = {"name": self.call.tool, "args": self.call.arguments}
        if self.decision.message:
            answer["message"] = self.decision.message
        return answer


def answer_name(kind: str) -> str:
    return {"approve": tr("approve"), "edit": tr("edit"), "reject": tr("reject")}[kind]


def is_review(pause: Packet) -> bool:
    return isinstance(pause["value"], dict) and bool(pause["value"].get("action_requests") or _is_single(pause))


def _is_single(pause: Packet) -> bool:
    """With `interrupt_mode="per_call"`, each call pauses by itself, and takes a bare decision."""
    return bool(pause["value"].get("type") == "tool_approval")


def _requests(pause: Packet) -> Iterator[tuple[Packet, tuple[str, ...]]]:
    """Each with the decisions that it allows."""
    value = pause["value"]
    if _is_single(pause):
        schema = json.dumps(pause["schema"])
        yield value, tuple(kind for kind in _KINDS if f'"const": "{kind}"' in schema) or _KINDS
        return
    allowed = {config["action_name"]: config["allowed_decisions"] for config in value.get("review_configs") or ()}
    for request in value["action_requests"]:
        yield request, tuple(kind for kind in _KINDS if kind in allowed.get(request["name"], _KINDS))


def read_approvals(pauses: Sequence[Packet], calls: Sequence[OpenCall], ids: Iterator[int]) -> list[Approval]:
    """Most pauses name no call ids, so each request is matched to a waiting call with its tool and arguments."""
    waiting = [call for call in calls if not call.began and not call.decided]
    approvals = []
    for pause in pauses:
        for request, kinds in _requests(pause):
            tool, arguments = request["name"], request["args"]
            same = (call for call in waiting if (call.tool, call.arguments) == (tool, arguments))
            call = next(same, None) or OpenCall("", tool, arguments, None)
            waiting = [other for other in waiting if other is not call]
            approvals.append(Approval(next(ids), pause, call, kinds, str(request.get("description", ""))))
    return approvals


def resume_command(approvals: Sequence[Approval]) -> Packet:
    answers: Packet = {}
    for approval in approvals:
        if _is_single(approval.pause):
            answers[approval.pause["id"]] = approval.answer()
        else:
            answers.setdefault(approval.pause["id"], {"decisions": []})["decisions"].append(approval.answer())
    return {"kind": "resume", "answers": answers}
