"""The server in a real Neovim, set up with the lines from the manual."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT, STARNOTE, written

BROKEN = "1. k3-m5 {棋 😀} o15-m13 2.  m1-i5 m17q13\n"


def has_neovim():
    command = ["nvim", "--clean", "-es", "-c", "if !has('nvim-0.11') | cquit | endif"]
    return shutil.which("nvim") and subprocess.run(command, input=b"").returncode == 0


@pytest.mark.skipif(not has_neovim(), reason="Neovim 0.11 or later is not on the path")
def test_neovim_shows_a_problem_fixes_it_formats_and_hovers(folder):
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    written("init.lua", re.search(r"(?s)```lua\n(.*?)```", manual)[1])
    written("game.star", BROKEN.replace("m1-i5", "m1-k3-i6"))
    before = Path("game.star").read_bytes()
    homes = {f"XDG_{name}_HOME": str(folder) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(Path(STARNOTE).parent), os.environ["PATH"]])
    script = Path(__file__).with_name("neovim_user.lua")
    done = subprocess.run(
        ["nvim", "--headless", "-u", "init.lua", "-l", script],
        env=os.environ | homes | {"PATH": path},
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(Path("seen.json").read_text(encoding="utf-8"))
    assert seen["problem"] == ["no-such-hole", "m1-k3-i6"]
    assert seen["fixed"] == BROKEN.replace("m1-i5", "m1-k3-i5").splitlines()
    assert seen["formatted"] == [
        "1. k3-m5 {棋 😀} 1... o15-m13",
        "2. m1-k3-i5 m17-o15-q13",
        "*",
    ]
    assert seen["hover"][0] == "Round 2: Blue plays m1-k3-i5"
    assert " 5  .   .   .   .  [B]  .   B   .   .   .   .   .   ." in seen["hover"]
    assert Path("game.star").read_bytes() == before
