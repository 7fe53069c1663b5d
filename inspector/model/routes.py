"""A `CompositeBackend`'s route table: which path prefix leads to which place."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from inspector.model.address import Place
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Namespace, dotted, parse_namespace
from inspector.model.users import placeholder_value

DEFAULT_PREFIX = "/"
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Route:
    """A namespace label may hold `{user_id}` or the like. A disk route with no `root` means the workspace."""

    prefix: str
    backend: Place
    namespace: Namespace | None = None
    root: str | None = None

    @property
    def target(self) -> str:
        detail = dotted(self.namespace) if self.namespace else self.root
        return f"{self.backend}:{detail}" if detail else self.backend

    @property
    def placeholders(self) -> list[str]:
        return PLACEHOLDER.findall(dotted(self.namespace or ()))

    @property
    def warning(self) -> str | None:
        if self.prefix.startswith("/"):
            return None
        return tr("The route {0!r} has no leading slash, so it matches nothing; did you mean '/{1}'?").format(
            self.prefix, self.prefix
        )

    def __str__(self) -> str:
        return f"{self.prefix}={self.target}"

    def strip(self, path: str) -> str | None:
        """The path that this route's backend receives, or None if the route doesn't match."""
        if self.prefix == DEFAULT_PREFIX:
            return path
        if path == self.prefix.rstrip("/"):
            return "/"
        folder = self.prefix.removesuffix("/")
        return path[len(folder) :] if path.startswith(folder + "/") else None

    def namespace_for(self, values: Mapping[str, object]) -> Namespace | None:
        """The namespace with its placeholders filled, or None if a value is missing."""
        if self.namespace is None:
            return None
        filled = {name: placeholder_value(name, values) for name in self.placeholders}
        if None in filled.values():
            return None
        return tuple(PLACEHOLDER.sub(lambda found: str(filled[found[1]]), label) for label in self.namespace)


def make_route(prefix: str, target: str) -> Route:
    prefix = prefix.strip()
    kind, _, detail = (part.strip() for part in target.partition(":"))
    if not prefix:
        raise BadInputError(tr("The route to {0!r} has no prefix; use / for the default route.").format(target))
    if "\0" in target:
        raise BadInputError(
            tr("The route {0!r} leads to {1!r}, which no name can be; remove the NUL from it.").format(prefix, target)
        )
    if kind == "state" and not detail:
        return Route(prefix, "state")
    if kind == "disk":
        return Route(prefix, "disk", root=detail or None)
    if kind == "store" and detail:
        return Route(prefix, "store", namespace=parse_namespace(detail))
    raise BadInputError(
        tr("The route {0!r} leads to {1!r}; it must lead to state, disk, disk:PATH or store:NAMESPACE.").format(
            prefix, target
        )
    )


def parse_route(text: str) -> Route:
    prefix, equals, target = text.partition("=")
    if not equals:
        raise BadInputError(
            tr(
                "The route {0!r} must be PREFIX=TARGET, where TARGET is state, disk, disk:PATH or store:NAMESPACE."
            ).format(text)
        )
    return make_route(prefix, target)


def merge_routes(*tables: Iterable[Route]) -> tuple[Route, ...]:
    """One table, in which a later route replaces an earlier one with the same prefix."""
    return tuple({route.prefix: route for table in tables for route in table}.values())


def resolve(routes: Iterable[Route], path: str) -> tuple[Route, str] | None:
    """The route with the longest matching prefix for a normalised path, and the path that its backend receives."""
    for route in sorted(routes, key=lambda route: len(route.prefix), reverse=True):
        if (stripped := route.strip(path)) is not None:
            return route, stripped
    return None


@lru_cache(maxsize=1024)
def normalise(path: str) -> str:
    """A path as the file tools pass it to the backend."""
    path = posixpath.normpath(path).replace("\\", "/")
    return path if path.startswith("/") else "/" + path
