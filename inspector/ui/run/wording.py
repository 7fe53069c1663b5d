"""Agents, and where a write went, in one line."""

import os

from PySide6.QtCore import QCoreApplication

from inspector.model.routes import DEFAULT_PREFIX
from inspector.model.run.request import Agent
from inspector.model.store import dotted
from inspector.model.text import one_line
from inspector.model.writes import Write
from inspector.ui.replay.wording import lane_tone
from inspector.ui.theme import Tone
from inspector.ui.words import place_name


def agent_name(agent: Agent | None) -> str:
    if agent is None:
        return QCoreApplication.translate("Run", "Built-in agent")
    return one_line(f"{agent.name} ({os.path.basename(agent.target)})", 70)


def destination(write: Write) -> str:
    """The place, and the address within it."""
    if write.origin == "outside":
        return QCoreApplication.translate("Run", "outside the workspace")
    if write.backend is None:
        return QCoreApplication.translate("Run", "unknown place")
    if write.backend == "other":
        return QCoreApplication.translate("Run", "another backend")
    inside = write.key or (write.address.path if write.address else "")
    return " ".join(filter(None, (place_name(write.backend), dotted(write.namespace or ()), inside)))


def journey(write: Write) -> str:
    """Route → destination."""
    if write.route is None:
        return f"→ {destination(write)}"
    default = write.route.prefix == DEFAULT_PREFIX
    route = QCoreApplication.translate("Run", "default route") if default else write.route.prefix
    return f"{route} → {destination(write)}"


def tone_of(write: Write) -> Tone:
    return "bad" if write.outcome != "ok" or write.origin == "outside" else lane_tone(write.backend)
