"""`write_games` and `read_games` on paths, folders and file objects."""

import gzip
import io
import json
import os
from pathlib import Path

import pyarrow.parquet
import pytest

import starnotation as star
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
def test_a_game_is_appended_whatever_the_last_one_ends_with(old):
    before = texts(path := written("a.txt", old))
    for _ in range(2):
        star.write_games(path, verdict(OPENING), append=True)
    assert texts(path) == [*before, f"{OPENING}*\n", f"{OPENING}*\n"]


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
