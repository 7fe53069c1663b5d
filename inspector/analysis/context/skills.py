"""Skills as deepagents reads them: from a `SKILL.md`, and from a thread's state."""

import posixpath
import re
from typing import Literal, NamedTuple

SKILLS_CHANNEL = "skills_metadata"
SKILL_FILE = "SKILL.md"

SkillFault = Literal["too large", "encoding", "mark", "no front matter", "yaml", "no name", "no description"]

_FRONT_MATTER = re.compile(r"---\s*\n(.*?)\n---\s*\n", re.DOTALL)
_LARGEST_FILE = 10 * 1024 * 1024
_LONGEST_DESCRIPTION = 1024


class Skill(NamedTuple):
    """What the model is told of a skill, beside its path."""

    name: str
    description: str

    def __str__(self) -> str:
        return f"name: {self.name}\ndescription: {self.description}\n"


def read_skill(data: bytes) -> Skill | SkillFault:
    """The skill in a `SKILL.md`, or why the library skips that file."""
    import yaml  # Reading a thread needs the rest of this module, and not this.

    try:
        text = data.decode()
    except UnicodeDecodeError:
        return "encoding"
    if len(text) > _LARGEST_FILE:
        return "too large"
    if not (found := _FRONT_MATTER.match(text)):
        return "mark" if text.startswith("\ufeff") else "no front matter"
    try:
        fields = yaml.safe_load(found[1])
    except (yaml.YAMLError, ValueError, RecursionError):
        return "yaml"
    if not isinstance(fields, dict):
        return "yaml"
    name, description = (_as_text(fields.get(key, "")) for key in Skill._fields)
    if not name or not description:
        return "no description" if name else "no name"
    return Skill(name, description[:_LONGEST_DESCRIPTION])


def loaded_skills(value: object) -> dict[str, Skill]:
    """From a value of `SKILLS_CHANNEL`, by the path of each `SKILL.md`."""
    entries = (it for it in value if isinstance(it, dict)) if isinstance(value, list) else ()
    return {
        it["path"]: Skill(str(it.get("name", "")), str(it.get("description", "")))
        for it in entries
        if isinstance(it.get("path"), str)
    }


def source_folder(path: str) -> str:
    """The folder that `skills=` must name, for the library to find the `SKILL.md` at this path."""
    return posixpath.dirname(posixpath.dirname(path)).rstrip("/") + "/"


def _as_text(value: object) -> str:
    """The library takes `str` of any value. YAML's aliases can make that of a nested one endless."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return "…" if any(isinstance(it, dict | list | tuple) for it in inner) else str(value).strip()
