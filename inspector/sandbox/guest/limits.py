"""The limit on a run's memory."""

from .channel import host
from .language import tr
from .system import can_exceed, limit_memory


def set_limit(megabytes: int) -> None:
    limit_memory(megabytes)
    if can_exceed(megabytes):
        host.send(
            "notice", message=tr("This system doesn't enforce the run's memory limit of {0} MB.").format(megabytes)
        )
