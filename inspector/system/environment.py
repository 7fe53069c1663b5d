"""What a program needs of the system, in an environment that is otherwise clean."""

import os
import sys

_USUAL = ("HOME", "USER", "LOGNAME", "TZ")
_OF_WINDOWS = (
    *("USERNAME", "USERDOMAIN", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "COMPUTERNAME"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "OS", "PROGRAMDATA", "ALLUSERSPROFILE"),
    *("PROGRAMFILES", "PROGRAMFILES(X86)", "COMMONPROGRAMFILES", "NUMBER_OF_PROCESSORS", "PROCESSOR_ARCHITECTURE"),
)
_PROGRAMS = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
# Homebrew on Apple chips, and MacPorts. On Intel chips Homebrew is in /usr/local.
_PROGRAMS_OF_MACOS = ("/opt/homebrew/bin", "/opt/homebrew/sbin", "/opt/local/bin")


def system_variables(platform: str = sys.platform) -> dict[str, str]:
    names = (*_USUAL, *(_OF_WINDOWS if platform == "win32" else ()))
    language = "en_US.UTF-8" if platform == "darwin" else "C.UTF-8"  # Older releases of macOS lack the second.
    return {"LANG": language} | {name: os.environ[name] for name in names if name in os.environ}


def program_folders(platform: str = sys.platform) -> list[str]:
    """For PATH. Windows has no usual places, so the user's own is kept."""
    if platform == "win32":
        return [os.environ.get("PATH", "")]
    return [*(_PROGRAMS_OF_MACOS if platform == "darwin" else ()), *_PROGRAMS]


def system_folders(platform: str = sys.platform) -> list[str]:
    """Those that only this system has. They are never a project's, and too large to copy."""
    if platform == "win32":
        return [os.environ[name] for name in ("SYSTEMROOT", "PROGRAMFILES") if name in os.environ]
    return ["/System", "/Library", "/Applications", "/private/etc"] if platform == "darwin" else []
