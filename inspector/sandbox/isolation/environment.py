"""The agent's clean environment, and the keys in it that must never be shown."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.request import RunRequest
from inspector.model.secrets import MASK, mask_address
from inspector.model.writes import Version
from inspector.settings.langgraph_config import CONFIG_NAME
from inspector.settings.text_files import read_env
from inspector.system.environment import system_variables

# Many clients refuse to be made without a key, though a script never uses them.
_PLACEHOLDER = "not-a-real-key"
_USUAL_KEYS = ("OPENAI", "ANTHROPIC", "GOOGLE", "TAVILY", "GROQ", "MISTRAL", "DEEPSEEK", "XAI", "OPENROUTER")
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH", re.IGNORECASE)
_OFFERED = re.compile(r"(API_KEY|AUTH_TOKEN|API_TOKEN|BASE_URL|API_BASE|API_URL|_ENDPOINT)$")
_BAD_KEY = re.compile(r"AuthenticationError|Unauthorized|API_KEY_INVALID|code: 401")
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Environment:
    variables: Mapping[str, str] = field(repr=False)
    secrets: tuple[bytes, ...] = field(repr=False)

    def masked(self, data: bytes) -> bytes:
        for secret in self.secrets:
            data = data.replace(secret, MASK.encode())
        return data

    def masked_version(self, version: Version) -> Version:
        return replace(version, data=self.masked(version.data)) if version.data else version

    def masked_so_far(self, text: str) -> tuple[str, str]:
        """For text that comes in pieces: what can be shown, and an ending that may yet turn out to start a key."""
        keys = list(map(os.fsdecode, self.secrets))
        for key in keys:
            text = text.replace(key, MASK)
        held = max((size for key in keys for size in range(1, len(key)) if text.endswith(key[:size])), default=0)
        return text[: len(text) - held], text[len(text) - held :]


def withheld_key(environment: Environment, error: str) -> str | None:
    """The variable that holds a placeholder where a client, named in a traceback, was refused for its key."""
    if not _BAD_KEY.search(error):
        return None
    withheld = (name for name, value in environment.variables.items() if value == _PLACEHOLDER)
    last_line = error.strip().rpartition("\n")[2].lower()
    named = {name: name.removesuffix("_API_KEY").lower() for name in withheld}
    return next((name for text in (last_line, error.lower()) for name in named if named[name] in text), None)


def key_variables() -> tuple[str, ...]:
    return tuple(sorted(name for name, value in os.environ.items() if value and _OFFERED.search(name)))


def prepare(request: RunRequest) -> Environment:
    placeholders = dict.fromkeys((f"{name}_API_KEY" for name in _USUAL_KEYS), _PLACEHOLDER)
    allowed: dict[str, str] = {}
    if request.agent and request.agent.env_file:
        with suppress(BadInputError):
            listed = read_env(Path(request.agent.env_file))[0]
            placeholders |= {name: _PLACEHOLDER for name in listed if name.endswith("_API_KEY")}
            allowed |= listed if request.allow_env_files else {}
    for name, value in request.agent.variables if request.agent else ():
        if not name or "=" in name or re.search("[\0\ud800-\udfff]", name + value):
            raise BadInputError(tr("The variable {0!r} in {1} can't be set; correct it.").format(name, CONFIG_NAME))
        allowed[name] = value
    key_variable = request.model.key_variable
    for entry in (*request.environment, *filter(None, [key_variable])):
        name, equals, value = entry.partition("=")
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or "\0" in value:
            raise BadInputError(tr("A variable to allow must be given as NAME or NAME=VALUE; check what was typed."))
        if equals or name in os.environ:
            allowed[name] = value if equals else os.environ[name]
        elif name not in allowed:
            raise BadInputError(tr("The variable {0} is not set; set it, or leave it out.").format(name))
    secret = [
        value
        for name, value in allowed.items()
        if len(value) >= _SHORTEST_SECRET
        and (name == key_variable or _SECRET.search(name) or mask_address(value) != value)
    ]
    spellings = {os.fsencode(it) for value in secret for it in (value, json.dumps(value)[1:-1])}
    untraced = {f"{it}_TRACING{end}": "false" for it in ("LANGSMITH", "LANGCHAIN") for end in ("", "_V2")}
    variables = system_variables() | placeholders | allowed | untraced
    return Environment(variables, tuple(sorted(spellings, key=len, reverse=True)))
