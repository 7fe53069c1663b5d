"""A record's versions as texts to compare and blame: a field to a line."""

from inspector.analysis.viewing.display import TEXT_BYTES, decoded, pretty_printed
from inspector.model.store import Item
from inspector.model.writes import Version


def record_version(item: Item) -> Version:
    """As the viewer shows it."""
    pretty = None if item.file or len(item.raw) > TEXT_BYTES else pretty_printed(decoded(item.raw)[0])
    return Version(pretty.encode(errors="surrogateescape") if pretty else item.data)
