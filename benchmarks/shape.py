"""What the benchmark's data holds, for the jobs that look things up in it."""

THREADS = 2_000  # at scale 1, beside the long one
NAMESPACES = 10_000
ITEMS_PER_NAMESPACE = 10

LONG_THREAD = "long"
LONG_FILES = 200
LONG_TURNS = 25
CALLS_PER_LONG_TURN = 18

# In two Store items, one file of the long thread and one file on disk.
NEEDLE = "heron-needle-4410"

# The one memory that a thread wrote: the oldest thread, so that a search from the newest finds it last.
REMEMBERED = (("users", "user-00000", "memories"), "/preferences.md")

# From scale 10, this namespace holds a tenth of all items.
CROWDED = ("shared", "articles")
CROWDED_ITEMS = 10_000
CROWDED_FROM_SCALE = 10

# Real shapes, at scale 1.
SUBAGENTS = 300
USERS = 20_000
DISTANT_USERS = 300
TEAM_EDITS = 3_000
EDITS_PER_THREAD = 10
HUGE_BYTES = 600_000_000
TEAM, MEMORY_KEY = ("team",), "/AGENTS.md"
