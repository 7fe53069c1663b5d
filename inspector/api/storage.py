"""Where the bytes are: by thread, namespace, folder, kind and state field."""

from collections import Counter
from dataclasses import replace

from inspector.analysis.storage import Sizes, free_space, measure, measure_fields, usage_of, with_fields
from inspector.model.address import Place
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.storage import Area, Usage
from inspector.sources.opened import Sources


def _measured(sources: Sources) -> dict[Place, Sizes]:
    return {}


def _measured_fields(sources: Sources) -> dict[Area, Counter[str | None]]:
    return {}


def usage(sources: Sources, area: Area, afresh: bool = False, by_field: bool = True) -> Usage:
    """An area's bytes by kind, and its largest parts.

    A place is measured once, so that going deeper is instant, until it is asked for `afresh`. The State's fields
    take longer than the rest, and are measured only `by_field`.
    """
    if area.place == "disk" and not sources.workspaces:
        raise SourceError(tr("No workspace is open; add the folder that your agent writes to."))
    measured = sources.keep(_measured)
    if afresh or area.place not in measured:
        measured[area.place] = measure(sources, area.place)
    if area == Area("disk") and len(sources.workspaces) == 1:
        area = area.inner(sources.workspaces[0].root)
    found = usage_of(sources, area, measured[area.place])
    if area.place == "state":
        fields = sources.keep(_measured_fields)
        if afresh:
            fields.clear()
        if by_field:
            fields[area] = fields.get(area) or measure_fields(sources, area.names)
            found = with_fields(found, fields[area])
    return found if area.names else replace(found, free=free_space(sources, area.place))
