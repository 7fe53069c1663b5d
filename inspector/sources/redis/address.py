"""A Redis URL, handled as text: the window shows addresses without importing the driver."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.settings import libpq

PREFIX_OPTIONS = ("checkpoint_prefix", "checkpoint_write_prefix", "store_prefix", "vector_prefix")
TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_OPTIONS = (*PREFIX_OPTIONS, *TLS_FILES, "ssl_cert_reqs", "ssl_check_hostname", "socket_timeout")
_LOGIN_OPTIONS = ("db", "username", "password")
# What an application tunes its own client with.
_IGNORED = re.compile(
    r"decode_responses|encoding\w*|health_check_interval|max_connections|protocol|retry\w*|client_name|timeout|family"
    r"|socket_(?:connect_timeout|keepalive|read_size)|legacy_responses"
)
_YES = ("1", "true", "yes")
_DEFAULT_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class RedisAddress:
    host: str
    port: int
    database: int
    tls: bool
    username: str | None
    password: str | None = field(repr=False)
    options: Mapping[str, str] = field(repr=False)
    seconds: float
    """How long the server may be silent."""

    @classmethod
    def parse(cls, url: str) -> "RedisAddress":
        """From what `clean_url` gives. An error never quotes the URL, since a mistyped one may show its password."""
        try:
            parts = urlsplit(url)
            port = parts.port or 6379
        except ValueError:
            raise BadInputError(
                tr("The Redis URL's host or port is wrong; write it like redis://host:6379/0.")
            ) from None
        options = dict(parse_qsl(parts.query))
        number = options.get("db") or parts.path.strip("/") or "0"
        if not re.fullmatch("[0-9]{1,9}", number):
            raise BadInputError(tr("A Redis database is named by its number; write it like redis://host:6379/0."))
        seconds = options.get("socket_timeout", str(_DEFAULT_SECONDS))
        if not re.fullmatch(r"[0-9]{1,5}(\.[0-9]*)?", seconds) or not float(seconds):
            raise BadInputError(tr("socket_timeout is a number of seconds, such as 30."))
        return cls(
            unquote(parts.hostname or "localhost"),
            port,
            int(number),
            parts.scheme == "rediss",
            unquote(parts.username or "") or options.get("username"),
            libpq.password(url),
            options,
            float(seconds),
        )

    @property
    def server(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def label(self) -> str:
        return f"Redis {self.server}/{self.database}"

    @property
    def checks_hostname(self) -> bool:
        return self.options.get("ssl_check_hostname", "true").lower() in _YES


def clean_url(url: str) -> str:
    scheme, _, rest = url.partition("://")
    scheme, _, suffix = scheme.lower().partition("+")
    if re.match(r"[^/?]*@[^/?]*/[^?]*@", rest):  # No database has an @, so this password has one and a slash.
        login, _, host = rest.rpartition("@")
        rest = f"{quote(login, safe=':')}@{host}"
    place, _, query = libpq.with_encoded_login(rest).partition("?")
    if suffix == "sentinel":
        raise BadInputError(tr("Redis Sentinel isn't followed; give the address of the master or of a replica."))
    if suffix == "cluster" or "," in place.rpartition("@")[2]:
        raise BadInputError(cluster_refusal(tr("This address")))
    if suffix not in ("", "tls", "ssl"):
        raise BadInputError(
            tr("{0}:// addresses can't be opened; use redis:// or rediss://.").format(f"{scheme}+{suffix}")
        )
    tls, kept = scheme == "rediss" or bool(suffix), []
    for name, _, value in (pair.partition("=") for pair in query.split("&") if pair):
        if name in ("ssl", "tls"):
            tls |= value.lower() in _YES
        elif name in _OPTIONS or name in _LOGIN_OPTIONS:
            kept.append(f"{name}={value.replace('#', '%23')}")
        elif not _IGNORED.fullmatch(name):
            said = tr("The Redis URL has an unknown option, {0}; the options are {1}.")
            raise BadInputError(said.format(name, ", ".join(_OPTIONS)))
    cleaned = f"redis{'s' * tls}://{place.rstrip('/')}{'?' * bool(kept)}{'&'.join(kept)}"
    if "${" not in cleaned:
        RedisAddress.parse(cleaned)
    return cleaned


def cluster_refusal(what: str) -> str:
    return tr(
        "{0} is a Redis Cluster, which isn't read: one node holds only a part of each thread. Copy its keys to a single"
        " server, or open an Agent Server that uses it."
    ).format(what)
