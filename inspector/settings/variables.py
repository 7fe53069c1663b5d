"""Sources and keys that a connection takes from the environment, or from its `.env` file."""

import os
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.settings.addresses import VARIABLE, Location, locate
from inspector.settings.langgraph_config import CONFIG_NAME, read_config
from inspector.settings.text_files import read_env


def read_variables(file: Path) -> tuple[dict[str, str], list[str]]:
    """The values of a `.env` file, and its problems. A langgraph.json lays its `env` over the `.env` beside it."""
    if file.name != CONFIG_NAME:
        return read_env(file)
    beside = file.with_name(".env")
    values, problems = read_env(beside) if beside.is_file() else ({}, [])
    return values | dict(read_config(file).variables), problems


class Variables:
    """The file wins over the environment, as in `langgraph dev`: its address is the one that the user was shown."""

    def __init__(self, env_file: str | None) -> None:
        self._file = Path(env_file) if env_file else None

    @cached_property
    def _read(self) -> tuple[dict[str, str], list[str]]:
        return read_variables(self._file) if self._file and self._file.exists() else ({}, [])

    def get(self, name: str) -> str | None:
        return self._read[0].get(name) or os.environ.get(name) or None

    def need(self, name: str) -> str:
        if value := self.get(name):
            return value
        if self._read[1]:
            raise BadInputError(tr("{0} is not set. {1}").format(name, self._read[1][0]))
        if self._file:
            raise BadInputError(
                tr("The variable {0} is not set; set it in {1} or in the environment.").format(name, self._file)
            )
        raise BadInputError(tr("The variable {0} is not set; set it in the environment.").format(name))

    def locate(self, source: str) -> Location:
        location = locate(source)
        if location.kind == "variable":
            location = self._follow(location.text)
        if not VARIABLE.search(location.text) or (location.is_local and os.path.lexists(location.text)):
            return location
        if location.is_local:
            return locate(VARIABLE.sub(lambda found: self.need(found[1]), source))
        if "://" in location.text:
            return locate(VARIABLE.sub(lambda found: quote(self.need(found[1]), safe=""), location.text))
        # A backslash protects any character in a `key=value` string, inside quotes or not.
        return locate(VARIABLE.sub(lambda found: "".join(map(_escaped, self.need(found[1]))), location.text))

    def _follow(self, name: str) -> Location:
        base = self._file.parent if self._file and name in self._read[0] else None
        location = locate(self.need(name), base)
        if location.kind == "variable" or (location.is_local and not os.path.lexists(location.text)):
            # The value may be a secret of some other kind, so it isn't shown.
            raise BadInputError(
                tr("{0} holds neither a database URL nor the path of an existing file; check it.").format(name)
            )
        return location


def _escaped(character: str) -> str:
    return character if character.isalnum() else "\\" + character
