"""Getting connected, by clicking."""

from urllib.parse import urlsplit

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit, QTabWidget

from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.launch import Launch
from inspector.model.routes import parse_route
from inspector.settings.connections import load_connection
from inspector.ui.connect.route_table import RouteEditor
from inspector.ui.startup.lifetime import open_launch
from inspector.ui.theme import theme
from tests.sources.test_server_faults import stand_ins  # noqa: F401
from tests.support.postgres import execute
from tests.support.projects import make_project
from tests.support.window import WindowDriver


def drop(window, *paths, text=None):
    data = QMimeData()
    data.setText(text) if text else data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(300, 300), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(window.main, event)
        assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)
    window.settle()


def says(window, text):
    window.until(lambda: window.dialog() and text in window.text(window.dialog()))


def opened(window):
    window.until(lambda: window.state.opened.value and not window.dialog())
    window.settle()
    return window.state.opened.value


def pick(window, name, text):
    box = window.find(name, QComboBox)
    box.setCurrentText(text)
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


def answer_file_dialog(window, path):
    dialog = window.until(lambda: isinstance(window.dialog(), QFileDialog) and window.dialog())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def stored_text(folder):
    return "".join(path.read_text() for path in folder.rglob("*.json"))


def test_open_test_save_and_reopen_from_the_recent_list(window, corpus, tmp_path):
    case = corpus("composite")
    before = case.fingerprint()
    window.click("Open a database or server…")
    window.until(window.dialog)
    assert not window.find("Open").isEnabled()
    window.find("Source").insert(str(tmp_path / "typo.sqlite"))
    window.click("Open")
    says(window, "There is no file or folder")
    window.find("Source").setText(f' "sqlite:///{case.sources[0]}" ')
    window.click("Add a file…")
    answer_file_dialog(window, case.sources[1])
    says(window, "4 items in 3 namespaces")
    says(window, "3 threads")
    says(window, "No workspace folder")

    tabs = window.find("Settings", QTabWidget)
    tabs.setCurrentIndex(1)
    window.click("Add a route")
    tabs.setCurrentIndex(2)
    window.type("Name", "Staging")
    window.type("Clean-up rules", "users.*.episodic=7d")
    pick(window, "Colour", "Red")
    window.click("Never writable: refuse every clean-up")
    window.click("Save as…")
    answer_file_dialog(window, tmp_path / "team.toml")
    says(window, "Saved")
    saved = load_connection(tmp_path / "team.toml")
    assert (saved.name, saved.colour, saved.never_writable) == ("Staging", "red", True)
    assert (saved.sources, saved.routes) == (tuple(case.sources[:2]), (parse_route("/=state"),))
    assert list(map(str, saved.cleanup_rules)) == ["users.*.episodic=7d"]

    window.click("Open")
    assert (opened(window).checkpoints, opened(window).store) == ("checkpoints.sqlite", "store.sqlite")
    assert window.find("Connection").text().strip() == "Staging"
    window.choose("Close the connection")
    assert window.state.opened.value is None
    (tmp_path / "team.toml").write_text((tmp_path / "team.toml").read_text().replace("Staging", "Renamed"))
    window.pick("Recent connections", "Staging")
    assert opened(window).connection.name == "Renamed"
    assert case.fingerprint() == before


def test_a_password_is_masked_asked_for_and_never_stored(window, corpus, inspector_home):
    url = corpus("pg-shallow").sources[0]
    password = urlsplit(url).password
    execute(url, "CREATE SCHEMA other; CREATE TABLE other.checkpoints (LIKE checkpoints)")
    execute(url, "CREATE TABLE other.checkpoint_blobs (LIKE checkpoint_blobs)")
    drop(window, text=f"DATABASE_URL={url.replace('postgresql', 'postgresql+asyncpg')}\n")
    says(window, "Not tested yet")
    assert password not in window.find("Source").text()
    assert window.find("Password").echoMode() == QLineEdit.EchoMode.Password
    window.click("Test")
    says(window, "Choose a schema")
    pick(window, "Schema", "public")
    window.click("Open")
    assert opened(window).connection.schema == "public"
    assert "public" in stored_text(inspector_home)
    assert password not in stored_text(inspector_home)

    window.choose("Close the connection")
    window.pick("Recent connections", "public")
    says(window, "wants a password")
    window.type("Password", "wrong")
    window.click("Open")
    says(window, "refused the password")
    window.find("Password").setText(password)
    window.click("Remember in the system keyring")
    window.click("Open")
    assert opened(window).checkpoints
    assert "No system keyring is available" in window.text()
    assert password not in stored_text(inspector_home) + window.text()


def test_the_aes_key_is_asked_for(window, corpus, monkeypatch):
    case = corpus("encrypted")
    monkeypatch.delenv("LANGGRAPH_AES_KEY")
    window.open(*case.sources)
    window.until(lambda: window.errors, 10)
    window.click("Enter the key…")
    says(window, "are encrypted")
    window.type("AES key", "0" * 16)
    window.click("Open")
    window.until(lambda: window.dialog().banner.property("tint") == "bad" and window.dialog().banner.isVisible())
    window.find("AES key").setText(case.env["LANGGRAPH_AES_KEY"])
    window.click("Open")
    assert opened(window).connection.aes_key == case.env["LANGGRAPH_AES_KEY"]


