"""How long undo files are kept, and the clean-up rules saved for each database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inspector.model.cleanup_rule import CleanupRule, parse_rule
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.settings.documents import load_document, save_document
from inspector.settings.folders import config_folder

VERSION = 1
KEEP_DAYS = range(1, 3651)


@dataclass(frozen=True, slots=True)
class CleanupSettings:
    """`rules` go by the identity of a Store's table, so they apply however its address is spelled."""

    keep_days: int = 30
    rules: Mapping[str, tuple[CleanupRule, ...]] = field(default_factory=dict)


def load_settings() -> CleanupSettings:
    def read(stored: dict[str, Any]) -> CleanupSettings:
        if stored["keep_days"] not in KEEP_DAYS:
            raise ValueError
        rules = {store: tuple(map(parse_rule, texts)) for store, texts in stored["rules"].items()}
        return CleanupSettings(stored["keep_days"], rules)

    return load_document(_path(), VERSION, read, CleanupSettings())


def save_settings(settings: CleanupSettings) -> None:
    if settings.keep_days not in KEEP_DAYS:
        raise BadInputError(
            tr("Undo files can be kept for {0} to {1} days; choose in between.").format(KEEP_DAYS[0], KEEP_DAYS[-1])
        )
    rules = {store: [*map(str, saved)] for store, saved in settings.rules.items() if saved}
    save_document(_path(), VERSION, {"keep_days": settings.keep_days, "rules": rules})


def _path() -> Path:
    return config_folder() / "cleanup.json"
