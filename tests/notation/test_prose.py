"""Prose keeps every character, and what earlier releases called valid stays valid."""

import pytest

import starnotation as star
from support import OPENING, codes, run, verdict, verdicts, written


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (f"Hello there,\n{OPENING}", ["Hello there,"]),
        (f"Rules; as usual;\n{OPENING}", ["Rules; as usual;"]),
        (f"{OPENING}* Pass it on.\nMore soon,\n", ["Pass it on.", "More soon,"]),
        (f"{OPENING}*\npass the salt\n", ["pass the salt"]),
        (f"Pass and play, table 3\n{OPENING}", ["Pass and play, table 3"]),
        (f"{OPENING}Pass marks are 50\n", ["Pass marks are 50"]),
        (f"{OPENING}Entry fee\n$5\n", ["Entry fee", "$5"]),
        (f'[Passes "free"]\nPass !\n\n{OPENING}', ["Pass !"]),
        (f"10 12\n11 9\n8 14\n7 7\n{OPENING}", ["10 12", "11 9", "8 14", "7 7"]),
        (f"{OPENING}*\n3:10\n4:25\n5:40\n6:55\n", ["3:10", "4:25", "5:40", "6:55"]),
    ],
)
def test_prose_is_kept_whole(text, prose):
    checked = verdict(text)
    assert ({*codes(checked)}, len(checked.moves)) == ({"loose-text"}, 4)
    path = written("game.txt", text)
    assert run("fmt", path).exit_code == 0
    game = next(star.read_games(path))
    assert "\n".join(game.comments + game.closing_comments).splitlines() == prose


def test_a_last_line_of_marks_and_passes_is_play():
    checked = verdict('[Passes "free"]\n1. pass\n$1 pass $2\n')
    assert ([move.mark for move in checked.moves], codes(checked)) == (["!", "?"], [])


def test_a_list_of_numbered_holes_is_not_prose_in_a_game_with_no_move():
    games = star.read_games(
        written("a.txt", '[Event "x"]\n3->16\n117->104\n0->14\n120->106\n'), format="text"
    )
    assert [codes(star.check(game)) for game in games] == [["syntax"]]


@pytest.mark.parametrize(
    "tags",
    [
        '[passes "3"]\n',
        '[PASSES "two"]\n[Passes "one"]\n',
        '[Passes "free"]\n[passes "forced"]\n',
        '[Passes "none"]\n[passes "some"]\n',
    ],
)
def test_a_tag_named_like_a_newer_rule_is_kept_as_it_is(tags):
    checked = verdict(text := f"{tags}\n{OPENING}*\n")
    assert checked.valid
    assert star.to_text(checked) == text
    (from_json,) = verdicts(run("convert", "-", "--to", "json", stdin=text).stdout)
    assert star.to_text(from_json) == text
