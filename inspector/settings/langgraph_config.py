"""A project's langgraph.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.settings.text_files import read_text_file

CONFIG_NAME = "langgraph.json"


@dataclass(frozen=True, slots=True)
class LangGraphConfig:
    """`graphs` maps a name to its `FILE:NAME`. Paths are as written, so relative to the file's folder."""

    graphs: Mapping[str, str] = field(default_factory=dict)
    env_file: str | None = None
    local_dependencies: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    """`env` is either a file's name, or these."""


def read_config(path: Path) -> LangGraphConfig:
    try:
        config = json.loads(read_text_file(path))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise BadInputError(tr("Line {0} of {1} is not valid JSON; correct it.").format(line, path)) from None
    if not isinstance(config, dict):
        return LangGraphConfig()
    graphs, env, listed = (config.get(name) for name in ("graphs", "env", "dependencies"))
    entries = graphs.items() if isinstance(graphs, dict) else ()
    targets = {name: entry.get("path") if isinstance(entry, dict) else entry for name, entry in entries}
    return LangGraphConfig(
        {name: target for name, target in targets.items() if isinstance(target, str)},
        env if isinstance(env, str) else None,
        tuple(it for it in listed if str(it).startswith(".")) if isinstance(listed, list) else (),
        {name: str(value) for name, value in env.items() if value is not None} if isinstance(env, dict) else {},
    )
