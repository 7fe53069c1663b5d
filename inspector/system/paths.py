"""Drives, shares and long paths. The functions that take `windows` can be tried on any system."""

import ntpath
import os
import re
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import quote

from inspector.system import WINDOWS

USUAL_LONGEST = 259 if WINDOWS else None
"""The characters in the longest path that most programs there can open."""

_VERBATIM, _VERBATIM_SHARE = "\\\\?\\", "\\\\?\\UNC\\"
_LONG = 240  # A folder must leave room for a short name, and a database for `-journal`.
_SHARES = "UNC"


def plain_path(path: str, windows: bool = WINDOWS) -> str:
    r"""Without `\\?\`, so that a file has one spelling."""
    if windows and path.startswith(_VERBATIM_SHARE):
        return "\\\\" + path.removeprefix(_VERBATIM_SHARE)
    return path[len(_VERBATIM) :] if windows and re.match(r"\\\\\?\\[A-Za-z]:\\", path) else path


def verbatim_path(path: str | Path, windows: bool = WINDOWS) -> str:
    """The spelling that Windows takes at any length, as it does for all that is joined to it."""
    if not windows or str(path).startswith(_VERBATIM):
        return str(path)
    whole = ntpath.abspath(path)
    if whole.startswith("\\\\.\\"):
        return whole  # a device
    return _VERBATIM_SHARE + whole[2:] if whole.startswith("\\\\") else _VERBATIM + whole


def usable_path(path: str | Path, windows: bool = WINDOWS) -> str:
    """Plain where that is short enough to work."""
    plain = plain_path(str(path), windows)
    return verbatim_path(plain, windows) if len(plain) >= _LONG else plain


def sqlite_uri(path: str | Path, windows: bool = WINDOWS) -> str:
    """For an absolute path. SQLite refuses a URI that names a host, so a share goes in the path."""
    usable = usable_path(path, windows)
    if windows and usable.startswith("\\\\"):
        return "file:" + quote(usable, safe="", errors="surrogatepass")
    return PureWindowsPath(usable).as_uri() if windows else "file://" + quote(os.fsencode(usable))


def mirror_name(path: str, windows: bool = WINDOWS) -> str:
    """Where an absolute path lies in a folder that stands for all the disks. Each drive and share has a folder."""
    if not windows:
        return str(PurePosixPath(*PurePosixPath(path).parts[1:]))
    drive, rest = ntpath.splitdrive(plain_path(path, windows))
    top = _SHARES + drive[1:] if drive.startswith("\\\\") else drive[:1].upper()
    return ntpath.normpath(top + "\\" + rest)


def mirrored_path(name: str, windows: bool = WINDOWS) -> str:
    """The path that has this `mirror_name`."""
    if not windows:
        return "/" + name
    top, _, rest = name.partition("\\")
    return "\\\\" + rest if top == _SHARES else f"{top}:\\{rest}"


def is_one_name(name: str, windows: bool = WINDOWS) -> bool:
    """Whether joining it to a folder stays in that folder."""
    return name != ".." and not re.search(r"[/\\:]" if windows else "/", name)


def is_on_network(path: str, windows: bool = WINDOWS) -> bool:
    """Merely looking at such a path makes Windows log in to the host that it names."""
    return windows and bool(re.match(r"[\\/]{2}|[\\/]\?\?[\\/]", plain_path(path, windows)))


def path_of_file_url(rest: str, windows: bool = WINDOWS) -> str:
    """From what follows `file://`. Only Windows can reach the host that a URL names."""
    path = rest.removeprefix("localhost")
    if re.match(r"/[A-Za-z]:", path):
        return path[1:]
    return f"//{path}" if windows and re.match(r"[\w-][\w.-]*/[^/]+/", path) else path
