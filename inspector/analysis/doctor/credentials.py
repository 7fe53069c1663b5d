"""Credentials in text. Only the patterns of `detect-secrets` are used, so nothing is ever sent to a service."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from inspector.analysis.secrets.shapes import assigned, is_placeholder, key_blocks, looks_random
from inspector.model.language import tr

# Most text has nothing that could be a key, and so needs none of the patterns.
_LONG_WORD = re.compile(r"[!-~]{20}")
_WORDS_AS_X = bytes(ord("x") if ord("!") <= byte <= ord("~") else 0 for byte in range(256))
# Some patterns are quadratic, so a long line is read in overlapping windows.
_WINDOW, _OVERLAP = 4_000, 1_000


class Credential(NamedTuple):
    kind: str
    start: int
    end: int


def find_credentials(text: str) -> list[Credential]:
    """What is very likely a real credential, in order. Placeholders such as `<your key>` don't count."""
    found: list[Credential] = []
    if b"x" * 20 in text.encode(errors="replace").translate(_WORDS_AS_X):  # `_LONG_WORD`, twenty times quicker
        found += (it for it in _by_shape(text) if not is_placeholder(text[it.start : it.end]))
    if "PRIVATE KEY" in text:
        found += (Credential(tr("private key"), *span) for span in key_blocks(text))
    for named in assigned(text):
        if looks_random(named["value"]):
            found.append(Credential(tr("password or key"), *named.span("value")))
    if len(found) < 2:
        return found
    kept: list[Credential] = []
    for credential in found:
        if not any(credential.start < other.end and other.start < credential.end for other in kept[-50:]):
            kept.append(credential)
    return sorted(kept, key=lambda credential: credential.start)


def _by_shape(text: str) -> Iterator[Credential]:
    position, patterns = 0, _patterns(tr("{0} API key"))
    while word := _LONG_WORD.search(text, position):
        start = max(0, word.start() - 100)
        line_end = text.find("\n", word.end(), word.end() + _WINDOW)
        end = line_end if line_end >= 0 else word.end() + _WINDOW
        position = end if line_end >= 0 else end - _OVERLAP
        for kind, pattern in patterns:
            for found in pattern.finditer(text, start, end):
                # A last group is the secret itself, unless it only lists the prefixes.
                span = (
                    found.span(found.lastindex) if found.lastindex and found.start(1) > found.start() else found.span()
                )
                yield Credential(kind, *span)


@cache
def _patterns(api_key: str) -> list[tuple[str, re.Pattern[str]]]:
    """Each with its name. `api_key` is the usual one, in the user's language, so each language has its own list."""
    token = tr("{0} token")
    # The keys that agents hold most often, which `detect-secrets` has no plugin for.
    ours = [
        (api_key.format("Anthropic"), r"\bsk-ant-[\w-]{20,}"),
        (api_key.format("OpenAI"), r"\bsk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
        (api_key.format("LangSmith"), r"\blsv2_(?:pt|sk)_\w{20,}"),
        (api_key.format("Google"), r"\bAIza[\w-]{35}"),
        (token.format("Hugging Face"), r"\bhf_[A-Za-z0-9]{30,}"),
        (api_key.format("Tavily"), r"\btvly-[\w-]{20,}"),
        (token.format("GitHub"), r"\bgithub_pat_\w{20,}"),
        (token.format("GitLab"), r"\bglpat-[\w-]{20,}"),
        (tr("bearer token"), r"\bBearer\s+([\w.~+/=-]{20,})"),
    ]
    # Its other plugins go by entropy or by loose shapes, which every hash and id in a memory would set off.
    plugins = [
        (tr("AWS access key"), "aws", "AWSKeyDetector"),
        (tr("password in a URL"), "basic_auth", "BasicAuthDetector"),
        (token.format("Discord"), "discord", "DiscordBotTokenDetector"),
        (token.format("GitHub"), "github_token", "GitHubTokenDetector"),
        (tr("JSON Web Token"), "jwt", "JwtTokenDetector"),
        (api_key.format("Mailchimp"), "mailchimp", "MailchimpDetector"),
        (token.format("npm"), "npm", "NpmDetector"),
        (api_key.format("SendGrid"), "sendgrid", "SendGridDetector"),
        (token.format("Slack"), "slack", "SlackDetector"),
        (tr("Square OAuth secret"), "square_oauth", "SquareOAuthDetector"),
        (api_key.format("Stripe"), "stripe", "StripeDetector"),
    ]
    return [(kind, re.compile(pattern, re.ASCII)) for kind, pattern in ours] + [
        (kind, pattern)
        for kind, module, name in plugins
        for pattern in getattr(import_module(f"detect_secrets.plugins.{module}"), name)().denylist
    ]
