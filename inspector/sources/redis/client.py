"""One connection to Redis: pipelines of plain commands that can be cancelled, and errors that name their cause."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import redis
from redis import exceptions

from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, LoginError, SourceError
from inspector.model.language import tr
from inspector.sources.blocking_calls import in_thread, result_of
from inspector.sources.cancellation import Cancellation
from inspector.sources.redis.address import TLS_FILES, RedisAddress, cluster_refusal

Command = Sequence[bytes | str | int]

COMMANDS_PER_TRIP = 400


class RedisClient:
    """Replies are Redis's own: bytes, integers, lists and None. It connects when it is first used."""

    def __init__(self, address: RedisAddress, cancellation: Cancellation, *, reconnects: bool = True) -> None:
        """A writer's never `reconnects`: a new connection would have lost its WATCH."""
        self.address = address
        self.label = address.label
        self.cancellation = cancellation
        self._reconnects = reconnects
        self._connection: Any = None

    def ask(self, *command: bytes | str | int) -> Any:
        return next(self.each([command]))

    def each(self, commands: Iterable[Command], *, anyones: bool = False) -> Iterator[Any]:
        """Their replies. A key of another type reads as missing, as does a forbidden one if it may be `anyones`."""
        waiting = iter(commands)
        while batch := list(islice(waiting, COMMANDS_PER_TRIP)):
            for command, reply in zip(batch, self.send(batch), strict=True):
                if not isinstance(reply, Exception):
                    yield reply
                elif _is_wrong_type(reply) or (anyones and isinstance(reply, exceptions.NoPermissionError)):
                    yield None
                else:
                    raise self.refusal(reply, command)

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip. A command that the server refuses has an exception as its reply."""
        self.cancellation.check()
        was_open = self._connection is not None
        connection = self._connection = self._connection or self._new_connection()
        exchange = in_thread(lambda: _exchange(connection, commands))
        try:
            return result_of(exchange, self.cancellation)
        except BaseException as error:
            self._connection = None
            exchange.add_done_callback(lambda _: connection.disconnect())
            # Servers and proxies hang up on idle clients.
            if was_open and self._reconnects and type(error) is exceptions.ConnectionError:
                return self.send(commands)
            if isinstance(error, exceptions.RedisError | OSError | UnicodeError):
                raise self._failure(error) from None
            raise

    def check_server(self) -> None:
        """Log in, and refuse a server that can't be read whole."""
        hello, json_get = self.send([("HELLO", 2), ("JSON.GET", "checkpoint:")])
        mode = dict(zip(hello[::2], hello[1::2], strict=False)).get(b"mode") if isinstance(hello, list) else None
        if mode == b"cluster":
            raise SourceError(cluster_refusal(self.label))
        if mode == b"sentinel":
            raise SourceError(tr("Redis Sentinel isn't followed; give the address of the master or of a replica."))
        if _is_unknown_command(json_get):
            raise SourceError(
                tr(
                    "{0} has no JSON module, without which LangGraph's saver and Store keep nothing; check that this"
                    " is the agent's server."
                ).format(self.label)
            )

    def refusal(self, error: Exception, command: Command) -> SourceError:
        if isinstance(error, exceptions.NoPermissionError):
            said = tr("This account has no permission to run {0} on {1} ({2}); use one that has, or extend its ACL.")
        elif isinstance(error, exceptions.ReadOnlyError):
            said = tr("{1} is a read-only replica; open its master to change anything.")
        elif isinstance(error, exceptions.AskError | exceptions.ClusterError):
            return SourceError(cluster_refusal(self.label))
        elif _is_unknown_command(error):
            said = tr("{1} doesn't know the command {0}; Redis 7 or later is needed, with that command enabled.")
        else:
            said = tr("{1} refused {0} ({2}).")
        return SourceError(said.format(command[0], self.label, str(error).rstrip(".")))

    def close(self) -> None:
        if self._connection:
            self._connection.disconnect()
        self._connection = None

    def _new_connection(self) -> Any:
        address = self.address
        settings: dict[str, Any] = {
            "host": address.host,
            "port": address.port,
            "db": address.database,
            "username": address.username,
            "password": address.password or "",
            "socket_timeout": address.seconds,
            "socket_connect_timeout": address.seconds,
            "protocol": 2,
        }
        if not address.tls:
            return redis.Connection(**settings)  # type: ignore[no-untyped-call]
        checks = address.options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
        if checks not in ("none", "optional", "required"):
            raise BadInputError(tr("ssl_cert_reqs is none, optional or required."))
        for name in filter(address.options.__contains__, TLS_FILES):
            settings[name] = os.path.expanduser(address.options[name])
            if not os.path.exists(settings[name]):
                raise BadInputError(tr("There is no file {0}; check {1} in the address.").format(settings[name], name))
        return redis.SSLConnection(ssl_cert_reqs=checks, ssl_check_hostname=address.checks_hostname, **settings)

    def _failure(self, error: Exception) -> SourceError:
        address, cause = self.address, str(error).rstrip(".")
        if isinstance(error, exceptions.AuthenticationError):
            if "without any password configured" in cause or "no password is set" in cause:
                return LoginError(tr("{0} has no password; take it out of the address.").format(self.label))
            sent = address.password is not None
            said = tr("{0} refused the user name or the password.") if sent else tr("{0} wants a password.")
            return CredentialError(said.format(self.label), "password", "", self.label, refused=sent)
        if "cluster mode" in cause:
            return SourceError(cluster_refusal(self.label))
        if isinstance(error, exceptions.BusyLoadingError):
            said = tr("{0} is still loading its data; try again in a moment.")
        elif isinstance(error, exceptions.TimeoutError):
            said = tr(
                "{0} didn't answer within {2:g} s; check the address and whether it wants rediss://, or add"
                " ?socket_timeout=60 to wait longer."
            )
        elif isinstance(error, exceptions.ResponseError):
            said = tr("{0} refused the connection ({1}); check the database number and the account.")
        elif isinstance(error, exceptions.InvalidResponse):
            said = tr("{0} doesn't answer as Redis does; check the port.")
        elif "CERTIFICATE_VERIFY_FAILED" in cause:
            said = tr("The certificate of {0} isn't trusted ({1}); add ?ssl_ca_certs=FILE with its authority's.")
        else:
            said = tr(
                "{0} can't be reached ({1}); check that it is running, and whether it wants redis:// or rediss://."
            )
        return LoginError(said.format(self.label, cause, address.seconds))


def _exchange(connection: Any, commands: Sequence[Command]) -> list[Any]:
    connection.send_packed_command(connection.pack_commands(commands))
    replies = []
    for _ in commands:
        try:
            replies.append(connection.read_response())
        except exceptions.ResponseError as error:
            replies.append(error)
    return replies


def _is_wrong_type(error: Exception) -> bool:
    """The JSON module has words of its own for it."""
    return "WRONGTYPE" in str(error) or "wrong Redis type" in str(error)


def _is_unknown_command(reply: object) -> bool:
    return isinstance(reply, Exception) and "unknown command" in str(reply)
