"""Who can see an entry, or whatever is at a path that an agent would type."""

from contextlib import suppress

from inspector.analysis.search.paths import in_force
from inspector.analysis.visibility.answer import work_out_visibility
from inspector.api.writes import known_routes, route_table
from inspector.model.address import Address
from inspector.model.errors import BadInputError, EncryptionError
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.visibility import Question, Visibility
from inspector.sources.opened import Sources


class _KeptRoutes:
    def __init__(self, sources: Sources) -> None:
        self.stamp: object = None
        self.routes: tuple[Route, ...] = ()


def current_routes(sources: Sources) -> tuple[Route, ...]:
    """The routes in force: those given, and those learned from the newest threads. Kept until either changes."""
    kept, given = sources.keep(_KeptRoutes), known_routes(sources)
    stamp = given, sources.checkpoints and sources.checkpoints.stamp()
    if stamp != kept.stamp:
        routes = given
        with suppress(EncryptionError):  # The Store isn't encrypted, and can still be asked about.
            routes = in_force(route_table(sources).routes) if sources.checkpoints else given
        kept.stamp, kept.routes = stamp, routes
    return kept.routes


def visibility_of(sources: Sources, asked: Address | Question) -> Visibility:
    """Where an entry or a typed path leads, who can see what is there, and for how long."""
    if isinstance(asked, Question):
        _check(asked.path)
    return work_out_visibility(sources, known_routes(sources), current_routes(sources), asked)


def _check(path: str) -> None:
    if not path.strip():
        raise BadInputError(tr("There is no path to follow; type one as the agent would, such as /memories/notes.md."))
    if ".." in path.replace("\\", "/").split("/") or path.startswith("~"):
        raise BadInputError(
            tr("The file tools refuse {0!r}, since it has .. or ~; type the path from the root.").format(path)
        )
