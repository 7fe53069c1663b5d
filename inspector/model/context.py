"""What a model was given at one step, part by part, and where the parts came from."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from inspector.model.address import Address, StoreAddress
from inspector.model.errors import Problem
from inspector.model.language import tr

PartKind = Literal["system", "tools", "memory", "skill", "summary", "message"]
"""`system` and `tools` are seen only in a sandbox run."""
ContextNote = Literal["no memory found", "no skill found", "skill errors", "own node", "arguments cut"]

_BYTES_PER_TOKEN = 4


@dataclass(frozen=True, slots=True)
class FileOrigin:
    """The entry that a loaded file came from. `stale` is None where the data doesn't tell whether it has changed.

    `basis` says how the entry was found: by a `route`, by its `text`, or only because its `path` fits.
    """

    address: Address | None = None
    stale: bool | None = None
    deleted: bool = False
    basis: Literal["route", "text", "path"] = "route"


@dataclass(frozen=True, slots=True)
class RecalledItem:
    """A Store record that a tool gave back as `text`. Unless `certain`, the result had its words but not its key."""

    address: StoreAddress
    text: str
    stale: bool = False
    deleted: bool = False
    certain: bool = True


@dataclass(frozen=True, slots=True)
class ContextPart:
    """`name` is a memory's or a skill's path, or who speaks in a message. `tokens` is always an estimate."""

    kind: PartKind
    name: str
    text: str
    tokens: int
    role: str | None = None
    tool_call_id: str | None = None
    saved_to: str | None = None
    """The file that holds what the model didn't get: an evicted text, or the messages behind a summary."""
    origin: FileOrigin | None = None
    """Of the memory, the skill or the file `saved_to`."""
    recalled: tuple[RecalledItem, ...] = ()
    loaded: str | None = None
    """A memory as the thread keeps it, comments included."""
    title: str = ""
    """A skill's own name."""

    @property
    def stale(self) -> bool | None:
        """Whether its source has changed since. None if that isn't known."""
        if self.kind in ("memory", "skill") and self.role is None:
            return self.origin.stale if self.origin else None
        return bool(self.origin and self.origin.stale) or any(item.stale for item in self.recalled)


@dataclass(frozen=True, slots=True)
class ModelContext:
    """If `sent`, the model was called with these parts. Otherwise they are what its next call would start from."""

    thread_id: str
    checkpoint_id: str | None
    parts: tuple[ContextPart, ...]
    sent: bool
    agent: str | None = None
    """The subagent's name, or None for the main agent."""
    replaced: tuple[ContextPart, ...] = ()
    """The messages that the summary stands for."""
    recorded_tokens: int | None = None
    """The provider's count of this very request."""
    other_tokens: int | None = None
    """What the provider counted beyond the parts, here or at the last call: mostly the system prompt and tools."""
    exact: bool = False
    """It was seen in a sandbox run, so nothing is missing."""
    notes: tuple[ContextNote, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def tokens(self) -> int:
        return self.recorded_tokens or sum(part.tokens for part in self.parts) + (self.other_tokens or 0)

    @property
    def tokens_by_kind(self) -> dict[PartKind, int]:
        totals: Counter[PartKind] = Counter()
        for part in self.parts:
            totals[part.kind] += part.tokens
        return dict(totals)


def estimate_tokens(text: str) -> int:
    """By bytes, since a Chinese character takes several times the tokens of a Latin letter."""
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)


def tell_tokens(context: ModelContext) -> str:
    if context.recorded_tokens:
        said = tr("{0:,} tokens, as the provider counted them. The parts are estimated.")
    elif context.other_tokens is not None:
        said = tr("About {0:,} tokens, estimated from the provider's count of the last call.")
    else:
        said = tr("About {0:,} tokens, estimated: no usage was recorded.")
    return said.format(context.tokens)


def tell_notes(context: ModelContext) -> list[str]:
    """What is missing from the parts, or may have differed."""
    sentences: dict[ContextNote, str] = {
        "no memory found": tr("The agent asked for memory files, and found none. The doctor may tell why."),
        "no skill found": tr("The agent asked for skills, and found none. The doctor may tell why."),
        "skill errors": tr("A folder of skills couldn't be listed; the state's skills_load_errors says why."),
        "own node": tr("This graph's own code decides what its model is sent; these are the state's messages."),
        "arguments cut": tr(
            "Long arguments of old write_file and edit_file calls may have been shortened; that leaves no trace."
        ),
    }
    missing = tr(
        "No database records the system prompt, the tools' schemas, or what your own middleware changes."
        " A sandbox run shows the exact request."
    )
    return [sentences[note] for note in context.notes] + ([] if context.exact else [missing])
