"""`inspector.model.language` for the guest, which gets its phrases from the host.

Only what the user reads is translated. What the agent's code or model reads stays in English.
"""

phrases: dict[str, str] = {}


def tr(text: str) -> str:
    return phrases.get(text, text)
