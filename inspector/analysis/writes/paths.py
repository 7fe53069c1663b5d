"""The parts of a path at which a route may begin."""

from inspector.model.routes import normalise


def suffixes(path: str) -> list[str]:
    """What a backend may have received for a path, longest first: a route strips any number of folders."""
    path = normalise(path)
    return [path[start:] for start, letter in enumerate(path) if letter == "/"]


def is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def folders_of(path: str) -> list[str]:
    return [path[: end + 1] for end, letter in enumerate(path) if letter == "/"]
