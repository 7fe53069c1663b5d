"""Rules such as "`users.*.episodic` after 7 days", and the ages in them."""

import re
from dataclasses import dataclass
from datetime import timedelta

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Namespace, dotted, parse_namespace

ANY_LABEL = "*"

_SECONDS = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1}
_AGE = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?) *([wdhms])")
_LONGEST = timedelta(days=365_000)


@dataclass(frozen=True, slots=True)
class CleanupRule:
    """Takes items in or below `pattern` that were not updated for `age`. `*` stands for any one label.

    `str(rule)` is its stored form, `users.*.episodic=7d`, and `parse_rule` reads that back.
    """

    pattern: Namespace
    age: timedelta

    def covers(self, namespace: Namespace) -> bool:
        return len(namespace) >= len(self.pattern) and all(
            wanted in (ANY_LABEL, label) for wanted, label in zip(self.pattern, namespace, strict=False)
        )

    def __str__(self) -> str:
        return f"{dotted(self.pattern)}={age_text(self.age)}"


def parse_rule(text: str) -> CleanupRule:
    pattern, equals, age = text.rpartition("=")
    if not equals or not pattern.strip():
        raise BadInputError(
            tr("The rule {0!r} needs a namespace and an age; type it like users.*.episodic=7d.").format(text)
        )
    labels = parse_namespace(pattern.strip())
    if any(ANY_LABEL in label and label != ANY_LABEL for label in labels):
        raise BadInputError(
            tr("In the rule {0!r}, * must stand for a whole label; type it like users.*.episodic=7d.").format(text)
        )
    return CleanupRule(labels, parse_age(age))


def parse_age(text: str) -> timedelta:
    found = _AGE.fullmatch(text.strip())
    if not found:
        raise BadInputError(tr("{0!r} is not an age; give a number and one of s, m, h, d or w, like 7d.").format(text))
    seconds = round(float(found[1]) * _SECONDS[found[2]])
    if seconds > _LONGEST.total_seconds():
        raise BadInputError(tr("The age {0!r} is over a thousand years; give a shorter one.").format(text))
    return timedelta(seconds=seconds)


def age_text(age: timedelta) -> str:
    """The shortest exact spelling in days, hours, minutes or seconds."""
    seconds = round(age.total_seconds())
    unit = next(unit for unit in "dhms" if seconds % _SECONDS[unit] == 0)
    return f"{seconds // _SECONDS[unit]}{unit}"
