"""The workspace that the demo starts with, and what its tools return. All names and figures are invented."""

import random
import struct
import zlib

_README = """\
# Research workspace

Shared by every conversation with the research assistant.

| Folder | Holds |
|---|---|
| `bench/` | benchmark scripts and their results |
| `data/` | exports that people hand to the assistant |
| `reports/` | finished reports |

Copy `.env` from a teammate before you run anything in `bench/`.
"""

_ENV = """\
# Made-up values for the demo
SEARCH_API_KEY=demo-4f9c2b7e1a8d4c63b05e
BENCH_DATABASE_URL=postgresql://bench:not-a-real-password@db.example.com/bench
LOG_LEVEL=info
"""

_BILLING_TEST = """\
from datetime import date

from billing import invoice_for


def test_invoice_is_due_in_thirty_days():
    invoice = invoice_for("acct_204", issued=date.today())
    assert invoice.due.month == date.today().month + 1
"""


def workspace_files() -> dict[str, str | bytes]:
    return {
        "README.md": _README,
        ".env": _ENV,
        "data/tickets.csv": _tickets(),
        "data/weekly-signups.png": bar_chart([38, 52, 47, 66, 71, 64, 88, 97]),
        "data/metrics.json": '{\n  "week": 32,\n  "signups": 970,\n  "active_teams": 412,\n  "churn": 0.018\n}\n',
        "tests/test_billing.py": _BILLING_TEST,
        "reports/old/pricing-draft.md": "# Pricing (superseded)\n\nThree tiers, billed per seat.\n",
    }


def _tickets() -> str:
    chance = random.Random(7)
    topics = ("export", "billing", "sign-in", "search", "export", "search", "export")
    rows = (
        f"T-{number},{chance.choice(topics)},{chance.choice(('low', 'normal', 'high'))},{chance.randint(1, 72)}\n"
        for number in range(4100, 4220)
    )
    return "ticket,topic,priority,hours_open\n" + "".join(rows)


def changelog() -> str:
    """A page long enough for the agent to move it out of the conversation."""
    chance = random.Random(11)
    verbs = ("Fixed", "Sped up", "Documented", "Reduced memory use of", "Added metrics for")
    things = ("HNSW index builds", "filtered search", "snapshot recovery", "scalar quantisation", "batch upserts")
    cases = ("on large collections", "under concurrent writes", "after a restart", "with sparse payloads")
    return "# Changelog\n" + "".join(
        f"\n## 1.{release // 10}.{release % 10}\n\n"
        + "".join(f"- {chance.choice(verbs)} {chance.choice(things)} {chance.choice(cases)}.\n" for _ in range(12))
        for release in range(140, 0, -1)
    )


def bar_chart(heights: list[int]) -> bytes:
    """A PNG with one bar for each height, out of 100."""
    paper, ink, axis = b"\xfa\xfa\xfc", b"\x4c\x8d\xf6", b"\x8a\x90\x9c"
    width, height = 48 * len(heights) + 16, 240

    def line(level: int) -> bytes:
        if level == 0:
            return paper * 8 + axis * (width - 16) + paper * 8
        return paper * 16 + b"".join((ink if 0 < level <= 2 * bar else paper) * 32 + paper * 16 for bar in heights)

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = b"".join(b"\0" + line(height - 20 - row) for row in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")
