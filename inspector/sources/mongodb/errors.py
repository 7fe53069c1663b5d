"""The driver's errors, as sentences that name the cause and hold no password."""

import re

from pymongo import errors

from inspector.model.credentials import CredentialError
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.secrets import mask_address
from inspector.sources.mongodb.address import MongoAddress

_UNAUTHORIZED, _BAD_LOGIN, _ATLAS = 13, 18, 8000


class MongoRefusalError(SourceError):
    """The server is there, but won't run this command: the account lacks the right, or it has no such command."""


def explain(error: Exception, address: MongoAddress, *, writing: bool = False) -> SourceError:
    label = address.label(address.database)
    where, said = f"MongoDB ({label})", _cause(error)
    if isinstance(error, errors.ExecutionTimeout | errors.NetworkTimeout | errors.WTimeoutError):
        return SourceError(tr("{0} took too long to answer; check the server's load, then try again.").format(where))
    if isinstance(error, errors.NotPrimaryError):
        return SourceError(tr("{0} is not the primary of its replica set; connect to the primary.").format(where))
    if isinstance(error, errors.OperationFailure):
        return _refusal(error, address, where, writing)
    if isinstance(error, errors.ConnectionFailure):
        if re.search("SSL|TLS|certificate", said):
            sentence = tr("Can't make a TLS connection to {0}: {1}; check tls and tlsCAFile in the URL.")
        elif "connection closed" in said or "reset by peer" in said:
            sentence = tr("{0} closed the connection ({1}); check that it is running, and whether it needs tls=true.")
        elif re.search("timed out|cancelled|No servers found yet", said):
            sentence = tr("{0} doesn't answer ({1}); check the server, the network and any list of allowed addresses.")
        elif re.search("replica set|[Pp]rimary", said):
            sentence = tr("Can't reach {0}: {1}; check replicaSet in the URL, or add directConnection=true.")
        else:
            sentence = tr("Can't reach {0}: {1}; check that it is running, and its host and port.")
        return SourceError(sentence.format(where, said))
    if isinstance(error, errors.ConfigurationError | ValueError | OSError):
        return SourceError(tr("{0} says {1}; check the address.").format(where, said))
    return SourceError(tr("Can't read from {0}: {1}.").format(where, said))


def _refusal(error: errors.OperationFailure, address: MongoAddress, where: str, writing: bool) -> SourceError:
    said = _cause(error)
    if error.code == _BAD_LOGIN or (error.code == _ATLAS and "auth" in said.lower() and "authorized" not in said):
        sentence = tr("{0} refused the password; check the user name and the password.").format(where)
        if address.path not in ("", "admin") and not address.option("authSource") and address.scheme == "mongodb":
            sentence += " " + tr("If the account is kept in the admin database, add authSource=admin to the URL.")
        return CredentialError(sentence, label=address.label(address.database), refused=True)
    if error.code == _UNAUTHORIZED and "requires authentication" in said:
        return SourceError(
            tr("{0} wants a login; put a user name in the URL, as in mongodb://USER@HOST.").format(where)
        )
    if error.code == _UNAUTHORIZED or (error.code == _ATLAS and "not allowed" in said):
        sentence = tr("{0} doesn't let this account read that; give it the role read on the database.")
        if writing:
            sentence = tr("{0} doesn't let this account write; use one with the role readWrite on the database.")
        return MongoRefusalError(sentence.format(where))
    return MongoRefusalError(tr("{0} says {1}; check its log.").format(where, said))


def _cause(error: Exception) -> str:
    """Without the description of the whole cluster, or the stored document, that the driver appends."""
    said = re.split(r" \(configured timeouts|, Timeout: |, full error: | dup key: |\n", str(error))[0]
    return mask_address(said)[:300].rstrip(". ")
