"""The evidence for where a write landed, as values. Each is put into words only when it is shown."""

from dataclasses import dataclass
from typing import Literal

from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.text import visible_name

ReasonKind = Literal["supports", "doubt", "note"]
ReasonCode = Literal[
    # From the thread's own log
    "in_checkpoint", "fits_thread_file", "not_in_state",
    # From a Store item or workspace file
    "same_text", "holds_text", "changed_since", "times_agree", "own_namespace", "several_fit", "nothing_fits",
    # From a record
    "key_in_arguments", "key_in_result", "text_in_arguments", "text_in_state", "thread_in_record", "put_during_step",
    "put_in_same_second", "result_reports_write", "result_reports_deletion", "writes_such_records", "same_caller",
    "record_changed_since", "record_gone", "likeliest_node", "several_nodes", "several_authors", "may_be_chance",
    # From routes
    "given_route", "learned_route", "wrong_route", "cut_path", "root_unknown", "namespace_unknown", "stale_user",
    # About its texts
    "texts_unknown", "before_unknown", "before_rebuilt", "before_loaded",
    # While the search goes on
    "provisional",
    # From the sandbox
    "observed", "observed_in_part", "expected_place", "no_change_seen",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Reason:
    """One piece of evidence. `code` says what was found, and so which of the other fields are set."""

    code: ReasonCode
    place: str | None = None
    route: Route | None = None
    checkpoint_id: str | None = None
    count: int = 0
    """How many places fit."""
    store_open: bool = False
    workspace_open: bool = False
    note: str = ""
    """What the sandbox says that it couldn't see."""
    names: tuple[str, ...] = ()
    """The other nodes or calls that fit."""

    @property
    def kind(self) -> ReasonKind:
        """Whether it `supports` the landing, is a `doubt` about it, or only a `note`."""
        return _words(self)[0]

    @property
    def title(self) -> str:
        return _words(self)[1]

    @property
    def detail(self) -> str:
        return _words(self)[2]


def _words(reason: Reason) -> tuple[ReasonKind, str, str]:
    route, in_store = reason.route, reason.place == "store"
    names = ", ".join(map(visible_name, reason.names))
    no_history = {"store": tr("The Store keeps no history"), "disk": tr("The disk keeps no history")}.get(
        reason.place or "", tr("Its place keeps no history")
    )
    words: dict[ReasonCode, tuple[ReasonKind, str, str]] = {
        "in_checkpoint": (
            "supports",
            tr("The checkpoint holds the write"),
            tr("Saved with {0}").format(reason.checkpoint_id),
        ),
        "fits_thread_file": (
            "supports",
            tr("A thread file fits the call"),
            tr("The write rows are gone, so the call was replayed"),
        ),
        "not_in_state": ("supports", tr("Not in the thread's files"), tr("Its task wrote no file there")),
        "same_text": (
            "supports",
            tr("The Store item has the same text") if in_store else tr("The workspace file has the same text"),
            tr("Replaying the calls gives its contents now"),
        ),
        "holds_text": (
            "supports",
            tr("The Store item holds the new text") if in_store else tr("The workspace file holds the new text"),
            tr("Allowing for the edits made since"),
        ),
        "changed_since": (
            "note",
            tr("The Store item has changed since") if in_store else tr("The workspace file has changed since"),
            tr("It no longer holds this text"),
        ),
        "times_agree": ("supports", tr("Timestamps agree"), tr("It was written during a call on this path")),
        "own_namespace": ("supports", tr("The namespace has the user's id"), tr("As in the thread's metadata")),
        "several_fit": (
            "doubt",
            tr("One place fits, but not beyond doubt")
            if reason.count == 1
            else tr("{0} places fit").format(reason.count),
            tr("None is claimed; a route would decide"),
        ),
        "nothing_fits": ("doubt", tr("Nothing that is open fits"), _advice(reason)),
        "key_in_arguments": ("supports", tr("The call names the key"), tr("It is one of its arguments")),
        "key_in_result": ("supports", tr("The call names the key"), tr("It is in its result")),
        "text_in_arguments": ("supports", tr("The record holds the call's text"), tr("It is one of its arguments")),
        "text_in_state": (
            "supports",
            tr("The record holds a text of the state"),
            tr("The thread had it at this step"),
        ),
        "thread_in_record": ("supports", tr("The record names the thread"), tr("In its key, namespace or value")),
        "put_during_step": ("supports", tr("Timestamps agree"), tr("The record was put while this step ran")),
        "put_in_same_second": (
            "supports",
            tr("Timestamps agree"),
            tr("To the second, which is all that the Store keeps"),
        ),
        "result_reports_write": ("supports", tr("The call reports a write"), tr("In the first words of its result")),
        "result_reports_deletion": (
            "supports",
            tr("The call reports a deletion"),
            tr("In the first words of its result"),
        ),
        "writes_such_records": (
            "supports",
            tr("It writes records like this one"),
            tr("Learned from others with the same fields"),
        ),
        "same_caller": (
            "supports",
            tr("The tool wrote this record again later"),
            tr("For the same user, or in the same thread"),
        ),
        "record_changed_since": ("note", tr("The Store item has changed since"), tr("Its time is that of a later put")),
        "record_gone": ("note", tr("The record is gone"), tr("No Store item has this key")),
        "likeliest_node": (
            "note",
            tr("The node is inferred from what each did to the state"),
            tr("These ran then too: {0}").format(names),
        ),
        "several_nodes": (
            "doubt",
            tr("The thread is known, but not the node"),
            tr("These fit: {0}").format(names) if names else tr("The checkpoints don't name it"),
        ),
        "several_authors": (
            "doubt",
            tr("Another author fits as well, so none is claimed"),
            tr("These fit too: {0}").format(names),
        ),
        "may_be_chance": (
            "doubt",
            tr("It fits, but not beyond doubt"),
            tr("Something outside the run may have put the record at that moment"),
        ),
        "given_route": ("supports", tr("A given route leads there"), str(route)),
        "learned_route": (
            "supports",
            tr("Other writes take this route"),
            tr("Learned: {0} leads to {1}").format(route.prefix, route.backend) if route else "",
        ),
        "wrong_route": ("doubt", tr("The given route is wrong here"), tr("It leads to state, which has no such write")),
        "cut_path": (
            "note",
            tr("A route cut the path"),
            tr("It has no last slash, so it took the path by its letters alone"),
        ),
        "root_unknown": (
            "note",
            tr("The path is inferred"),
            tr("The thread doesn't record its artifacts_root, which may come before it"),
        ),
        "namespace_unknown": ("doubt", tr("The namespace is unknown"), tr("No write of this thread or user shows it")),
        "stale_user": (
            "note",
            tr("The metadata's user isn't used"),
            tr("With deepagents 0.4 and 0.5 it can name the user of an earlier run"),
        ),
        "texts_unknown": ("note", no_history, tr("The text before and after can't be known")),
        "before_unknown": ("note", no_history, tr("What was there before can't be known")),
        "before_rebuilt": ("note", no_history, tr("“Before” is rebuilt from the calls")),
        "before_loaded": ("note", no_history, tr("“Before” is the text that the thread loaded as its memory")),
        "provisional": ("note", tr("Provisional"), tr("The Store and other threads are still being searched")),
        "observed": ("supports", tr("Seen at the storage"), tr("The sandbox watched this change happen.")),
        "observed_in_part": ("note", reason.note, ""),
        "expected_place": (
            "note",
            tr("Nothing changed"),
            tr("The place is where the agent's route table would have led it."),
        ),
        "no_change_seen": ("doubt", tr("No file changed"), tr("The tool reported success.")),
    }
    return words[reason.code]


def _advice(reason: Reason) -> str:
    if reason.store_open:
        return (
            tr("It may be gone; a route would decide")
            if reason.workspace_open
            else tr("Open the workspace, or give a route")
        )
    if reason.workspace_open:
        return tr("Open the Store, or give a route")
    return tr("Open the Store or workspace, or give a route")
