"""An Agent Server's addresses."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.secrets import mask_address
from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest


class ServerAdapter(Adapter):
    has_login = False

    def clean(self, url: str) -> str:
        url = re.sub(r"^(\w+)(\+\w+)?(?=://)", lambda scheme: scheme[1].lower(), url)
        try:
            parts = urlsplit(url)
            # Studio's own link, which `langgraph dev` prints, carries the server's address.
            if inner := parse_qs(parts.query).get("baseUrl"):
                parts = urlsplit(inner[0])
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in parts.netloc:
                raise ValueError(url)
        except ValueError:
            raise BadInputError(
                tr("{0} is not a valid server address; write it like http://127.0.0.1:2024.").format(mask_address(url))
            ) from None
        return f"{parts.scheme}://{parts.netloc}{re.sub(r'(/(docs|ok|info))?/*$', '', parts.path, count=1)}"

    def label(self, address: str) -> str:
        return urlsplit(address).netloc.rpartition("@")[2]

    def password(self, address: str) -> str | None:
        return unquote(urlsplit(address).password or "")

    def open(self, request: OpenRequest) -> DatabaseContents:
        from inspector.sources.server.connecting import connect

        return connect(request)
