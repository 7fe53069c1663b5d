"""A sandbox run: its `request`, the `script` in that, and the `events` that it answers with."""

from inspector.model.run.events import Logged
from inspector.model.run.request import Agent, RunRequest
from inspector.model.run.script import Call, Decision, Identity, Permission, Script

__all__ = ["Agent", "Call", "Decision", "Identity", "Logged", "Permission", "RunRequest", "Script"]
