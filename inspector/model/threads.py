"""A thread's checkpoints, and the tasks that ran from each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from inspector.model.compaction_note import CompactionNote, note_in
from inspector.model.errors import NotFoundError, Problem
from inspector.model.files import File, FileChange
from inspector.model.language import tr
from inspector.model.messages import Message, ToolCall

ROOT = ""  # the `checkpoint_ns` of the outermost graph
TOOLS_NODE = "tools"
# `Command(update=...)` writes under this id, and LangGraph shows those writes at their own checkpoint.
NULL_TASK = "00000000-0000-0000-0000-000000000000"
_EDGE = "branch:to:"
MEMORY_CHANNEL = "memory_contents"
SUMMARY_CHANNEL = "_summarization_event"
INTERNAL_CHANNELS = ("__", "branch:", "start:", "join:")  # how their names begin


@dataclass(frozen=True, slots=True)
class Task:
    """What one node or tool call wrote. It belongs to the checkpoint *before* its effect.

    `files` maps a path to its new version, or to None for a deletion. A subagent's task, and every task of
    deepagents 0.0, repeats files that it didn't change. With `replaces_files`, all other files go.
    """

    id: str
    path: str = ""
    files: Mapping[str, File | None] = field(default_factory=dict)
    replaces_files: bool = False
    messages: tuple[Message, ...] = ()
    edited_calls: tuple[ToolCall, ...] = ()
    error: str | None = None
    waiting: bool = False
    """It paused for a person, and has written no result since."""
    summary_path: str | None = None
    """Where it saved the messages that it summarised."""
    summary_cutoff: int = 0
    """How many of the conversation's first messages that summary stands for."""
    paused: bool = False
    """It paused for a person, whether or not it has gone on since."""
    channels: tuple[str, ...] = ()
    """As its write rows name them, internal ones included."""
    node: str | None = None
    """The node that it ran, where the rows tell."""
    sent_to: tuple[str, ...] = ()
    """The node of each of its sends, or an empty name for one that can't be read."""
    outputs: Mapping[str, Any] = field(default_factory=dict)
    """What it wrote to the graph's own state fields, unless that is large. Files and messages are not among them."""

    @property
    def fields(self) -> list[str]:
        """The state fields that it wrote to. Before LangGraph 0.3, each node also wrote to a channel of its name."""
        named = (it for it in map(str, self.channels) if not it.startswith(INTERNAL_CHANNELS))
        return [it for it in named if it != self.node or self.outputs.get(it, it) != it]

    @property
    def next_nodes(self) -> set[str]:
        """The nodes that it led to by an edge. Tool calls are sent, so they aren't among these."""
        return {channel.removeprefix(_EDGE) for channel in map(str, self.channels) if channel.startswith(_EDGE)}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """`changes` are against the parent. `tasks` ran from here, in the order in which their writes apply.

    `messages` are those that this checkpoint stores whole and that no earlier one of its agent did.
    `stores_files` tells a snapshot (or a release before delta channels) from a checkpoint rebuilt from writes.
    """

    checkpoint_id: str
    parent_id: str | None
    ns: str = ROOT
    step: int | None = None
    created_at: datetime | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    changes: tuple[FileChange, ...] = ()
    tasks: tuple[Task, ...] = ()
    messages: tuple[Message, ...] = ()
    stores_files: bool = False
    problems: tuple[Problem, ...] = ()
    nodes: tuple[str, ...] = ()
    """The nodes whose writes made it. Empty where no write row tells."""
    channels: tuple[str, ...] = ()
    """The state fields that they changed, without LangGraph's internal channels."""

    @property
    def source(self) -> str | None:
        """`input`, `loop`, `update` or `fork`."""
        source = self.metadata.get("source")
        return source if isinstance(source, str) else None

    @property
    def uses_deltas(self) -> bool:
        """Whether some of its channels are rebuilt from write rows, as since deepagents 0.6."""
        return "counters_since_delta_snapshot" in self.metadata

    @property
    def compaction(self) -> CompactionNote | None:
        """Set if the history before it was dropped on purpose, so that it holds all that its agent needs."""
        return None if self.parent_id else note_in(self.metadata)


