"""A rewrite is read back first, and refused if it would lose anything."""

import os

import pytest

import starnotation as star
from starnotation.files import rewrite, write
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from starnotation.notation import lenient
from support import OPENING, run, verdict, written

TYPED = (
    'Spring cup, table 4\n[Event "Club"]\n[Jumps "LONG"]\n'
    "1. K3M5! {worth 0.5, at most} o15-m13 (m15-o13) 2. m1-i5 *\n\n1. l4-m5 # second\n"
)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('[Event "Club"]\n', "", "game 1 would lose its tag Event"),
        ('"Club"', '"Clu"', "game 1 would lose its tag Event"),
        ('[Jumps "long"]\n', "", "game 1 would lose its tag Jumps"),
        ("cup,", "cup", 'game 1 would lose "cup,"'),
        ("table 4", "table", 'game 1 would lose "4"'),
        (" {second}", "", 'game 2 would lose "second"'),
        ("!", "", "game 1 would lose a move, a mark"),
        (" (1... m15-o13)", "", "game 1 would lose a move, a mark"),
        ("\n2. m1-k3-i5", "", "game 1 would lose a move, a mark"),
        ("l4-m5", "l4-m7", "game 2 would become invalid"),
        ("{second}\n*", "{second}\n*\n\nk3-m5", "separate games"),
    ],
)
def test_fmt_refuses_what_a_faulty_writer_would_lose(right, wrong, cause, monkeypatch):
    monkeypatch.setattr(rewrite, "text_of", lambda one: star.to_text(one).replace(right, wrong))
    path = written("games.txt", TYPED)
    result = run("fmt", path)
    assert (result.exit_code, path.read_text(), os.listdir()) == (1, TYPED, ["games.txt"])
    assert "games.txt is left as it is" in result.stderr
    assert cause in result.stderr
    piped = run("fmt", "-", stdin=TYPED)
    assert (piped.exit_code, piped.stdout) == (1, TYPED)


def test_fmt_refuses_to_lose_a_word_that_the_parser_skipped(monkeypatch):
    monkeypatch.setattr(lenient, "as_comment", lambda paragraph: "")
    result = run("fmt", path := written("games.txt", TYPED))
    assert ('would lose "spring"' in result.stderr, path.read_text()) == (True, TYPED)


@pytest.mark.parametrize(
    ("seats", "typed", "result"),
    [
        ("Blue Coral", " ½-½", "1/2-1/2"),
        ("Blue Coral", "½", "1/2-1/2"),
        ("Blue Yellow Purple", " ⅓-⅓-⅓", "1/3-1/3-1/3"),
    ],
)
def test_fmt_may_respell_a_fraction_in_a_result(seats, typed, result):
    path = written("games.txt", f'[Seats "{seats}"]\n[Termination "agreement"]\n1. k3-m5{typed}\n')
    assert run("fmt", path).exit_code == 0
    assert path.read_text().endswith(f"1. k3-m5\n{result}\n")


def test_fmt_refuses_to_lose_a_fraction_in_a_comment(monkeypatch):
    monkeypatch.setattr(rewrite, "text_of", lambda one: star.to_text(one).replace("½ ", ""))
    result = run("fmt", written("games.txt", "k3-m5 {½ each}\n"))
    assert (result.exit_code, 'would lose "½"' in result.stderr) == (1, True)


def test_repair_refuses_to_lose_a_comment(monkeypatch):
    monkeypatch.setattr(rewrite, "to_text", lambda one: star.to_text(one).replace("{quick}", ""))
    path = written("games.txt", text := OPENING.replace("q13", "q31 {quick}"))
    result = run("repair", "--write", path)
    assert (result.exit_code, path.read_text()) == (1, text)
    assert 'would lose "quick"' in result.stderr


def test_repair_may_take_off_a_review():
    reviewed = run("review", written("game.txt", OPENING), "--nodes", 200).stdout
    path = written("game.txt", reviewed.replace("m1-k3-i5", "m1-k3-i55"))
    assert "review:" in reviewed
    assert run("repair", "--write", path).exit_code == 0
    assert "review:" not in path.read_text()


def test_the_editor_does_not_open_a_game_that_saving_would_damage(monkeypatch):
    monkeypatch.setattr(write, "text_of", lambda _: "1. l4-m5\n*\n")
    with pytest.raises(ValueError, match='game 2 would lose "second"'):
        StoredGame(str(written("games.txt", TYPED)), 2, ReadOptions())


def test_a_saved_game_may_not_swallow_the_next():
    path = written("games.txt", TYPED)
    with pytest.raises(ValueError, match="game 1 would become invalid"):
        StoredGame(str(path), 1, ReadOptions()).save("1. k3-m5\n")
    assert path.read_text() == TYPED


def test_a_game_that_would_grow_too_large_is_refused_everywhere():
    # A tag's quotes are written with backslashes, which doubles their size.
    large = '[Event "' + 'a"' * 1_500_000 + '"]\n1. k3-m5\n*\n'
    checked = verdict(large)
    assert checked.valid
    with pytest.raises(ValueError, match="4 MiB"):
        star.to_text(checked)
    result = run("fmt", path := written("games.txt", f"{large}\nL4M5"))
    assert (result.exit_code, "4 MiB" in result.stderr) == (1, True)
    assert path.read_text() == f"{large}\n1. l4-m5\n*\n"
    result = run("convert", path, "-o", "out.txt")
    assert (result.exit_code, "4 MiB" in result.stderr) == (1, True)
    assert [len(one.moves) for one in star.read_games("out.txt")] == [1]
