"""What ran in a thread and what it knew, with no stored text: only ids, names, times and hashes."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple

from inspector.analysis.context.skills import SKILLS_CHANNEL
from inspector.analysis.writes.calls import CallResult, RecordedCall, read_calls, without_notice
from inspector.analysis.writes.records.fingerprints import (
    TextPrint,
    fingerprint,
    hash_text,
    leaves,
    looks_generated,
    phrases,
    words_of,
)
from inspector.analysis.writes.tree import CheckpointTree, is_from_tool, is_input, step_saved_at_exit
from inspector.model.messages import ToolCall
from inspector.model.threads import (
    MEMORY_CHANNEL,
    NULL_TASK,
    TOOLS_NODE,
    Checkpoint,
    Task,
    ThreadLog,
    is_library_node,
)
from inspector.model.users import RunValues, user_of
from inspector.model.writes import FILE_TOOLS

Role = Literal["call", "silent", "node", "model", "wrapper", "library"]
Report = Literal["wrote", "deleted", "nothing", "delegated", ""]

_LOADED = (MEMORY_CHANNEL, SKILLS_CHANNEL)
_MOST_TEXTS = 40
_MOST_HASHES = 100
_SHORT_RESULT = 12
_UNKNOWN_SECONDS = 600.0
_TOKEN = re.compile(r"\w(?:[\w.:/@-]*\w)?")
_REPORTS: dict[Report, re.Pattern[str]] = {
    "nothing": re.compile(
        r"no|not|nothing|already|cannot|can|couldn|unable|failed|invalid|unknown|skipped|denied|found|would"
    ),
    "deleted": re.compile(r"deleted|removed|forgot(ten)?|erased"),
    "wrote": re.compile(
        r"saved|stored|created|updated|added|noted|remembered|recorded|written|wrote|logged|upserted|inserted|appended"
    ),
}


class Actor(NamedTuple):
    """One run of a tool call or node, between `start` and `end` in seconds. Unless `timed`, those enclose a whole turn.

    A node's `role` tells what it did: a `silent` one changed no state, a `model` one gave a reply, a `wrapper` ran a
    graph, and a `library` one is a middleware's hook. A call has its `arguments` by the hashes of their names. Of its
    result it has the words that may be keys, the `phrases`, and what that `reports` to have done. It is
    `delegated` if the call ran a graph, whose words those are. `ids` are the generated keys in either.
    """

    id: str
    name: str
    role: Role
    start: float
    end: float
    turn: int
    user: int
    timed: bool = True
    arguments: tuple[tuple[int, TextPrint], ...] = ()
    tokens: tuple[int, ...] = ()
    phrases: tuple[int, ...] = ()
    reports: Report = ""
    ids: tuple[int, ...] = ()


class StateText(NamedTuple):
    """A text that the thread's state held from some time on. `node` made it, and `first` says that it opened a run."""

    text: TextPrint
    since: float
    turn: int
    origin: Literal["input", "reply", "field"]
    node: str = ""
    first: bool = False


class ThreadActivity(NamedTuple):
    thread_id: str
    actors: tuple[Actor, ...] = ()
    texts: tuple[StateText, ...] = ()

    def packed(self) -> list[Any]:
        """Plain data, for msgpack or JSON."""
        actors = [[*it[:8], [[name, list(text)] for name, text in it.arguments], *it[9:]] for it in self.actors]
        return [self.thread_id, actors, [[list(it.text), *it[1:]] for it in self.texts]]

    @classmethod
    def unpacked(cls, packed: Any) -> "ThreadActivity":
        def text(it: Any) -> TextPrint:
            return TextPrint(it[0], it[1], tuple(it[2]), it[3], it[4])

        def actor(it: Any) -> Actor:
            arguments = tuple((name, text(value)) for name, value in it[8])
            return Actor._make((*it[:8], arguments, tuple(it[9]), tuple(it[10]), it[11], tuple(it[12])))

        thread_id, actors, texts = packed
        return cls(thread_id, tuple(map(actor, actors)), tuple(StateText(text(it[0]), *it[1:]) for it in texts))


