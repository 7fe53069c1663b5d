"""The exact requests of the latest sandbox run."""

from inspector.api.context import OUTLINE_CHARACTERS, masked_context
from inspector.api.run import model_requests
from inspector.formats.plain import pretty_json
from inspector.model.context import ContextPart, ModelContext
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.sandbox.observing.requests import ModelRequests
from inspector.sources.opened import Sources


def request_outline(
    sources: Sources, number: int | None, call_id: str | None, reveal: bool
) -> tuple[ModelContext, int, int] | None:
    """The request with this number, else the one behind the call, else the last. Also its number, and how many."""
    if not (requests := model_requests(sources)):
        return None
    number = requests.behind(call_id) if number is None else min(number, len(requests) - 1)
    return masked_context(requests.context(number, reveal=reveal), reveal, OUTLINE_CHARACTERS), number, len(requests)


def request_part(sources: Sources, number: int, reveal: bool, part: int) -> ContextPart:
    return _holding(sources, number).context(number, reveal=reveal).parts[part]


def request_json(sources: Sources, number: int, reveal: bool) -> bytes:
    return pretty_json(_holding(sources, number).body(number, reveal=reveal)).encode(errors="backslashreplace")


def _holding(sources: Sources, number: int) -> ModelRequests:
    if number >= len(requests := model_requests(sources)):
        raise NotFoundError(tr("Another run has begun since; choose the request again."))
    return requests
