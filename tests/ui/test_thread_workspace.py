"""The Workspace pane offers the folder in which the chosen thread ran."""

import shutil

from tests.sources.test_deepagents_code import run_in
from tests.support.systems import posix_only


@posix_only("real paths that the file tools accept")
def test_one_click_opens_the_threads_folder(window, sqlite_storage, tmp_path):
    for name in ("shop", "blog"):
        run_in(sqlite_storage, tmp_path / name, name)
    shutil.rmtree(tmp_path / "blog")
    window.open(sqlite_storage.checkpoints_source)

    window.until(lambda: f"This thread ran in\n{tmp_path / 'blog'}" in window.text())
    window.click("Add folder")
    window.until(lambda: "There is no folder" in window.text())

    window.pick("Threads", "Plan shop")
    window.until(lambda: f"This thread ran in\n{tmp_path / 'shop'}" in window.text())
    assert window.state.opened.value.workspaces == ()
    window.click("Add folder")
    window.until(lambda: window.state.opened.value.workspaces == (str(tmp_path / "shop"),))
    window.until(lambda: any("plan.md" in row for row in window.rows_if_shown("Disk")))
    assert window.state.thread_id.value == "shop"
    assert "This thread ran in" not in window.text()