def read_activity(log: ThreadLog) -> ThreadActivity:
    """Empty, and quick, for a deep agent that ran only the library's own nodes and file tools."""
    if not may_write_records(log):
        return ThreadActivity(log.thread_id)
    tree = CheckpointTree(log)
    reader, calls = _Reader(tree), read_calls(tree)
    actors = [reader.call(actor_id, run) for actor_id, run in call_runs(calls)]
    actors += (reader.node(actor_id, checkpoint, task) for actor_id, checkpoint, task in node_runs(tree))
    actors.sort(key=lambda actor: actor.start)
    texts: dict[tuple[int, int], StateText] = {}
    for text in sorted(reader.texts(calls), key=lambda it: it.since):
        texts.setdefault((text.turn, text.text.whole), text)
    return ThreadActivity(log.thread_id, tuple(actors), tuple(texts.values()))


def may_write_records(log: ThreadLog) -> bool:
    """Whether any code of the project's own ran: a tool that is no file tool, a node, or a middleware's hook."""
    for checkpoint in log.checkpoints:
        messages, is_agent = checkpoint.messages, "ls_integration" in checkpoint.metadata
        for task in checkpoint.tasks:
            messages += task.messages
            if task.node and not _is_stock(task.node, is_agent):
                return True
        if any(not _is_file_call(call) for message in messages for call in message.tool_calls):
            return True
    return False


def call_runs(calls: list[RecordedCall]) -> Iterator[tuple[str, CallResult]]:
    """Each successful run of a call, by its id. What a file tool wrote is found by its path instead."""
    for call in calls:
        for number, run in enumerate(call.runs):
            if run.outcome == "ok" and not _is_file_call(run.ran):
                yield f"{call.id}+{number}" if number else call.id, run


def node_runs(tree: CheckpointTree) -> Iterator[tuple[str, Checkpoint, Task]]:
    """Each run of a node, by its id, unless all it did was to run tool calls."""
    for checkpoint in tree.log.checkpoints:
        is_agent = "ls_integration" in checkpoint.metadata
        for task in checkpoint.tasks:
            if task.id == NULL_TASK or step_saved_at_exit(task) is not None or tree.is_update(checkpoint, task):
                continue
            if not (is_input(checkpoint, task) or is_from_tool(checkpoint, task) or _is_stock(task.node, is_agent)):
                yield f"{checkpoint.checkpoint_id}/{task.id}", checkpoint, task


def tokens_in(result: str) -> dict[int, str]:
    """The words of a result that may be keys, by their hashes: any of a short one, and the ids in a long one."""
    tokens = _TOKEN.findall(result[:20_000])
    tokens = tokens if len(tokens) <= _SHORT_RESULT else list(filter(looks_generated, tokens))
    parts = (part for token in tokens for part in re.split("[:/]", token) if looks_generated(part))
    return {hash_text(token): token for token in [*tokens, *parts][:_MOST_HASHES]}


def ids_in(arguments: Mapping[str, Any], result: str) -> dict[int, str]:
    """The generated keys that a call was given or gave back, by their hashes."""
    words = [*(text for _, text in islice(leaves(dict(arguments)), _MOST_TEXTS)), *tokens_in(result).values()]
    return {hash_text(word): word for word in words if looks_generated(word)}


def _is_file_call(call: ToolCall) -> bool:
    return call.name in (*FILE_TOOLS, "read_file") and "file_path" in call.args


def _is_stock(node: str | None, in_agent: bool) -> bool:
    """Whether the node is one that LangChain or deepagents put into an agent, which keeps no records."""
    stock = ("PatchToolCalls", "Memory", "Skills", "TodoList", "_ParentNotifier", "HumanInTheLoop", "Summarization")
    if node is None or node in ("__start__", TOOLS_NODE):
        return node is not None
    return (in_agent and node == "model") or node.partition("Middleware.")[0] in stock


