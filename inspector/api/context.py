"""What the model was given at a step of a thread."""

from dataclasses import replace

from inspector.analysis.context.linking import with_origins
from inspector.analysis.context.parts import context_at
from inspector.analysis.context.skills import Skill, read_skill
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.analysis.viewing.versions import load
from inspector.api.writes import known_routes
from inspector.model.address import Address
from inspector.model.context import ContextPart, ModelContext
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.subjects import Comparison, Entry, Given, Moment
from inspector.model.writes import Version
from inspector.sources.opened import Sources

OUTLINE_CHARACTERS = 200


def model_context(sources: Sources, moment: Moment, reveal: bool = False) -> ModelContext:
    """Secrets are masked unless `reveal`."""
    return masked_context(_context(sources, moment, reveal, linked=True), reveal, None)


def context_outline(sources: Sources, moment: Moment, reveal: bool, linked: bool) -> ModelContext:
    """The same with only the start of each text. Unless `linked`, it is quick, and has no origins or recalls."""
    return masked_context(_context(sources, moment, reveal, linked), reveal, OUTLINE_CHARACTERS)


def whole_part(sources: Sources, moment: Moment, reveal: bool, number: int, replaced: bool) -> ContextPart:
    """One of the parts, or of the messages that the summary `replaced`. The viewer masks the secrets in its prose."""
    context = _context(sources, moment, reveal, linked=False)
    for part in (context.replaced if replaced else context.parts)[number : number + 1]:
        return part
    raise NotFoundError(tr("The thread has changed since; choose the part again."))


def skill_change(sources: Sources, part: ContextPart, address: Address) -> Comparison | Entry:
    """A thread keeps only a skill's name and description, so only those can be compared."""
    now = read_skill(load(sources, address, TEXT_BYTES).data or b"")
    if not isinstance(now, Skill):
        return Entry(address)
    old, new = (Version(str(it).encode(errors="replace")) for it in (Skill(part.title, part.text), now))
    return Comparison(
        Given(None, part.name, old, tr("as the thread loaded it")), Given(None, part.name, new, tr("now"))
    )


def masked_context(context: ModelContext, reveal: bool, limit: int | None) -> ModelContext:
    """With secrets in prose masked, and each text cut to `limit` characters."""

    def text_of(text: str, path: str = "") -> str:
        # A secret that the cut goes through must still be recognised.
        text = text[: limit and 4 * limit]
        return (text if reveal else mask_text(text, path))[:limit]

    def part_of(part: ContextPart) -> ContextPart:
        path = part.name if part.kind == "memory" else ""
        loaded = None if limit or part.loaded is None else text_of(part.loaded, path)
        recalled = part.recalled if limit else tuple(replace(it, text=text_of(it.text)) for it in part.recalled)
        return replace(part, text=text_of(part.text, path), loaded=loaded, recalled=recalled)

    return replace(context, parts=tuple(map(part_of, context.parts)), replaced=tuple(map(part_of, context.replaced)))


def _context(sources: Sources, moment: Moment, reveal: bool, linked: bool) -> ModelContext:
    step = context_at(sources.need_checkpoints(), moment.thread_id, moment.checkpoint_id, reveal=reveal)
    return with_origins(sources, known_routes(sources), step) if linked else step.context
