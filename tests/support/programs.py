"""Servers for the tests, from conda-forge: installing their programs once, and running one that dies with its owner."""

from __future__ import annotations

import asyncio
import fcntl
import os
import pwd
import shutil
import socket
import subprocess

import platformdirs

# Reads end-of-file only if the owner dies without stopping the server, as after a crash in Qt.
WATCHDOG = 'read _ || { kill -QUIT "$1"; sleep 2; rm -rf "$2"; }'


def _cache_folder():
    # PostgreSQL refuses to run as root, and the user that stands in can't enter root's home.
    folder = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    return folder("memory-inspector-tests")


def install_programs(name, packages):
    """Install `packages` in the cache's folder `name` unless they are there, and return their programs' folder."""
    cache = _cache_folder()
    prefix = cache / name
    complete = prefix / ".complete"
    if not complete.exists():
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with (cache / "install.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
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


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def unprivileged():
    """Arguments for `subprocess` that run a server as an ordinary user. Empty unless we are root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def launch_watched(command, folder, **options):
    """Start a server in `folder`, logging to its file `log`. Returns it, and a watchdog that a newline ends."""
    with (folder / "log").open("a") as log:
        detached = {"stdout": log, "stderr": log, "start_new_session": True}
        server = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, **detached, **options)
        watching = ["sh", "-c", WATCHDOG, "watchdog", str(server.pid), folder]
        return server, subprocess.Popen(watching, stdin=subprocess.PIPE, **detached)
