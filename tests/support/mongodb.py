"""A real MongoDB on a free loopback port, from conda-forge's build.

    with MongoServer() as server:
        url = server.create_database()
        reader = server.create_user(url, "read")  # the same database, as an account that can't write

Every account needs its password, and the URLs carry it. Nothing expires: the TTL monitor is off. From a shell:

    python -m tests.support.mongodb                  # only install the programs
    python -m tests.support.mongodb COMMAND {url}    # run COMMAND with a server
"""

from __future__ import annotations

import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

import pymongo
from bson.raw_bson import RawBSONDocument

from tests.support.programs import free_port, install_programs, launch_watched

MAJOR_VERSION = 8
OPTIONS = [
    "--dbpath=.",
    "--bind_ip=127.0.0.1",
    "--nounixsocket",
    "--auth",
    "--tlsMode=allowTLS",
    "--tlsCertificateKeyFile=both.pem",
    "--tlsCAFile=certificate.pem",
    "--tlsAllowConnectionsWithoutCertificates",
    "--setParameter=ttlMonitorEnabled=false",
    "--setParameter=diagnosticDataCollectionEnabled=false",
    "--setParameter=enableTestCommands=true",
    "--setParameter=scramSHA256IterationCount=5000",
]


def install():
    """Install the programs unless they are cached, and return their folder."""
    return install_programs(f"mongodb-{MAJOR_VERSION}", [f"mongodb {MAJOR_VERSION}.*"])


@contextmanager
def connected(url):
    """The URL's database, as pymongo gives it."""
    with pymongo.MongoClient(url) as client:
        yield client.get_default_database()


def dump(url):
    """Each collection's indexes, and the bytes of its documents."""
    with connected(url) as database:
        raw = database.with_options(database.codec_options.with_options(document_class=RawBSONDocument))
        return {
            name: (database[name].index_information(), sorted(document.raw for document in raw[name].find()))
            for name in database.list_collection_names()
        }


class MongoServer:
    """A throwaway server. It takes plain connections, and TLS ones that trust its `certificate`."""

    def __init__(self, cache_gigabytes=0.25):
        self._command = [install() / "mongod", *OPTIONS, f"--wiredTigerCacheSizeGB={cache_gigabytes}"]
        self.password = secrets.token_hex(8)
        self.port = self.process = self.client = None
        self._folder = Path(tempfile.mkdtemp(prefix="inspector-mongodb-"))
        self.certificate = self._folder / "certificate.pem"

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def url(self):
        """The administrator's URL, which names no database."""
        return self._url_of("root", self.password, "")

    def create_database(self):
        """The URL of a database that nothing has used."""
        return self._url_of("root", self.password, f"test_{secrets.token_hex(6)}")

    def drop_database(self, url):
        self.client.drop_database(urlsplit(url).path[1:])

    def create_user(self, url, role, password="secret"):
        """Make an account with one role in the URL's database, and return its URL."""
        user, name = f"user_{secrets.token_hex(6)}", urlsplit(url).path[1:]
        roles = [{"role": role, "db": name}]
        self.client.admin.command("createUser", user, pwd=password, roles=roles, mechanisms=["SCRAM-SHA-256"])
        return self._url_of(user, password, name)

    def close(self):
        if self.client:
            self.client.close()
        self._stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _url_of(self, user, password, database):
        login = f"{user}:{quote(password, safe='')}"
        return f"mongodb://{login}@127.0.0.1:{self.port}/{database}?authSource=admin"

    def _make_certificate(self):
        command = [install() / "openssl", "req", "-x509", "-noenc", "-newkey", "rsa:2048", "-subj", "/CN=test"]
        command += ["-addext", "subjectAltName=IP:127.0.0.1,DNS:node.cluster.test"]
        command += ["-keyout", "key.pem", "-out", self.certificate]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True)
        (self._folder / "both.pem").write_text((self._folder / "key.pem").read_text() + self.certificate.read_text())

    def _start(self):
        self._make_certificate()
        # Another process can take a free port before the server binds it.
        if not any(self._launch(free_port()) for _ in range(3)):
            raise RuntimeError(f"MongoDB did not start:\n{(self._folder / 'log').read_text()[-3000:]}")
        with pymongo.MongoClient(f"mongodb://127.0.0.1:{self.port}") as first:
            first.admin.command("createUser", "root", pwd=self.password, roles=["root"])
        self.client = pymongo.MongoClient(self.url)

    def _launch(self, port):
        self.port = port
        self.process, self._watchdog = launch_watched([*self._command, f"--port={port}"], self._folder)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            # Asks the log, not the port, where somebody else's server might answer.
            if b"Waiting for connections" in (self._folder / "log").read_bytes():
                return True
            time.sleep(0.05)
        self._stop()
        return False

    def _stop(self):
        if self.process:
            self._watchdog.communicate(b"\n")
            self.process.kill()
            self.process.wait()
            self.process = None


def main(command):
    install()
    if not command:
        return 0
    with MongoServer() as server:
        return subprocess.run([word.replace("{url}", server.url) for word in command]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
