"""What the tests of matches share. A match is played into games.txt."""

import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from starnotation import check, read_games
from starnotation.rules import kernel
from support import STARNOTE, run

# Uncompiled, a level takes seconds for a whole game, which most of these tests do not need.
BRIEF = ["--tag", "MoveLimit=20"] if kernel.__file__.endswith(".py") else []


def games(path="games.txt"):
    assert run("validate", "--strict", path).exit_code == 0
    return [*map(check, read_games(path))]


def pairings(path="games.txt"):
    return [tuple(map(one.game.tags.get, ("Round", "Blue", "Coral"))) for one in games(path)]


def played(*arguments):
    return run("match", *arguments, "-o", "games.txt")


def played_briefly(*arguments):
    return played(*arguments, *BRIEF)


@contextmanager
def running(*arguments, **options):
    """Start the command, and kill it at the end, so that a failed test never waits for it."""
    with subprocess.Popen([STARNOTE, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def pids():
    return {
        int(pid)
        for path in map(Path, ("asked", "pids"))
        if path.exists()
        for pid in path.read_text().split()
    }
