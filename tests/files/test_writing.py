"""`write_games` and `read_games` on paths, folders and file objects."""

import gzip
import io
import json
import os
import random
from pathlib import Path

import pyarrow.parquet
import pytest

import starnotation as star
from starnotation.files.replace import append_bytes
from support import OPENING, run, sample, verdict, written

GAME = verdict(sample("annotated"))
TEXT = star.to_text(GAME)


def texts(source):
    return [*map(star.to_text, star.read_games(source))]


@pytest.mark.parametrize("name", ["a.txt", "a.star.gz", "a.json", "a.jsonl"])
def test_the_ending_names_the_format(name):
    assert star.write_games(Path(name), [GAME, GAME.game]) == 2
    star.write_games(name, star.read_games(name))
    assert texts(name) == texts(".") == [TEXT] * 2


@pytest.mark.parametrize("stream", [io.BytesIO, io.StringIO])
def test_file_objects_stay_open(stream):
    star.write_games(file := stream(), GAME)
    file.seek(0)
    assert (texts(file), file.closed) == ([TEXT], False)
    assert texts(io.BytesIO(gzip.compress(TEXT.encode()))) == [TEXT]


@pytest.mark.parametrize(
    ("name", "games", "options", "cause"),
    [
        ("a.txt", [GAME, verdict("k3-l4")], {}, "game 2 cannot be written"),
        ("a.txt", [GAME], {"format": "pgn"}, "pgn"),
        ("a.txt", "b.txt", {}, "read_games"),
        ("a.jpg", [GAME], {}, "names no format"),
        ("a.svg", [GAME, GAME], {}, "holds one game"),
        ("a.html", [], {}, "needs a game"),
        ("a.json", [GAME], {"append": True}, "cannot be added"),
        ("a.jsonl", [GAME], {"append": True}, "not jsonl"),
        ("a.md", [GAME], {"append": True, "format": "text"}, "ends in .md"),
        ("a.txt", [GAME, verdict("k3-l4")], {"append": True}, "game 2"),
    ],
)
def test_a_refusal_changes_nothing(name, games, options, cause):
    written(name, TEXT)
    with pytest.raises(ValueError, match=cause):
        star.write_games(name, games, **options)
    assert (os.listdir(), Path(name).read_text()) == ([name], TEXT)


