"""A write in a few words."""

from PySide6.QtCore import QCoreApplication

from inspector.model.address import PLACES
from inspector.model.writes import Write
from inspector.ui.theme import Tone
from inspector.ui.words import place_name


def action_name(write: Write) -> str:
    """The tool, or what made the write in its place."""
    if write.tool:
        return write.tool
    if write.node and write.origin == "other":
        return QCoreApplication.translate("replay", "{0} (node)").format(write.node)
    if write.origin == "other" and write.checkpoint_id:
        return QCoreApplication.translate("replay", "a node")
    return {
        "input": QCoreApplication.translate("replay", "input"),
        "update_state": "update_state",
        "eviction": QCoreApplication.translate("replay", "large content"),
        "summary": QCoreApplication.translate("replay", "summary"),
        "subagent": QCoreApplication.translate("replay", "from a subagent"),
        "import": QCoreApplication.translate("replay", "import"),
    }.get(write.origin) or QCoreApplication.translate("replay", "other code")


def origin_text(write: Write) -> str:
    if write.origin == "other" and (write.node or write.checkpoint_id):
        return QCoreApplication.translate("replay", "Made by a node of the graph, with no tool call.")
    return {
        "input": QCoreApplication.translate("replay", "Passed to the agent as input."),
        "update_state": QCoreApplication.translate("replay", "Set from outside the agent, with update_state."),
        "eviction": QCoreApplication.translate("replay", "Too large for the conversation, so saved as a file."),
        "summary": QCoreApplication.translate("replay", "Older messages, saved when they were summarised."),
        "subagent": QCoreApplication.translate("replay", "A subagent handed this copy back to its parent."),
    }.get(write.origin) or QCoreApplication.translate("replay", "Made by code other than the file tools.")


def agent_name(write: Write) -> str:
    return write.subagent or QCoreApplication.translate("replay", "main agent")


def outcome_name(outcome: str) -> str:
    return {
        "ok": QCoreApplication.translate("replay", "Succeeded"),
        "error": QCoreApplication.translate("replay", "Failed"),
        "refused": QCoreApplication.translate("replay", "Refused"),
        "not_run": QCoreApplication.translate("replay", "Not run"),
        "lost": QCoreApplication.translate("replay", "Lost"),
    }[outcome]


def verdict(write: Write) -> tuple[str, Tone]:
    if write.outcome != "ok":
        return outcome_name(write.outcome), "muted" if write.outcome == "not_run" else "bad"
    if write.lost:
        return outcome_name("lost"), "warning"
    if write.path is None and write.candidates:
        return QCoreApplication.translate("replay", "Possible author"), "warning"
    verdicts: dict[str, tuple[str, Tone]] = {
        "observed": (QCoreApplication.translate("replay", "Observed"), "good"),
        "recorded": (QCoreApplication.translate("replay", "Recorded"), "good"),
        "matched": (QCoreApplication.translate("replay", "Matched"), "good"),
        "routed": (QCoreApplication.translate("replay", "Inferred"), "accent"),
        "unknown": (QCoreApplication.translate("replay", "Place unknown"), "warning"),
    }
    return verdicts[write.evidence]


def lane_tone(backend: str | None) -> Tone:
    tones: dict[str | None, Tone] = {"state": "state", "store": "store", "disk": "disk"}
    return tones.get(backend, "muted")


def lane_name(backend: str | None) -> str:
    for place in PLACES:
        if place == backend:
            return place_name(place)
    if backend == "other":
        return QCoreApplication.translate("replay", "Other")
    return QCoreApplication.translate("replay", "Unknown")


def step_name(write: Write) -> str:
    return "" if write.step is None else QCoreApplication.translate("replay", "Step {0}").format(write.step)


def summary(write: Write) -> str:
    parts = step_name(write), f"{action_name(write)} {write.target}", lane_name(write.backend), verdict(write)[0]
    return " · ".join(filter(None, (*parts, write.subagent)))
