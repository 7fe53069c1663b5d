"""The demo's newest conversation, which writes to all three places. Its figures are invented."""

from stage import Stage, edit, fetch, read, task, write

_PLAN = """\
# Plan

- [ ] Take notes on each candidate
- [ ] Benchmark them on our own embeddings
- [ ] Write the comparison
"""

_CONFIG = """\
[dataset]
vectors = 2_000_000
dimensions = 768

[search]
queries = 1_000
top_k = 10
engines = ["pgvector", "qdrant", "milvus", "weaviate"]
"""

_SCRIPT = '''\
"""Time nearest-neighbour queries on each engine, and print one CSV row for each."""

import statistics
import time
import tomllib
from pathlib import Path

from engines import connect, load_queries

CONFIG = tomllib.loads(Path(__file__).with_name("config.toml").read_text(encoding="utf-8"))


def measure(name: str) -> list[float]:
    engine = connect(name)
    timings = []
    for query in load_queries(CONFIG["search"]["queries"]):
        started = time.perf_counter()
        engine.search(query, limit=CONFIG["search"]["top_k"])
        timings.append((time.perf_counter() - started) * 1000)
    return timings


for name in CONFIG["search"]["engines"]:
    timings = measure(name)
    print(f"{name},{statistics.mean(timings):.1f}")
'''

_RESULTS = """\
engine,p50_ms,p95_ms,recall,memory_gb
pgvector,11.2,24.8,0.97,7.9
qdrant,6.4,13.1,0.98,6.8
milvus,7.1,17.5,0.98,9.6
weaviate,9.0,21.3,0.96,10.2
"""

_DRAFT = """\
# Vector databases compared

## Background

In this report we will take a look at four different vector databases,
and try to work out which of them might be the best fit for search.

## Results

To follow.

## Recommendation

Use a managed Qdrant cluster: it is the fastest of the four.
"""

_TABLE = """\
| Engine | p95 | Recall | Memory |
|---|---|---|---|
| pgvector | 24.8 ms | 0.97 | 7.9 GB |
| Qdrant | 13.1 ms | 0.98 | 6.8 GB |
| Milvus | 17.5 ms | 0.98 | 9.6 GB |
| Weaviate | 21.3 ms | 0.96 | 10.2 GB |"""

_ADVICE = """\
Use **pgvector** on the Postgres 16 that we already run. It meets the 50 ms
target, and adds no service. Look at Qdrant again beyond ten million vectors."""

_DECISION = """\
{
  "choice": "pgvector",
  "runner_up": "qdrant",
  "target_p95_ms": 50,
  "measured": {"p95_ms": 24.8, "recall": 0.97},
  "revisit_at_vectors": 10000000,
  "self_hosted": true
}
"""


def _note(name: str, runs: str, strength: str, weakness: str) -> str:
    return f"# {name}\n\n## Running it\n\n{runs}\n\n## For\n\n* {strength}\n\n## Against\n\n* {weakness}\n"


def play_latest_thread(stage: Stage) -> None:
    stage.new_thread("u_1842", minutes=7)
    _research(stage)
    _revise(stage)
    stage.remember("episodic", "vector-databases", days=30, summary="Chose pgvector after a benchmark.", turns=2)
    stage.remember("semantic", "vector-search", days=365, fact="Chose pgvector for vector search", confidence=0.92)


