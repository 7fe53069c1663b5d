"""What the ready scripts are called. The words are here, and not in their files, so that they can be translated."""

from typing import NamedTuple

from inspector.model.language import tr


class ScriptTitle(NamedTuple):
    title: str
    description: str
    expected: str = ""


def script_titles() -> dict[str, ScriptTitle]:
    return {
        "composite": ScriptTitle(
            tr("Three places, one agent"),
            tr("The same write_file call lands in the thread, the Store or on disk. Only the path differs."),
        ),
        "separate-users": ScriptTitle(
            tr("Two users, separate namespaces"),
            tr("The namespace holds the user's id, so the same path is a different item for each user."),
        ),
        "shared-namespace": ScriptTitle(
            tr("Two users, one shared namespace"),
            tr("The namespace leaves the user out, so Bob reads Alice's memory and then overwrites it."),
        ),
        "store-default": ScriptTitle(
            tr("A Store as the default backend"),
            tr("Everything outlives the thread, even the long tool result that the agent moved out of its way."),
        ),
        "approvals": ScriptTitle(
            tr("Approvals and permissions"),
            tr("An edit of a memory waits for your decision, and a write under /policies/ is denied."),
        ),
        "lab/memory-saver": ScriptTitle(
            tr("New process, new in-memory saver, same thread"),
            tr("State lives in the saver, and this saver lives in the process."),
            tr("missing"),
        ),
        "lab/sqlite-saver": ScriptTitle(
            tr("New process, same SQLite saver, same thread"),
            tr("The thread's files come back from its checkpoints."),
            tr("restored"),
        ),
        "lab/other-thread": ScriptTitle(
            tr("Same SQLite saver, other thread"),
            tr("State belongs to one thread, whatever the saver."),
            tr("not visible; the first thread still reads them"),
        ),
        "lab/disk": ScriptTitle(
            tr("New process, same disk root, other thread"),
            tr("Files on disk belong to no thread and no process."),
            tr("readable"),
        ),
        "lab/same-namespace": ScriptTitle(
            tr("Same Store and namespace, other thread"),
            tr("A namespace is shared by every thread that names it."),
            tr("readable"),
        ),
        "lab/other-namespace": ScriptTitle(
            tr("Same Store, other namespace"),
            tr("The namespace is all that keeps two projects apart."),
            tr("not visible"),
        ),
        "lab/leak": ScriptTitle(
            tr("Another project wrongly given the same namespace"),
            tr("This namespace leaves the project out, so both projects get the same one."),
            tr("readable: a leak"),
        ),
        "lab/memory-store": ScriptTitle(
            tr("New process, new in-memory Store"),
            tr("An in-memory Store outlives threads, but not the process."),
            tr("missing"),
        ),
        "lab/sqlite-store": ScriptTitle(
            tr("New process, same SQLite Store"), tr("A Store in a database outlives the process too."), tr("readable")
        ),
    }
