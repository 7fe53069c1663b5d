"""What the host and the guest send each other: one JSON object to a line.

Each has a `kind`. One with an `ask` number waits for the message whose `reply` is that number.
"""

from typing import Any

Packet = dict[str, Any]