class _Reader:
    def __init__(self, tree: CheckpointTree) -> None:
        self._tree = tree
        self._values = RunValues(tree.log)
        self._turns = {turn: number for number, turn in enumerate(dict.fromkeys(tree.turns.values()))}
        self._wrappers = {part.partition(":")[2] for ns in tree.agents for part in ns.split("|")}

    def call(self, actor_id: str, run: CallResult) -> Actor:
        given = list(islice(leaves(dict(run.ran.args)), _MOST_TEXTS))
        result = without_notice(run.text)
        ran_graph = run.task is not None and run.task.id in self._wrappers and "subagent_type" in run.ran.args
        return self._actor(actor_id, run.ran.name, "call", run.checkpoint, run.task)._replace(
            arguments=tuple((hash_text(str(path[0])), it) for path, text in given if (it := fingerprint(text))),
            tokens=tuple(tokens_in(result)),
            phrases=tuple(dict.fromkeys(islice(phrases(result), _MOST_HASHES))),
            ids=tuple(ids_in(run.ran.args, result)),
            reports="delegated" if ran_graph else report_of(result, [text for _, text in given]),
        )

    def node(self, actor_id: str, checkpoint: Checkpoint, task: Task) -> Actor:
        role: Role = "node" if task.fields or task.error or task.waiting else "silent"
        if task.id in self._wrappers:
            role = "wrapper"
        elif any(message.role == "ai" for message in task.messages):
            role = "model"
        elif is_library_node(task.node or ""):
            role = "library"
        return self._actor(actor_id, task.node or "", role, checkpoint, task)

    def texts(self, calls: list[RecordedCall]) -> Iterator[StateText]:
        """A tool's result isn't among them: that is how a record's text comes back into a thread that only read it."""
        for checkpoint in self._tree.log.checkpoints:
            parent = self._tree.log.by_id.get(checkpoint.parent_id or "")
            since, first = _seconds(checkpoint), parent is not None and parent.source == "input"
            turn = self._turn(checkpoint)
            for task in checkpoint.tasks:
                given, node = is_input(checkpoint, task), task.node or ""
                for message in task.messages:
                    if message.role in ("human", "ai") and (text := fingerprint(message.text)):
                        yield StateText(text, since, turn, "input" if given else "reply", node)
                outputs = {name: it for name, it in task.outputs.items() if name not in _LOADED and it != node}
                for _, value in islice(leaves(outputs), _MOST_TEXTS):
                    if text := fingerprint(value):
                        yield StateText(text, since, turn, "input" if given else "field", node, first)
        # A model asked for structured output answers with a call that nothing runs.
        for call in (it for it in calls if not it.runs and not it.inherited):
            for _, value in islice(leaves(dict(call.current.args)), _MOST_TEXTS):
                if text := fingerprint(value):
                    yield StateText(text, _seconds(call.checkpoint), self._turn(call.checkpoint), "reply")

    def _turn(self, checkpoint: Checkpoint) -> int:
        return self._turns[self._tree.turns[(self._tree.in_main_agent(checkpoint) or checkpoint).checkpoint_id]]

    def _actor(self, actor_id: str, name: str, role: Role, checkpoint: Checkpoint, task: Task | None) -> Actor:
        tree = self._tree
        after = tree.after(checkpoint, task) if task else checkpoint
        before = checkpoint if task else tree.log.by_id.get(checkpoint.parent_id or "")
        at_exit = step_saved_at_exit(task) is not None
        # The first checkpoint of a run with exit durability is a stub, made when the run ends.
        start = _seconds(before) if before and before.source else _seconds(checkpoint) - _UNKNOWN_SECONDS
        end = _seconds(after) if after else start + _UNKNOWN_SECONDS
        user = user_of(self._values.at(after if at_exit and after else checkpoint))
        timed = task is not None and after is not None and not at_exit
        return Actor(actor_id, name, role, start, end, self._turn(checkpoint), hash_text(user) if user else 0, timed)


def _seconds(checkpoint: Checkpoint) -> float:
    return checkpoint.created_at.timestamp() if checkpoint.created_at else 0.0


def report_of(result: str, arguments: list[str]) -> Report:
    """What the result's first few words say was done, leaving out the texts that the call was given."""
    if result.strip() in ("[]", "{}"):
        return "nothing"
    start = result[:2_000]
    for text in arguments:
        start = start.replace(text, " ") if " " in text else start
    # A listing may quote any words, and has fields such as `created_at`.
    own = re.sub(r"\w+_at\b", "", start.lstrip().partition("\n")[0]) if not start.startswith("[") else ""
    if own.rstrip().endswith(":") and "\n" in start.strip():  # a listing's heading, such as "Saved notes:"
        return ""
    for word in words_of(own)[:4]:
        for report, pattern in _REPORTS.items():
            if pattern.fullmatch(word):
                return report
    return "wrote" if words_of(start) in (["ok"], ["done"], ["success"]) else ""
