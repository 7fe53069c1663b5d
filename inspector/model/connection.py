"""What the user asked to open."""

from dataclasses import dataclass, field

from inspector.model.cleanup_rule import CleanupRule
from inspector.model.routes import Route
from inspector.model.user_pattern import UserPattern

COLOURS = {
    "red": "#e5534b",
    "orange": "#e8833a",
    "yellow": "#d4a72c",
    "green": "#3fb26f",
    "blue": "#4c9aff",
    "purple": "#a371f7",
}


@dataclass(frozen=True, slots=True)
class Connection:
    """`sources` are SQLite files, database URLs, server URLs, folders and saved connections, in any order.

    Sources can hold passwords, so they stay out of `repr`. Without `aes_key`, `LANGGRAPH_AES_KEY` is used.
    """

    sources: tuple[str, ...] = field(default=(), repr=False)
    schema: str | None = None
    routes: tuple[Route, ...] = ()
    store_table: str | None = None
    aes_key: str | None = field(default=None, repr=False)
    name: str | None = None
    never_writable: bool = False
    cleanup_rules: tuple[CleanupRule, ...] = ()
    colour: str | None = None
    """A name in `COLOURS`, or `#rrggbb`."""
    api_key: str | None = field(default=None, repr=False)
    api_key_env: str | None = None
    """The variable that holds the Agent Server's key. No key is ever taken from the environment without it."""
    env_file: str | None = None
    """A `.env` file, in which `env:NAME` and `${NAME}` in a source are looked up first."""
    project: str | None = None
    agent: str | None = None
    """The project's agent, as `FILE:NAME`."""
    python: str | None = None
    """The interpreter that runs that agent."""
    file: str | None = None
    """The saved connection that this was read from."""
    user_patterns: tuple[UserPattern, ...] = ()
    """Where the user's id stands in the Store's namespaces. With any, no other place is inferred."""
    no_index: bool = False
    """Keep nothing about its threads in the cache folder."""

    @property
    def colour_code(self) -> str | None:
        return COLOURS.get(self.colour or "", self.colour)
