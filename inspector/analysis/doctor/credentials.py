"""Credentials in text. Only the patterns of `detect-secrets` are used, so nothing is ever sent to a service."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from inspector.model.secrets import MASK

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
_NAMES = r"(?:api|access|secret|private|aes|signing|account)[_ -]?key|secret|passw(?:or)?d|passphrase|token|密码|密钥"
_ASSIGNED = re.compile(rf"""(?i)(?:{_NAMES})["'*`]*(?:\s*[:=：]|\s+is\b|是)[\s"'*`]*([^\s"'`,;，。]{{4,}})""")
_KEY_BLOCK = re.compile(r"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----)(.*?)(?=-----END |\Z)", re.DOTALL)
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{16}")
_PLACEHOLDER = re.compile(r"(?i)[<>{}()\[\]•…]|^\$|^%|x{4}|\*{3}|\.{3}|your|example|placeholder|redacted|change_?me")
_PLAIN_PASSWORDS = ("password", "pass", "pw", "secret")
# Most text has nothing that could be a key, and so needs none of the patterns.
_LONG_WORD = re.compile(r"[!-~]{20}")
# Some patterns are quadratic, so a long line is read in overlapping windows.
_WINDOW, _OVERLAP = 4_000, 1_000
_DOTTED_NAME = re.compile(r"[A-Za-z_]+(?:\.\w+)+")
_NAME_HINTS = ("key", "secret", "passw", "passphrase", "token", "密")


class Credential(NamedTuple):
    kind: str
    start: int
    end: int


def find_credentials(text: str) -> list[Credential]:
    """What is very likely a real credential, in order. Placeholders such as `<your key>` don't count."""
    found = [it for it in _by_shape(text) if not is_placeholder(text[it.start : it.end])]
    if "PRIVATE KEY" in text:
        found += (Credential("private key", *it.span(2)) for it in _KEY_BLOCK.finditer(text) if _KEY_BODY.search(it[2]))
    lowered = text.lower()
    if any(hint in lowered for hint in _NAME_HINTS):
        named = (it for it in _ASSIGNED.finditer(text) if _looks_made_to_be_secret(it[1]))
        found += (Credential("password or key", *it.span(1)) for it in named)
    kept: list[Credential] = []
    for credential in found:
        if not any(credential.start < other.end and other.start < credential.end for other in kept[-50:]):
            kept.append(credential)
    return sorted(kept, key=lambda credential: credential.start)


def mask_line(line: str) -> str:
    """Hides more than `find_credentials` reports: a false alarm here costs little."""
    spans = [(it.start, it.end) for it in _by_shape(line)]
    spans += (it.span(1) for it in _ASSIGNED.finditer(line) if not it[1].isalpha() or "passw" in it[0].lower())
    shown, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            shown += [line[position:start], MASK]
        position = max(position, end)
    return "".join([*shown, line[position:]])


def mask_key_blocks(text: str) -> str:
    """Hide the body of each private key, and keep the line count."""
    if "PRIVATE KEY" not in text:
        return text
    return _KEY_BLOCK.sub(lambda found: found[1] + re.sub(r"[^\n]+", MASK, found[2]), text)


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


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value)) or value.lower() in _PLAIN_PASSWORDS


def _looks_made_to_be_secret(value: str) -> bool:
    digits = sum(letter.isdigit() for letter in value)
    mixed = digits >= (1 if set(value) & set("!@#&") else 2) and any(letter.isalpha() for letter in value)
    is_reference = value.startswith(("/", "./", "~", "http")) or not value.isascii() or _DOTTED_NAME.fullmatch(value)
    return len(value.rstrip(".")) >= 8 and mixed and not is_reference and not is_placeholder(value)
