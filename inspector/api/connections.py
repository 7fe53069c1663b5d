"""Testing a connection before it is used, and keeping its secrets."""

from collections.abc import Iterator
from dataclasses import replace

from inspector.model.connection import Connection
from inspector.model.credentials import CredentialError
from inspector.model.errors import CancelledError, ChoiceError, EncryptionError, InspectorError, LoginError
from inspector.model.language import tr
from inspector.model.projects import OpenedPlace, Trial, Wanted
from inspector.settings import passwords
from inspector.settings.addresses import locate
from inspector.settings.connections import expand_saved
from inspector.settings.variables import Variables
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources, schemas_and_tables


def try_connection(sources: Sources, connection: Connection, *, counting: bool = True) -> Trial:
    """Open another connection and read a little from each place. Counting takes a while in a large database."""
    trial = Trial()
    try:
        connection = expand_saved(connection)
        with open_sources(connection, sources.cancellation) as opened:
            trial = Trial(tuple(_findings(opened, counting)), warnings=tuple(opened.warnings))
            trial = replace(trial, wanted=_wanted_key(opened))
    except CancelledError:
        raise
    except CredentialError as error:
        return Trial(error=str(error), wanted=Wanted.of(error))
    except LoginError as error:  # Asking again for its schemas would only double the wait.
        return Trial(error=str(error))
    except InspectorError as error:
        trial = Trial(error=str(error), choice=error.choice if isinstance(error, ChoiceError) else None)
    return _with_choices(sources, connection, trial) if counting or trial.error else trial


def with_secret(sources: Sources, connection: Connection, wanted: Wanted, secret: str) -> Connection:
    if wanted.kind == "aes_key":
        return replace(connection, aes_key=secret)
    if wanted.kind == "api_key":
        return replace(connection, api_key=secret)
    connection = expand_saved(connection)
    given = Variables(connection.env_file).locate(wanted.source).with_password(secret).source
    return replace(connection, sources=tuple(given if old == wanted.source else old for old in connection.sources))


def remember_secrets(sources: Sources, connection: Connection) -> None:
    """Put the passwords and keys that the connection itself holds in the system keyring."""
    variables = Variables(connection.env_file)
    for source in connection.sources:
        location = variables.locate(source)
        if location.password and locate(source).password:
            passwords.remember("password", location, location.password)
        if location.kind == "server" and connection.api_key:
            passwords.remember("api_key", location, connection.api_key)
    if connection.aes_key:
        with open_sources(connection, sources.cancellation) as opened:
            if "state" in opened.given_by:
                passwords.remember("aes_key", variables.locate(opened.given_by["state"]), connection.aes_key)


def forget_secrets(sources: Sources, connection: Connection) -> None:
    connection = expand_saved(connection)
    for source in connection.sources:
        location = Variables(connection.env_file).locate(source)
        for kind in ("password", "api_key", "aes_key"):
            passwords.forget(kind, location)


def _findings(opened: Sources, counting: bool) -> Iterator[OpenedPlace]:
    if checkpoints := opened.checkpoints:
        details = []
        if counting:
            details.append(_counted(checkpoints.threads(limit=1).total, tr("{0} thread"), tr("{0} threads")))
        if not checkpoints.keeps_history:
            details.append(tr("without history"))
        yield OpenedPlace("state", checkpoints.label, ", ".join(details))
    if store := opened.store:
        counts = store.namespaces() if counting else ()
        items = _counted(sum(count.items for count in counts), tr("{0} item"), tr("{0} items"))
        detail = _counted(len(counts), tr("{1} in {0} namespace"), tr("{1} in {0} namespaces"), items)
        yield OpenedPlace("store", store.label, detail if counting else "")
    for workspace in opened.workspaces:
        yield OpenedPlace("disk", workspace.label, workspace.root)


def _wanted_key(opened: Sources) -> Wanted | None:
    """Threads can be listed without the AES key, so its absence shows only when one is read."""
    if opened.checkpoints is None:
        return None
    try:
        for thread_id in opened.checkpoints.sample_threads():
            opened.checkpoints.state(thread_id)
    except EncryptionError as error:
        return Wanted("aes_key", opened.given_by["state"], opened.checkpoints.label, str(error))
    return None


def _with_choices(sources: Sources, connection: Connection, trial: Trial) -> Trial:
    schemas, tables = schemas_and_tables(connection, sources.cancellation)
    return replace(trial, schemas=tuple(dict.fromkeys(schemas)), store_tables=tuple(dict.fromkeys(tables)))


def _counted(count: int, one: str, many: str, *more: str) -> str:
    return (one if count == 1 else many).format(f"{count:,}", *more)
