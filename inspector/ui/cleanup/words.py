"""Words for what clean-up takes and does, in the user's language."""

from PySide6.QtCore import QCoreApplication

from inspector.model.cleanup import Change, Noun, SkipReason
from inspector.ui.words import counted


def amount(count: int, noun: Noun) -> str:
    if noun == "thread":
        one, many = (
            QCoreApplication.translate("cleanup", "{0} thread"),
            QCoreApplication.translate("cleanup", "{0} threads"),
        )
    elif noun == "item":
        one, many = (
            QCoreApplication.translate("cleanup", "{0} item"),
            QCoreApplication.translate("cleanup", "{0} items"),
        )
    elif noun == "item or thread":
        one = QCoreApplication.translate("cleanup", "{0} item or thread")
        many = QCoreApplication.translate("cleanup", "{0} items and threads")
    else:
        one = QCoreApplication.translate("cleanup", "{0} orphaned embedding")
        many = QCoreApplication.translate("cleanup", "{0} orphaned embeddings")
    return counted(count, one, many)


def skip_reason(reason: SkipReason) -> str:
    return {
        "changed": QCoreApplication.translate("cleanup", "Skipped: renewed or rewritten since the preview"),
        "gone": QCoreApplication.translate("cleanup", "Skipped: already deleted by something else"),
        "misnamed": QCoreApplication.translate("cleanup", "Skipped: its stored name is not UTF-8 text"),
        "newer": QCoreApplication.translate("cleanup", "Skipped: written or deleted since the change"),
        "in place": QCoreApplication.translate("cleanup", "Skipped: already as it was before the change"),
        "expired": QCoreApplication.translate("cleanup", "Skipped: expired since the change; undo again and renew it"),
        "only copy": QCoreApplication.translate("cleanup", "Skipped: its original is not back, so this copy stays"),
    }[reason]


def change_title(change: Change) -> str:
    title = {
        "delete": QCoreApplication.translate("cleanup", "Deleted {0}"),
        "erase": QCoreApplication.translate("cleanup", "Erased {0}"),
        "add": QCoreApplication.translate("cleanup", "Added {0}"),
        "edit": QCoreApplication.translate("cleanup", "Edited {0}"),
        "ttl": QCoreApplication.translate("cleanup", "Changed the TTL of {0}"),
        "embed": QCoreApplication.translate("cleanup", "Embedded {0}"),
        "compact": QCoreApplication.translate("cleanup", "Compacted {0}"),
        "copy": QCoreApplication.translate("cleanup", "Copied {0}"),
        "move": QCoreApplication.translate("cleanup", "Moved {0}"),
        "move out": QCoreApplication.translate("cleanup", "Moved out {0}"),
    }[change.action].format(amount(change.count + change.unsure, change.noun))
    return QCoreApplication.translate("cleanup", "{0} at most (interrupted)").format(title) if change.unsure else title


def change_state(change: Change) -> str:
    """Why it can't be undone, or else empty."""
    if change.action == "erase":
        return QCoreApplication.translate("cleanup", "No undo")
    if change.undone == "yes":
        return QCoreApplication.translate("cleanup", "Undone")
    return "" if change.here else QCoreApplication.translate("cleanup", "Other database")
