"""Old names, until their callers have moved."""

from inspector.model.users import RunValues, belongs_to_another, names_in, user_of

__all__ = ["RunValues", "belongs_to_another", "names_in", "user_of"]
