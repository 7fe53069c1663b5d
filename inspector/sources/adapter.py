"""What a kind of database says about its addresses, and how it is opened."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from inspector.settings import libpq

if TYPE_CHECKING:
    from inspector.model.connection import Connection
    from inspector.model.store import Namespace
    from inspector.sources.cancellation import Cancellation
    from inspector.sources.protocols import Checkpoints, Store


@dataclass(frozen=True, repr=False)
class OpenRequest:
    """One source to open."""

    address: str
    """A file's absolute path, or a cleaned URL with any password that the keyring keeps for it."""
    source: str
    """As the connection spells it. A `CredentialError` names it, so that the window asks for the right secret."""
    connection: "Connection"
    cancellation: "Cancellation"
    notes: list[str]
    """What is added to this is shown as a warning."""
    on_close: Callable[[Callable[[], object]], object]
    """Registers what closes the database. It is called even if opening fails."""
    aes_key: Callable[[], str | None]
    api_key: Callable[[], str | None]
    wanted: "Namespace" = ()
    """A namespace that will be asked for. A server may allow it while refusing to list its Store."""


class DatabaseContents(NamedTuple):
    checkpoints: "Checkpoints | None" = None
    store: "Store | None" = None
    gives_way: "Sequence[Checkpoints | Store]" = ()
    """Those of the two that are empty and leave no trace, and so are opened only if no other source has one."""


class Adapter(ABC):
    """One kind of database. The window imports its module to show an address, so import the driver only in `open`.

    The defaults suit a URL like `scheme://user:password@host/name?option=value`.
    """

    has_login = True
    """Whether the window offers a password field, and the keyring is asked for an address that has none."""

    @abstractmethod
    def open(self, request: OpenRequest) -> DatabaseContents:
        """Raises `SourceError` if the database can't be read, and `CredentialError` if it wants a password."""

    def recognises(self, path: Path) -> bool:
        """Whether this file is of its kind. It is not asked about a SQLite database."""
        return False

    def clean(self, url: str) -> str:
        """The one spelling of a pasted URL. Raises `BadInputError` if it can't be right."""
        scheme, _, rest = url.partition("://")
        return f"{scheme.lower()}://{libpq.with_encoded_login(rest)}"

    def label(self, address: str) -> str:
        """A short name for people, with no password in it."""
        return re.split("[?#]", self.with_password(address, None).partition("://")[2])[0].rpartition("@")[2]

    def password(self, address: str) -> str | None:
        return libpq.password(address)

    def with_password(self, address: str, password: str | None) -> str:
        """With None, the address as it may be saved."""
        return libpq.with_password(address, password)

    def account(self, address: str) -> str:
        """What the keyring ties a secret to. Addresses with one account must lead to one server."""
        return self.with_password(address, None)

    def choices(self, request: OpenRequest) -> tuple[Sequence[str], Sequence[str]]:
        """The schemas and the Store tables that the Open dialog offers."""
        return (), ()
