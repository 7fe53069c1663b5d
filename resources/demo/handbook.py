"""The demo's long thread: three turns, two subagents, a moved file, one-line JSON, and a last turn tried twice."""

import json

from stage import Call, Stage, delete, edit, read, task, write

_SERVICES = {
    "search": ("queries time out", "Add a replica, then warm its cache"),
    "indexer": ("the queue grows", "Pause the imports, and drain the queue"),
    "gateway": ("requests fail with 502", "Roll back the last release"),
    "embedder": ("batches are rejected", "Halve the batch size"),
    "postgres": ("the replica lags", "End the longest query on the replica"),
    "cache": ("the hit rate falls", "Check for a changed key prefix"),
    "scheduler": ("jobs start late", "Release the stale lock"),
    "billing": ("invoices are missing", "Run the export again for that day"),
}
_STAGES = {
    "Acknowledge": ("Answer the page within five minutes", "Open a channel for the incident", "Name one lead"),
    "Assess": ("Find out which customers are affected", "Look at the last three releases", "Choose a severity"),
    "Mitigate": ("Prefer a rollback to a fix", "Change one thing at a time", "Write down each command"),
    "Inform": ("Update the status page", "Tell support what to say", "Report every half hour"),
    "Review": ("Write the timeline the same day", "Blame no one", "Give each action an owner"),
}
_GUIDE = "# Handling an incident\n" + "".join(
    f"\n## {stage}\n\n" + "".join(f"* {rule}\n" for rule in rules) for stage, rules in _STAGES.items()
)


def play_handbook_thread(stage: Stage) -> None:
    stage.new_thread("u_1841", days=3, hours=20)
    _draft(stage)
    reviewed = _review(stage)
    _page(stage, reviewed, "Page on every alert", 1, "Every alert now pages at once.")
    _page(stage, reviewed, "Page only after ten minutes", 10, "An alert now pages once it has lasted ten minutes.")


def _draft(stage: Stage) -> None:
    stage.ask(
        "Write an on-call handbook",
        write("/drafts/incidents.md", _GUIDE),
        write("/alerts.json", _alerts(5)),
        task(
            "researcher",
            "Write a runbook for each service.",
            *_in_fours([write(f"/runbooks/{name}.md", _runbook(name)) for name in _SERVICES]),
            write("/workspace/handbook/services.txt", "".join(f"{name}\n" for name in _SERVICES)),
            "There are eight runbooks in /runbooks/.",
        ),
        write("/memories/on-call.md", "# On call\n\n* Handbook: drafted\n* Alerts page after 5 min\n"),
        "The guide, the alerts and eight runbooks are drafted.",
    )


def _review(stage: Stage) -> str:
    return stage.ask(
        "Review it, and move the guide out of drafts",
        task(
            "editor",
            "Give each runbook an owner, and say when to escalate.",
            *_each_runbook("Owner: nobody yet", "Owner: the {name} team"),
            *_each_runbook("Escalate if unsure.", "Escalate after twenty minutes."),
            "Each runbook has an owner and a time limit.",
        ),
        read("/drafts/incidents.md"),
        write("/handbook/incidents.md", _GUIDE.replace("every half hour", "every twenty minutes")),
        delete("/drafts/incidents.md"),
        edit("/memories/on-call.md", "drafted", "reviewed"),
        "The guide is now /handbook/incidents.md.",
        approve=True,
    )


def _page(stage: Stage, at: str, prompt: str, minutes: int, answer: str) -> None:
    stage.ask(
        prompt,
        edit("/alerts.json", _alerts(5), _alerts(minutes)),
        *_each_runbook("Pages after 5 min", f"Pages after {minutes} min"),
        *([edit("/memories/on-call.md", "5 min", "10 min")] if minutes == 10 else []),
        *([write("/workspace/handbook/alerts.json", _alerts(minutes))] if minutes == 10 else []),
        answer,
        at=at,
    )


def _runbook(name: str) -> str:
    symptom, remedy = _SERVICES[name]
    return f"# {name}\n\nOwner: nobody yet\nPages after 5 min\n\n## If {symptom}\n\n{remedy}.\nEscalate if unsure.\n"


def _alerts(minutes: int) -> str:
    rules = {name: {"when": symptom, "severity": "page"} for name, (symptom, _) in _SERVICES.items()}
    return json.dumps({"page_after_minutes": minutes, "rules": rules})


def _each_runbook(old: str, new: str) -> list[list[Call]]:
    return _in_fours([edit(f"/runbooks/{name}.md", old, new.format(name=name)) for name in _SERVICES])


def _in_fours(calls: list[Call]) -> list[list[Call]]:
    return [calls[start : start + 4] for start in range(0, len(calls), 4)]
