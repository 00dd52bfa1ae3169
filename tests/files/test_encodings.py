"""Files that are not UTF-8 are read as documented, and never garbled by a rewrite."""

import pytest

from starnotation import read_games
from starnotation.files.rewrite import StoredGame
from starnotation.formats.reading import ReadOptions
from support import places, run, verdict, verdicts, written

TYPED = '[Event "Club"]\n1. K3xM5 o15m13 2. m1-i5'
TIDY = '[Event "Club"]\n\n1. k3-m5 o15-m13\n2. m1-k3-i5\n*\n'
GAME = TIDY.replace('Event "Club"', 'Blue "Zoë"')


def test_only_the_line_that_is_not_utf8_is_guessed_and_only_once():
    found = verdicts(GAME.encode() + GAME.encode("cp1252") * 2)
    assert [one.game.tags["Blue"] for one in found] == ["Zoë"] * 3
    assert [places(one) for one in found] == [[], [("encoding", 6, 1)], []]


def test_a_named_encoding_holds_for_every_line():
    path = written("game.txt", '[Blue "跳棋"]\n*'.encode("gbk"))
    assert '"跳棋"' in run("convert", path, "--to", "text", "--encoding", "gbk").stdout
    refused = run("validate", path, "--encoding", "ascii")
    assert refused.exit_code == 2
    assert "line 1 is not in the encoding ascii" in refused.stderr


def test_utf16_without_its_mark_is_named():
    assert "--encoding utf-16-le" in verdict(GAME.encode("utf-16-le")).problems[0].message


@pytest.mark.parametrize("foreign", [0, 1])
def test_the_encoding_warning_goes_with_any_game(foreign):
    games = [TIDY + "\n" * 70_000, TIDY + "\n" * 70_000]
    games[foreign] = games[foreign].replace("Club", "王伟")
    path = written("games.txt", "".join(games).encode("gbk"))
    other = 2 - foreign
    for command in (["show"], ["convert"], ["review", "--nodes", 10], ["hint", "--nodes", 10]):
        assert "warning[encoding]" in run(*command, path, "--game", other).stderr
    with pytest.raises(ValueError, match="--encoding gbk"):
        StoredGame("games.txt", other, ReadOptions())
    StoredGame("games.txt", other, ReadOptions("gbk")).save(TIDY.replace("Club", "李明"))
    assert {game.tags["Event"] for game in read_games(path, encoding="gbk")} == {"王伟", "李明"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Hôtel", "windows-1252"),
        ("Größe", "windows-1252"),
        ("à Liège", "windows-1252"),
        ("王伟", "gbk"),
        ("跳棋比赛", "gbk"),
        ("Иван Петров", "windows-1251"),
        ("Łukasz Żółć", "windows-1250"),
        ("Пётр Семёнов", "windows-1251"),
        ("Віктор Дії", "windows-1251"),
        ("跳棋比賽", "big5"),
        ("김민준", "euc-kr"),
        ("田中さくら", "shift_jis"),
    ],
)
def test_the_warning_names_the_encoding_that_gives_the_right_text(name, encoding):
    path = written("game.txt", TYPED.replace("Club", name).encode(encoding))
    assert encoding in run("fmt", path).stderr
    assert run("fmt", path, "--encoding", encoding).exit_code == 0
    assert path.read_text("utf-8") == TIDY.replace("Club", name)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_single_byte_encoding_leaves_good_lines_alone(mark):
    broken = '[Site "Hôtel"]\n1. k3-k9\n*\n'
    data = f"{mark}{TYPED} *\n".replace("Club", "Café").encode() + broken.encode("cp1252")
    run("fmt", path := written("game.txt", data), "--encoding", "windows-1252")
    assert path.read_text("utf-8") == f"{TIDY.replace('Club', 'Café')}\n{broken}"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (TYPED.replace("Club", "王伟").encode(), "gbk"),
        (TYPED.replace("Club", "Café").encode(), "gbk"),
        (TYPED.replace("Club", "Ян").encode(), "gbk"),
        (b'[Event "Caf\xc3\xa9 H\xf4tel"] k3m5', "cp1252"),
        (b'[Event "l\xe2\x80\x99h\xf4tel"] k3m5', "latin-1"),
        (TYPED.replace("Club", "½").encode(), "shift_jis"),
        (b'[Event "' + "Олег ".encode() + "Петров".encode("cp1251") + b'"] k3m5', "cp1251"),
    ],
)
def test_an_encoding_that_would_garble_a_line_is_refused(data, encoding):
    result = run("fmt", path := written("game.txt", data), "--encoding", encoding)
    assert (result.exit_code, path.read_bytes()) == (1, data)
    assert "line 1" in result.stderr


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("name", "encoding"), [("谢", "gbk"), ("Рёва", "windows-1251")])
def test_a_name_that_is_utf8_by_chance_is_converted_by_the_command_shown(name, encoding, line_end):
    text = f'[Site "Hall"]\n{TIDY}'.replace("Club", name)
    path = written("game.txt", data := text.replace("\n", line_end).encode(encoding))
    refused = run("fmt", path, "--encoding", encoding)
    assert (refused.exit_code, path.read_bytes()) == (1, data)
    assert "line 2 could be garbled" in refused.stderr
    command = refused.stderr.partition("is right, starnote ")[2].partition(" copies")[0]
    assert run(*command.split()).exit_code == 0
    assert path.with_name("NEW.txt").read_text("utf-8") == text
