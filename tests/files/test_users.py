"""Several users of one file, as real processes. Only root can start those."""

import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import starnotation as star

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root on Linux can be other users"
)

OWNER, SECOND, CLUB = 61001, 61002, 61000
TYPED = '[Event "first"]\n1. K3M5\n*\n'
TIDY = '[Event "first"]\n\n1. k3-m5\n*\n'


@pytest.fixture
def shared():
    """A file of mode 0660 in a group's folder, which does not pass its group on."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.txt")
        path.write_text(TYPED)
        for one, mode in ((folder, 0o775), (path, 0o660)):
            os.chown(one, OWNER, CLUB)
            os.chmod(one, mode)
        yield path


def start(uid, action, path, groups=str(CLUB)):
    command = [sys.executable, Path(__file__).with_name("other_user.py"), str(uid), groups]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([*command, action, path], text=True, **pipes)
    assert process.stdout.readline() == "ready\n", process.stderr.read()
    return process


def finish(process):
    errors = process.communicate(timeout=120)[1]
    return process.returncode, errors


def access(path):
    status = path.stat()
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)


def events(path):
    return [game.tags["Event"] for game in star.read_games(path)]


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_second_user_waits_for_the_lock_and_then_appends(shared, is_killed):
    first = start(OWNER, "hold", shared)
    assert first.stdout.readline() == "held\n"
    second = start(SECOND, "append", shared)
    with pytest.raises(subprocess.TimeoutExpired):
        second.wait(0.3)
    assert events(shared) == ["first"]
    if is_killed:
        first.kill()
    finish(first)
    assert finish(second)[0] == 0
    assert (events(shared), access(shared)) == (["first", "added"], (OWNER, CLUB, 0o660))
    assert os.listdir(shared.parent) == [shared.name]


def test_a_lock_file_that_cannot_be_deleted_blocks_nobody(shared):
    shared.parent.chmod(0o1775)
    first = start(SECOND, "hold", shared)
    assert first.stdout.readline() == "held\n"
    first.kill()
    finish(first)
    assert finish(start(SECOND + 1, "append", shared))[0] == 0
    assert events(shared) == ["first", "added"]


@pytest.mark.parametrize(("action", "count"), [("append", 2), ("append_many", 3001)])
def test_an_append_keeps_the_owner_even_where_only_owners_may_rename(shared, action, count):
    shared.parent.chmod(0o1775)
    shared.write_text(TYPED.removesuffix("*\n"))
    status, errors = finish(start(SECOND, action, shared))
    assert status == 0, errors
    assert (len(events(shared)), access(shared)) == (count, (OWNER, CLUB, 0o660))


def test_a_second_users_rewrite_keeps_the_group_the_mode_and_the_attributes(shared):
    try:
        os.setxattr(shared, "user.season", b"spring")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    assert finish(start(SECOND, "fmt", shared))[0] == 0
    assert (shared.read_text(), access(shared)) == (TIDY, (SECOND, CLUB, 0o660))
    assert os.getxattr(shared, "user.season") == b"spring"
    assert finish(start(OWNER, "append", shared))[0] == 0


def test_root_keeps_the_owner_too(shared):
    star.write_games(shared, star.read_games(shared))
    assert (shared.read_text(), access(shared)) == (TIDY, (OWNER, CLUB, 0o660))


def test_a_rewrite_that_would_lose_the_group_is_refused(shared):
    status, errors = finish(start(OWNER, "fmt", shared, groups=""))
    assert (status, "would lose that group" in errors) == (2, True)
    assert (shared.read_text(), os.listdir(shared.parent)) == (TYPED, [shared.name])


def test_a_rewrite_that_would_shut_the_owner_out_is_refused(shared):
    import pwd

    os.chown(shared, next(user.pw_uid for user in pwd.getpwall() if user.pw_uid), CLUB)
    status, errors = finish(start(SECOND, "fmt", shared))
    assert (status, "would lose access" in errors, shared.read_text()) == (2, True, TYPED)


@pytest.mark.parametrize("action", ["append", "fmt"])
def test_the_next_write_removes_what_a_killed_writer_left(shared, action):
    assert finish(start(OWNER, "die_in_fmt", shared))[0] == -9
    assert {path.suffix for path in shared.parent.iterdir()} == {".txt", ".tmp", ".lock"}
    assert shared.read_text() == TYPED
    assert finish(start(SECOND, action, shared))[0] == 0
    assert os.listdir(shared.parent) == [shared.name]
