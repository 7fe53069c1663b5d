"""For each kind of finding: its name, why it happens, and what to do."""

from typing import NamedTuple

from inspector.model.findings import Code


class Advice(NamedTuple):
    title: str
    explanation: str
    fix: str


ADVICE: dict[Code, Advice] = {
    "lost-write": Advice(
        "A change was lost",
        "Calls that run side by side each start from the same files, and the last to be merged wins. A subagent hands"
        " back its whole copy of the files, old ones included, and can't hand back a deletion. Every call reports"
        " success, so the agent never notices.",
        "Have such calls run one after the other, keep shared files in the Store or on disk, and let the main agent do"
        " the deleting. The evidence holds the lost text.",
    ),
    "broken-history": Advice(
        "Part of a thread's history is gone",
        "A thread's files are rebuilt from the changes saved at each earlier step. When those steps are deleted, or the"
        " saver keeps only the latest, the files vanish with no error.",
        "Restore the missing steps from a backup. Delete whole threads, never their older steps, and don't use a"
        " shallow saver with deepagents 0.6 or later.",
    ),
    "ambiguous-history": Advice(
        "History may differ from the run",
        "Older releases of LangGraph didn't save which branch a change belongs to, or in which order simultaneous"
        " changes applied. The files that are read back, here and by your agent, may not be those that it had.",
        "Check the files by eye, and upgrade langgraph and your checkpoint saver so that new steps are saved in full.",
    ),
    "route-never-matches": Advice(
        "A route does nothing",
        "The file tools tidy every path and start it with a slash before looking for a route. Files meant for a route"
        " that can't match go to the default place, which usually ends with the thread.",
        'Correct the route in your CompositeBackend, such as "/memories/", and then in this connection.',
    ),
    "missed-route": Advice(
        "A file missed its route",
        "Only paths that start with a route's exact prefix take that route. The write succeeded, but no other thread"
        " can see the file, so the agent seems to forget it.",
        "Name the exact folder in the system prompt, or add a route for the other spelling. Then have the agent save"
        " the file again.",
    ),
    "shared-namespace": Advice(
        "Different users share one namespace",
        "Every thread that uses a namespace can list, read and overwrite all its files, so what one user tells the"
        " agent can reach another.",
        'Put the user\'s id in the namespace, such as ("users", user_id, "memories"). If sharing is what you want,'
        " dismiss this.",
    ),
    "invisible-item": Advice(
        "The agent can't see an item",
        "The file tools see an item only if it is in exactly their namespace, its key is a plain path that starts with"
        ' a slash, and its value has text under "content".',
        'Save it with a key such as "/notes.md" and a value from deepagents\' create_file_data, or move records that'
        " aren't files to a namespace of their own.",
    ),
    "stale-memory": Advice(
        "Threads use an old copy of a memory",
        "A thread loads its memory files once, when it starts, and keeps that copy in its prompt. Later changes and"
        " deletions in the Store don't reach it.",
        "Start a new thread, or ask the agent to read the file again. To be rid of the old text, delete those threads.",
    ),
    "expired-kept": Advice(
        "Expired items can still be read",
        "An item stays in the Store after its time is up, until something sweeps it away. Agents still get it, unless"
        " PostgreSQL is set to omit it, and a read can even renew it.",
        "Clean them up here, and call start_ttl_sweeper() on your Store so that it happens by itself.",
    ),
    "overflow-in-store": Advice(
        "Evicted results are kept for good",
        "The agent moves oversized tool results and summarised conversations into files. In a thread they go when the"
        " thread does; in the Store or on disk they stay, and other threads can read them.",
        "Route /large_tool_results/ and /conversation_history/ to StateBackend, and clean up those that are there.",
    ),
    "duplicate-memory": Advice(
        "A memory is saved more than once",
        "The agent saved a copy instead of editing the original. Copies cost tokens, and contradict each other once one"
        " is edited.",
        "Keep one and clean up the others. Tell the agent to edit the file that exists.",
    ),
    "secret-stored": Advice(
        "A credential is stored",
        "Anyone with the database or a backup can read it, and an agent can repeat what is in its files. LangGraph also"
        ' saves plain values from a run\'s "configurable" with every step. It was recognised by its shape, and not'
        " tried against any service.",
        "Replace the credential with a new one, and then delete the stored copy. Pass credentials in the run's context"
        " or the environment.",
    ),
    "instruction-in-memory": Advice(
        "A memory may be giving orders",
        "Memories go back into the prompt, so text that someone got saved once can steer later threads. This check is a"
        " heuristic: it goes by wording, and can be wrong either way.",
        "Read it, and look at its history to see which conversation wrote it. Never let a memory grant a permission.",
    ),
    "orphan-vectors": Advice(
        "Embeddings outlived their items",
        "Deleting an item from a SQLite Store leaves its embeddings behind. They take space, and a new item with the"
        " same key can be found by the old text.",
        "Clean them up here, and run PRAGMA foreign_keys = ON on the Store's connection.",
    ),
}
