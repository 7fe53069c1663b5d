"""Which threads and namespaces were a user's, noted before they are deleted.

Each is evidence for the other, so an erasure that was cut off could not otherwise tell whose the rest is.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from inspector.analysis.owners.belongings import Belongings, EarlierBelongings
from inspector.settings.cleanup import load_settings
from inspector.settings.documents import load_document, save_document
from inspector.settings.folders import data_folder
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import all_writable

VERSION = 1


def journal_path(sources: Sources, user: str) -> Path:
    """Other patterns may mean that the earlier answer was wrong, so they have another journal."""
    about = user, [it.identity for it in all_writable(sources)], [*map(str, sources.connection.user_patterns)]
    return data_folder() / "erasures" / f"{hashlib.sha256(ascii(about).encode()).hexdigest()[:32]}.json"


def read_journal(path: Path) -> EarlierBelongings:
    """Journals last as long as undo files."""
    oldest = time.time() - load_settings().keep_days * 86_400
    for other in path.parent.glob("*.json"):
        with suppress(OSError):
            if other.stat().st_mtime < oldest:
                other.unlink()

    def read(document: dict[str, Any]) -> EarlierBelongings:
        return EarlierBelongings(frozenset(map(tuple, document["namespaces"])), dict(document["threads"]))

    return load_document(path, VERSION, read, EarlierBelongings())


def write_journal(path: Path, theirs: Belongings) -> None:
    heads = {**theirs.earlier.heads, **{name: theirs.heads[name] for name in theirs.threads}}
    namespaces = sorted({*theirs.earlier.namespaces, *theirs.namespaces})
    save_document(path, VERSION, {"namespaces": namespaces, "threads": heads})
