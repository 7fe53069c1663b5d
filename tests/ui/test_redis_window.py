from tests.support.agents import Agent, write
from tests.support.redis import redis_database


def test_redis_is_browsed_followed_and_examined(window, tmp_path):
    with redis_database() as redis:
        agent = Agent(redis.storage(tmp_path))
        agent.run(write("/plan.md", "one"), write("/memories/prefs.md", "dark"), prompt="Make a plan")
        window.open(redis.url)
        window.pick("Threads", "Make a plan")
        window.click("Follow")
        agent.run(write("/later.md", "two"))
        window.until(lambda: "later.md" in str(window.rows("State")))

        step = redis.writes("files")[0].split(":")[3]
        redis.client.json().set(f"checkpoint:t:__empty__:{step}", "$.has_writes", False)
        window.press("Ctrl+3")
        window.pick("Findings", "has_writes")
        assert "JSON.SET" in window.text()
