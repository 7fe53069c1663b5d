"""A real PostgreSQL with pgvector on a free loopback port, from conda-forge's build. Needs no root.

    with PostgresServer() as server:
        url = server.create_database()
        server.load_dump(url, Path("dump.sql"))
        reader = server.create_reader(url)  # the same database, as a SELECT-only role

Every role needs its password, and the URLs carry it. From a shell:

    python -m tests.support.postgres                  # only install the programs
    python -m tests.support.postgres COMMAND {url}    # run COMMAND with a server, and its programs on PATH
"""

from __future__ import annotations

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg
from psycopg import sql

from tests.support.programs import free_port, install_programs, launch_watched, unprivileged

MAJOR_VERSION = 18
PACKAGES = [f"postgresql {MAJOR_VERSION}.*", "pgvector 0.8.*"]
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "synchronous_commit": "off",
    "full_page_writes": "off",
    "timezone": "UTC",
}


def install():
    """Install the programs unless they are cached, and return their folder."""
    return install_programs(f"postgresql-{MAJOR_VERSION}", PACKAGES)


def with_login(url, user, password):
    """`url` with another user and password."""
    parts = urlsplit(url)
    login = f"{quote(user, safe='')}:{quote(password, safe='')}"
    return parts._replace(netloc=f"{login}@{parts.hostname}:{parts.port}").geturl()


def execute(url, statement, parameters=None):
    """Run SQL on its own connection, committed, and return any rows."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def _run(command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, **options)
    if done.returncode:
        raise RuntimeError(f"{Path(command[0]).name} failed: {done.stderr.decode(errors='replace')}")
    return done.stdout


def dump(url):
    """The whole database as SQL, the same bytes for the same content."""
    return _run([install() / "pg_dump", "--restrict-key=fixed", url])


class PostgresServer:
    """A throwaway server. `stop` keeps its data and port for the next `start`; `close` removes them."""

    def __init__(self):
        self.bin = install()
        self.password = secrets.token_hex(8)
        self.port = None
        self._folder = None
        self._process = None
        self._watchdog = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def url(self):
        """The superuser's URL for the maintenance database."""
        return self._url_of("postgres")

    def start(self):
        if self._process:
            return
        if not self._folder:
            self._create_cluster()
        # Another process can take a free port before the server binds it.
        for port in [self.port] if self.port else (free_port() for _ in range(5)):
            self.port = port
            if self._launch():
                return
        raise RuntimeError(f"PostgreSQL did not start:\n{(self._folder / 'log').read_text()}")

    def stop(self):
        """Shut down at once, cutting off every client."""
        if not self._process:
            return
        self._watchdog.communicate(b"\n")
        self._process.send_signal(signal.SIGINT)
        self._process.wait()
        self._process = None

    def restart(self):
        self.stop()
        self.start()

    def close(self):
        self.stop()
        if self._folder:
            shutil.rmtree(self._folder)
            self._folder = None

    def create_database(self, name=None, encoding="UTF8"):
        """Make an empty database, and return its URL."""
        name = name or f"test_{secrets.token_hex(6)}"
        statement = sql.SQL("CREATE DATABASE {} ENCODING {} TEMPLATE template0")
        execute(self.url, statement.format(sql.Identifier(name), encoding))
        return self._url_of(name)

    def drop_database(self, url):
        name = psycopg.conninfo.conninfo_to_dict(url)["dbname"]
        execute(self.url, sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(sql.Identifier(name)))

    def load_dump(self, url, path):
        _run([self.bin / "psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--file={path}", url])

    def create_reader(self, url, schema="public"):
        """Make a role that may only SELECT from the tables now in `schema`, and return its URL."""
        role, password = f"reader_{secrets.token_hex(6)}", secrets.token_hex(8)
        statement = sql.SQL(
            "CREATE ROLE {role} LOGIN PASSWORD {password};"
            "GRANT USAGE ON SCHEMA {schema} TO {role};"
            "GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role}"
        )
        execute(url, statement.format(role=sql.Identifier(role), password=password, schema=sql.Identifier(schema)))
        return with_login(url, role, password)

    def _url_of(self, database):
        return f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/{quote(database, safe='')}"

    def _create_cluster(self):
        owner = unprivileged()
        # Root's TMPDIR may be closed to the user that stands in.
        self._folder = Path(tempfile.mkdtemp(prefix="inspector-postgres-", dir="/tmp" if owner else None))
        password_file = self._folder / "password"
        password_file.write_text(self.password)
        if owner:
            for path in (self._folder, password_file):
                os.chown(path, owner["user"], owner["group"])
        options = ["--username=postgres", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"]
        _run([self.bin / "initdb", *options, "--pwfile=password", "data"], cwd=self._folder, **owner)

    def _launch(self):
        settings = [f"--{name}={value}" for name, value in {**SETTINGS, "port": self.port}.items()]
        command = [self.bin / "postgres", "-D", "data", *settings]
        self._process, self._watchdog = launch_watched(command, self._folder, **unprivileged())
        deadline = time.monotonic() + 60
        while self._process.poll() is None and time.monotonic() < deadline:
            if self._is_ready():
                return True
            time.sleep(0.05)
        self.stop()
        return False

    def _is_ready(self):
        # Asks the lock file, not the port, where somebody else's server might answer.
        try:
            return "ready" in (self._folder / "data" / "postmaster.pid").read_text().split()
        except FileNotFoundError:
            return False


def main(command):
    programs = install()
    if not command:
        return 0
    with PostgresServer() as server:
        path = os.pathsep.join([str(programs), os.environ["PATH"]])
        command = [word.replace("{url}", server.url) for word in command]
        return subprocess.run(command, env=os.environ | {"PATH": path}).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