@dataclass(frozen=True)
class ThreadLog:
    """Every checkpoint of a thread, on every branch and in every subagent. Parents come before children."""

    thread_id: str
    head: str
    checkpoints: tuple[Checkpoint, ...]

    @cached_property
    def by_id(self) -> Mapping[str, Checkpoint]:
        return {checkpoint.checkpoint_id: checkpoint for checkpoint in self.checkpoints}

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(dict.fromkeys(problem for checkpoint in self.checkpoints for problem in checkpoint.problems))

    def is_main_agent(self, ns: str) -> bool:
        """True of the outermost graph, and of the one agent that it has as a node, at any depth."""
        return ns == ROOT or nodes_of(ns) == self._main_nodes[: len(nodes_of(ns))]

    @cached_property
    def has_agent_nodes(self) -> bool:
        """Whether any graph ran as a node of another, and not inside a tool."""
        return any(ns != ROOT and not is_within_tool(ns) for ns in {it.ns for it in self.checkpoints})

    @cached_property
    def _main_nodes(self) -> tuple[str, ...]:
        """Empty if the outermost graph is the agent, or has several as nodes: those go by their names."""
        firsts = {it.ns: it for it in reversed(self.checkpoints)}
        if ROOT not in firsts or "ls_integration" in firsts[ROOT].metadata:
            return ()
        graphs = [(nodes_of(ns), it) for ns, it in firsts.items() if not is_within_tool(ns)]
        if agents := {nodes for nodes, first in graphs if is_deep_agent(first.metadata)}:
            main = min(agents, key=len)
            return main if all(nodes[: len(main)] == main for nodes in agents) else ()
        main = max((nodes for nodes, _ in graphs), key=len, default=())
        return main if all(nodes == main[: len(nodes)] for nodes, _ in graphs) else ()

    def of_agent(self, ns: str = ROOT) -> list[Checkpoint]:
        return [checkpoint for checkpoint in self.checkpoints if checkpoint.ns == ns]

    def checkpoint(self, checkpoint_id: str) -> Checkpoint:
        if checkpoint_id not in self.by_id:
            raise no_such_checkpoint(self.thread_id, checkpoint_id)
        return self.by_id[checkpoint_id]

    def ancestry(self, checkpoint_id: str) -> list[Checkpoint]:
        """The checkpoint's ancestors that have a row, oldest first, and then itself."""
        chain: dict[str, Checkpoint] = {}
        step: Checkpoint | None = self.checkpoint(checkpoint_id)
        while step and step.checkpoint_id not in chain:
            chain[step.checkpoint_id] = step
            step = self.by_id.get(step.parent_id or "")
        return list(reversed(chain.values()))

    def files_at(self, checkpoint_id: str) -> dict[str, File]:
        files: dict[str, File] = {}
        for checkpoint in self.ancestry(checkpoint_id):
            for change in checkpoint.changes:
                if change.file is None:
                    files.pop(change.path, None)
                else:
                    files[change.path] = change.file
        return files


@dataclass(frozen=True, slots=True)
class State:
    """Every channel at one checkpoint, as plain data (unmasked), and its conversation."""

    checkpoint_id: str
    values: Mapping[str, Any]
    messages: tuple[Message, ...]
    problems: tuple[Problem, ...] = ()


def made_by(tasks: Sequence[Task], source: object) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The `nodes` and `channels` of a checkpoint with this source, from the tasks that ran from its parent."""
    if source in ("input", "fork"):
        return (), ()
    nodes: dict[str, None] = {}
    fields: dict[str, None] = {}
    for task in tasks:
        # A parent keeps the tasks of every branch, and an edit by hand is saved as a task of no node.
        if task.path and ("__interrupt" in task.path) != (source == "update"):
            continue
        if task.node and source != "update":
            nodes[task.node] = None
        fields.update(dict.fromkeys(task.fields))
    return tuple(nodes), tuple(fields)


def nodes_of(ns: str) -> tuple[str, ...]:
    """The nodes that lead to a nested graph, outermost first. A task that starts several numbers them: `a:<id>|1`."""
    return tuple(part.partition(":")[0] for part in ns.split("|") if part and not part.isdecimal())


def is_library_node(node: str) -> bool:
    """Whether it is the graph's start, or a middleware's hook, rather than a node that the graph's author added."""
    return node == "__start__" or node.endswith((".before_agent", ".before_model", ".after_model", ".after_agent"))


def is_within_tool(ns: str) -> bool:
    return TOOLS_NODE in nodes_of(ns)


def is_deep_agent(metadata: Mapping[str, Any]) -> bool:
    """Whether a checkpoint is marked as a deep agent's, or as that of a graph which one runs."""
    return metadata.get("ls_integration") == "deepagents"


def callers_of(metadata: Mapping[str, Any]) -> dict[str, str]:
    """The checkpoints from which the graphs around a nested one ran it, by their `checkpoint_ns`."""
    parents = metadata.get("parents")
    return {ns: it for ns, it in parents.items() if isinstance(it, str)} if isinstance(parents, dict) else {}


def summary_path(event: object) -> str | None:
    """The file that a value of `SUMMARY_CHANNEL` names."""
    path = event.get("file_path") if isinstance(event, dict) else None
    return path if isinstance(path, str) else None


def summary_cutoff(event: object) -> int:
    """How many messages a value of `SUMMARY_CHANNEL` stands for."""
    cutoff = event.get("cutoff_index") if isinstance(event, dict) else None
    return cutoff if isinstance(cutoff, int) else 0


def no_such_checkpoint(thread_id: str, checkpoint_id: str) -> NotFoundError:
    return NotFoundError(
        tr("Thread {0!r} has no checkpoint {1!r}; `history` lists those it has.").format(thread_id, checkpoint_id)
    )
