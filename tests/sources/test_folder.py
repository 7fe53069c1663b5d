import os

import pytest

from inspector.api.content import save_bytes
from inspector.model.address import DiskAddress
from inspector.model.errors import CancelledError, NotFoundError, SourceError
from inspector.sources.cancellation import Cancellation
from inspector.sources.folder.workspace import FolderWorkspace
from tests.support.reading import opened, public_folder, without_root
from tests.support.systems import WINDOWS, linux_only, needs_links, posix_only


@pytest.fixture
def root(tmp_path):
    (tmp_path / "outside.txt").write_text("private")
    (tmp_path / "root/sub").mkdir(parents=True)
    (tmp_path / "root/sub/a.txt").write_text("a")
    return tmp_path / "root"


@pytest.fixture
def workspace(root):
    return FolderWorkspace(root, Cancellation())


@needs_links
def test_links_are_shown_and_never_lead_out(root, workspace):
    for name, target in (
        ("out", "../outside.txt"),
        ("up", ".."),
        ("loop", "loop"),
        ("again", "."),
        ("in", "sub/a.txt"),
    ):
        (root / name).symlink_to(target)
    assert {entry.path: entry.link_target for entry in workspace.walk()} == {
        "/out": "../outside.txt",
        "/up": "..",
        "/loop": "loop",
        "/again": ".",
        "/in": "sub/a.txt",
        "/sub/a.txt": None,
    }
    assert workspace.read("/in") == b"a"
    for path in ("/out", "/up/outside.txt", "/../outside.txt", "/sub/../../outside.txt"):
        with pytest.raises(SourceError, match="outside the workspace"):
            workspace.read(path)
    with pytest.raises(SourceError, match="outside the workspace"):
        workspace.entries("/up")
    with pytest.raises(SourceError, match="symbolic links"):
        workspace.read("/loop")
    assert workspace.entry("/up/outside.txt") is workspace.entry("/..") is None


@needs_links
def test_a_loop_in_the_path_does_not_hide_a_link_that_leads_out(root, workspace):
    (root / "loop").symlink_to("loop")
    (root / "out").symlink_to("../outside.txt")
    with pytest.raises(SourceError):
        workspace.read("/loop/../out")


def test_a_neighbour_whose_name_starts_like_the_root_is_outside(root, workspace):
    root.with_name("root2").write_text("private")
    with pytest.raises(SourceError, match="outside the workspace"):
        workspace.read("/../root2")


def test_a_file_is_saved_in_parts(root, tmp_path, monkeypatch):
    monkeypatch.setattr("inspector.api.content.READ_BYTES", 3)
    (root / "f").write_bytes(b"0123456789")
    with opened(root) as sources:
        assert save_bytes(sources, DiskAddress(str(root), "/f"), str(tmp_path / "saved")) == 10
    assert (tmp_path / "saved").read_bytes() == b"0123456789"


@posix_only("FIFOs")
def test_fifo_is_listed_and_not_opened(root, workspace):
    os.mkfifo(root / "pipe")
    assert workspace.entry("/pipe").kind == "special"
    with pytest.raises(SourceError, match="not a regular file"):
        workspace.read("/pipe")


@linux_only("Only there can a name be any bytes.")
def test_name_that_is_not_utf8(root, workspace):
    (root / os.fsdecode(b"caf\xe9.txt")).write_text("x")
    (entry,) = (entry for entry in workspace.entries() if entry.kind == "file")
    assert workspace.read(entry.path) == b"x"


def test_paths_that_name_nothing(workspace):
    for path in ("/absent", "/sub/a.txt/below"):
        assert workspace.entry(path) is None
        with pytest.raises(NotFoundError):
            workspace.read(path)
    for path in ("/a\0b", "/\ud800", "/" + "x" * 5000):
        assert workspace.entry(path) is None
        with pytest.raises((SourceError, NotFoundError) if WINDOWS else SourceError):
            workspace.read(path)


@posix_only("permission bits")
def test_unreadable_entries_say_why_and_the_rest_shows():
    with public_folder() as root:
        (root / "closed").mkdir(mode=0)
        (root / "private.txt").touch(mode=0)
        (root / "open.txt").write_text("x")
        workspace = FolderWorkspace(root, Cancellation())
        with without_root():
            problems = {entry.path: entry.problem for entry in workspace.walk()}
            with pytest.raises(SourceError, match="Permission denied"):
                workspace.read("/private.txt")
    assert problems.keys() == {"/closed", "/private.txt", "/open.txt"}
    assert "Permission denied" in problems["/closed"]


@posix_only("sparse files unless they are asked for, so this would fill the disk")
def test_huge_file_is_read_only_as_far_as_asked(root, workspace):
    with (root / "huge").open("wb") as file:
        file.truncate(2**36)
    assert (workspace.entry("/huge").size, workspace.read("/huge", 3)) == (2**36, b"\0\0\0")


@posix_only("room for 10,000 links to one file")
def test_hundred_thousand_files_can_be_walked_and_cancelled(root):
    cancellation = Cancellation()
    workspace = FolderWorkspace(root, cancellation)
    for number in range(100_000):
        if number % 10_000 == 0:
            original = f"{root}/{number}"
            open(original, "w").close()
        else:
            os.link(original, f"{root}/{number}")  # far quicker than making files
    assert sum(1 for _ in workspace.walk()) == 100_001
    cancellation.request()
    with pytest.raises(CancelledError):
        next(workspace.walk())
