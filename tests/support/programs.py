"""Programs for the tests, from conda-forge: installing them once, and running a server that dies with its owner.

python -m tests.support.programs PROGRAM [ARGS]           # run the program of the package of that name
python -m tests.support.programs --windows DIR PACKAGES   # unpack Windows builds, for Wine
"""

from __future__ import annotations

import asyncio
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import filelock
import platformdirs

from tests.support.systems import is_root, need_servers

# Reads end-of-file only if the owner dies without stopping the server, as after a crash in Qt.
WATCHDOG = 'read _ || { kill -QUIT "$1"; sleep 2; rm -rf "$2"; }'


def _cache_folder():
    # PostgreSQL refuses to run as root, and the user that stands in can't enter root's home.
    folder = platformdirs.site_cache_path if is_root() else platformdirs.user_cache_path
    return folder("memory-inspector-tests")


def install_programs(name, packages):
    """Install `packages` in the cache's folder `name` unless they are there, and return their programs' folder."""
    need_servers()
    cache = _cache_folder()
    prefix = cache / name
    complete = prefix / ".complete"
    if not complete.exists():
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(cache / "install.lock"):
                if not complete.exists():
                    print(f"Installing {' and '.join(packages)} from conda-forge in {prefix}", flush=True)
                    shutil.rmtree(prefix, ignore_errors=True)
                    asyncio.run(_download(packages, prefix, cache / "packages"))
                    complete.touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _download(packages, prefix, cache):
    import rattler

    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=cache, show_progress=False)


async def _download_for_windows(packages, prefix):
    import rattler

    windows = rattler.GenericVirtualPackage(
        rattler.PackageName("__win"), rattler.Version("10"), rattler.BuildString("0")
    )
    records = await rattler.solve(["conda-forge"], packages, platforms=["win-64", "noarch"], virtual_packages=[windows])
    cache, platform = prefix.with_name("packages"), rattler.Subdir("win-64")
    await rattler.install(records, prefix, cache, platform=platform, execute_link_scripts=False, show_progress=False)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def unprivileged():
    """Arguments for `subprocess` that run a server as an ordinary user. Empty unless we are root."""
    if not is_root():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def launch_watched(command, folder, **options):
    """Start a server in `folder`, logging to its file `log`. Returns it, and a watchdog that a newline ends."""
    with (folder / "log").open("a") as log:
        detached = {"stdout": log, "stderr": log, "start_new_session": True}
        server = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, **detached, **options)
        watching = ["sh", "-c", WATCHDOG, "watchdog", str(server.pid), folder]
        return server, subprocess.Popen(watching, stdin=subprocess.PIPE, **detached)


def main(name, *arguments):
    if name == "--windows":
        return asyncio.run(_download_for_windows(arguments[1:], Path(arguments[0])))
    return subprocess.call([shutil.which(name) or install_programs(name, [name]) / name, *arguments])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
