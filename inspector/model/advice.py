"""For each kind of finding: its name, what is looked for, why it happens, and what to do."""

from typing import NamedTuple

from inspector.model.language import tr


class Advice(NamedTuple):
    title: str
    sought: str
    explanation: str
    fix: str


def advice_for(code: str) -> Advice:
    return all_advice()[code]


def all_advice() -> dict[str, Advice]:
    """By code, in the order in which findings of one severity are shown."""
    return {
        "lost-write": Advice(
            tr("A change was lost"),
            tr("changes that a parallel call or a subagent undid"),
            tr(
                "Calls that run side by side each start from the same files, and the last to be merged wins."
                " A subagent hands back its whole copy of the files, old ones included, and can't hand back a"
                " deletion. Every call reports success, so the agent never notices."
            ),
            tr(
                "Have such calls run one after the other, keep shared files in the Store or on disk, and let"
                " the main agent do the deleting. The evidence holds the lost text."
            ),
        ),
        "broken-history": Advice(
            tr("Part of a thread's history is gone"),
            tr("conversations and files lost with deleted steps"),
            tr(
                "A deep agent's conversation and files are rebuilt from the changes saved at each earlier"
                " step. When those steps are deleted, or the saver keeps only the latest, they vanish with no"
                " error."
            ),
            tr(
                "Restore the missing steps, with their writes, from a backup. Delete whole threads, never"
                " their older steps, and don't use a shallow saver with deepagents 0.6 or later."
            ),
        ),
        "ambiguous-history": Advice(
            tr("History may differ from the run"),
            tr("branches and parallel writes that may read back differently"),
            tr(
                "Older releases of LangGraph didn't save which branch a change belongs to, or in which order"
                " simultaneous changes applied. The files and fields that are read back, here and by your"
                " agent, may not be those that it had."
            ),
            tr(
                "Upgrade langgraph and your checkpoint saver, so that new steps are saved in full. Check this"
                " thread by eye, and then dismiss this."
            ),
        ),
        "unanswered-call": Advice(
            tr("A tool call has no result"),
            tr("tool calls left with no result"),
            tr(
                "A run stopped before its tool had answered, and a new message came after the call. Model"
                " providers reject a conversation with such a call in it, so every later turn of the thread"
                " can fail."
            ),
            tr(
                "Add deepagents' PatchToolCallsMiddleware to the agent's middleware. It answers such calls at"
                " the start of the thread's next turn."
            ),
        ),
        "tool-raised": Advice(
            tr("A tool raised an error"),
            tr("tools that raised, such as a failed memory write"),
            tr(
                "Whatever the tool was to save may not have been saved. A common cause is a namespace label"
                " that the Store refuses: a number, or a text with a dot in it, such as an email address."
            ),
            tr(
                "Correct what the error names; if that is a namespace label, make it a string with no dot."
                " Then resume a stopped thread with invoke(None, config), or have the agent make the call"
                " again."
            ),
        ),
        "route-never-matches": Advice(
            tr("A route does nothing"),
            tr("routes that can't match"),
            tr(
                "The file tools tidy every path and start it with a slash before looking for a route. Files"
                " meant for a route that can't match go to the default place, which usually ends with the"
                " thread."
            ),
            tr(
                'Correct the route in your CompositeBackend, such as "/memories/", and then in this'
                " connection. Have each thread that kept a file save it again."
            ),
        ),
        "missed-route": Advice(
            tr("A file missed its route"),
            tr("files that missed their route"),
            tr(
                "Only paths that start with a route's exact prefix take that route. The write succeeded, but"
                " no other thread can see the file, so the agent seems to forget it."
            ),
            tr(
                "Name the exact folder in the system prompt, or add a route for the other spelling. Then have"
                " the agent save the file again, in the same thread."
            ),
        ),
        "memory-in-thread": Advice(
            tr("A memory stayed in its thread"),
            tr("memories that stayed in their thread"),
            tr(
                "A folder's name doesn't make its files last. Without a route to the Store or the disk they"
                " are the thread's own, and the next thread starts without them."
            ),
            tr(
                "Give the agent a CompositeBackend that routes the folder to a StoreBackend, and a Store."
                " Then have it save the file again, in the same thread."
            ),
        ),
        "cut-key": Advice(
            tr("A route cut a file's name"),
            tr("keys cut by a route"),
            tr(
                'In older releases of deepagents, a route with no last slash, such as "/memories", also takes'
                " /memories-old/plan.md, and saves what is left of the path. The file is among those of"
                " another folder, under a name that no one chose."
            ),
            tr(
                "End the route with a slash, and give the other folder a route of its own if it should last."
                " Then save the file again, and delete the item with the cut key."
            ),
        ),
        "doubled-route": Advice(
            tr("A name repeats its route"),
            tr("names that repeat their route"),
            tr(
                'A route is stripped from the path before the backend sees it: with the route "/memories/",'
                " the agent's /memories/prefs.md has the key /prefs.md. A file stored with the route in its"
                " name isn't where the agent looks."
            ),
            tr("Save it without the route's folder in its key or path, and delete this one."),
        ),
        "repeated-root": Advice(
            tr("The workspace's path is repeated inside it"),
            tr("a workspace's path repeated inside it"),
            tr(
                "With virtual_mode, every path is taken to start at the workspace. When the agent writes to"
                " the folder's real path, that whole path is made again inside it."
            ),
            tr(
                "Move the files up to the workspace itself. In the system prompt, name paths from the"
                " workspace, such as /out/report.md, and never its real path."
            ),
        ),
        "shared-namespace": Advice(
            tr("Different users share one namespace"),
            tr("namespaces that several users write to"),
            tr(
                "Every thread that uses a namespace can list, read and overwrite all its files, so what one"
                " user tells the agent can reach another."
            ),
            tr(
                'Put the user\'s id in the namespace, such as ("users", user_id, "memories"), and clean up the'
                " shared one. If sharing is what you want, dismiss this."
            ),
        ),
        "leaked-listing": Advice(
            tr("A user was shown another's files"),
            tr("listings that showed another user's files"),
            tr(
                "Older SQL Stores match a namespace by its first letters, so a search of users.al also finds"
                " users.alice. The file tools ls, glob and grep all search that way, and grep can show the"
                " text too."
            ),
            tr(
                "Upgrade langgraph-checkpoint-sqlite or langgraph-checkpoint-postgres. Then delete the"
                " threads that were shown the files, since each keeps what it saw."
            ),
        ),
        "invisible-item": Advice(
            tr("The file tools can't use an item"),
            tr("items that the file tools can't read, or that break grep"),
            tr(
                "The file tools see an item only if it is in exactly their namespace, its key is a plain path"
                ' that starts with a slash, and its value has text under "content". Any other kind of'
                ' "content", there or in a namespace below, makes their searches fail.'
            ),
            tr(
                'Save it with a key such as "/notes.md" and a value from deepagents\' create_file_data, and'
                " delete this one. Move records that aren't files to a namespace beside that of the files, not"
                " below it."
            ),
        ),
        "stale-memory": Advice(
            tr("Threads use an old copy of a memory"),
            tr("old copies of memories in threads"),
            tr(
                "A thread loads its memory files once, when it starts, and keeps that copy in its prompt."
                " Later changes and deletions, in the Store or on disk, don't reach it."
            ),
            tr("Start a new thread, which loads the present text. To be rid of the old text, delete those threads."),
        ),
        "unloaded-memory": Advice(
            tr("A memory file was never loaded"),
            tr("memory files that were never loaded"),
            tr(
                "Only the paths in memory= are loaded, and one that leads to no file is passed over without a word."
                " They are the agent's own paths: they start at the backend's root, and include the route's prefix."
            ),
            tr(
                "Put the file's path in memory=, as read_file would take it, and start a new thread."
                " A thread that found no file never looks again."
            ),
        ),
        "skipped-skill": Advice(
            tr("A skill is skipped"),
            tr("skipped skills"),
            tr(
                "The model is told only of files at SOURCE/NAME/SKILL.md, where SOURCE is in skills=, and only if"
                " their front matter has a name and a description. The library passes over the rest."
            ),
            tr(
                "Name the folder above the skill's own in skills=. Save SKILL.md as plain UTF-8, and begin it with"
                " a name of its own and a description between two lines of ---; quote a value that has a colon."
                " Then start a new thread."
            ),
        ),
        "stale-skills": Advice(
            tr("Threads have an old list of skills"),
            tr("old lists of skills in threads"),
            tr(
                "A thread lists its skills once, when it starts. It reads a skill's instructions afresh, but never"
                " learns of a new skill, a deleted one or a new description."
            ),
            tr('Start a new thread, or pass {"skills_metadata": None} with the next input, which lists them again.'),
        ),
        "expired-kept": Advice(
            tr("Expired items can still be read"),
            tr("expired items"),
            tr(
                "An item stays in the Store after its time is up, until something sweeps it away. Agents"
                " still get it, unless PostgreSQL is set to omit it, and a read can even renew it."
            ),
            tr(
                "Clean them up here. To have that happen by itself, make your Store with"
                ' ttl={"sweep_interval_minutes": 5}, and call its start_ttl_sweeper(), which does nothing'
                " without that setting."
            ),
        ),
        "overflow-in-store": Advice(
            tr("Evicted results are kept for good"),
            tr("evicted results and pictures kept for good"),
            tr(
                "The agent moves oversized tool results, pictures and summarised conversations into files. In"
                " a thread they go when the thread does; in the Store or on disk they stay, and other threads"
                " can read them."
            ),
            tr(
                'Give your CompositeBackend artifacts_root="/artifacts" and the route "/artifacts/":'
                " StateBackend(), and leave offload_binary_content off. Then clean up those that are there;"
                " older threads can't read them afterwards."
            ),
        ),
        "duplicate-memory": Advice(
            tr("A memory is saved more than once"),
            tr("duplicate memories"),
            tr(
                "The agent saved a copy instead of editing the original. Copies cost tokens, and contradict"
                " each other once one is edited."
            ),
            tr("Keep one and clean up the others. Tell the agent to edit the file that exists."),
        ),
        "secret-stored": Advice(
            tr("A credential is stored"),
            tr("stored credentials"),
            tr(
                "Anyone with the database or a backup can read it, and an agent can repeat what is in its"
                ' files. LangGraph also saves plain values from a run\'s "configurable" with every step. It was'
                " recognised by its shape, and not tried against any service."
            ),
            tr(
                "Replace the credential with a new one. Then delete the item or file that holds it or, if it"
                " is in a thread, the whole thread, whose history keeps it. Pass credentials in the run's"
                " context or the environment."
            ),
        ),
        "instruction-in-memory": Advice(
            tr("A memory may be giving orders"),
            tr("memories that give orders"),
            tr(
                "Memories go back into the prompt, so text that someone got saved once can steer later"
                " threads. This check is a heuristic: it goes by wording, and can be wrong either way."
            ),
            tr(
                "Read it, and look at its history to see which conversation wrote it. If it shouldn't be"
                " there, delete it. Never let a memory grant a permission."
            ),
        ),
        "missing-vector": Advice(
            tr("A search by meaning misses some items"),
            tr("items without a vector among embedded ones"),
            tr(
                "They were put with index=False or by a Store with no index, or have no text in the indexed fields."
                " A search with a query returns only items that have a vector."
            ),
            tr("Embed them here, or with the `embed` command. Give every program that writes them the same index."),
        ),
        "outdated-vector": Advice(
            tr("A vector may be of an old text"),
            tr("vectors older than their item"),
            tr(
                "A put with index=False or by a Store with no index leaves the old vector in place, and so does a"
                " value that loses a field. This is inferred from the times, so the embedded text may be the same."
            ),
            tr("Embed them here, or with the `embed` command. Give every program that writes them the same index."),
        ),
        "orphan-vectors": Advice(
            tr("Embeddings outlived their items"),
            tr("embeddings with no item"),
            tr(
                "Deleting an item from a SQLite Store leaves its embeddings behind. They take space, and a"
                " new item with the same key can be found by the old text."
            ),
            tr("Clean them up here, and run PRAGMA foreign_keys = ON on the Store's connection."),
        ),
    }