def test_dropped_files_fill_empty_places_or_replace_what_is_open(window, corpus):
    checkpoints, store, workspace = corpus("composite").sources
    drop(window, checkpoints)
    assert opened(window).store is None
    drop(window, store)
    assert (opened(window).checkpoints, opened(window).store) == ("checkpoints.sqlite", "store.sqlite")
    drop(window, workspace)
    says(window, "No checkpointer or Store was found")
    window.click("Add as a workspace")
    window.until(lambda: window.state.opened.value.workspaces == (workspace,))
    other = corpus("hitl").sources[0]
    drop(window, other)
    assert opened(window).connection.sources == (other,)


def test_a_project_is_confirmed_first(qt_loop, qtbot, tmp_path, postgres_url):
    folder = make_project(tmp_path / "research", f"DATABASE_URL={postgres_url}\n")
    window = WindowDriver(qt_loop, Launch(Connection(routes=(parse_route("/=state"),)), project=str(folder)))
    try:
        window.run(open_launch(window.shell))
        says(window, "DATABASE_URL in .env")
        assert urlsplit(postgres_url).password not in window.text()
        assert window.state.opened.value is None
        window.click("tests/fixtures/old.sqlite")
        assert not window.find("data/saver.bin").isChecked()
        window.click("data/saver.bin")
        window.click("Open")
        found = opened(window)
        assert (found.checkpoints, found.store) == ("saver.bin", "memories")
        assert found.workspaces == (str(folder / "agent files"),)
        assert found.connection.agent == f"{folder}/src/agent.py:graph"
        assert found.connection.routes == (parse_route("/=state"),)
        assert not (folder / "code-was-run").exists()
    finally:
        window.close()


def test_the_start_page_offers_deepagents_code(qt_loop, qtbot, corpus, tmp_path, monkeypatch):
    home = tmp_path / "deepagents"
    for name in (".state", "coder"):
        (home / name).mkdir(parents=True)
    (home / "coder/AGENTS.md").write_text("Prefers tabs.\n")
    (corpus("hitl").folder / "checkpoints.sqlite").rename(home / ".state/sessions.db")
    monkeypatch.setenv("DEEPAGENTS_HOME", str(home))
    window = WindowDriver(qt_loop)
    try:
        window.settle()
        window.click("Open deepagents-code")
        assert (opened(window).checkpoints, opened(window).workspaces) == ("sessions.db", (str(home / "coder"),))
    finally:
        window.close()


def test_a_launch_that_is_refused_asks_for_the_api_key(qt_loop, qtbot, stand_ins, inspector_home):  # noqa: F811
    server = stand_ins[0]
    server.answer = lambda *_: None if server.keys[-1] == "s3cret" else (401, {}, {})
    window = WindowDriver(qt_loop, Launch(Connection((server.url,))))
    try:
        window.shell.start(open_launch(window.shell), "open")
        says(window, "wants an API key")
        window.type("API key", "s3cret")
        window.click("Open")
        assert opened(window).store == server.url.removeprefix("http://")
        assert server.url in stored_text(inspector_home)
        assert "s3cret" not in stored_text(inspector_home)
        window.choose("Close the connection")
        assert len(window.rows("Recent connections")) == 1
    finally:
        window.close()


def test_an_api_key_does_not_follow_an_edit_to_another_server(window):
    window.choose("Open…")
    form = window.until(window.dialog).form
    form.set_connection(Connection(("http://127.0.0.1:1",), api_key="secret", api_key_env="KEY"))
    assert (form.connection().api_key, form.connection().api_key_env) == ("secret", "KEY")
    window.find("Source").setText("http://127.0.0.1:2")
    assert (form.connection().api_key, form.connection().api_key_env) == (None, None)


@pytest.mark.parametrize("narrow", [False, True])
def test_the_route_table_gives_back_what_it_shows(qtbot, narrow):
    theme.choose("light")
    routes = tuple(map(parse_route, ["/=state", "/m/=store:users.{user_id}", "/w/=disk", "/x/=disk:/a=b"]))
    table = RouteEditor(routes, narrow=narrow)
    qtbot.addWidget(table)
    assert table.routes() == routes
    with qtbot.waitSignal(table.changed):
        table.rows[1].place.setCurrentIndex(2)
    assert table.routes()[1] == parse_route("/m/=disk")
    table.rows[1].place.setCurrentIndex(1)
    assert table.routes() == routes
    table.rows[1].prefix.setText("/w/")
    with pytest.raises(BadInputError, match="Two routes have the prefix /w/"):
        table.routes()


def test_a_search_path_that_leads_nowhere_offers_the_only_schema(window, corpus):
    drop(window, text=corpus("pg-shallow").sources[0] + "?search_path=staging")
    window.click("Test")
    says(window, "Choose a schema")
    pick(window, "Schema", "public")
    window.click("Open")
    assert opened(window).connection.schema == "public"
