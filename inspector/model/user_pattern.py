"""A pattern that says which label of a namespace names its user."""

from dataclasses import dataclass

from inspector.model.cleanup_rule import ANY_LABEL
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Namespace, dotted, parse_namespace

USER_LABEL = "{user_id}"


@dataclass(frozen=True, slots=True)
class UserPattern:
    """Where the user's id stands in a namespace, such as `orgs.*.users.{user_id}`. It covers all below it too."""

    labels: Namespace

    def __str__(self) -> str:
        return dotted(self.labels)

    @property
    def position(self) -> int:
        return next(at for at, label in enumerate(self.labels) if USER_LABEL in label)

    def user_in(self, namespace: Namespace) -> str | None:
        """Labels match whole and by case."""
        if len(namespace) < len(self.labels):
            return None
        user = None
        for wanted, label in zip(self.labels, namespace, strict=False):
            head, is_user, tail = wanted.partition(USER_LABEL)
            if is_user and label.startswith(head) and label.endswith(tail) and len(label) > len(head + tail):
                user = label[len(head) : len(label) - len(tail)]
            elif is_user or wanted not in (ANY_LABEL, label):
                return None
        return user


def parse_user_pattern(text: str) -> UserPattern:
    labels = parse_namespace(".".join(label.strip() for label in text.split(".")))
    others = [label.replace(USER_LABEL, "") for label in labels if label != ANY_LABEL]
    if text.count(USER_LABEL) != 1 or any(mark in label for label in others for mark in "*{}"):
        raise BadInputError(
            tr(
                "The user pattern {0!r} must have {1} once, and * only as a whole label; type it like orgs.*.users.{1}."
            ).format(text, USER_LABEL)
        )
    return UserPattern(labels)
