"""A small CCP engine for tests: small_engines.py HOW [INFO]. It steps forward, or errs."""

import os
import subprocess
import sys
import time

WIDTHS = (1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1)
POINTS = [(2 * at - width + 1, row) for row, width in enumerate(WIDTHS) for at in range(width)]


def forward_step(cells, player):
    """The rearmost piece that can step on does; else any piece steps sideways."""
    ahead = 1 if player == "0" else -1
    own = [hole for hole in range(121)[::ahead] if cells[hole] == player]
    for ways in ([(-1, ahead), (1, ahead)], [(-2, 0), (2, 0)]):
        for hole in own:
            x, row = POINTS[hole]
            ends = sorted(((x + dx, row + dy) for dx, dy in ways), key=lambda end: abs(end[0]))
            for end in ends:
                if end in POINTS and cells[POINTS.index(end)] == ".":
                    return f"{hole}-{POINTS.index(end)}"
    return "none"


def is_due_to_stall():
    """While the file `stall` exists, it stalls from the 16th move that any process is asked for."""
    with open("asked") as asked:
        return os.path.exists("stall") and len(asked.readlines()) > 15


def start_child():
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    child = subprocess.Popen(sleeper, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with open("pids", "a") as pids:
        print(os.getpid(), child.pid, file=pids)


def go(how, cells, player):
    with open("asked", "a") as asked:
        print(os.getpid(), file=asked)
    if how == "crash-once" and not os.path.exists("crashed"):
        open("crashed", "w").close()
        sys.exit(3)
    time.sleep({"slow": 0.002, "very-slow": 0.12}.get(how, 0))
    if how == "stalls" and is_due_to_stall():
        open("stalled", "w").close()
        time.sleep(600)
    if how == "error":
        print("error no network is loaded", flush=True)
        return
    if how == "talks":
        print(f"thinking for player {player} \x1b[2J", file=sys.stderr, flush=True)
    if how == "crash":
        sys.exit("out of memory")
    if how == "crash-slowly":
        os.close(1)
        time.sleep(1)
        # More than a pipe holds, so it cannot end until this is read.
        os.write(2, b"  in search\n" * 20_000 + b"out of memory\n")
        os._exit(1)
    if how == "mute":
        os.close(1)
        time.sleep(600)
    if how in ("hang", "orphan"):
        start_child()
    if how == "orphan":
        sys.exit(1)
    if how in ("hang", "parent"):
        time.sleep(600)
    while how in ("flood", "flood-errors"):
        print("info " * 999, file=sys.stdout if how == "flood" else sys.stderr)
    step = forward_step(cells, player)
    answers = {
        "illegal": "0-120",
        "nonsense": "e2e4",
        "names": "k3-m5",
        "comma": step.replace("-", ","),
        "detour": step.replace("-", "-60-0-"),
    }
    print("info depth 1 score cp -12", "" if how == "very-slow" else "nodes 1")
    print("info", *sys.argv[2:])
    print("bestmove", answers.get(how, step), flush=True)


def main(how):
    if how == "parent":  # its child exists before any short limit starts to run
        start_child()
    if how == "counted":
        with open("started", "a") as started:
            print(os.getpid(), file=started)
    for command, *words in map(str.split, sys.stdin):
        if command == "quit":
            return
        if command == "position":
            position = words[1], words[3]
        elif command == "go":
            go(how, *position)
        elif (command, how) == ("ccp", "terse"):
            print("protocol ccp", flush=True)
        else:
            print(
                {"ccp": f"id author us\nid name {how}\nccpok", "isready": "readyok"}[command],
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1])
