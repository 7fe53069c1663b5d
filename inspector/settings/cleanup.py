"""How long undo files are kept, and the clean-up rules saved for each database."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from inspector.model.cleanup_rule import CleanupRule, parse_rule
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.settings.folders import config_folder
from inspector.settings.saving import save_private

VERSION = 1
KEEP_DAYS = range(1, 3651)


@dataclass(frozen=True, slots=True)
class CleanupSettings:
    """`rules` go by the identity of a Store's table, so they apply however its address is spelled."""

    keep_days: int = 30
    rules: Mapping[str, tuple[CleanupRule, ...]] = field(default_factory=dict)


def load_settings() -> CleanupSettings:
    path = _path()
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise InspectorError(tr("{0} was written by a newer Memory Inspector; upgrade to use it.").format(path))
        rules = {store: tuple(map(parse_rule, texts)) for store, texts in stored["rules"].items()}
        if stored["keep_days"] not in KEEP_DAYS:
            raise ValueError
        return CleanupSettings(stored["keep_days"], rules)
    except (FileNotFoundError, NotADirectoryError):
        return CleanupSettings()
    except OSError as error:
        raise InspectorError(tr("Can't read {0}: {1}; fix its permissions.").format(path, error.strerror)) from error
    except (ValueError, LookupError, TypeError, AttributeError, BadInputError):
        raise InspectorError(tr("{0} is damaged; correct it, or delete it to start afresh.").format(path)) from None


def save_settings(settings: CleanupSettings) -> None:
    if settings.keep_days not in KEEP_DAYS:
        raise BadInputError(
            tr("Undo files can be kept for {0} to {1} days; choose in between.").format(KEEP_DAYS[0], KEEP_DAYS[-1])
        )
    rules = {store: [*map(str, saved)] for store, saved in settings.rules.items() if saved}
    stored = {"version": VERSION, "keep_days": settings.keep_days, "rules": rules}
    save_private(_path(), json.dumps(stored, indent=2).encode() + b"\n")


def _path() -> Path:
    return config_folder() / "cleanup.json"
