"""Masking of what looks secret, for everything that is shown or logged."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

MASK = "••••••••"
CLASS_KEY = "__class__"

_URL_PASSWORD = re.compile(r"(://[^\s:/@]*:)(?!\d+(?:[/?#]|$))\S{0,2000}(@)|(://[^\s:/@]*:)[^\s@]{1,2000}(@)")
_KEYWORD_PASSWORD = re.compile(
    r"(\b(?:(?:ssl_?|proxy|tlsCertificateKeyFile)?password\s*=\s*|AWS_SESSION_TOKEN(?::|%3A)))"
    r"('(?:\\.|[^'\\])*'|[^\s&]+)",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r"(api|access|secret|private|aes|signing)[_-]?key$|secret$|passw(or)?d$|token$|authorization$|cookie$|credentials?$",
    re.IGNORECASE,
)
_ENV_NAME = re.compile(r"\s*(?:export\s+)?[\w.-]{1,64}\s*=(?=\s*[^=\s])")


def mask_address(text: str) -> str:
    """Hide the password in a URL or a libpq `key=value` string."""
    text = _URL_PASSWORD.sub(lambda found: f"{found[1] or found[3]}{MASK}@", text)
    return _KEYWORD_PASSWORD.sub(rf"\g<1>{MASK}", text)


def is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name == ".envrc" or name.endswith(".env") or name.startswith(".env.")


def mask_env(text: str) -> str:
    """Keep the names and the line count. Comments go too, since old keys are often commented out."""

    def masked(line: str) -> str:
        name = _ENV_NAME.match(line)
        return line if not line.strip() else (name[0] if name else "") + MASK

    return "\n".join(masked(line) for line in text.split("\n"))


def mask_values(value: Any) -> Any:
    """A copy of plain data without values under secret names, secret classes, `.env` contents or URL passwords."""
    if isinstance(value, str):
        return mask_address(value) if "://" in value else value
    if isinstance(value, list | tuple):
        return [mask_values(entry) for entry in _without_env_results(value)]
    if not isinstance(value, Mapping):
        return value
    if str(value.get(CLASS_KEY, "")).endswith((".SecretStr", ".SecretBytes")):
        return {CLASS_KEY: value[CLASS_KEY], "value": MASK}
    on_env_file = is_env_file(str(value.get("file_path", "")))

    def hidden(name: str, entry: Any) -> bool:
        if on_env_file and name in ("content", "old_string", "new_string"):
            return True
        return is_env_file(name) or (isinstance(entry, str | bytes) and bool(_SECRET_NAME.search(name)))

    return {name: MASK if entry and hidden(str(name), entry) else mask_values(entry) for name, entry in value.items()}


def _without_env_results(entries: Sequence[Any]) -> Iterator[Any]:
    """In a list of messages, the result of a call on a `.env` file repeats its contents."""
    calls: list[Any] = []
    for entry in entries:
        wrapped = isinstance(entry, Mapping) and "lc" in entry and isinstance(entry.get("kwargs"), Mapping)
        fields = entry["kwargs"] if wrapped else entry
        if isinstance(fields, Mapping) and isinstance(fields.get("tool_calls"), list):
            calls += (call.get("id") for call in fields["tool_calls"] if _is_on_env_file(call))
        elif isinstance(fields, Mapping) and "tool_call_id" in fields and fields["tool_call_id"] in calls:
            masked = {**fields, "content": MASK}
            entry = {**entry, "kwargs": masked} if wrapped else masked
        yield entry


def _is_on_env_file(call: Any) -> bool:
    arguments = call.get("args") if isinstance(call, Mapping) else None
    return isinstance(arguments, Mapping) and is_env_file(str(arguments.get("file_path", "")))
