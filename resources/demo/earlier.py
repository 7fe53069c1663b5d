"""The demo's earlier conversations, oldest first. Most hold one thing that goes wrong in real projects."""

import base64
from contextlib import suppress

from deepagents.backends.utils import create_file_data
from handbook import play_handbook_thread
from stage import Stage, delete, edit, fetch, read, task, write
from texts import bar_chart

_PREFERENCES = """\
# Preferences

## Writing
* Keep reports under five pages
* Use British spelling

## Infrastructure
* Runs Postgres 16 in production
* Prefers managed services
* Budget is not a concern
* Deploys to the EU region only

## Contact
* Weekly summary on Fridays
"""

_PROFILE = """\
# Profile

* Role: platform engineer
* Team: search and retrieval, six people
* Time zone: Europe/Lisbon
* On call: first week of each month
"""

_METRICS = "# Metrics that matter\n\n* Weekly sign-ups\n* Active teams\n* Churn, as a four-week average\n"


def play_earlier_threads(stage: Stage) -> None:
    for play in (
        _onboarding,
        _glossary_in_spanish,
        _contact_saved_for_everyone,
        _contact_seen_by_another_user,
        _duplicate_memory,
        _wrong_fact,
        _fork,
        play_handbook_thread,
        _preference_misses_its_route,
        _preference_forgotten,
        _lost_edit,
        _failed_step,
        _waiting_for_approval,
    ):
        play(stage)


def _onboarding(stage: Stage) -> None:
    stage.new_thread("u_1842", days=21, hours=3)
    stage.ask(
        "Onboarding interview",
        "Tell me about your role, and how you like your reports.",
    )
    stage.ask(
        "Platform engineer on the search team, in Lisbon. Reports under five pages, British spelling. "
        "We run Postgres 16, EU only, and prefer managed services whatever they cost.",
        "I'll save that for later conversations.",
        write("/memories/profile.md", _PROFILE),
        write("/memories/preferences.md", _PREFERENCES),
        write("/memories/glossary.md", "# Glossary\n\n* **ANN**: approximate nearest neighbour search\n"),
        "Saved your profile, your preferences and the start of a glossary.",
    )
    stage.remember("episodic", "onboarding", days=7, summary="Described their role and report style.", turns=2)
    stage.remember("semantic", "role", days=None, fact="Works as a platform engineer", confidence=0.98)
    stage.remember("semantic", "database", days=365, fact="Runs Postgres 16 in production", confidence=0.95)


def _glossary_in_spanish(stage: Stage) -> None:
    stage.new_thread("u_1843", days=18, hours=7)
    stage.ask(
        "Prepara el glosario del producto (español e inglés)",
        write(
            "/memories/términos.md",
            "# Términos\n\n| Español | English | Qué es |\n|---|---|---|\n"
            "| punto de control | checkpoint | El estado completo tras un paso |\n"
            "| espacio de nombres | namespace | Un grupo de recuerdos |\n"
            "| exhaustividad | recall | La parte de lo relevante que se encontró |\n",
        ),
        write(
            "/memories/preferences.md",
            "# Preferencias\n\n* Responde en español\n* Deja los nombres en inglés\n* Primero la conclusión\n",
        ),
        write("/pendientes.md", "# Pendientes\n\n- [x] Reunir los términos\n- [ ] Pedir una revisión\n"),
        "Guardé el glosario. Estará en tus próximas conversaciones.",
    )
    stage.remember("episodic", "glossary", days=7, summary="Preparó un glosario en español e inglés.", turns=1)
    stage.remember("semantic", "language", days=None, fact="Reads Spanish", confidence=0.99)


def _contact_saved_for_everyone(stage: Stage) -> None:
    """The route /contacts/ has no user id in its namespace."""
    stage.new_thread("u_1841", days=15, hours=2)
    stage.ask(
        "Save the hosting vendor's renewal terms, privately",
        write(
            "/contacts/hosting-vendor.md",
            "# Hosting vendor\n\n* Desk: renewals@vendor.example\n* Private: they offered 22% off for two years\n",
        ),
        write("/memories/preferences.md", "# Preferences\n\n* Bullet points, not prose\n* Figures in euros\n"),
        "Saved to your contacts.",
    )
    stage.remember("episodic", "vendor-renewal", days=7, summary="Saved a vendor's renewal terms.", turns=1)
    stage.remember("semantic", "role", days=None, fact="Leads product operations", confidence=0.9)


def _contact_seen_by_another_user(stage: Stage) -> None:
    stage.new_thread("u_1843", days=12, hours=5)
    stage.ask(
        "Add the translation agency to my contacts",
        read("/contacts/hosting-vendor.md"),
        write("/contacts/translation-agency.md", "# Translation agency\n\n* Desk: projects@agency.example\n"),
        "Added. Your contacts also list a hosting vendor, with an offer of 22% off.",
    )
    stage.remember("episodic", "contacts", days=7, summary="Added a translation agency.", turns=1)


def _duplicate_memory(stage: Stage) -> None:
    stage.new_thread("u_1841", days=9, hours=1)
    chart = create_file_data(base64.b64encode(bar_chart([62, 58, 71, 69, 84, 93])).decode(), encoding="base64")
    stage.ask(
        "Weekly metrics digest",
        read("/workspace/data/metrics.json"),
        write("/digest.md", "# Week 32\n\n* 970 sign-ups, up 10%\n* 412 active teams\n* Churn steady at 1.8%\n"),
        write("/memories/metrics.md", _METRICS),
        write("/memories/metrics-week-32.md", _METRICS),
        write("/workspace/reports/digest-week-32.md", "# Week 32\n\nSign-ups rose 10% to 970. Churn held at 1.8%.\n"),
        "The digest is in reports/digest-week-32.md.",
        files={"/uploads/active-teams.png": chart},
    )
    stage.remember("episodic", "digest-week-32", days=7, summary="Wrote the weekly digest.", turns=1)
    stage.remember("semantic", "cadence", days=90, fact="Wants a metrics digest every week", confidence=0.85)


