"""The spans of time by which expiring items are counted."""

from datetime import timedelta

HORIZONS = {
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
    "1 year": timedelta(days=365),
}
SOON = "7 days"
BUCKETS = len(HORIZONS) + 3  # expired, each horizon, later, no TTL
