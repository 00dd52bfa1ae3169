"""What many tests need: the command, the samples, and positions drawn as diagrams."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from harness.paths import ROOT, SAMPLES, STARNOTE
from starnotation import Position, Rules, check, parse_games
from starnotation.cli.main import application
from starnotation.rules import board

_APP = application()
SMALL_ENGINES = ROOT / "tests" / "engines" / "small_engines.py"
OPENING = "1. k3-m5 o15-m13\n2. m1-k3-i5 m17-o15-q13\n"
# These hold one game each.
VALID_SAMPLES = sorted(
    {*SAMPLES.glob("*.txt"), *SAMPLES.glob("variants/*.txt")} - {SAMPLES / "first-course.txt"}
)
each_valid_sample = pytest.mark.parametrize("path", VALID_SAMPLES, ids=lambda path: path.stem)

# Records made by other programs; their licences keep them out of this repository.
REAL = ROOT.parent / "shared" / "real"
needs_real_records = pytest.mark.skipif(
    not REAL.is_dir(), reason="other programs' records are not beside this checkout"
)

IS_WINDOWS = sys.platform == "win32"
only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows works this way")


def not_on_windows(lacking):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {lacking}")


def symlink(target, name):
    """Windows grants symbolic links only by privilege, and Wine only pretends to make them."""
    try:
        os.symlink(target, name)
    except OSError:
        if not IS_WINDOWS:
            raise
    if not os.path.islink(name):
        pytest.skip("no symbolic link can be made here")


def small_disk(size):
    """A `preexec_fn` after which no file can grow beyond `size` bytes."""
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


ONE_HOLE_LEFT = """
    17           C
    16          B B
    15         B B B
    14        . B B B
    13 . . . . C . . . . . . . .
     9   . . . . B . . . .
"""


def sample(name):
    return (SAMPLES / f"{name}.txt").read_text(encoding="utf-8")


def run(*arguments, stdin=None):
    """The command, run in this process."""
    return CliRunner().invoke(_APP, [*map(str, arguments)], input=stdin, catch_exceptions=False)


def run_installed(*arguments, **keywords):
    keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **keywords}
    return subprocess.run([STARNOTE, *map(str, arguments)], timeout=120, **keywords)


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def written(name, content):
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def verdicts(data, **options):
    return [check(game) for game in parse_games(data, **options)]


def verdict(data, **options):
    (only,) = verdicts(data, **options)
    return only


def codes(checked):
    return [problem.code for problem in checked.problems]


def places(checked):
    return [(problem.code, problem.line, problem.column) for problem in checked.problems]


def ends(checked):
    return [played.move.route[:1] + played.move.route[-1:] for played in checked.moves]


def diagram(text, played=0, **rules):
    """A position from the ranks that matter, each drawn whole from left to right."""
    rule_set = Rules(**rules)
    holes = {seat: [] for seat in rule_set.seats}
    for rank, *signs in (line.split() for line in text.strip().splitlines()):
        row = [hole for hole in board.HOLES if board.NAMES[hole][1:] == rank]
        for hole, sign in zip(row, signs, strict=True):
            if sign != ".":
                holes[next(seat for seat in holes if seat[0] == sign)].append(hole)
    return Position.arranged(rule_set, holes, played)


def command_line(*words):
    """Quoted as a user of this system would."""
    return (subprocess.list2cmdline if IS_WINDOWS else shlex.join)([*map(str, words)])


def small_engine(how, *info):
    """The command for one of the engines in small_engines.py."""
    return command_line(sys.executable, "-S", SMALL_ENGINES, how, *info)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
