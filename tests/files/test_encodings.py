"""A file is decoded exactly, or is an `encoding` error. A rewrite makes it UTF-8, once."""

import gzip
import io
import json

import pytest

import starnotation as star
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from starnotation.paths import RewriteWarning
from support import places, run, verdict, verdicts, written

TYPED = '[Event "Club"]\n1. K3xM5 o15m13 2. m1-i5'
TIDY = '[Event "Club"]\n\n1. k3-m5 o15-m13\n2. m1-k3-i5\n*\n'
NAMED = '[Event "Cup"]\n[Blue "Zoë"]\n\n1. k3-m5 o15-m13\n*\n'
NAMES = [
    ("Hôtel", "windows-1252"),
    ("à Liège", "windows-1252"),
    ("跳棋比赛", "gbk"),
    ("Пётр Семёнов", "windows-1251"),
    ("Łukasz Żółć", "windows-1250"),
    ("跳棋比賽", "big5"),
    ("김민준", "euc-kr"),
    ("田中さくら", "shift_jis"),
]


@pytest.mark.parametrize(("name", "encoding"), NAMES)
def test_an_unnamed_encoding_is_an_error_and_a_named_one_is_read(name, encoding):
    path = written("game.txt", NAMED.replace("Zoë", name).encode(encoding))
    refused = run("convert", path, "--to", "text")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "line 2 is not UTF-8" in refused.stderr
    assert "--encoding" in refused.stderr
    assert encoding in refused.stderr
    read = run("convert", path, "--to", "text", "--encoding", encoding)
    assert (read.exit_code, read.stdout) == (0, NAMED.replace("Zoë", name))


@pytest.mark.parametrize(
    "command",
    [
        *("validate", "convert", "convert --game 1", "show", "show --game 2", "view", "find"),
        *("stats", "explore", "hint", "review", "puzzles", "fmt", "fmt --check", "repair"),
        *("repair --write", "validate --format github", "validate --format concise"),
    ],
)
def test_every_command_gives_the_line_and_the_option(command):
    path = written("games.txt", data := f"{TIDY}\n{NAMED}".encode("cp1252"))
    result = run(*command.split(), path)
    assert (result.exit_code, path.read_bytes()) == (1, data)
    assert "line 8 is not UTF-8" in result.output
    assert "--encoding" in result.output


@pytest.mark.parametrize("format", ["text", "json", "jsonl", "csv"])
def test_every_format_and_call_gives_one_error(format):
    text = run("convert", "-", "--to", format, stdin=NAMED).stdout.replace("\\u00eb", "ë")
    line = text[: text.index("ë")].count("\n") + 1
    path = written("game", data := text.encode("cp1252"))
    sources = [path, io.BytesIO(data), io.BytesIO(gzip.compress(data))]
    for games in (*map(star.read_games, sources), star.parse_games(data)):
        (only,) = map(star.check, games)
        assert (places(only), only.valid) == ([("encoding", line, 1)], False)
    assert [one.problems[0].code for one in star.check_files(path)] == ["encoding"]
    assert next(star.read_games(path, encoding="cp1252")).tags["Blue"] == "Zoë"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_late_error_cuts_no_game_short(line_end, jobs):
    before = f"{TIDY}\n" * 6000 + "1. k3-m5 o15-m13\n"
    data = f"{before}{{é}} 2. m1-k3-i5\n*\n".replace("\n", line_end).encode("cp1252")
    result = run("validate", written("games.txt", data), "--format", "json", "--jobs", jobs)
    *games, last = map(json.loads, result.stdout.splitlines())
    assert {(game["valid"], game["moves"]) for game in games} == {(True, 3)}
    assert [(one["code"], one["line"]) for one in last["problems"]] == [("encoding", 36002)]
    assert result.exit_code == 1


def test_games_come_before_the_end_of_an_endless_pipe():
    class Endless:
        def read(self, size):
            return f"{TIDY}\n".encode() if size else b""

    assert len(next(star.read_games(Endless())).moves) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_outweighs_the_name_and_can_stand_where_files_were_joined(encoding):
    path = written("games.txt", (f"\ufeff{NAMED}" * 2).encode(encoding))
    assert [*map(star.to_text, star.read_games(path, encoding="gbk"))] == [NAMED] * 2


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (NAMED.encode("utf-32"), 1),
        (NAMED.encode("utf-16")[:-1], 5),
        (f"\ufeff{TIDY}\ud800 ".encode("utf-16-be", "surrogatepass"), 6),
        (f"{TIDY}{{棋".encode()[:-1], 6),
        (f"{TIDY}{{\ud800}}", 6),
    ],
    ids=range(5),
)
def test_damaged_text_is_an_error(data, line):
    assert places(verdict(data)) == [("encoding", line, 1)]


