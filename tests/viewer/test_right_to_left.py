"""A right-to-left name must not reorder the text around it."""

import re

import pytest

from starnotation_viewer.terminal.board_drawing import Appearance
from support import run, verdict, written

NAME = "צפון"
GAME = f'[Blue "{NAME}"] [Coral "{NAME} דרום"] [Termination "resignation"] k3-m5 1-0\n'
# Hebrew letters, and then a digit with no left-to-right letter or mark before it.
UNFENCED = re.compile("[א-ת][^a-zA-Z\u200e\n]*[0-9]")


@pytest.mark.parametrize(
    "command",
    [["show"], ["stats"], ["find", "--list", "--player", NAME], ["convert", "--to", "svg"]],
)
def test_a_name_is_fenced_off(command):
    shown = run(command[0], written("game.txt", GAME), *command[1:]).stdout
    assert f"\u200e{NAME}\u200e" in shown
    assert not UNFENCED.search(shown)


def test_a_name_that_is_cut_is_still_fenced_off():
    appearance = Appearance()
    cut = appearance.fitted(appearance.safe_text(NAME * 9), 12)
    assert cut.cell_len == 12
    assert not UNFENCED.search(f"{cut.plain} 3/10")
    assert not UNFENCED.search(repr(verdict(GAME).game))


@pytest.mark.parametrize("target", ["text", "json", "csv"])
def test_no_mark_gets_into_a_record(target):
    converted = run("convert", "-", "--to", target, stdin=GAME).stdout
    assert not re.search(r"\u200e|\\u200e", converted)
