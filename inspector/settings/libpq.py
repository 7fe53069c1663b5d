"""The two spellings of a PostgreSQL address, handled as text: the driver is too slow to import for this."""

import os
import re
from collections.abc import Callable
from urllib.parse import quote, unquote

from inspector.model.errors import BadInputError
from inspector.model.language import tr

_PAIR = re.compile(r"(\w+)\s*=\s*('(?:\\.|[^'\\])*'|(?:\\.|[^\s\\])*)\s*")
_FIRST_KEYWORD = re.compile(
    r"(?:host|hostaddr|port|dbname|user|password|passfile|service|options|connect_timeout|client_encoding|replication"
    r"|(?:fallback_)?application_name|target_session_attrs|load_balance_hosts|channel_binding|tcp_user_timeout"
    r"|keepalives\w*|(?:ssl|gss|scram_|oauth_)\w+|require(?:peer|ssl|_auth)|krbsrvname|m(?:in|ax)_protocol_version)\s*="
)
_URL = re.compile(r"([\w+]+://)(?:([^/?]*)@)?([^/?]*)([^?]*)(?:\?(.*))?", re.DOTALL)
_HOSTS = re.compile(r"(?:(?:\[[^\]]*\]|[^:,\[\]]*)(?::(?:\d*|\$\{\w+\}))?)(?:,(?:\[[^\]]*\]|[^:,\[\]]*)(?::\d*)?)*")
_QUERY = re.compile(r"\?[A-Za-z_]+=")
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
# The server splits `options` at spaces, and a backslash escapes the next character.
_OPTION = re.compile(r"(?:-c\s+)?(?:\\.|\S)+", re.DOTALL | re.ASCII)
_SEARCH_PATH = re.compile(r"(?:-c\s*|--)(?i:search[_-]path)=(.*)", re.DOTALL)
_SECRETS = ("password", "sslpassword")
_SCHEMA_KEYS = ("schema", "currentSchema", "search_path")
# Settings of asyncpg, SQLAlchemy, Prisma and hosted poolers, which libpq would refuse.
_OTHER_DRIVERS = re.compile(
    r"(?:prepared_)?statement_cache_size|prepare_?[tT]hreshold|pgbouncer|connection_limit|pool_\w+|socket_timeout|supa"
    r"|command_timeout|timeout|async_fallback|uselibpqcompat"
)
_SSL_MODES = {"true": "require", "1": "require", "false": "disable", "0": "disable"}


def is_keywords(text: str) -> bool:
    return bool(_FIRST_KEYWORD.match(text))


def clean_url(rest: str) -> str:
    """What follows `://`, as a URL that libpq takes. People rarely percent-encode a password, so that is done here."""
    login, rest = _split_login(rest)
    address, _, query = rest.partition("?")
    if "@" in address:
        raise BadInputError(
            tr("The PostgreSQL URL has an @ after its host; write @ as %40 and / as %2F in a password.")
        )
    login = _encoded_login(login)
    parameters, options = [], ""
    for key, _, value in (pair.partition("=") for pair in query.split("&") if pair):
        if key == "ssl":
            key, value = "sslmode", _SSL_MODES.get(value.lower(), value)
        elif key in _SCHEMA_KEYS:
            key, value = "options", quote(f"{options} {_path_option(key, unquote(value))}".lstrip(), safe="${}")
        elif key == "options":
            value = value.replace("+", " ")
        if key == "options":
            options = unquote(value)
        if not _OTHER_DRIVERS.fullmatch(key):
            parameters.append(f"{key}={_encoded(value, safe='/')}")
    hosts, slash, name = address.partition("/")
    return f"postgresql://{login}{hosts}{slash}{_encoded(name)}{'?' if parameters else ''}{'&'.join(parameters)}"


def with_encoded_login(rest: str) -> str:
    """What follows `://` in any database's URL, with its user and password percent-encoded."""
    login, rest = _split_login(rest)
    return _encoded_login(login) + rest


def settings(address: str) -> dict[str, str]:
    url = _URL.fullmatch(address)
    if url is None:
        return {key: _unquoted(value) for key, value in _PAIR.findall(address)}
    user, _, secret = (url[2] or "").partition(":")
    host, port = re.fullmatch(r"(.*?)(?::(\d*))?", url[3], re.DOTALL).groups("")  # type: ignore[union-attr]
    found = {"user": user, "password": secret, "host": host, "port": port, "dbname": url[4][1:]}
    found |= {key: value for key, _, value in (pair.partition("=") for pair in (url[5] or "").split("&"))}
    return {key: unquote(value) for key, value in found.items() if value}


