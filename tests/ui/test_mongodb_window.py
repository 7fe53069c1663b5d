"""MongoDB in the window: the Open dialog, the password, and Follow."""

from urllib.parse import urlsplit

from tests.support.agents import Agent, open_storage, write
from tests.ui.test_connect import drop, opened, pick, says, stored_text


def test_a_pasted_url_opens_with_a_chosen_database_and_is_followed(
    window, mongodb_server, mongodb_url, tmp_path, inspector_home
):
    name = urlsplit(mongodb_url).path[1:]
    with open_storage("mongodb", tmp_path, mongodb_url) as storage:
        agent = Agent(storage)
        agent.run(write("/a.md", "a"), write("/memories/m.md", "m"))
        drop(window, text=f"MONGODB_URI={mongodb_url.replace(name, 'app')}\n")
        says(window, "Not tested yet")
        assert mongodb_server.password not in window.find("Source").text()
        window.click("Test")
        says(window, "Choose a schema")
        pick(window, "Schema", name)
        window.click("Open")
        assert opened(window).checkpoints.startswith(name)
        assert mongodb_server.password not in stored_text(inspector_home) + window.text()

        window.click("Follow")
        agent.run(write("/live.md", "x"), write("/memories/live.md", "x"))
        for pane in ("State", "Store"):
            window.until(lambda pane=pane: any("live.md" in row for row in window.rows(pane)))
