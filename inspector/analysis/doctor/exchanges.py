"""A thread's tool calls, each with its results. Much quicker than its whole record, so every thread can afford it."""

from dataclasses import dataclass, field

from inspector.model.messages import Message, ToolCall
from inspector.model.threads import Checkpoint, ThreadLog


@dataclass(eq=False, slots=True)
class Exchange:
    """A call in `message`, first saved with `checkpoint`. `results` are those of every branch, with where each is."""

    call: ToolCall
    message: Message
    checkpoint: Checkpoint
    results: list[tuple[Checkpoint, Message]] = field(default_factory=list)

    @property
    def path(self) -> str | None:
        """The file or folder that a file tool was given."""
        path = self.call.args.get("file_path", self.call.args.get("path"))
        return path if isinstance(path, str) else None


def read_exchanges(log: ThreadLog) -> list[Exchange]:
    """Oldest first. Some models reuse ids, so a result goes to the latest call with its id."""
    exchanges: dict[object, Exchange] = {}
    latest: dict[tuple[str, str | None], Exchange] = {}
    for checkpoint in log.checkpoints:
        messages = checkpoint.messages
        for task in checkpoint.tasks:
            messages += task.messages
        for message in messages:
            for call in message.tool_calls + message.invalid_calls:
                identity = checkpoint.ns, message.id or repr(call), call.id
                exchange = exchanges.get(identity) or Exchange(call, message, checkpoint)
                exchanges[identity] = latest[checkpoint.ns, call.id] = exchange
            if message.role == "tool" and (answered := latest.get((checkpoint.ns, message.tool_call_id))):
                answered.results.append((checkpoint, message))
    return list(exchanges.values())
