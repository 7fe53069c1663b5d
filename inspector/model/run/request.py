"""What a sandbox run is asked to do."""

from dataclasses import dataclass, field
from typing import Literal

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.run.hosts import Host
from inspector.model.run.script import Identity, Script

DEFAULT_THREAD = "sandbox"
DEFAULT_ROUTES = (
    Route("/", "state"),
    Route("/memories/", "store", namespace=("users", "{user_id}", "memories")),
    Route("/workspace/", "disk"),
)


class UnprotectedError(BadInputError):
    """There is no OS sandbox, and the user has yet to accept that. Nothing has run."""


@dataclass(frozen=True, slots=True)
class Agent:
    """The user's agent: `attribute` of `target`, which is an absolute file path or a module's name."""

    name: str
    target: str
    attribute: str
    project: str
    """The folder that it runs in, and sees a copy-on-write view of."""
    import_paths: tuple[str, ...] = ()
    env_file: str | None = None
    python: str | None = None
    """None finds the project's interpreter."""
    variables: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The names and values that its langgraph.json sets."""


@dataclass(frozen=True, slots=True)
class Program:
    """A whole Python program, to run as `python FILE ARGUMENTS` would, with its own model, savers and Stores."""

    file: str
    arguments: tuple[str, ...] = ()
    python: str | None = None
    """None finds the project's interpreter."""
    folder: str | None = None
    """The working folder. None is the file's own."""
    other_folders: tuple[str, ...] = ()
    """What it may read, besides its project and the open workspaces."""
    input: str | None = field(default="", repr=False)
    """Its standard input, which stays open for more in a run with `stay_alive`. None passes on this process's own."""


@dataclass(frozen=True, slots=True)
class Model:
    """Who answers prompts: the agent's own model (no fields), `provider:model`, or `name` at an OpenAI-style `url`.

    `key_variable` names the environment variable that holds the key for `url`; naming it allows it.
    """

    name: str | None = None
    url: str | None = None
    key_variable: str | None = None


@dataclass(frozen=True, slots=True)
class Fork:
    """Start from a real thread's messages and files. Calls that were waiting at that checkpoint run again."""

    thread_id: str
    checkpoint_id: str | None = None


@dataclass(frozen=True, slots=True)
class RunRequest:
    """The run forks, replays, plays the script and sends the prompt, in that order. Each is optional."""

    script: Script | None = None
    replay: str | None = None
    """A real thread, whose recorded calls are made again. The run then ends its first work with `Compared`."""
    prompt: str | None = None
    fork: Fork | None = None
    agent: Agent | None = None
    """None runs the built-in agent."""
    program: Program | None = None
    """Records this in place of all the above. `seconds` then limits the whole program."""
    routes: tuple[Route, ...] = ()
    """Laid over the script's routes, the replayed thread's, or the user's agent's own, prefix by prefix."""
    replace_routes: bool = False
    """`routes` is the whole table, as when it comes from an editor."""
    identity: Identity = field(default_factory=Identity)
    model: Model = Model()
    approvals: Literal["ask", "approve", "reject"] = "ask"
    stay_alive: bool = False
    """Wait at `Idle` for more calls and prompts, where otherwise the run would finish."""
    environment: tuple[str, ...] = field(default=(), repr=False)
    """`NAME` passes that variable on to the agent, and `NAME=VALUE` sets it."""
    allow_env_files: bool = False
    allowed_hosts: tuple[Host, ...] = ()
    """What the code may reach, besides the model that answers a prompt."""
    helpers: tuple[str, ...] = ()
    """Programs of the user's that the code may start, by their names on the PATH or their paths."""
    allow_unprotected: bool = False
    """The user has read `unprotected_warning`, and lets their code run where there is no OS sandbox."""
    seconds: float = 300
    """The limit on loading the agent, and on each turn. Waiting for the user doesn't count."""
    memory_mb: int = 4096
    replay_branch: str | None = None
    """The last checkpoint of the branch to replay. None is the head's."""
    keep_in: str | None = None
    """An empty folder in which the run leaves checkpoints.sqlite, store.sqlite and workspace/."""

    @property
    def unprotected_warning(self) -> str:
        if self.program:
            return tr(
                "Without an OS sandbox the program runs with your own rights. Python's own writes still go to copies,"
                " and its connections only to allowed hosts. But shell commands, other programs and native libraries"
                " can change any of your files and databases and reach the network, and all your files can be read."
            )
        return tr(
            "Without an OS sandbox your agent's code runs with your own rights. Its checkpointer, Store and workspace"
            " are still swapped for scratch ones, but shell commands, subprocesses and native libraries can change any"
            " of your files and reach the network, and all your files can be read."
        )