def password(address: str) -> str | None:
    found = settings(address)
    return found.get("password") or found.get("sslpassword")


def with_password(address: str, secret: str | None) -> str:
    """The address with this password in place of its own. None also takes out a client key's password."""
    gone = _SECRETS if secret is None else _SECRETS[:1]
    url = _URL.fullmatch(address)
    if url is None:
        pairs = [f"{key}={value}" for key, value in _PAIR.findall(address) if key not in gone]
        return " ".join(pairs if secret is None else [*pairs, f"password={quoted(secret)}"])
    login = (url[2] or "").partition(":")[0] + ("" if secret is None else f":{quote(secret, safe='')}")
    query = "&".join(pair for pair in (url[5] or "").split("&") if pair and pair.partition("=")[0] not in gone)
    return f"{url[1]}{login}{'@' if login else ''}{url[3]}{url[4]}{'?' if query else ''}{query}"


def search_path(address: str) -> str | None:
    """The search path that the address itself sets, still as text for the server to resolve. The last one counts."""
    paths = [found[1] for found in map(_SEARCH_PATH.fullmatch, _options(address)) if found]
    return re.sub(r"(?s)\\(.)", r"\1", paths[-1]) if paths else None


def without_search_path(address: str) -> str:
    """Every table is named with its schema anyway, and PgBouncer refuses this option."""
    if search_path(address) is None:
        return address
    others = " ".join(option for option in _options(address) if not _SEARCH_PATH.fullmatch(option))
    if _URL.fullmatch(address):
        return f"{address}&options={quote(others, safe='')}"
    return f"{address} options={quoted(others)}"


def effective(address: str) -> dict[str, str]:
    """Where the address leads, with what it leaves out taken from the `PG*` variables."""
    given = settings(address)
    variables = {"host": "PGHOST", "port": "PGPORT", "dbname": "PGDATABASE", "user": "PGUSER", "service": "PGSERVICE"}
    found = {key: given.get(key) or os.environ.get(variable, "") for key, variable in variables.items()}
    return found | {"host": found["host"] or given.get("hostaddr", "")}


def label(address: str, tr: Callable[[str], str] = tr) -> str:
    """Pass `str` for English, wherever it is stored to be compared."""
    found = effective(address)
    if found["service"] and not found["host"]:
        return tr("service {0}").format(found["service"])
    port = f":{found['port']}" if found["port"] else ""
    name, host = found["dbname"] or found["user"] or "postgres", found["host"] or "localhost"
    return tr("{0} on {1}").format(name, host + port)


def quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _options(address: str) -> list[str]:
    return _OPTION.findall(settings(address).get("options", ""))


def _path_option(key: str, value: str) -> str:
    """Prisma's `schema` is one name, spelled exactly. The other drivers take a search path."""
    if key == "schema" and not re.fullmatch(r'[a-z0-9_]*|.*[",$].*', value):
        value = f'"{value}"'
    return "-csearch_path=" + re.sub(r"[\s\\]", r"\\\g<0>", value)


def _split_login(rest: str) -> tuple[str, str]:
    authority = re.split("[/?]", rest, maxsplit=1)[0]
    if "@" in authority:
        cut = authority.rindex("@")
        if "@" not in _QUERY.split(rest[cut + 1 :])[0].partition("?")[2]:
            return rest[:cut], rest[cut + 1 :]
    elif "@" not in rest or (_HOSTS.fullmatch(authority) and "@" not in _QUERY.split(rest)[0]):
        return "", rest
    # The password holds a / or a ?.
    login, _, rest = rest.rpartition("@")
    return login, rest


def _encoded_login(login: str) -> str:
    user, colon, secret = login.partition(":")
    return f"{_encoded(user)}{colon}{_encoded(secret)}@" if login else ""


def _encoded(text: str, safe: str = "") -> str:
    """Valid escapes are kept, unless a stray % shows that the text was never encoded. `${NAME}` stays as it is."""
    safe += "" if _STRAY_PERCENT.search(text) else "%"
    parts = re.split(r"(\$\{\w+\})", text)
    return "".join(
        part if index % 2 else quote(part, safe=safe, errors="surrogateescape") for index, part in enumerate(parts)
    )


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1] if len(value) > 1 and value[0] == value[-1] == "'" else value)
