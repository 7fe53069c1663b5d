"""Addresses as people paste them, read into one spelling."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from inspector.model.errors import BadInputError, SourceError
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.settings import libpq
from inspector.sources import registry
from inspector.system.paths import path_of_file_url, usable_path

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")

_PADDING = " \t\r\n\u00a0\u3000\u200b\ufeff"
_QUOTES = ('""', "''", "``", "“”", "‘’", "<>")
_LEAD_IN = re.compile(
    r"(?:export\s+)?[A-Z][A-Z0-9_]*\s*(?:=|:\s)\s*|(?:psql|mongosh|redis-cli\s+-u)\s+|jdbc:(?=postgres)"
)
_SCHEME = re.compile(r"([a-z][a-z0-9]+)(?:\+\w+)?://", re.IGNORECASE)
_WHOLE_VARIABLE = re.compile(r"env:([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}")
_BARE_SERVER = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\]):(?!5432\b|6432\b)(\d+)(?:/\S*)?")
_USUAL_PORTS = {"6379": "redis", "27017": "mongodb"}
_SIDECAR = re.compile(r"-(?:wal|shm|journal)$")


@dataclass(frozen=True, slots=True)
class Location:
    """What a source names.

    `kind` is `path`; `disk` or `threads`, for a folder whose role was given; `variable`, for one that has yet to be
    read; or else the kind of adapter that opens its URL.
    """

    kind: str
    text: str = field(repr=False)

    @property
    def is_local(self) -> bool:
        return self.kind in ("path", "disk", "threads")

    @property
    def is_remote(self) -> bool:
        return not self.is_local and self.kind != "variable"

    @property
    def has_login(self) -> bool:
        """Whether it is a database server, which may want a password."""
        return self.is_remote and registry.adapter(self.kind).has_login

    @property
    def source(self) -> str:
        """The spelling that `locate` reads back to this."""
        prefix = {"disk": "disk:", "threads": "threads:", "variable": "env:"}.get(self.kind, "")
        return prefix + self.text

    @property
    def label(self) -> str:
        if self.is_remote:
            return registry.adapter(self.kind).label(self.text)
        return Path(self.text).name or self.text

    @property
    def password(self) -> str | None:
        """Unless it only names a variable."""
        password = registry.adapter(self.kind).password(self.text) if self.is_remote else None
        return password if password and not VARIABLE.fullmatch(password) else None

    @property
    def account(self) -> str:
        """What the keyring ties a secret to."""
        return registry.adapter(self.kind).account(self.text) if self.is_remote else self.text

    def with_password(self, password: str | None) -> "Location":
        if not self.is_remote:
            return self
        return Location(self.kind, registry.adapter(self.kind).with_password(self.text, password))


def locate(source: str, base: Path | None = None) -> Location:
    """Relative paths start at `base`, or else in the working folder. A path that exists as typed always wins."""
    if os.fspath(source).strip() and os.path.lexists(_absolute(source, base)):
        return Location("path", _without_sidecar(_absolute(source, base)))
    text = _unwrap(source, base)
    if not text:
        raise BadInputError(tr("A source is empty; name a SQLite file, a database URL or a folder."))
    if "\0" in text:
        raise BadInputError(tr("A source holds a NUL character; type it again."))
    if os.path.lexists(_absolute(text, base)):
        return Location("path", _without_sidecar(_absolute(text, base)))
    if variable := _WHOLE_VARIABLE.fullmatch(text):
        return Location("variable", variable[1] or variable[2])
    if scheme := _SCHEME.match(text):
        return _locate_url(scheme[1].lower(), text, base)
    if libpq.is_keywords(text):
        return Location("postgres", text)
    if bare := _BARE_SERVER.fullmatch(text):
        usual = _USUAL_PORTS.get(bare[1], "http")
        return _locate_url(usual, f"{usual}://{text}", base)
    role, _, rest = text.partition(":")
    if role in ("disk", "threads") and rest:
        return Location("disk" if role == "disk" else "threads", expand_path(_unwrap(rest, base), base))
    if role in ("file", "sqlite") or text == ":memory:":
        return _locate_file([rest if role else text], base)
    return Location("path", expand_path(text, base))


def expand_path(text: str, base: Path | None = None) -> str:
    """An absolute path, with `~` and a terminal's backslash escapes read unless the path exists without that."""
    if "\0" in text:
        raise BadInputError(tr("{0!r} can't be the name of a file.").format(text))
    spellings = [text, os.path.expanduser(text), os.path.expanduser(re.sub(r"\\(.)", r"\1", text))]
    paths = [_absolute(spelling, base) for spelling in spellings]
    return _without_sidecar(next(filter(os.path.lexists, paths), paths[1]))


