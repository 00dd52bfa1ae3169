"""Timing whole processes, and printing ratios against their aims."""

import compileall
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.paths import ROOT

WORK = ROOT / "build" / "benchmarks"

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    memory: int


# A child's peak memory starts at its parent's, so a very small process starts the command.
_LAUNCHER = """
import os, resource, sys, time
_, expected, most_memory, *command = sys.argv
if int(most_memory):
    resource.setrlimit(resource.RLIMIT_AS, (int(most_memory),) * 2)
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
began = time.perf_counter()
child = os.posix_spawn(command[0], command, os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - began, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status) != int(expected))
"""


def cost(command: Command, *, status: int = 0, most_memory: int = 0) -> Cost:
    """One run's wall time, and the peak memory of its largest process in kB."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, str(status), str(most_memory), *command]
    done = subprocess.run(launch, capture_output=True)
    if done.returncode or b"Traceback" in done.stderr:
        raise SystemExit(f"{command} failed: {done.stderr[-2000:].decode(errors='replace')}")
    seconds, memory = done.stdout.split()
    return Cost(float(seconds), int(memory))


def least_seconds(commands: dict[str, Command], runs: int, status: int = 0) -> dict[str, float]:
    """Return each command's best time. They take turns, so other load affects all equally."""
    for folder in ("src", "viewer", "grammar"):  # as installing a wheel does
        compileall.compile_dir(ROOT / folder, quiet=1)
    rounds = [
        {name: cost(command, status=status).seconds for name, command in commands.items()}
        for _ in range(runs)
    ]
    return {name: min(one[name] for one in rounds) for name in commands}


def uncompiled(command: Command) -> Command:
    """The same command, on a copy of the library that has no compiled module."""
    copy = WORK / "uncompiled"
    ignored = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(
        ROOT / "src/starnotation", copy / "starnotation", ignore=ignored, dirs_exist_ok=True
    )
    shutil.copytree(ROOT / "grammar", copy / "starnotation/grammar", dirs_exist_ok=True)
    compileall.compile_dir(copy, quiet=1)
    return ["/usr/bin/env", f"PYTHONPATH={copy}", *command]


def report(
    what: str, value: float, *, at_most: float | None = None, at_least: float | None = None
) -> None:
    bounds = {"at least": at_least, "at most": at_most}
    aim = " and ".join(f"{name} {bound:g}" for name, bound in bounds.items() if bound is not None)
    if aim:
        is_met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        aim += ": met" if is_met else ": MISSED"
    print(f"{what:<66} {value:>10,.2f}  {aim}".rstrip(), flush=True)
