import csv
import io
from xml.etree import ElementTree

import pyarrow.parquet
import pytest
from PIL import Image

from starnotation import Position
from starnotation.formats import parquet, registry
from support import OPENING, run, sample, verdict


def converted(target, text, *flags):
    return run("convert", "-", "--to", target, *flags, stdin=text)


def test_csv_has_a_row_a_move_and_keeps_formulas_as_text():
    text = '[Blue "=1+1"][Coral "@x, \\"y\\""] k3-m5! {-2 holes} o15-m13 * k3-i5 *'
    rows = list(csv.DictReader(io.StringIO(converted("csv", text).stdout)))
    assert [(row["game"], row["move"], row["route"]) for row in rows] == [
        ("1", "1", "k3-m5"),
        ("1", "2", "o15-m13"),
        ("2", "1", "k3-i5"),
    ]
    assert [row["player"] for row in rows] == ["'=1+1", '\'@x, "y"', ""]
    assert rows[0]["comments"] == "'-2 holes"


def test_parquet_is_written_in_batches(monkeypatch):
    monkeypatch.setattr(parquet, "_ROW_GROUP_SIZE", 100)
    assert run("convert", "-", "-o", "out.parquet", stdin=sample("filled-win") * 3).exit_code == 0
    file, true = pyarrow.parquet.ParquetFile("out.parquet"), verdict(sample("filled-win"))
    rows = file.read().to_pylist()
    assert (file.num_row_groups, len(rows), rows[-1]["game"]) == (3, 345, 3)
    assert (rows[0]["cells_before"], rows[-1]["cells"]) == (
        true.start.cell_text,
        true.final.cell_text,
    )
    assert {(row["winner"], row["ending"], row["result"]) for row in rows} == {
        ("Blue", "filled", "1-0")
    }


@pytest.mark.parametrize(
    ("target", "lost"),
    [
        ("cczero", "tags, comments, marks, variations"),
        ("openspiel", "tags, comments, marks, variations"),
        ("csv", "variations, comments on the whole game"),
    ],
)
def test_what_a_format_cannot_hold_is_warned_of(target, lost):
    result = converted(target, sample("annotated"))
    assert result.exit_code == 0
    assert lost in result.stderr


@pytest.mark.parametrize(
    ("target", "name", "reason"),
    [
        ("cczero", "variants/long-jumps", '[Jumps "long"]'),
        ("cczero", "variants/three-seats", "two-player"),
        ("openspiel", "setup", "only from the start"),
        ("openspiel", "variants/fifteen-pieces", "ten pieces"),
    ],
)
def test_a_game_that_a_format_cannot_hold_is_refused(target, name, reason):
    result = converted(target, sample(name))
    assert (result.exit_code, result.stdout) == (1, "")
    assert reason in result.stderr


@pytest.mark.parametrize("target", ["svg", "png", "gif"])
def test_a_format_of_one_game_asks_which(target):
    result = converted(target, OPENING * 2)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--game N" in result.stderr
    assert converted(target, OPENING * 2, "--game", 2).exit_code == 0


def test_svg_draws_the_route_and_keeps_text_as_text():
    text = f'[Event "<script>&\x1b"]\n{OPENING}'
    picture = ElementTree.fromstring(converted("svg", text, "--move", 3).stdout)
    words = [node.text for node in picture.findall("{*}text")]
    assert {"<script>&\\x1b", "2. Blue m1-k3-i5 (2 hops)"} <= set(words)
    assert (words.count("B"), words.count("C")) == (10, 10)
    (route,) = picture.findall("{*}polyline")
    assert len(route.get("points").split()) == 3


def test_a_position_shows_itself_in_a_notebook():
    picture = ElementTree.fromstring(Position.start()._repr_svg_())
    assert len(picture.findall("{*}circle")) == 121 + 20


def test_png_and_gif():
    first, last = (converted("png", OPENING, "--move", move).stdout_bytes for move in (0, 4))
    assert Image.open(io.BytesIO(first)).format == "PNG"
    assert first != last
    # The start, four moves, and a frame in the middle of each of the two chains.
    assert Image.open(io.BytesIO(converted("gif", OPENING).stdout_bytes)).n_frames == 7


@pytest.mark.parametrize(("target", "extra"), [("gif", "images"), ("parquet", "parquet")])
def test_a_missing_extra_names_its_command(target, extra, monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda _: None)
    result = converted(target, OPENING)
    assert result.exit_code == 2
    assert f'pip install ".[{extra}]"' in result.stderr


def test_several_openspiel_states_come_with_the_advice_to_split_them():
    assert "one state at a time" in converted("openspiel", sample("filled-win") * 2).stderr
    assert "one state at a time" not in converted("openspiel", sample("filled-win")).stderr