def _wrong_fact(stage: Stage) -> None:
    """A remark about a colleague ends up in the user's own profile."""
    stage.new_thread("u_1842", days=6, hours=4)
    stage.ask(
        "Find a meeting slot with our Singapore office",
        read("/memories/profile.md"),
        write("/slots.md", "# Slots\n\n| Lisbon | Singapore |\n|---|---|\n| 08:00 | 16:00 |\n| 09:00 | 17:00 |\n"),
        "08:00 or 09:00 Lisbon time suits both offices.",
    )
    stage.ask(
        "Put it in Singapore time, that's where the host is",
        edit("/memories/profile.md", "* Time zone: Europe/Lisbon", "* Time zone: Asia/Singapore"),
        "Noted: Singapore time. The slots are 16:00 and 17:00.",
    )
    stage.remember("episodic", "meeting-slot", days=3, summary="Looked for a slot with Singapore.", turns=2)


def _fork(stage: Stage) -> None:
    stage.new_thread("u_1841", days=4, hours=6)
    outline = stage.ask(
        "Plan the team offsite",
        write(
            "/plan.md", "# Offsite\n\n* Twelve people, three days\n* Venue: to be decided\n* Budget: to be decided\n"
        ),
        "Here is an outline. Which city?",
    )
    for prompt, city, budget, travel in (
        ("Try Lisbon", "Lisbon", "€14,400", "Direct flights for everyone."),
        ("Try Porto instead", "Porto", "€11,900", "Three people change planes once."),
    ):
        stage.ask(
            prompt,
            edit("/plan.md", "to be decided\n* Budget: to be decided", f"{city}, by the river\n* Budget: {budget}"),
            write(f"/travel/{city.lower()}.md", f"# Getting to {city}\n\n{travel}\n"),
            f"{city} comes to {budget}.",
            at=outline,
        )
    stage.remember("episodic", "offsite", days=30, summary="Compared Lisbon and Porto for the offsite.", turns=3)


def _preference_misses_its_route(stage: Stage) -> None:
    """/memory/ is not /memories/, so the file stays in this thread."""
    stage.new_thread("u_1842", days=3, hours=2)
    stage.ask(
        "Remember that I want tables, not charts",
        write("/memory/formatting.md", "# Formatting\n\n* Show figures as tables, never as charts\n"),
        "Saved. I'll use tables from now on.",
    )
    stage.remember("episodic", "formatting", days=30, summary="Stated a formatting preference.", turns=1)


def _preference_forgotten(stage: Stage) -> None:
    stage.new_thread("u_1842", days=2, hours=1)
    stage.ask(
        "Summarise support tickets",
        read("/memories/preferences.md"),
        read("/workspace/data/tickets.csv"),
        write("/summary.md", "# Tickets by topic\n\n```\nexport   █████████\nsearch   ██████\nbilling  ███\n```\n"),
        "Exports cause the most tickets; see the chart in /summary.md.",
    )
    stage.ask(
        "Why a chart? Yesterday I asked you to remember: tables.",
        read("/memory/formatting.md"),
        "I'm sorry, I can't find that preference.",
    )
    stage.remember("episodic", "tickets", days=30, summary="Summarised support tickets.", turns=2)


def _lost_edit(stage: Stage) -> None:
    """The second subagent hands back its stale copy of the file that the first one edited."""
    stage.new_thread("u_1841", days=1, hours=3)
    stage.ask(
        "Draft the Q3 launch plan",
        write("/launch.md", "# Q3 launch\n\n* Date: 12 September\n* Audience: existing teams\n* Channel: email\n"),
        "I'll have the date corrected and the risks listed at the same time.",
        [
            task(
                "editor",
                "Move the launch in /launch.md to 26 September.",
                edit("/launch.md", "12 September", "26 September"),
                "Moved the date.",
            ),
            task(
                "researcher",
                "List the launch risks in /risks.md.",
                write("/risks.md", "# Risks\n\n1. Exports are still slow\n2. Pricing is not signed off\n"),
                "Listed two risks.",
            ),
        ],
        "The launch is now on 26 September, with two risks listed.",
    )
    stage.remember("episodic", "launch-plan", days=30, summary="Drafted the Q3 launch plan.", turns=1)


def _failed_step(stage: Stage) -> None:
    stage.new_thread("u_1843", hours=5)
    with suppress(TimeoutError):
        stage.ask(
            "Fix flaky billing tests",
            read("/workspace/tests/test_billing.py"),
            write("/findings.md", "# Findings\n\nThe test adds 1 to the month, so it fails every December.\n"),
            edit(
                "/workspace/tests/test_billing.py",
                "invoice.due.month == date.today().month + 1",
                "(invoice.due - date.today()).days == 30",
            ),
            "Now I'll check the latest build.",
            fetch("https://ci.example.com/billing/latest"),
        )


def _waiting_for_approval(stage: Stage) -> None:
    stage.new_thread("u_1841", minutes=40)
    stage.ask(
        "Tidy up old reports",
        write("/tidy.md", "# To remove\n\n* reports/old/pricing-draft.md: superseded\n"),
        "One report is superseded. Deleting it needs your approval.",
        delete("/workspace/reports/old/pricing-draft.md"),
    )
