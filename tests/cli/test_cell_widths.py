"""Carets and columns line up under wide characters, and Rich is loaded only when needed."""

import subprocess
import sys

import pytest
from rich.cells import cell_len

from support import OPENING, run, written


@pytest.mark.parametrize("comment", ["跳棋", "e\u0301", "नमस्ते", "😀", "棋" * 90])
def test_the_carets_stand_under_the_move(comment):
    lines = run("validate", "-", stdin=f"1. k3-m5 {{{comment}}} o15-o9 *").stdout.splitlines()
    source, carets = lines[3:5]
    assert cell_len(source[: source.index("o15-o9")]) == carets.index("^^^^^^")
    assert cell_len(source) <= 101


def test_names_stay_text_and_columns_stay_aligned():
    names = ["[bold]x[/] :smile:", "王伟", "棋" * 30 + "end"]
    games = "".join(
        f'[Blue "{name}"][Coral "Hall"][Termination "time"] k3-m5 1-0\n' for name in names
    )
    report = run("stats", "-", stdin=games).stdout
    rows = report[report.index("Player") :].splitlines()[:5]
    assert len({*map(cell_len, rows)}) == 1
    assert all(text in report for text in (*names[:2], "棋end"))


def test_validating_a_regular_game_loads_no_rich():
    main = "from starnotation.cli.main import main; main()"
    path = written("game.txt", f"{OPENING}*\n")
    command = [sys.executable, "-X", "importtime", "-c", main, "validate", path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert ("typer" in imports, " rich" in imports) == (True, False)
