"""Where the bytes are: by thread, namespace, folder and kind."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from inspector.analysis.pacing import paced
from inspector.analysis.storage import Sizes, measure_disk, measure_store, measure_threads, usage_of
from inspector.model.address import Place
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.storage import Area, Usage
from inspector.sources.opened import Sources

_MEASURES = {"state": measure_threads, "store": measure_store, "disk": measure_disk}


def _measured(sources: Sources) -> dict[Place, Sizes]:
    return {}


def usage(sources: Sources, area: Area, afresh: bool = False) -> Iterator[int | Usage]:
    """The count of threads, namespaces or files measured so far, and last the answer.

    A place is measured once, so that going deeper is instant, until it is asked for `afresh`.
    """
    if area.place == "disk" and not sources.workspaces:
        raise SourceError(tr("No workspace is open; add the folder that your agent writes to."))
    measured = sources.keep(_measured)
    if afresh or area.place not in measured:
        sizes: Sizes = defaultdict(Counter)
        yield from (len(sizes) for _ in paced(_MEASURES[area.place](sources, sizes)))
        measured[area.place] = sizes
    if area == Area("disk") and len(sources.workspaces) == 1:
        area = area.inner(sources.workspaces[0].root)
    yield usage_of(sources, area, measured[area.place])
