"""`-o`, and output that is also input."""

import gzip
import os
from pathlib import Path

import pytest

from starnotation import check, read_games, to_text
from starnotation.cli.destination import destination
from starnotation.formats.reading import ReadOptions
from support import OPENING, run, run_installed, small_disk, written

ANN = f'[Blue "Ann"]\n\n{OPENING}*\n'
BEN = f'[Blue "Ben"]\n\n{OPENING}*\n'
INVALID = '[Blue "Cem"]\n\n1. k3-l4 {a slip}\n*\n'


def test_find_writes_its_matches_or_its_list():
    written("all.txt", f"{ANN}\n{BEN}")
    assert run("find", "all.txt", "--player", "Ben", "-o", "ben.txt").stdout == ""
    assert Path("ben.txt").read_text() == BEN
    assert run("find", "all.txt", "--count", "-o", "ben.txt").exit_code == 0
    assert Path("ben.txt").read_text() == "2\n"


def test_no_match_empties_the_output_but_an_unread_input_leaves_it():
    written("all.txt", ANN)
    old = written("found.txt", BEN)
    assert run("find", "all.txt", "absent.txt", "-o", old).exit_code == 2
    assert old.read_text() == BEN
    assert run("find", "all.txt", "--player", "Dee", "-o", old).exit_code == 0
    assert old.read_text() == ""


def test_the_input_is_replaced_by_the_same_games():
    path = written("all.txt", gzip.compress(f"Played in the rain\nk3m5 o15m13 *\n\n{BEN}".encode()))
    assert run("find", path, "-o", path).exit_code == 0
    text = gzip.decompress(path.read_bytes()).decode()
    assert text == f"{{Played in the rain}}\n1. k3-m5 o15-m13\n*\n\n{BEN}"


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        (ANN + BEN, ["find", "--player", "Ann"]),
        (ANN + BEN, ["find", "--unique"]),
        (ANN, ["find", "--list"]),
        (ANN, ["find", "--count"]),
        (ANN + BEN, ["find", "other.txt"]),
        (ANN + BEN, ["convert", "--game", "1"]),
        (ANN + BEN, ["convert", "--merge"]),
        (ANN + INVALID, ["convert"]),
        (ANN + INVALID, ["convert", "--partial"]),
        ("k3-m5 {Mine} *", ["convert", "--strip", "comments"]),
        (ANN, ["convert", "--to", "json"]),
        ('{"moves": [{"route": ["k3", "m5"]}]}', ["find"]),
    ],
)
def test_the_input_is_never_replaced_by_anything_else(content, arguments):
    path = written("all.txt", content)
    written("other.txt", ANN)
    result = run(*arguments, path, "-o", path)
    assert (result.exit_code, "is also an input" in result.stderr) == (2, True)
    assert path.read_text() == content
    assert sorted(os.listdir()) == ["all.txt", "other.txt"]


def test_find_may_replace_an_input_whose_invalid_game_has_no_result():
    path = written("all.txt", INVALID.removesuffix("*\n") + BEN)
    assert run("find", path, "-o", path).exit_code == 0
    assert path.read_text() == f"{INVALID}\n{BEN}"


def test_an_invalid_game_that_is_passed_over_stays_in_the_input():
    text = f"{ANN}\nFrom memory\n{INVALID}\n{BEN}"
    path = written("all.txt", text)
    with destination("all.txt", ["all.txt"], "text", ReadOptions()) as target:
        for verdict in map(check, read_games(path)):
            if verdict.valid:
                target.add_game(to_text(verdict))
            else:
                target.pass_over(verdict)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("command", "name"), [("convert", "a.pdf"), ("find", "a.pdf"), ("find", "a.json")]
)
def test_a_name_for_another_kind_of_file_is_a_usage_error(command, name):
    assert run(command, "-", "-o", name, stdin=ANN).exit_code == 2
    assert not os.listdir()


def test_a_stated_format_goes_into_a_file_of_any_name():
    assert run("convert", "-", "-o", "a.dat", "--to", "text", stdin=ANN).exit_code == 0
    assert Path("a.dat").read_text() == ANN


@pytest.mark.parametrize("command", ["review", "repair", "puzzles", "find", "validate", "fmt"])
def test_a_file_that_the_shell_emptied_is_said_to_be_the_output(command):
    with open("game.txt", "w") as emptied:
        result = run_installed(command, "game.txt", stdout=emptied)
    assert result.returncode == 1
    assert "it is empty, and is also the output" in result.stderr


def test_a_file_is_not_read_while_the_output_is_added_to_it():
    path = written("game.txt", ANN)
    with path.open("a") as stream:
        result = run_installed("find", path, stdout=stream)
    assert (result.returncode, path.read_text()) == (2, ANN)


@pytest.mark.parametrize(
    "arguments",
    [
        ["find", "games"],
        ["convert", "games", "--to", "text"],
        ["find", "games/a.txt", "games/z.txt"],
    ],
    ids=" ".join,
)
def test_the_output_is_skipped_among_the_inputs(arguments):
    os.mkdir("games")
    text = written("games/a.txt", "\n".join([ANN] * 2_000)).read_text()
    with open("games/z.txt", "w") as stream:
        result = run_installed(*arguments, stdout=stream, preexec_fn=small_disk(1_000_000))
    assert (result.returncode, "z.txt is skipped" in result.stderr) == (0, True)
    assert Path("games/z.txt").read_text() == text
