"""The hosts that the user's code may reach from the sandbox."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.secrets import mask_address

_NAME = re.compile(r"[\w-]+(\.[\w-]+)*")
_USUAL_PORTS = {"http": 80, "https": 443}
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::")


@dataclass(frozen=True, slots=True)
class Host:
    """A name or an IP address. With no `port`, it stands for every port."""

    name: str
    port: int | None = None

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return name if self.port is None else f"{name}:{self.port}"

    def covers(self, other: "Host") -> bool:
        return _canonical(self.name) == _canonical(other.name) and self.port in (None, other.port)


def parse_host(text: str) -> Host:
    """`HOST`, `HOST:PORT`, or an http or https URL, which means its host and port."""
    text = text.strip()
    with suppress(ValueError):
        return Host(str(ipaddress.ip_address(text)))
    with suppress(ValueError):
        parts = urlsplit(text if "://" in text else f"//{text}")
        name = (parts.hostname or "").removesuffix(".")
        fits = _NAME.fullmatch(name) or ipaddress.ip_address(name)
        plain = parts.scheme in _USUAL_PORTS if parts.scheme else parts.path in ("", "/")
        if fits and plain and parts.port != 0 and "@" not in parts.netloc:
            return Host(name, parts.port or _USUAL_PORTS.get(parts.scheme))
    raise BadInputError(
        tr("{0!r} is no host; write HOST or HOST:PORT, such as api.openai.com, and allow each one by itself.").format(
            mask_address(text)
        )
    )


def _canonical(name: str) -> str:
    name = name.lower().removesuffix(".")
    with suppress(ValueError):
        name = str(ipaddress.ip_address(name))
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    return "localhost" if name in _THIS_COMPUTER else name
