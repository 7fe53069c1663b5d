"""Where the bytes are: by thread, namespace, folder and kind."""

from inspector.analysis.storage import Sizes, measure, usage_of
from inspector.model.address import Place
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.storage import Area, Usage
from inspector.sources.opened import Sources


def _measured(sources: Sources) -> dict[Place, Sizes]:
    return {}


def usage(sources: Sources, area: Area, afresh: bool = False) -> Usage:
    """An area's bytes by kind, and its largest parts.

    A place is measured once, so that going deeper is instant, until it is asked for `afresh`.
    """
    if area.place == "disk" and not sources.workspaces:
        raise SourceError(tr("No workspace is open; add the folder that your agent writes to."))
    measured = sources.keep(_measured)
    if afresh or area.place not in measured:
        measured[area.place] = measure(sources, area.place)
    if area == Area("disk") and len(sources.workspaces) == 1:
        area = area.inner(sources.workspaces[0].root)
    return usage_of(sources, area, measured[area.place])
