"""Copying a thread's file into the Store, as when it missed its route. The thread keeps its own."""

from inspector.api.threads import file_in, thread_files
from inspector.api.visibility import current_routes, visibility_of
from inspector.cleanup.edit_preview import preview_edit
from inspector.cleanup.editing import open_draft
from inspector.model.address import StateAddress, StoreAddress
from inspector.model.editing import Edit, EditPreview, Raced
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.routes import resolve
from inspector.model.visibility import Question
from inspector.sources.opened import Sources


def suggest_place(sources: Sources, file: StateAddress, prefix: str | None) -> tuple[StoreAddress, str]:
    """Where the route with this prefix would have put the file, and a sentence about that.

    Without a prefix, the route is the one that its path fits, or else the only one to the Store. The namespace is
    empty unless the data decides it.
    """
    routes = [route for route in current_routes(sources) if route.backend == "store"]
    fitting = resolve([route for route in routes if prefix in (None, route.prefix)], file.path)
    prefixes = {route.prefix for route in routes if prefix in (None, route.prefix)}
    if fitting:
        folder, key = fitting[0].prefix.rstrip("/"), fitting[1]
    elif len(prefixes) == 1:
        folder = prefixes.pop().rstrip("/")
        # A near miss stands where the route's own folders should.
        key = "/" + file.path.split("/", folder.count("/") + 1)[-1] if prefix else file.path
    else:
        said = tr("No single route to the Store is known. Type the namespace and the key where the agent will look.")
        return StoreAddress((), file.path), said
    answer = visibility_of(sources, Question(folder + key, file.thread_id))
    if not isinstance(answer.address, StoreAddress):
        return StoreAddress((), key), answer.state
    return answer.address, tr("By its route, this is where the thread's user would find {0}.").format(folder + key)


def preview_thread_file(sources: Sources, file: StateAddress, to: StoreAddress) -> EditPreview:
    """`apply_edit` saves it. If `current.version` is set, that replaces an item."""
    found = file_in(thread_files(sources, file.thread_id, file.checkpoint_id), file.path)
    if found.problem:
        raise BadInputError(tr("{0} can't be copied. {1}").format(file.label, found.problem))
    draft = open_draft(sources, to)
    if draft.version and draft.is_file and draft.data == found.data:
        raise BadInputError(tr("The Store has these contents there already, so nothing would change."))
    preview = preview_edit(sources, Edit(to, draft.version, found.data))
    return preview_thread_file(sources, file, to) if isinstance(preview, Raced) else preview
