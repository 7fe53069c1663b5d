"""Masking of secrets in a file's text. Every line stays where it was, so a diff of the real text still fits.

It hides whatever the doctor reports, and more: a false alarm here costs one click.
"""

import re
from collections.abc import Iterator

from inspector.analysis.secrets.shapes import assigned, is_reference, key_blocks, looks_random
from inspector.model.secrets import MASK, is_env_file, mask_address, mask_env, mask_values

# Both are bounded, so that one enormous line takes linear time.
_URL = re.compile(r"""://(?:(?!://)[^\s"]){1,1000}+""")
_JSON_PAIR = re.compile(r'"([\w./-]{1,80})"([ \t]{0,8}:[ \t]{0,8})"(?:[^"\\\n]|\\.)++"')
# Looser than the doctor's detector, which takes too long to import for every file that is shown.
_LONG_WORD = re.compile(r"[\w.~+/=\\-]{20,}", re.ASCII)
_TOKEN = re.compile(
    r"(?:\b(?:sk-|lsv2_|AIza|tvly-|glpat-)|github_pat_|gh[pousr]_|eyJ|SG\.|sq0csp-|[rs]k_live_).{17,}"
    r"|(?:\bhf|npm)_[A-Za-z0-9-]{30}|\b(?:A3T[A-Z0-9]|ABIA|ACCA|AKIA|ASIA)[A-Z0-9]{16}|(?<=slack\.com/services/)T"
    r"|(?i:xox[abposr])-\d|[0-9a-z]{32}-us\d|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27}",
    re.ASCII,
)
_INTRODUCED = re.compile(
    r"Bearer\s+([\w.~+/=-]{20,})|(?i:aws.{0,20}?(?:key|pw|pass|token).{0,20}?|(?:_auth|npm.?)token.{0,14}?)\b([\w/+-]{36,})"
)
_SHORTEST_PASSWORD = 6


def mask_text(text: str, path: str) -> str:
    """Hide the values of a `.env` file, private keys, tokens, and passwords in URLs or after their name."""
    if is_env_file(path):
        return mask_env(text)
    text = _URL.sub(lambda url: mask_address(url[0]) if "@" in url[0] or "=" in url[0] else url[0], text)
    text = _mask_json_pairs(text)
    shown, position = [], 0
    for start, end in sorted(_secret_spans(text)):
        if end > position:
            shown += [text[position:start], re.sub(r"[^\r\n]+", MASK, text[max(start, position) : end])]
            position = end
    return "".join([*shown, text[position:]])


def mask_pair(old: str, new: str, old_path: str, new_path: str) -> tuple[str, str]:
    """If either is a `.env` file both count as one, since the lines that they share would give it away."""
    path = old_path if is_env_file(old_path) else new_path
    return mask_text(old, path), mask_text(new, path)


def is_secret_name(name: str) -> bool:
    return bool(mask_values({name: "?"})[name] == MASK)


def _mask_json_pairs(text: str) -> str:
    secret_names: dict[str, bool] = {}

    def masked(pair: re.Match[str]) -> str:
        name = pair[1]
        if name not in secret_names:
            secret_names[name] = is_secret_name(name)
        return f'"{name}"{pair[2]}"{MASK}"' if secret_names[name] else pair[0]

    return _JSON_PAIR.sub(masked, text)


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    yield from key_blocks(text)
    for found in assigned(text):
        name, value = found["name"].lower(), found["value"]
        in_prose = found["link"].strip() == "is" and value.rstrip(".").isalpha()
        password = "pass" in name and len(value) >= _SHORTEST_PASSWORD and not in_prose and not is_reference(value)
        if password or looks_random(value):
            yield found.span("value")
    lowered = text.lower()
    introduces = any(hint in lowered for hint in ("bearer", "aws", "token"))
    for word in _LONG_WORD.finditer(text):
        start, end = word.span()
        if token := _TOKEN.search(text, start, end):
            yield token.start(), end
        for token in _INTRODUCED.finditer(text, max(0, start - 60), end) if introduces else ():
            yield token.span(token.lastindex or 0)
