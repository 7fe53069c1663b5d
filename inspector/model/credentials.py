"""The secrets that a source may ask for."""

from typing import Literal

from inspector.model.errors import SourceError

SecretKind = Literal["password", "api_key", "aes_key"]


class CredentialError(SourceError):
    """A secret is missing or wrong. `source` is the one that wants it, spelled as in the connection.

    `refused` means that one was sent.
    """

    def __init__(
        self, message: str, kind: SecretKind = "password", source: str = "", label: str = "", refused: bool = False
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.source = source
        self.label = label
        self.refused = refused
