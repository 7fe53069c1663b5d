"""An agent with skills and a memory file on disk. One skill is skipped, and the memory changes afterwards."""

import random

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend
from stage import ScriptedModel, Stage, read

_HOUSE_STYLE = """\
# House style

- Lead with what changed for the customer.
- Write dates as 14 March.
- Sign off as "The product team".
"""

_FILES = {
    "AGENTS.md": _HOUSE_STYLE,
    "skills/release-notes/SKILL.md": """\
---
name: release-notes
description: Turn a list of merged changes into release notes for customers.
---
Group the changes as New, Improved and Fixed. Give each one line, and leave out internal work.
""",
    # The second colon makes this invalid YAML, so the model is never told of the skill.
    "skills/translate/SKILL.md": """\
---
name: translate
description: Use when: the notes are wanted in French or German.
---
Keep product names in English, and address the reader formally.
""",
}


def play_skills_thread(stage: Stage) -> None:
    stage.clock.go_to(days=29)
    for name, text in _FILES.items():
        (stage.workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (stage.workspace / name).write_bytes(text.encode())
    stage.clock.wait(3_600)
    model = ScriptedModel(replies={}, clock=stage.clock, ids=random.Random(19))
    agent = create_deep_agent(
        model,
        backend=CompositeBackend(
            StateBackend(), {"/workspace/": FilesystemBackend(stage.workspace, virtual_mode=True)}
        ),
        memory=["/workspace/AGENTS.md"],
        skills=["/workspace/skills/"],
        checkpointer=stage.saver,
    )
    config = {"configurable": {"thread_id": "5b1c7e0a-3f52-4d19-9a64-c2e8d07f41b3", "user_id": "u_1842"}}
    prompt = "Write the release notes for the new CSV export, in French too"
    model.teach(
        prompt,
        [
            read("/workspace/skills/release-notes/SKILL.md"),
            "New: export any report as CSV. I have no guidance for French, so that version needs a check.",
        ],
    )
    agent.invoke({"messages": [("user", prompt)]}, config, durability="sync")
    stage.clock.go_to(days=28)
    (stage.workspace / "AGENTS.md").write_bytes(_HOUSE_STYLE.replace("14 March", "2026-03-14").encode())
    stage.clock.wait(60)
