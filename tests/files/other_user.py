"""Write to a file as another user: other_user.py UID GROUPS ACTION FILE. It needs root to start."""

import codecs
import os
import signal
import sys
import tempfile

import starnotation as star
from starnotation.cli.main import application
from starnotation.files.replace import locked

GAME = star.new_game(["k3-m5"], tags={"Event": "added"})


def append(path):
    star.write_games(path, GAME, append=True)


def append_many(path):
    star.write_games(path, [GAME] * 3000, append=True)


def fmt(path):
    try:
        application(["fmt"])(["fmt", path, "--jobs", "1"])
    except SystemExit as end:
        return end.code


def hold(path):
    with locked(path):
        print("held", flush=True)
        sys.stdin.read()


def die_in_fmt(path):
    os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
    fmt(path)


if __name__ == "__main__":
    uid, groups, action, path = sys.argv[1:]
    # Another user may be unable to read Python's own folder, so load everything first.
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/a.txt", "w") as file:
        print("k3m5", file=file, flush=True)
        append(file.name)
        fmt(file.name)
    codecs.lookup("ascii")
    os.setgroups([int(group) for group in groups.split()])
    os.setgid(int(uid))
    os.setuid(int(uid))
    os.umask(0o077)
    print("ready", flush=True)
    sys.exit(globals()[action](path))