def test_wide_encodings_without_a_known_mark_can_be_named():
    assert "--encoding utf-16-le" in verdict(TIDY.encode("utf-16-le")).problems[0].message
    for encoding in ("utf-16-le", "utf-32"):
        path = written("game.txt", NAMED.encode(encoding))
        assert [*map(star.to_text, star.read_games(path, encoding=encoding))] == [NAMED]


def test_a_wrong_name_is_an_error_too():
    result = run("validate", written("game.txt", NAMED), "--encoding", "ascii")
    assert (result.exit_code, "line 2 is not ASCII" in result.stdout) == (1, True)


def test_a_picture_is_not_blamed_on_its_encoding():
    (only,) = verdicts(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    assert only.problems[0].message.endswith("it is binary, not text")


@pytest.mark.parametrize(("name", "encoding"), [*NAMES, ("Zoë", "utf-16-le")])
def test_fmt_makes_a_file_utf8_and_a_second_run_garbles_nothing(name, encoding):
    path = written("game.txt", TYPED.replace("Club", name).encode(encoding))
    first = run("fmt", path, "--encoding", encoding)
    assert (first.exit_code, "is now UTF-8" in first.stderr) == (0, True)
    for command in (["fmt"], ["repair", "--write"], ["review", "-o", path]):
        again = run(*command, path, "--encoding", encoding)
        assert again.exit_code
        assert "it is UTF-8 already" in again.stderr
    assert path.read_text("utf-8") == TIDY.replace("Club", name)


def test_plain_ascii_takes_any_name_and_is_not_said_to_change():
    result = run("fmt", written("game.txt", TYPED), "--encoding", "gbk")
    assert (result.exit_code, "UTF-8" in result.stderr) == (0, False)


def test_fmt_converts_a_file_that_needs_no_other_change():
    for text in (NAMED, NAMED.replace("m5", "l4")):
        path = written("game.txt", text.encode("cp1252"))
        assert run("fmt", "--check", path, "--encoding", "cp1252").exit_code == 1
        run("fmt", path, "--encoding", "cp1252")
        assert path.read_text("utf-8") == text


def test_repair_writes_utf8_and_says_so():
    slipped = NAMED.replace("m13", "m31")
    path = written("games.txt", f"{NAMED}\n{slipped}".encode("utf-16"))
    result = run("repair", "--write", path)
    assert (result.exit_code, "was utf-16, and is now UTF-8" in result.stderr) == (0, True)
    assert path.read_text("utf-8").startswith(f"{NAMED}\n")


def test_the_editor_converts_a_file_and_can_read_it_again():
    path = written("games.txt", f"{NAMED}\n{TIDY}".replace("Zoë", "王伟").encode("gbk"))
    with pytest.raises(ValueError, match=r"line 2 is not UTF-8.*--encoding"):
        StoredGame("games.txt", 2, ReadOptions())
    stored = StoredGame("games.txt", 2, ReadOptions("gbk"))
    assert "UTF-8" in stored.verdict.game.notes[0]
    with pytest.warns(RewriteWarning, match="now UTF-8"):
        stored.save(TIDY.replace("Club", "李明"))
    star.write_games(path, verdict(TIDY), append=True)
    stored.save(TIDY.replace("Club", "李华"))
    assert stored.another(1).verdict.game.tags["Blue"] == "王伟"
    assert [game.tags["Event"] for game in star.read_games(path)] == ["Cup", "李华", "Club"]


@pytest.mark.parametrize("games_before", [0, 3000])
def test_an_append_mixes_no_encodings(games_before):
    path = written("games.txt", data := (f"{TIDY}\n" * games_before + NAMED).encode("cp1252"))
    with pytest.raises(ValueError, match="is not UTF-8"):
        star.write_games(path, verdict(NAMED), append=True)
    assert path.read_bytes() == data


def test_a_name_that_is_utf8_by_chance_is_converted_by_the_command_shown():
    text = TIDY.replace("Club", "谢")
    path = written("game.txt", data := text.encode("gbk"))
    refused = run("fmt", path, "--encoding", "gbk")
    assert (refused.exit_code, path.read_bytes()) == (1, data)
    command = refused.stderr.partition("is right, starnote ")[2].partition(" copies")[0]
    assert run(*command.split()).exit_code == 0
    assert path.with_name("NEW.txt").read_text("utf-8") == text
