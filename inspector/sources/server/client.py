"""Requests to one server: with timeouts and backoff, and never to any other address."""

import ipaddress
import json
import re
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx

from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, SourceError
from inspector.model.language import tr
from inspector.model.secrets import MASK, mask_address
from inspector.model.text import one_line
from inspector.settings.addresses import Location
from inspector.sources.blocking_calls import LOOK_UP_SECONDS, in_thread, result_of
from inspector.sources.cancellation import Cancellation

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 5.0
SILENCE_SECONDS = 30.0
BACKOFF_SECONDS = (0.25, 0.75, 2.0)
_WHOLE_REPLY_SECONDS = 120.0
_LONGEST_WAIT_SECONDS = 15.0
_TRANSIENT = (429, 502, 503, 504)
_AT_ONCE = 4
_BEARER = re.compile(r"(?:authorization:\s*)?bearer\s+", re.IGNORECASE)
# Watching for changes may take at most one part in this many of the time, and a remote server gets a longer rest.
_WATCH_DUTY = 10
_REMOTE_REST_SECONDS = 2.0


class ReplyError(SourceError):
    """The server answered this one request with an error, or with something else than was asked for."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class ForbiddenError(CredentialError):
    """The server answered 403: the key is wrong, or may not read this."""


class Client:
    """The API takes its queries by POST, too. Nothing that calls `post` asks for a change."""

    def __init__(self, location: Location, source: str, api_key: str | None, cancellation: Cancellation) -> None:
        self.label = location.label
        self.cancellation = cancellation
        self.is_local = _is_loopback(urlsplit(location.text).hostname or "")
        self._source = source
        api_key = (api_key or "").strip()
        bearer = _BEARER.match(api_key)
        self._key = api_key = api_key[bearer.end() if bearer else 0 :] or None
        self._has_login = "@" in urlsplit(location.text).netloc
        self._watched: dict[str, tuple[float, Any]] = {}
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise BadInputError(tr("The API key holds characters that no key has; copy it again."))
        try:
            self._http = httpx.Client(
                base_url=location.text,
                headers={"user-agent": "memory-inspector", **({"x-api-key": api_key} if api_key else {})},
                timeout=httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
                follow_redirects=False,  # A redirect would carry the key to wherever it points.
                trust_env=not self.is_local,
            )
        except (httpx.InvalidURL, ValueError, OSError, ImportError) as error:
            said = mask_address(str(error))
            raise SourceError(
                tr("Can't reach {0}: {1}; check the address and any proxy variables.").format(self.label, said)
            ) from None
        if bearer and not self.send_key_as_token():
            self.close()
            raise BadInputError(
                tr("A Bearer token and a login in the address need the same header; leave one of them out.")
            )

    def send_key_as_token(self) -> bool:
        """Use `Authorization: Bearer` in place of `x-api-key`. False if that changes nothing, or can't be done."""
        if self._has_login or "x-api-key" not in self._http.headers:
            return False
        self._http.headers["authorization"] = f"Bearer {self._http.headers.pop('x-api-key')}"
        return True

    def get(self, path: str, shape: type[T], **parameters: str) -> T:
        return self._ask(partial(self._http.get, path, params=parameters), path, shape)

    def post(self, path: str, shape: type[T], body: Mapping[str, Any]) -> T:
        content, headers = json.dumps(body), {"content-type": "application/json"}
        return self._ask(partial(self._http.post, path, content=content, headers=headers), path, shape)

    def each(self, function: Callable[[T], R], values: Sequence[T]) -> list[R]:
        """A few at a time, since there is no request for many threads at once."""
        results: list[R] = []
        for start in range(0, len(values), _AT_ONCE):
            futures = [in_thread(partial(function, value)) for value in values[start : start + _AT_ONCE]]
            wait(futures)
            results += (future.result() for future in futures)
        return results

    def watch(self, name: str, look: Callable[[], T]) -> T:
        """The last look's answer while it is recent, so that no amount of polling loads the server."""
        started = time.monotonic()
        if name not in self._watched or started >= self._watched[name][0]:
            seen = look()
            rest = max((time.monotonic() - started) * _WATCH_DUTY, 0 if self.is_local else _REMOTE_REST_SECONDS)
            self._watched[name] = time.monotonic() + min(rest, _LONGEST_WAIT_SECONDS), seen
        answer: T = self._watched[name][1]
        return answer

    def unexpected(self, path: str) -> ReplyError:
        return ReplyError(
            tr("{0} doesn't answer {1} as an Agent Server does; check the address.").format(self.label, path)
        )

    def close(self) -> None:
        self._http.close()

    def _ask(self, send: Callable[[], httpx.Response], path: str, shape: type[T]) -> T:
        reply = self._with_retries(send)
        if not reply.is_success:
            raise self._explain(reply, path)
        try:
            value = json.loads(reply.content)
        except (ValueError, RecursionError):
            raise self.unexpected(path) from None
        if not isinstance(value, shape):
            raise self.unexpected(path)
        return value

    def _with_retries(self, send: Callable[[], httpx.Response]) -> httpx.Response:
        pauses = iter(BACKOFF_SECONDS)
        while True:
            self.cancellation.check()
            pause = next(pauses, None)
            try:
                reply = result_of(in_thread(send), self.cancellation, _WHOLE_REPLY_SECONDS)
                asked = reply.headers.get("retry-after", "")
                asked_seconds = float(asked) if asked.isdecimal() else 0.0
                if reply.status_code not in _TRANSIENT or pause is None or asked_seconds > _LONGEST_WAIT_SECONDS:
                    return reply
                pause = max(pause, asked_seconds)
            except (httpx.TimeoutException, TimeoutError):
                raise SourceError(
                    tr("The Agent Server at {0} didn't answer in time; check it, and try again.").format(self.label)
                ) from None
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                # A server that was never there won't appear within seconds, but a connection may well drop.
                if pause is None or isinstance(error, httpx.ConnectError | httpx.InvalidURL | UnicodeError):
                    reason = self._safe(str(error) or type(error).__name__)
                    raise SourceError(
                        tr("Can't reach the Agent Server at {0}: {1}; check that it is running there.").format(
                            self.label, reason
                        )
                    ) from None
            deadline = time.monotonic() + pause
            while time.monotonic() < deadline:
                self.cancellation.check()
                time.sleep(LOOK_UP_SECONDS)

    def _explain(self, reply: httpx.Response, path: str) -> SourceError:
        status = reply.status_code
        if status in (401, 403):
            if self._key is None:
                said = tr(
                    "The Agent Server at {0} wants an API key ({1}); give one, or a Bearer token, in the Open dialog,"
                    " or name its variable: --api-key-env."
                ).format(self.label, status)
            elif status == 401:
                said = tr(
                    "The Agent Server at {0} refused the API key (401); check that it is whole, and meant for this"
                    " server."
                ).format(self.label)
            else:
                said = tr(
                    "The Agent Server at {0} refused the API key access to {1} (403); use a key that may read it."
                ).format(self.label, path)
            kind = ForbiddenError if status == 403 else CredentialError
            return kind(said, "api_key", self._source, self.label, refused=self._key is not None)
        if status == 429:
            return SourceError(
                tr(
                    "The Agent Server at {0} is limiting requests (429), even after retries; try again in a while."
                ).format(self.label)
            )
        if status in _TRANSIENT:
            return SourceError(
                tr("The Agent Server at {0} is unavailable ({1}), even after retries; try again in a while.").format(
                    self.label, status
                )
            )
        if reply.is_redirect:
            target = self._safe(reply.headers.get("location", "").partition("?")[0])
            return SourceError(
                tr(
                    "The Agent Server at {0} redirects to {1}, which is not followed; open that address instead."
                ).format(self.label, target)
            )
        return ReplyError(
            tr("The Agent Server at {0} answered {1} with {2} ({3}); see its log.").format(
                self.label, path, status, self._detail(reply)
            ),
            status,
        )

    def _detail(self, reply: httpx.Response) -> str:
        try:
            return self._safe(str(reply.json()["detail"]))
        except (ValueError, LookupError, TypeError, RecursionError):
            return self._safe(reply.reason_phrase)

    def _safe(self, text: str) -> str:
        return one_line(mask_address(text.replace(self._key, MASK) if self._key else text), 160).rstrip(".")


def records(value: Any) -> list[dict[str, Any]]:
    """The objects in what should be a list of them."""
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def record(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
