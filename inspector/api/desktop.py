"""Adding the inspector to the desktop."""

from inspector.settings.desktop import install_desktop_entry
from inspector.sources.opened import Sources


def add_to_applications(_sources: Sources) -> str:
    """Returns the file that was written."""
    return str(install_desktop_entry())
