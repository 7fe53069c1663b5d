"""Secrets that the user asked to keep, in the system keyring. Each is tied to one address."""

import hashlib
import os
from pathlib import Path

from inspector.model.credentials import SecretKind
from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.settings.addresses import Location
from inspector.settings.folders import config_folder
from inspector.settings.saving import save_private

_SERVICE = "memory-inspector"


def remember(kind: SecretKind, location: Location, secret: str) -> None:
    import keyring

    account = _account(kind, location)
    try:
        keyring.set_password(_SERVICE, account, secret)
        kept = keyring.get_password(_SERVICE, account) == secret
    except Exception:  # Each backend has errors of its own.
        kept = False
    if not kept:
        raise InspectorError(
            tr(
                "No system keyring is available, so the secret is kept only until the window"
                " closes; unlock or install one, or take the secret from an environment variable."
            )
        )
    save_private(_marker(account), b"")


def recall(kind: SecretKind, location: Location) -> str | None:
    account = _account(kind, location)
    if not os.path.exists(_marker(account)):
        return None
    import keyring

    try:
        return keyring.get_password(_SERVICE, account)
    except Exception:  # A locked keyring is like an empty one: the source then asks for its secret.
        return None


def forget(kind: SecretKind, location: Location) -> None:
    account = _account(kind, location)
    if not os.path.exists(_marker(account)):
        return
    import keyring

    try:
        if keyring.get_password(_SERVICE, account) is not None:
            keyring.delete_password(_SERVICE, account)
    except Exception as error:
        raise InspectorError(tr("The system keyring refused to delete the secret; unlock it and try again.")) from error
    _marker(account).unlink(missing_ok=True)


def _account(kind: SecretKind, location: Location) -> str:
    return f"{kind} for {location.account}"


def _marker(account: str) -> Path:
    """An empty file for each kept secret, so that other sources never wake the keyring, which is slow and may ask."""
    return config_folder() / "in-keyring" / hashlib.sha256(account.encode(errors="replace")).hexdigest()
