"""The guest's life: limits, hooks, self-test, the agent, then the host's commands."""

import os

from . import remedies
from .channel import host
from .failures import describe, is_own
from .language import phrases, tr
from .limits import set_limit


def main() -> None:
    host.open()
    start = host.commands.get()
    phrases.update(start["phrases"])
    failure = tr("The sandbox's hooks don't fit these library releases, so the run was refused ({0}).")
    try:
        set_limit(start["memory_mb"])
        from .driver import Driver
        from .hooks import install

        driver = Driver(start, install(start))
        failure = tr("The agent failed to load ({0}).")
        remedies.watch(lambda file: is_own(file, start))
        driver.load()
    except BaseException as error:
        host.send("fatal", **describe(error, failure, start))
        os._exit(1)
    while True:
        command = host.commands.get()
        try:
            driver.run_command(command)
        except BaseException as error:
            host.send(
                "crashed", **describe(error, tr("The agent failed ({0})."), start), messages=driver.conversation()
            )
