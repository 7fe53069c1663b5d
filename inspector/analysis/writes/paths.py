"""The parts of a path at which a route may begin."""

from inspector.model.routes import normalise

_DEEPEST_CUT = 2  # folders


def suffixes(path: str) -> list[str]:
    """What a backend may have received for a path, longest first: a route strips any number of folders."""
    path = normalise(path)
    return [path[start:] for start, letter in enumerate(path) if letter == "/"]


def cut_keys(path: str) -> list[str]:
    """What a backend may have received from a route with no last slash, which some releases match by letters alone.

    The route `/memories` makes `/-old/a.md` of `/memories-old/a.md`, and `//a.md` of `/memories/a.md`.
    """
    path = normalise(path)
    end = len("/".join(path.split("/")[: _DEEPEST_CUT + 1]))
    return ["/" + path[start:] for start in range(2, min(end + 1, len(path))) if path[start - 1] != "/"]


def is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def folders_of(path: str) -> list[str]:
    return [path[: end + 1] for end, letter in enumerate(path) if letter == "/"]