def with_real_root(route: Route) -> Route:
    return replace(route, root=os.path.realpath(expand_path(route.root))) if route.root else route


def without_password(source: str) -> str:
    """The source as it may be stored: one spelling, absolute, and with no password."""
    location = locate(source)
    if location.kind == "path" and not os.path.lexists(location.text) and re.search("@|passw", source, re.IGNORECASE):
        raise BadInputError(tr("A source is neither a path nor a URL, and may hold a password; correct it first."))
    keeps_variable = location.has_login and VARIABLE.fullmatch(
        registry.adapter(location.kind).password(location.text) or ""
    )
    return (location if keeps_variable else location.with_password(None)).source


def _unwrap(text: str, base: Path | None) -> str:
    """Take off what surrounds an address in a `.env` file, a shell command, source code or a chat."""
    while True:
        before = text = text.strip(_PADDING)
        if text and os.path.lexists(_absolute(text, base)):
            return text
        if len(text) > 2 and text[-1] in ",;" and text[-2] in "\"'":
            text = text[:-1]
        elif len(text) > 1 and text[0] + text[-1] in _QUOTES:
            text = text[1:-1]
        elif lead_in := _LEAD_IN.match(text):
            text = text[lead_in.end() :]
        if text == before:
            return text


def _locate_url(scheme: str, url: str, base: Path | None) -> Location:
    rest = url.partition("://")[2]
    if scheme in ("sqlite", "sqlite3"):
        # SQLAlchemy reads three slashes as a relative path, but people often mean an absolute one.
        return _locate_file([rest.removeprefix("/").removeprefix("file:"), rest], base)
    if scheme == "file":
        return _locate_file([path_of_file_url(rest)], base)
    if kind := registry.kind_of_scheme(scheme):
        try:
            with registry.plug_in_errors(kind):
                return Location(kind, registry.adapter(kind).clean(url))
        except SourceError as error:  # Lists of addresses pass over a bad one, and so over a broken adapter's.
            raise BadInputError(str(error)) from error
    raise BadInputError(
        tr(
            "{0}:// addresses can't be opened; give a SQLite file or a PostgreSQL, MongoDB or Redis URL, or the"
            " http(s):// address of an Agent Server that uses this database."
        ).format(scheme)
    )


def _locate_file(paths: list[str], base: Path | None) -> Location:
    if paths[0].partition("?")[0] in ("", ":memory:"):
        raise BadInputError(
            tr("An in-memory database lives only inside its own process; give the saver a file instead.")
        )
    bare = [path.rpartition("?")[0] or path for path in paths]
    candidates = [expand_path(path, base) for path in (*paths, *bare, *map(unquote, bare))]
    return Location("path", next(filter(os.path.exists, candidates), candidates[len(paths)]))


def _absolute(path: str, base: Path | None) -> str:
    joined = os.path.join(base or "", path)
    # Dropping `link/..` without looking would name another folder.
    goes_up = ".." in Path(joined).parts and "\0" not in joined
    return usable_path(os.path.realpath(joined) if goes_up else os.path.normpath(os.path.abspath(joined)))


def _without_sidecar(path: str) -> str:
    """Someone who picks all three of a database's files means the database."""
    main = _SIDECAR.sub("", path)
    return main if main != path and os.path.isfile(main) and not os.path.isdir(path) else path
