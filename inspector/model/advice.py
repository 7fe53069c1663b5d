"""For each kind of finding: its name, why it happens, and what to do."""

from typing import NamedTuple

from inspector.model.findings import Code
from inspector.model.language import tr


class Advice(NamedTuple):
    title: str
    explanation: str
    fix: str


def advice_for(code: Code) -> Advice:
    return {
        "lost-write": Advice(
            tr("A change was lost"),
            tr(
                "Calls that run side by side each start from the same files, and the last to be"
                " merged wins. A subagent hands back its whole copy of the files, old ones"
                " included, and can't hand back a deletion. Every call reports success, so the"
                " agent never notices."
            ),
            tr(
                "Have such calls run one after the other, keep shared files in the Store or on"
                " disk, and let the main agent do the deleting. The evidence holds the lost text."
            ),
        ),
        "broken-history": Advice(
            tr("Part of a thread's history is gone"),
            tr(
                "A thread's files are rebuilt from the changes saved at each earlier step. When"
                " those steps are deleted, or the saver keeps only the latest, the files vanish"
                " with no error."
            ),
            tr(
                "Restore the missing steps from a backup. Delete whole threads, never their older"
                " steps, and don't use a shallow saver with deepagents 0.6 or later."
            ),
        ),
        "ambiguous-history": Advice(
            tr("History may differ from the run"),
            tr(
                "Older releases of LangGraph didn't save which branch a change belongs to, or in"
                " which order simultaneous changes applied. The files that are read back, here"
                " and by your agent, may not be those that it had."
            ),
            tr(
                "Check the files by eye, and upgrade langgraph and your checkpoint saver so that"
                " new steps are saved in full."
            ),
        ),
        "route-never-matches": Advice(
            tr("A route does nothing"),
            tr(
                "The file tools tidy every path and start it with a slash before looking for a"
                " route. Files meant for a route that can't match go to the default place, which"
                " usually ends with the thread."
            ),
            tr('Correct the route in your CompositeBackend, such as "/memories/", and then in this connection.'),
        ),
        "missed-route": Advice(
            tr("A file missed its route"),
            tr(
                "Only paths that start with a route's exact prefix take that route. The write"
                " succeeded, but no other thread can see the file, so the agent seems to forget"
                " it."
            ),
            tr(
                "Name the exact folder in the system prompt, or add a route for the other"
                " spelling. Then have the agent save the file again."
            ),
        ),
        "shared-namespace": Advice(
            tr("Different users share one namespace"),
            tr(
                "Every thread that uses a namespace can list, read and overwrite all its files,"
                " so what one user tells the agent can reach another."
            ),
            tr(
                'Put the user\'s id in the namespace, such as ("users", user_id, "memories"). If'
                " sharing is what you want, dismiss this."
            ),
        ),
        "invisible-item": Advice(
            tr("The agent can't see an item"),
            tr(
                "The file tools see an item only if it is in exactly their namespace, its key is"
                ' a plain path that starts with a slash, and its value has text under "content".'
            ),
            tr(
                'Save it with a key such as "/notes.md" and a value from deepagents\''
                " create_file_data, or move records that aren't files to a namespace of their"
                " own."
            ),
        ),
        "stale-memory": Advice(
            tr("Threads use an old copy of a memory"),
            tr(
                "A thread loads its memory files once, when it starts, and keeps that copy in its"
                " prompt. Later changes and deletions in the Store don't reach it."
            ),
            tr(
                "Start a new thread, or ask the agent to read the file again. To be rid of the"
                " old text, delete those threads."
            ),
        ),
        "expired-kept": Advice(
            tr("Expired items can still be read"),
            tr(
                "An item stays in the Store after its time is up, until something sweeps it away."
                " Agents still get it, unless PostgreSQL is set to omit it, and a read can even"
                " renew it."
            ),
            tr("Clean them up here, and call start_ttl_sweeper() on your Store so that it happens by itself."),
        ),
        "overflow-in-store": Advice(
            tr("Evicted results are kept for good"),
            tr(
                "The agent moves oversized tool results and summarised conversations into files."
                " In a thread they go when the thread does; in the Store or on disk they stay,"
                " and other threads can read them."
            ),
            tr(
                "Route /large_tool_results/ and /conversation_history/ to StateBackend, and clean"
                " up those that are there."
            ),
        ),
        "duplicate-memory": Advice(
            tr("A memory is saved more than once"),
            tr(
                "The agent saved a copy instead of editing the original. Copies cost tokens, and"
                " contradict each other once one is edited."
            ),
            tr("Keep one and clean up the others. Tell the agent to edit the file that exists."),
        ),
        "secret-stored": Advice(
            tr("A credential is stored"),
            tr(
                "Anyone with the database or a backup can read it, and an agent can repeat what"
                ' is in its files. LangGraph also saves plain values from a run\'s "configurable"'
                " with every step. It was recognised by its shape, and not tried against any"
                " service."
            ),
            tr(
                "Replace the credential with a new one, and then delete the stored copy. Pass"
                " credentials in the run's context or the environment."
            ),
        ),
        "instruction-in-memory": Advice(
            tr("A memory may be giving orders"),
            tr(
                "Memories go back into the prompt, so text that someone got saved once can steer"
                " later threads. This check is a heuristic: it goes by wording, and can be wrong"
                " either way."
            ),
            tr(
                "Read it, and look at its history to see which conversation wrote it. Never let a"
                " memory grant a permission."
            ),
        ),
        "orphan-vectors": Advice(
            tr("Embeddings outlived their items"),
            tr(
                "Deleting an item from a SQLite Store leaves its embeddings behind. They take"
                " space, and a new item with the same key can be found by the old text."
            ),
            tr("Clean them up here, and run PRAGMA foreign_keys = ON on the Store's connection."),
        ),
    }[code]
