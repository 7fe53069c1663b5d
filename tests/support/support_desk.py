"""A small real project with three users, whom only the run's context knows."""

from deepagents.backends.utils import create_file_data

from tests.owners.people import MEMORY, People, save, saving_to
from tests.support.agents import Context, config, edit, write
from tests.support.reading import execute

SECRET = "ghp_" + "made1Up2" * 5


def support_desk(storage):
    """Ann and Bob each have a thread. Cy has only an imported fact, and Ann one that is old and has expired."""
    desk = People(storage, "users.{user_id}.files", [saving_to("users.{user_id}.facts")], ann="Ann.", bob="Bob.")
    storage.store.put(("team",), "/RULES.md", create_file_data("Be kind."))
    storage.store.put(("users", "ann", "facts"), "old", {"fact": "Used to live in Oslo"}, ttl=60)
    storage.store.put(("users", "cy", "facts"), "imported", {"fact": "Came from the CRM"})
    long_ago = "'2020-01-02 12:00:00'"
    times = f"created_at = {long_ago}, updated_at = {long_ago}, expires_at = {long_ago}"
    execute(storage.store_source, f"UPDATE store SET {times} WHERE key = 'old'")
    for user, prompt, steps in (
        ("ann", "I drink <b>green</b> tea", [save("Drinks green tea daily"), write("/draft.md", f"Token {SECRET}")]),
        (
            "bob",
            "Call me Robert",
            [edit(MEMORY, "Bob.", "Bob.\nGoes by Robert."), edit(MEMORY, "absent", "Never saved")],
        ),
    ):
        turn(desk, user, prompt, *steps)
    return desk


def turn(desk, user, prompt, *steps):
    desk.agent.model.teach(prompt, steps)
    desk.agent.graph.invoke({"messages": [("user", prompt)]}, config(f"{user}-1"), context=Context(user))
