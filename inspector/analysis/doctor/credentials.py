"""Credentials in text. Only the patterns of `detect-secrets` are used, so nothing is ever sent to a service."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from inspector.analysis.secret_shapes import assigned, is_placeholder, key_blocks, looks_random
from inspector.model.language import tr

# Its other plugins go by entropy or by loose shapes, which every hash and id in a memory would set off.
_PLUGINS = {
    "aws": "AWSKeyDetector",
    "basic_auth": "BasicAuthDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "jwt": "JwtTokenDetector",
    "mailchimp": "MailchimpDetector",
    "npm": "NpmDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
}
# The keys that agents hold most often, which it has no plugin for.
_MORE = {
    "Anthropic API key": r"\bsk-ant-[\w-]{20,}",
    "OpenAI API key": r"\bsk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})",
    "LangSmith API key": r"\blsv2_(?:pt|sk)_\w{20,}",
    "Google API key": r"\bAIza[\w-]{35}",
    "Hugging Face token": r"\bhf_[A-Za-z0-9]{30,}",
    "Tavily API key": r"\btvly-[\w-]{20,}",
    "GitHub Token": r"\bgithub_pat_\w{20,}",
    "GitLab token": r"\bglpat-[\w-]{20,}",
    "bearer token": r"\bBearer\s+([\w.~+/=-]{20,})",
}
# Most text has nothing that could be a key, and so needs none of the patterns.
_LONG_WORD = re.compile(r"[!-~]{20}")
# Some patterns are quadratic, so a long line is read in overlapping windows.
_WINDOW, _OVERLAP = 4_000, 1_000


class Credential(NamedTuple):
    kind: str
    start: int
    end: int


def find_credentials(text: str) -> list[Credential]:
    """What is very likely a real credential, in order. Placeholders such as `<your key>` don't count."""
    found = [it for it in _by_shape(text) if not is_placeholder(text[it.start : it.end])]
    found += (Credential(tr("private key"), *span) for span in key_blocks(text))
    found += (
        Credential(tr("password or key"), *it.span("value")) for it in assigned(text) if looks_random(it["value"])
    )
    kept: list[Credential] = []
    for credential in found:
        if not any(credential.start < other.end and other.start < credential.end for other in kept[-50:]):
            kept.append(credential)
    return sorted(kept, key=lambda credential: credential.start)


def _by_shape(text: str) -> Iterator[Credential]:
    position = 0
    while word := _LONG_WORD.search(text, position):
        start = max(0, word.start() - 100)
        line_end = text.find("\n", word.end(), word.end() + _WINDOW)
        end = line_end if line_end >= 0 else word.end() + _WINDOW
        position = end if line_end >= 0 else end - _OVERLAP
        for kind, pattern in _patterns():
            for found in pattern.finditer(text, start, end):
                # A last group is the secret itself, unless it only lists the prefixes.
                span = (
                    found.span(found.lastindex) if found.lastindex and found.start(1) > found.start() else found.span()
                )
                yield Credential(kind, *span)


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    plugins = [getattr(import_module(f"detect_secrets.plugins.{module}"), name)() for module, name in _PLUGINS.items()]
    theirs = [(plugin.secret_type, pattern) for plugin in plugins for pattern in plugin.denylist]
    return [*((kind, re.compile(pattern, re.ASCII)) for kind, pattern in _MORE.items()), *theirs]