@pytest.mark.parametrize(
    "old",
    [
        TEXT.encode(),
        gzip.compress(TEXT.encode()),
        TEXT.encode("utf-16"),
        b"k3-m5",
        b"k3-m5 * {1-0}",
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore:a.txt was utf-16")
def test_a_game_is_appended_whatever_the_last_one_ends_with(old):
    before = texts(path := written("a.txt", old))
    for _ in range(2):
        star.write_games(path, verdict(OPENING), append=True)
    assert texts(path) == [*before, f"{OPENING}*\n", f"{OPENING}*\n"]


@pytest.mark.parametrize("new", [OPENING, f'[Event "Next"] {OPENING}', f"{{Opens.}} {OPENING}"])
@pytest.mark.parametrize(
    "old",
    [
        "1. l4-m5 *\n{To be resumed.}\n",
        "1. l4-m5\r\n* {First.}\r\n\r\n# To be resumed.",
        "1. l4-m5\n* # First.\n{To be resumed.}",
        "1. l4-m5\n*\nTo be resumed.\n",
        "1. l4-m5\n\nTo be resumed.\n",
        '"1","l4-m5"\n"*"\n{To be resumed.}',
        "1. l4-m6 *\n{To be resumed.}\n",
    ],
)
def test_a_closing_comment_stays_with_its_game(old, new):
    star.write_games(path := written("a.txt", old), verdict(new), append=True)
    first, second = star.read_games(path)
    assert first.closing_comments == verdict(old).game.closing_comments
    assert not first.moves[0].comments
    assert first.closing_comments[-1] == "To be resumed."
    assert star.to_text(second) == star.to_text(verdict(new))


def test_moving_a_closing_comment_up_keeps_the_rest_as_typed():
    path = written("a.txt", "1) L4xM5  *\r\n{Late.}\r\n")
    star.write_games(path, verdict("k3-m5"), append=True)
    assert path.read_bytes() == b"1) L4xM5  * {Late.}\r\n\r\n1. k3-m5\r\n*\r\n"


def test_what_to_json_gives_is_read_back():
    data = star.to_json(GAME)
    assert [*map(star.to_text, star.parse_games(data))] == [TEXT]
    assert [*map(star.to_text, star.parse_games([data, data]))] == [TEXT] * 2
    for wrong in ({"moves": {1}}, 5, None, Path("a.txt")):
        with pytest.raises(ValueError, match="JSON"):
            star.parse_games(wrong)


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_a_supplied_termination_goes_only_to_the_games_that_need_one(format):
    games = [verdict(sample("filled-win")), verdict(OPENING)]
    star.write_games("games", games, format=format)
    with open("games", "a") as file:
        file.write('[Result "0-1"]' if format == "text" else '{"result": "0-1", "moves": []}')
    read = map(star.check, star.read_games("games", tags={"Termination": "adjudication"}))
    endings = [(one.valid, one.ending) for one in read]
    assert endings == [(True, "filled"), (True, None), (True, "adjudication")]


def test_what_a_format_leaves_out_is_a_warning():
    with pytest.warns(UserWarning, match="variations"):
        star.write_games("a.csv", GAME)


def test_each_row_of_parquet_rebuilds_its_position():
    games = [verdict(sample(name)) for name in ("variants/plain-rules", "variants/pass", "setup")]
    games[0].moves[1].data["eval"] = 0.5
    run("convert", "-", "-o", "a.parquet", stdin="".join(map(star.to_text, games)))
    rows = pyarrow.parquet.read_table("a.parquet").to_pylist()
    for row, played in zip(rows, (one for game in games for one in game.moves), strict=True):
        keys = ("pieces", "jumps", "target_lock", "anti_blocking", "move_limit")
        rules = star.Rules(row["seats"].split(), *(row[key] for key in keys))
        assert star.Position.from_cells(row["cells_before"], rules, row["played"]) == played.before
        assert (tuple(row["numbers"]), dict(row["data"])) == (played.move.numbers, played.data)
        assert (row["seat"], row["round"]) == (played.move.seat, played.before.round)
    assert json.loads(rows[0]["tags"]) == games[0].game.tags


def test_a_long_append_in_place_is_written_as_whole_games(monkeypatch):
    """So a kill between two system calls cuts no game."""
    path = written("games.txt", f"{OPENING}*\n")
    os.link(path, "other-name.txt")
    game = next(star.parse_games(f"{OPENING}{{{'long ' * 400}}}\n3. n4-l6\n*"))
    endings = []

    def watched(path, chunks, size):
        chunks = [*chunks]
        endings.extend(chunk.rstrip()[-1:] for chunk in chunks[1:])
        append_bytes(path, chunks, size)

    monkeypatch.setattr("starnotation.files.write.append_bytes", watched)
    star.write_games(path, [game] * 200, append=True)
    assert len(endings) > 3
    assert (set(endings), len(texts("other-name.txt"))) == ({b"*"}, 201)


def test_an_append_does_not_change_the_game_before_the_last():
    text = 'Result: 1-0\nBlue: A\nBlue: B\nResult: 1-0\n1. k3-n5\n"*"\nEnded by: time\n# Late.\n'
    path = written("games.txt", text)
    with pytest.raises(ValueError, match="is left as it is"):
        star.write_games(path, verdict(OPENING), append=True)
    assert path.read_text() == text


SCRAPS = [
    *["Blue: Ann", "Blue: Bo", "Result: 1-0", "Ended by: time", "Blue: Cy\nResult: 0-1\n", "Words"],
    *["1. k3-m5", "1. l4-m5 n14-m13\n*", "2. m1-i5", "1. k3-n5", '"1","l4-m5"', '"*"', "*", "1-0"],
    *['[Event "a"]', '[Event "cut', "{Late.}", "# Late.", "{open", "(", '"', "", ""],
]
ADDED = ["k3-m5", '[Blue "Di"] k3-m5 {"} * {Bye}', "{Opens.} k3-m5", '[Event "a"]', "*"]


def contents(game):
    """All that a game says. A closing `*` says nothing."""
    checked = star.check(game)
    if checked.valid:
        return star.to_text(checked)
    moves = [(move.route, move.comments) for move in game.moves]
    return checked.first_error.code, game.tags, game.comments, moves, game.closing_comments


def jumbles():
    yield '[Blue "Di"]\n{open {shut}\n2. m1-i5\n*\n'
    yield '1. k3-m5\n*\nBlue: Ann\n\nBlue: Ann\n"*"\n'
    for rng in map(random.Random, range(400)):
        yield "\n".join(["1. k3-m5", *rng.choices(SCRAPS, k=rng.randint(1, 8)), ""])


def test_an_append_is_refused_or_changes_no_game_and_is_changed_by_none(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    rng, refused = random.Random(0), 0
    for text in jumbles():
        path, added = written("games.txt", text), verdict(rng.choice(ADDED)).game
        expected = [*map(contents, [*star.read_games(path), added])]
        try:
            star.write_games(path, added, append=True)
        except ValueError:
            refused += 1
            assert path.read_text() == text
        else:
            assert [*map(contents, star.read_games(path))] == expected, text
    assert refused < 40


def test_a_refused_append_names_the_game_that_is_in_the_way():
    path = written("games.txt", f"{OPENING}*\n" * 4 + '1. k3-m5 o15 {Mine.}\n"*"\n# Late.\n')
    with pytest.raises(ValueError, match="would change game 5"):
        star.write_games(path, verdict(OPENING), append=True)


def test_a_table_is_not_blamed_on_its_encoding_and_a_damaged_one_replaces_nothing():
    star.write_games("games.parquet", verdict(OPENING))
    assert "starnote convert --to text" in run("repair", "games.parquet").stderr
    Path("cut.parquet").write_bytes(Path("games.parquet").read_bytes()[:200])
    old = written("old.txt", f"{OPENING}*\n")
    assert run("convert", "games.parquet", "cut.parquet", "-o", old).exit_code == 1
    assert old.read_text() == f"{OPENING}*\n"
    for command in ("find", "stats", "explore"):
        searched = run(command, "games.parquet", "cut.parquet")
        assert (searched.exit_code, "error[bad-table]" in searched.stderr) == (1, True)
