"""The sentence for each kind of finding. A function's parameters are the `fields` of findings with its code."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from inspector.model.address import Address, Place, StateAddress, StoreAddress
from inspector.model.language import tr
from inspector.model.phrases import listed, tell_agent, tell_place
from inspector.model.routes import normalise
from inspector.model.secrets import MASK
from inspector.model.store import Namespace, dotted
from inspector.model.text import size_text

if TYPE_CHECKING:
    from inspector.model.writes import Write


def finding_message(code: str, fields: Mapping[str, Any]) -> str:
    return WORDINGS[code](**fields)


def _lost_write(path: str, lost: "Write", winner: "Write | None", unordered: bool) -> str:
    if unordered:
        said = tr("At step {0}, calls changed {1} at the same time, and only one change was kept.")
        return said.format(lost.step, path)
    if lost.change == "deleted":
        did = tr("At step {0}, {1} deleted {2}")
    else:
        did = tr("At step {0}, {1} edited {2}") if lost.tool == "edit_file" else tr("At step {0}, {1} wrote {2}")
    did = did.format(lost.step, tell_agent(lost.subagent), path)
    if winner is None:
        return tr("{0}, but the deletion never reached the agent that called it.").format(did)
    if winner.subagent != lost.subagent:
        other = tell_agent(winner.subagent)
    else:
        other = tr("another subagent") if winner.subagent else tr("another call")
    if lost.lost and lost.lost.kind == "stale_copy":
        return tr("{0}, but {1}, running at the same time, put back its old copy.").format(did, other)
    if winner.change == "deleted":
        return tr("{0}, but {1}, running at the same time, deleted it.").format(did, other)
    if lost.change == "deleted":
        return tr("{0}, but {1}, running at the same time, wrote {2}.").format(did, other, winner.path)
    return tr("{0}, but {1}, running at the same time, replaced it.").format(did, other)


def _broken_history(missing: str, step: int | None, channels: Sequence[str], keeps_history: bool) -> str:
    if step is None:
        gap = tr("Steps in its history are missing")
    elif missing == "steps":
        gap = tr("Steps before step {0} are missing").format(step)
    else:
        gap = tr("The changes saved before step {0} are missing").format(step)
    if not channels:
        return tr("{0}. The thread's present files and conversation don't depend on them.").format(gap)
    names = {"messages": tr("the conversation"), "files": tr("the files")}
    what = listed([names.get(name) or tr("the field {0}").format(name) for name in channels])
    if keeps_history:
        return tr("{0}, so this thread has lost what they added to {1}.").format(gap, what)
    return tr("The saver keeps only the latest step, so this thread has lost the changes to {0}.").format(what)


def _ambiguous_history(cause: str, step: int | None, names: Sequence[str]) -> str:
    return {
        "branch": tr("A branch made after step {0} may show another branch's {1}."),
        "files": tr("At step {0}, {1} got different contents at once, in an unknown order."),
        "field": tr("At step {0}, several nodes wrote to the field {1} at once, and their order wasn't saved."),
    }[cause].format(step, listed(names))


def _unanswered_call(tools: Sequence[str]) -> str:
    if len(tools) == 1:
        said = tr("A call to {0} has no result, and the conversation went on after it.")
    else:
        said = tr("{1:,} calls to {0} have no result, and the conversation went on after them.")
    return said.format(listed(list(dict.fromkeys(tools))), len(tools))


def _tool_raised(tools: str, path: str | None, calls: int, caught: bool, error: str) -> str:
    if not tools:
        said = tr("A node raised while it used the Store, and the run stopped: {1}")
    elif caught:
        said = tr("{0} raised, and the run went on without it: {1}")
    elif calls > 1:
        said = tr("One of the calls to {0} raised, and the run stopped: {1}")
    else:
        said = tr("{0} raised, and the run stopped: {1}")
    return said.format(tr("{0} on {1}").format(tools, path) if path else tools, error)


def _secret_stored(
    address: Address | None = None, line: int = 0, kinds: Sequence[str] = (), metadata_field: str = "", threads: int = 0
) -> str:
    if address is None:
        if threads == 1:
            said = tr("The metadata of 1 thread holds a credential: {0} = {1}.")
        else:
            said = tr("The metadata of {2:,} threads holds a credential: {0} = {1}.")
        return said.format(metadata_field, MASK, threads)
    if len(kinds) == 1:
        said = tr("{0} holds what looks like a credential ({1}): {2} on line {3}.")
    else:
        said = tr("{0} holds what looks like {4:,} credentials ({1}): {2} on line {3}.")
    return said.format(_entry_name(address), "; ".join(dict.fromkeys(kinds)), MASK, line, len(kinds))


def _instruction_in_memory(address: Address, quoted: str) -> str:
    return tr("{0} says “{1}” (a heuristic).").format(_entry_name(address), quoted)


def _entry_name(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return tr("{0} in {1}").format(address.key, dotted(address.namespace))
    if isinstance(address, StateAddress):
        return tr("An earlier version of {0}").format(address.path) if address.checkpoint_id else address.path
    return tr("{0} in the workspace").format(address.path)


def _route_never_matches(prefix: str, cause: str, other: str = "", place: Place = "store") -> str:
    if cause == "unused":
        return tr(
            "Files under {0}, such as {1}, stayed in their threads, and no write is known to"
            " have reached {2} that way. The agent may not have this route, or have it"
            " without its leading slash."
        ).format(prefix, other, tell_place(place))
    reason = {
        "no slash": tr("it has no leading slash"),
        "untidy": tr("paths are tidied first, so none starts that way; {0}/ would match"),
        "wildcard": tr("a route is a plain prefix, with no wildcards or placeholders"),
        "shadowed": tr("{0} is tried first, and takes the same paths"),
    }[cause]
    return tr("The route {0} never matches: {1}.").format(prefix, reason.format(other))


def _missed_route(path: str, prefix: str, place: Place, exact: bool) -> str:
    if exact:
        said = tr("{0} stayed in this thread, though other writes under {1} went to {2}.")
    else:
        said = tr("{0} stayed in this thread; only paths under {1} go to {2}.")
    return said.format(path, prefix, tell_place(place))


def _memory_in_thread(path: str, threads: int, sought: bool) -> str:
    if threads == 1:
        said = tr("{0} stayed in the thread that wrote it, and no known route leads it to a lasting place.")
    else:
        said = tr("{0} stayed in the {1:,} threads that wrote it, and no known route leads it to a lasting place.")
    return said.format(path, threads) + (" " + tr("A later thread looked for it in vain.") if sought else "")


def _shared_namespace(users: Sequence[str], namespace: Namespace, inferred: bool) -> str:
    said = tr("Threads of {0} write to {1}, and see what the others keep there.").format(
        listed(users), dotted(namespace)
    )
    if inferred:
        said += " " + tr("The users are inferred from what else those threads wrote and loaded.")
    return said


def _leaked_listing(tool: str, keys: Sequence[str], own: Namespace, namespace: Namespace) -> str:
    said = tr("{0} showed {1} to a thread that uses {2}. Going by the keys, that came from {3}.")
    return said.format(tool, listed(keys), dotted(own), dotted(namespace))


def _stale_memory(path: str, threads: int, namespace: Namespace | None, since: str, guessed: bool = False) -> str:
    if since == "added":
        one = tr("1 thread began before {1} existed, and still goes without it.")
        many = tr("{0:,} threads began before {1} existed, and still go without it.")
        named = tr("{0} in {1}").format(path, dotted(namespace)) if namespace else path
        return (one if threads == 1 else many).format(threads, named)
    if threads == 1:
        holders = tr("1 thread still has an old copy of {0}").format(path)
    else:
        holders = tr("{0:,} threads still have an old copy of {1}").format(threads, path)
    said = {
        "deleted": tr("{0}, which has since been deleted from {1}."),
        "changed": tr("{0}, which has since been changed in {1}."),
        "unmatched": tr("{0}, which no namespace like {1} holds any more."),
    }[since].format(holders, dotted(namespace) if namespace else tr("the workspace"))
    return said + (" " + tr("No route confirms that it came from there; only the key fits.") if guessed else "")


def _unloaded_memory(address: Address, none: bool, newer: bool) -> str:
    said = tr("No thread has loaded {0}.").format(_entry(address))
    if newer:
        return said + " " + tr("It is newer than the threads that found no memory file, so a new thread may.")
    if not none:
        return said + " " + tr("Threads that could reach it loaded only other files.")
    return said + " " + tr("Threads that asked for memory files got none.")


def _skipped_skill(address: Address, why: str, other: str) -> str:
    if why == "not loaded":
        return tr("No thread has loaded {0}. It is new, or skills= doesn't lead to {1}.").format(_entry(address), other)
    reason = {
        "too large": tr("it is larger than 10 MB"),
        "encoding": tr("it isn't UTF-8"),
        "mark": tr("it begins with a byte order mark"),
        "no front matter": tr("it doesn't begin with front matter between two lines of ---"),
        "yaml": tr("its front matter isn't a valid YAML mapping"),
        "no name": tr("its front matter has no name"),
        "no description": tr("its front matter has no description"),
        "file name": tr("the file must be named SKILL.md, in capitals"),
        "same name": tr("{0} has the same name, and takes its place"),
        "depth": tr("it isn't exactly one folder below {0}"),
        "none loaded": tr("threads that asked for skills got none, so skills= doesn't lead to {0}"),
    }[why]
    return tr("The skill {0} is skipped: {1}.").format(_entry(address), reason.format(other))


def _stale_skills(name: str, threads: int, since: str) -> str:
    said = {
        "added": tr("The skill {0} was added after {1} had loaded the list of skills."),
        "deleted": tr("The skill {0} has been deleted, but is still offered in {1}."),
        "changed": tr("The skill {0} has a new name or description, but is still offered the old way in {1}."),
    }[since]
    return said.format(name, tr("1 thread") if threads == 1 else tr("{0:,} threads").format(threads))


def _entry(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return tr("{0} in {1}").format(address.key, dotted(address.namespace))
    return tr("{0} in {1}").format(address.path, tr("the workspace"))


def _cut_key(path: str, address: StoreAddress, prefix: str) -> str:
    if address.key.startswith("//"):
        said = tr("{0} was saved in {1} as {2}: the route {3} took it, and doubled its slash.")
    else:
        said = tr("{0} was saved in {1} as {2}: the route {3} took it, and cut its name in two.")
    return said.format(path, dotted(address.namespace), address.key, prefix)


def _doubled_route(folder: str, key: str, namespace: Namespace | None = None) -> str:
    if namespace is None:
        said = tr("The folder {0} in the workspace repeats its route, so the agent finds {1} only at {2}.")
        return said.format(folder, key, folder + key)
    said = tr("The key {0} in {1} repeats its route, so the agent finds it only at {2}.")
    return said.format(key, dotted(namespace), folder + key)


def _repeated_root(folder: str, paths: Sequence[str]) -> str:
    said = tr("The workspace has what looks like its own path, {0}, repeated inside it, with {1}.")
    return said.format(folder, listed([path.removeprefix(folder) for path in paths]))


def _invisible_item(address: StoreAddress, cause: str, above: Namespace) -> str:
    key, namespace = address.key, dotted(address.namespace)
    if cause == "breaks search":
        said = tr('{0} in {1} has a "content" that isn\'t text, which makes grep and glob fail for every file in {2}.')
        return said.format(key, namespace, dotted(above))
    if cause == "further down":
        said = tr("An agent that uses {0} lists {1}, but can't read it, since it is further down, in {2}.")
        return said.format(dotted(above), key, namespace)
    reason = {
        "no text": tr('its value has no text under "content", so it can\'t be read as a file'),
        "bad base64": tr("it is marked as base64, but isn't"),
        "no slash": tr("its key doesn't start with a slash, so it is neither listed nor found"),
        "untidy": tr("the file tools look for {0} instead"),
    }[cause]
    return tr("The agent can't use {0} in {1}: {2}.").format(key, namespace, reason.format(normalise(key)))


def _overflow_in_store(namespace: Namespace | None, workspace: str | None, files: int, size: int) -> str:
    where = tr("The workspace {0}").format(workspace) if namespace is None else dotted(namespace)
    return tr(
        "{0} holds {1} ({2}) of oversized results, pictures or summaries that the agent moved out of its conversations."
    ).format(where, tr("1 file") if files == 1 else tr("{0:,} files").format(files), size_text(size))


def _duplicate_memory(namespace: Namespace, keys: Sequence[str]) -> str:
    return tr("In {0}, {1} have the same text.").format(dotted(namespace), listed(keys))


def _expired_kept(namespace: Namespace, items: int, with_inner: bool) -> str:
    if with_inner:
        said = tr("Items under {0} have expired, and can still be read: {1:,} in all.")
    elif items == 1:
        said = tr("1 item in {0} has expired, and can still be read.")
    else:
        said = tr("{1:,} items in {0} have expired, and can still be read.")
    return said.format(dotted(namespace), items)


def _missing_vector(namespace: Namespace, items: int, keys: Sequence[str]) -> str:
    said = tr("In {0}, a search by meaning can never return what has no vector ({1:,}): {2}.")
    return said.format(dotted(namespace), items, _first_of(keys, items))


def _outdated_vector(namespace: Namespace, items: int, keys: Sequence[str]) -> str:
    said = tr("In {0}, what was written after it was embedded ({1:,}) may be found by its old text: {2}.")
    return said.format(dotted(namespace), items, _first_of(keys, items))


def _first_of(keys: Sequence[str], total: int) -> str:
    return listed(keys) if total == len(keys) else f"{listed(keys[:3])}…"


def _orphan_vectors(namespace: Namespace, size: int, keys: Sequence[str]) -> str:
    said = tr("{0} keeps {1} of embeddings for what is no longer there: {2}.")
    return said.format(dotted(namespace), size_text(size), listed(keys))


WORDINGS: Mapping[str, Callable[..., str]] = {
    "lost-write": _lost_write,
    "broken-history": _broken_history,
    "ambiguous-history": _ambiguous_history,
    "unanswered-call": _unanswered_call,
    "tool-raised": _tool_raised,
    "secret-stored": _secret_stored,
    "instruction-in-memory": _instruction_in_memory,
    "route-never-matches": _route_never_matches,
    "missed-route": _missed_route,
    "memory-in-thread": _memory_in_thread,
    "shared-namespace": _shared_namespace,
    "leaked-listing": _leaked_listing,
    "stale-memory": _stale_memory,
    "unloaded-memory": _unloaded_memory,
    "skipped-skill": _skipped_skill,
    "stale-skills": _stale_skills,
    "cut-key": _cut_key,
    "doubled-route": _doubled_route,
    "repeated-root": _repeated_root,
    "invisible-item": _invisible_item,
    "overflow-in-store": _overflow_in_store,
    "duplicate-memory": _duplicate_memory,
    "expired-kept": _expired_kept,
    "missing-vector": _missing_vector,
    "outdated-vector": _outdated_vector,
    "orphan-vectors": _orphan_vectors,
}