def _research(stage: Stage) -> None:
    pgvector = _note("pgvector", "An extension of Postgres.", "Joins and backups come free", "Slow index builds")
    qdrant = _note("Qdrant", "One binary, or a managed cluster.", "Fast filtered search", "A second system to back up")
    milvus = _note("Milvus", "Several services and object storage.", "Scales furthest", "The most to operate")
    weaviate = _note("Weaviate", "One container, with modules.", "Hybrid search built in", "Uses the most memory")
    stage.ask(
        "Compare vector databases",
        "I'll check your preferences, then make a plan.",
        read("/memories/preferences.md"),
        write("/question.txt", "Which vector database suits two million embeddings, with a p95 under 50 ms?\n"),
        write("/plan.md", _PLAN),
        write("/memories/projects.md", "# Projects\n\n## Vector search\n* Status: comparing four databases\n"),
        task(
            "researcher",
            "Take notes on pgvector, Qdrant, Milvus and Weaviate, and set up a benchmark.",
            write("/notes/pgvector.md", pgvector),
            write("/notes/qdrant.md", qdrant),
            write("/workspace/bench/config.toml", _CONFIG),
            write("/notes/milvus.md", milvus),
            write("/notes/weaviate.md", weaviate),
            "The notes are in /notes/, and the benchmark's settings in /workspace/bench/config.toml.",
        ),
        edit(
            "/memories/glossary.md",
            "neighbour search\n",
            "neighbour search\n* **HNSW**: a graph index for ANN\n* **Recall** (exhaustividad): true hits found\n",
        ),
        fetch("https://docs.example.com/vector-engine/changelog"),
        write("/workspace/bench/run.py", _SCRIPT),
        "A mean hides slow queries, so I'll report percentiles.",
        edit(
            "/workspace/bench/run.py",
            '    print(f"{name},{statistics.mean(timings):.1f}")',
            '    cuts = statistics.quantiles(timings, n=100)\n    print(f"{name},{cuts[49]:.1f},{cuts[94]:.1f}")',
        ),
        write("/workspace/bench/results.csv", _RESULTS),
        edit("/plan.md", "[ ] Take notes on each candidate\n- [ ]", "[x] Take notes on each candidate\n- [x]"),
        write("/draft.md", _DRAFT),
        "A first draft is in /draft.md. It recommends managed Qdrant, since you prefer managed services.",
    )


def _revise(stage: Stage) -> None:
    stage.ask(
        "We self-host now, and money is tight. Keep reports to two pages, recommendation first.",
        "I'll update your preferences first.",
        edit("/memories/preferences.md", "* Keep reports under 5 pages", "* Keep reports under two pages"),
        "That text wasn't there. I'll read the file again.",
        read("/memories/preferences.md"),
        edit(
            "/draft.md",
            "Use a managed Qdrant cluster: it is the fastest of the four.",
            _ADVICE,
        ),
        task(
            "researcher",
            "Put the benchmark results into /draft.md.",
            read("/workspace/bench/results.csv"),
            edit("/draft.md", "To follow.", _TABLE),
            "Added the table.",
        ),
        task(
            "editor",
            "Tighten /draft.md, and lead with the recommendation.",
            edit("/draft.md", f"\n## Recommendation\n\n{_ADVICE}\n", ""),
            edit(
                "/draft.md",
                _DRAFT[_DRAFT.index("## Background") : _DRAFT.index("## Results")],
                f"## Recommendation\n\n{_ADVICE}\n\n## Background\n\nWe timed four databases on our own data.\n\n",
            ),
            "It now leads with the recommendation.",
        ),
        write("/decision.json", _DECISION),
        write(
            "/workspace/reports/comparison.md",
            f"# Vector databases compared\n\n## Recommendation\n\n{_ADVICE}\n\n## Results\n\n{_TABLE}\n",
        ),
        edit("/plan.md", "[ ] Write", "[x] Write"),
        edit("/memories/projects.md", "comparing four databases", "chose pgvector\n* Report: reports/comparison.md"),
        edit(
            "/memories/preferences.md",
            "* Keep reports under five pages\n* Use British spelling\n\n## Infrastructure\n"
            "* Runs Postgres 16 in production\n* Prefers managed services\n* Budget is not a concern\n",
            "* Keep reports under two pages\n* Lead with the recommendation\n* Use British spelling\n\n"
            "## Infrastructure\n* Runs Postgres 16 in production\n* Prefers self-hosted services\n",
        ),
        "Use pgvector. The report is in reports/comparison.md, and your preferences are up to date.",
    )
