"""A MongoDB URL, handled as text: the driver is slow to import, and looks `mongodb+srv://` names up as it parses."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.settings import libpq

# Options of ours, named as the libraries name these arguments.
CHECKPOINTS_OPTION = "checkpoint_collection_name"
WRITES_OPTION = "writes_collection_name"
STORE_OPTION = "collection_name"
DATABASE_OPTION = "db_name"
OWN_OPTIONS = (CHECKPOINTS_OPTION, WRITES_OPTION, STORE_OPTION, DATABASE_OPTION)

_KEY_PASSWORD = "tlsCertificateKeyFilePassword"
_SECRET_OPTION = re.compile(rf"(?:{_KEY_PASSWORD}|proxyPassword)=|authMechanismProperties=.*AWS_SESSION_TOKEN", re.I)
_URL = re.compile(r"([^:]*)://(?:([^/?]*)@)?([^/?]*)/?([^?]*)\??(.*)", re.DOTALL)
# What Atlas shows in place of the password.
_PLACEHOLDER = re.compile(r"<(?:db_)?password>")


class MongoAddress(NamedTuple):
    """The parts of a URL, each still percent-encoded. `options` are its `name=value` pairs."""

    scheme: str
    user: str
    secret: str
    hosts: str
    path: str
    options: tuple[str, ...]

    @classmethod
    def of(cls, url: str) -> "MongoAddress":
        parts = _URL.fullmatch(url)
        assert parts
        user, _, secret = (parts[2] or "").partition(":")
        return cls(parts[1], user, secret, parts[3], parts[4], tuple(filter(None, parts[5].split("&"))))

    @classmethod
    def pasted(cls, url: str) -> "MongoAddress":
        scheme, _, rest = url.partition("://")
        if scheme.lower() not in ("mongodb", "mongodb+srv"):
            raise BadInputError(tr("A MongoDB URL starts with mongodb:// or mongodb+srv://; correct it."))
        address = cls.of(f"{scheme.lower()}://{libpq.with_encoded_login(rest.replace('&amp;', '&'))}")
        if not address.hosts or "@" in address.path:
            raise _not_valid()
        secret = "" if _PLACEHOLDER.fullmatch(unquote(address.secret)) else address.secret
        return address._replace(secret=secret, path=address.path.rstrip("/"))

    @property
    def url(self) -> str:
        login = self.user + (self.secret and f":{self.secret}")
        query = "&".join(self.options)
        path = f"/{self.path}" if self.path or query else ""
        return f"{self.scheme}://{login}{login and '@'}{self.hosts}{path}{query and '?'}{query}"

    @property
    def database(self) -> str | None:
        return self.option(DATABASE_OPTION) or unquote(self.path) or None

    @property
    def password(self) -> str | None:
        """The account's, or else that of the client's key file."""
        return unquote(self.secret) or self.option(_KEY_PASSWORD)

    @property
    def logs_in_by_password(self) -> bool:
        mechanism = (self.option("authMechanism") or "SCRAM").upper()
        return bool(self.user) and mechanism.startswith(("SCRAM", "PLAIN", "DEFAULT", "MONGODB-AWS"))

    def option(self, name: str) -> str | None:
        pairs = (pair.partition("=") for pair in reversed(self.options))
        return next((unquote(value) for key, _, value in pairs if key.lower() == name.lower()), None)

    def with_password(self, password: str | None) -> "MongoAddress":
        """None takes out every secret."""
        if password is None:
            return self._replace(secret="", options=tuple(it for it in self.options if not _SECRET_OPTION.match(it)))
        if self.logs_in_by_password:
            return self._replace(secret=quote(password, safe=""))
        if self.option("tlsCertificateKeyFile"):
            return self._replace(options=(*self.options, f"{_KEY_PASSWORD}={quote(password, safe='')}"))
        return self

    def label(self, database: str | None) -> str:
        hosts = unquote(self.hosts)
        return tr("{0} on {1}").format(database, hosts) if database else hosts


def _not_valid() -> BadInputError:
    return BadInputError(
        tr(
            "That is not a valid MongoDB URL; write mongodb://USER:PASSWORD@HOST:PORT/DATABASE, with special"
            " characters percent-encoded."
        )
    )
