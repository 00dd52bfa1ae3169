"""Our CSV and Parquet give back the games that they hold, or an error."""

import csv
import gzip
import io

import pandas
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starnotation import check, parse_games, read_games, to_arrays, to_text, write_games
from starnotation.rules.results import result_for
from strategies import games, seeded
from support import OPENING, codes, each_valid_sample, places, run, sample, verdict, verdicts

pytestmark = pytest.mark.filterwarnings("ignore:game .* left out")
each_table = pytest.mark.parametrize("format", ["csv", "parquet"])

RESIGNED = f'[Blue "Left"][Coral "Right"][Termination "resignation"]\n{OPENING}0-1\n'
FORFEIT = '[Blue "Here"][Coral "Absent"][Termination "forfeit"] 1-0\n'
OLD_COLUMNS = "game move round seat player kind from to route hops mark comments winner ending"


def table(text, format="csv", **options):
    stream = io.BytesIO()
    write_games(stream, parse_games(text), format=format, **options)
    return stream.getvalue()


def facts(checked):
    """All that a table holds of a game. It joins a move's comments."""
    moves = [(one.move, one.mark, "\n".join(one.comments).strip()) for one in checked.moves]
    tags = verdict(to_text(checked)).game.tags
    return checked.start, moves, checked.outcome, tags


def frame_of(text):
    return pandas.read_parquet(io.BytesIO(table(text, "parquet")))


def read_frame(frame):
    return verdicts(frame.to_parquet())


def as_earlier_releases_wrote(text):
    rows = csv.reader(io.StringIO(table(text).decode()))
    csv.writer(saved := io.StringIO()).writerows(row[: len(OLD_COLUMNS.split())] for row in rows)
    return saved.getvalue()


PIECES = ["=", "-", "+1", "@", "'", '"', ";", ",", "\t", " ", "007", "NA", "\\", "x1b", "\x1b"]
PIECES += ["\\x5c", "\u202e", "＝", "game", "k3-m5", "é", "{", "\0"]
names = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@st.composite
def played_games(draw):
    game = draw(games())
    checked = check(game)
    rules = checked.start.rules
    for seat in rules.seats:
        if draw(st.booleans()):
            game.set_tag(seat, draw(names))
    if game.moves:
        game.moves[0].comments.append(f"{draw(names)}\n{draw(names)}".strip())
    winner = draw(st.sampled_from([None, *rules.seats]))
    if not checked.outcome and draw(st.booleans()):
        endings = ["resignation", "forfeit"] if winner else ["agreement"]
        ending = draw(st.sampled_from([*endings, "adjudication"]))
        if len(rules.seats) == 1 and ending != "adjudication":
            winner = None
        game.set_tag("Termination", ending)
        game.result = result_for(rules, winner, ending)
    return game


@each_table
@settings(max_examples=60)
@given(st.lists(played_games(), min_size=1, max_size=3), st.booleans())
def test_any_games_come_back(format, originals, positions):
    stream = io.BytesIO()
    write_games(stream, originals, format=format, positions=positions)
    again = verdicts(stream.getvalue())
    assert [codes(one) for one in again] == [[]] * len(originals)
    assert [*map(facts, again)] == [facts(check(game)) for game in originals]


@each_table
@each_valid_sample
def test_a_sample_comes_back(path, format):
    text = path.read_text(encoding="utf-8")
    assert facts(verdict(table(text, format))) == facts(verdict(text))


@each_table
def test_a_game_with_no_moves_has_a_row(format):
    text = f"{FORFEIT}\n*\n\n{FORFEIT}\n{RESIGNED}"
    done = run("convert", "-", "--to", format, stdin=text)
    assert (done.exit_code, done.stderr) == (0, "")
    assert [*map(facts, verdicts(done.stdout_bytes))] == [*map(facts, verdicts(text))]


def test_short_games_stay_apart():
    text = '[Blue "A"][Coral "B"] k3-m5 o15-m13 *\n[Blue "C"][Coral "D"] o3-q5 k15-i13 *'
    for data in (table(text), as_earlier_releases_wrote(text)):
        assert [*map(facts, verdicts(data))] == [*map(facts, verdicts(text))]


@given(names, names, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_or_holds_a_control_character(name, other, separator):
    game = next(parse_games("k3-m5 o15-m13 *"))
    game.set_tag("Blue", name)
    game.moves[1].comments.append(f"a{name}\n{other}".strip())
    write_games(saved := io.StringIO(), game, format="csv")
    rows = csv.reader(io.StringIO(saved.getvalue()), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip(' "').startswith((*"=+-@＝",))]
    assert not {*saved.getvalue()} & {*"\x1b\0\u202e"}


@pytest.mark.parametrize("above", ["", "Club games,,\n,,\n", "# Saved 2026-03-01\n"])
@pytest.mark.parametrize(
    ("dialect", "encoding"),
    [
        ({"quoting": csv.QUOTE_ALL}, "utf-8"),
        ({"delimiter": ";", "quoting": csv.QUOTE_ALL}, "utf-8-sig"),
        ({"delimiter": "\t"}, "utf-16"),
        ({"delimiter": "|", "lineterminator": "\r\r\n"}, "utf-8"),
        ({"delimiter": " "}, "utf-8"),
        ({"quotechar": "'", "quoting": csv.QUOTE_ALL}, "utf-8"),
    ],
    ids=str,
)
def test_csv_reads_the_same_however_it_is_saved_again(above, dialect, encoding):
    text = f'[Blue "A; \\"b\\", c"][Passes "free"] k3-m5! {{m1-m3,\n"l4"; 2}} pass *\n{RESIGNED}'
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows(csv.reader(io.StringIO(table(text).decode())))
    again = verdicts((above + saved.getvalue()).encode(encoding))
    assert [*map(facts, again)] == [*map(facts, verdicts(text))]


def test_joined_files():
    assert [one.ending for one in verdicts(table(RESIGNED) + table(FORFEIT))] == [
        "resignation",
        "forfeit",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "In this game a move from one corner to the other is slow\nk3-m5 *",
        "{\ngame,move,route\n} k3-m5 *",
    ],
)
def test_a_record_that_mentions_the_columns_is_no_table(text):
    assert verdict(text).game.source.format == "text"


def test_a_table_of_numbers_is_a_log():
    assert verdict("game,move,from,to\n1,1,3,16\n1,2,117,104\n").game.source.format != "csv"


@pytest.mark.parametrize(
    "text",
    [sample("variants/three-seats"), sample("draw-600"), RESIGNED, '[MoveLimit "1"] k3-m5 *'],
)
def test_csv_from_earlier_releases_opens(text):
    again, original = verdict(as_earlier_releases_wrote(text)), verdict(text)
    assert (again.problems, again.outcome) == ([], original.outcome)
    assert again.final.cells == original.final.cells
    assert again.game.tags.get("Blue") == original.game.tags.get("Blue")


def test_rules_that_a_table_lacks_are_an_error_until_they_are_given():
    old = as_earlier_releases_wrote(sample("variants/long-jumps"))
    assert not verdict(old).valid
    assert verdict(old, tags={"Jumps": "long"}).valid
    assert not verdict(as_earlier_releases_wrote(sample("setup"))).valid


def test_csv_is_streamed():
    header, rows = table(RESIGNED).decode().split("\r\n", 1)
    text = (
        header
        + "\n"
        + "".join(rows.replace("1,", f"{n},", 1).replace("\n1,", f"\n{n},") for n in range(5000))
    )
    stream = io.BytesIO(text.encode())
    read = read_games(stream)
    assert check(next(read)).winner == "Coral"
    assert stream.tell() < len(text) / 2
    assert sum(1 for _ in read) == 4999


def test_a_long_comment_comes_back():
    text = f"k3-m5 {{{'word ' * 40_000}.}} o15-m13 *"
    assert facts(verdict(table(text))) == facts(verdict(text))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (b"1,2,1,Coral", b"1,2,1,Blue", ("bad-table", 5, 1)),
        (b"1,2,1,Coral", b"1,2,7,Coral", ("bad-table", 5, 1)),
        (b"1,2,1,Coral", b"1,1,1,Coral", ("bad-table", 5, 1)),
        (b"1,2,1,Coral", b"1,two,1,Coral", ("bad-table", 2, 1)),
        (b"m13,o15-m13", b"k13,o15-m13", ("bad-table", 2, 1)),
        (b"m13,o15-m13", b"m9,o15-m9", ("cannot-hop", 5, 1)),
        (b"1,3,2,Blue,Left", b"1,3,2,Blue,Other", ("bad-table", 2, 1)),
        (b'"{""Blue', b'"{Blue', ("bad-table", 2, 1)),
        (b"1,4,2,Coral,", b'1,4,2,Coral,"', ("bad-table", 7, 1)),
    ],
)
def test_a_wrong_cell_is_an_error_at_its_line(old, new, problem):
    data = table(RESIGNED.replace("k3-m5", "k3-m5 {One\n\ntwo}"))
    assert old in data
    assert places(verdict(data.replace(old, new))) == [problem]


def test_an_error_quotes_its_row():
    data = (
        table(FORFEIT + RESIGNED).replace(b"\r\n", b"\n\n").replace(b"2,3,2,Blue", b"2,3,2,Coral")
    )
    assert "9 | 2,3,2,Coral,Left" in run("validate", "-", stdin=data).stdout


@each_table
@settings(max_examples=50)
@given(seeded)
def test_a_selection_of_rows_gives_whole_games_or_errors(format, rng):
    originals = f"{RESIGNED}\n{OPENING}*\n\n{FORFEIT}\n{sample('setup')}"
    rows = pyarrow.parquet.read_table(io.BytesIO(table(originals, "parquet")))
    chosen = list(range(len(rows)))
    at = rng.randrange(len(rows))
    chosen[at : at + rng.randrange(4)] = rng.sample(chosen, rng.randrange(3))
    frame = rows.take(chosen).to_pandas()
    data = frame.to_csv() if format == "csv" else frame.to_parquet()
    whole = [*map(facts, verdicts(originals))]
    for checked in verdicts(data):
        assert facts(checked) in whole if checked.valid else "bad-table" in codes(checked)


@pytest.mark.parametrize(
    ("where", "message", "kept"),
    [
        ("move != 3", "move 3 of this game's 4 is missing", slice(0, 2)),
        ("move < 4", "move 4 of this game's 4 is missing", slice(0, 3)),
        ("move > 1", "start at move 2", slice(1, 4)),
    ],
)
def test_partial_writes_the_rows_up_to_a_gap(where, message, kept):
    data = frame_of(RESIGNED).query(where).to_parquet()
    assert [message in problem.message for problem in verdict(data).problems] == [True]
    part = verdict(run("convert", "-", "--to", "text", "--partial", stdin=data).stdout)
    assert [one.before for one in part.moves] == [
        one.before for one in verdict(RESIGNED).moves[kept]
    ]
    assert (part.valid, part.outcome) == (True, None)


def test_rows_that_start_late_with_no_position_are_no_game():
    checked = verdict(frame_of(RESIGNED).query("move > 2")[["game", "move", "route"]].to_parquet())
    assert (codes(checked), checked.moves) == (["bad-table"], [])


def test_a_row_whose_cells_are_shifted_leaves_no_valid_game():
    read = verdicts(table(RESIGNED).replace(b"1,4,2,Coral,Right", b"1,4,2,Coral,Right, the"))
    assert not any(one.valid for one in read)
    assert "more cells than the header" in read[-1].problems[0].message


def test_a_row_that_is_too_wide_costs_only_its_own_game():
    text = "game,move,route\n1,1,k3-m5\n2,1,k3-m5\n2,2,o15-m13,note\n3,1,k3-m5\n"
    assert [places(one) for one in verdicts(text)] == [[], [("bad-table", 4, 1)], []]


@pytest.mark.parametrize("name", ["line number", "LINE", "BEYOND"])
def test_a_column_of_the_users_own_is_ignored(name):
    assert len(verdict(f"game,move,route,{name}\n1,1,k3-m5,seven\n").moves) == 1


def test_two_columns_of_routes_are_refused():
    (problem,) = verdict("game,move,route,Route\n1,1,k3-m5,l4-m5\n").problems
    assert 'two columns named "route"' in problem.message


def test_in_parquet_our_own_spelling_of_a_column_counts():
    frame = frame_of(OPENING).assign(Route="mine")
    assert len(verdict(frame.to_parquet()).moves) == 4


def test_a_cell_beyond_the_header_is_not_dropped():
    text = "game,move,route,comments\n1,1,k3-m5,slow, but sound\n"
    assert places(verdict(text)) == [("bad-table", 2, 1)]
    assert verdict(text.replace(" but sound", " ")).moves[0].comments == ["slow"]


MIXED = "\n".join(map(sample, ["setup", "variants/three-seats", "variants/plain-rules"]))
MIXED += f'\n{FORFEIT}\n[MoveLimit "none"]{RESIGNED}'


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame[frame.columns[::-1]],
        lambda frame: frame.rename(columns=str.upper),
        lambda frame: frame.sort_values(["game", "move"], ascending=[True, False]),
        lambda frame: frame.astype({"game": "str", "move": "float", "seat": "category"}),
        lambda frame: frame.assign(mine=1.5, game=frame.game * 7),
        lambda frame: frame.drop(columns=["route", "cells", "cells_before", "played", "result"]),
        lambda frame: frame[
            ["game", "move", "route", "tags", "winner", "ending", "mark", "comments"]
        ],
    ],
)
def test_a_table_that_was_saved_by_another_tool(change):
    frame = change(frame_of(MIXED))
    for data in (frame.to_parquet(), frame.to_csv()):
        assert [*map(facts, verdicts(data))] == [*map(facts, verdicts(MIXED))]


@pytest.mark.parametrize("rows", [1, 7])
def test_a_game_in_parquet_may_span_batches(rows, monkeypatch):
    monkeypatch.setattr("starnotation.formats.parquet._ROWS_AT_A_TIME", rows)
    found = verdicts(table(MIXED, "parquet"))
    assert [*map(facts, found)] == [*map(facts, verdicts(MIXED))]
    assert found[1].game.source.line == len(found[0].moves) + 1


def test_without_tags_the_other_columns_give_rules_setup_and_ending():
    again = read_frame(frame_of(MIXED).drop(columns="tags"))
    assert [facts(one)[:3] for one in again] == [facts(one)[:3] for one in verdicts(MIXED)]


def test_move_data_outlasts_the_comments():
    frame = frame_of("k3-m5 {Good. [%eval 0.5]} o15-m13 *").drop(columns="comments")
    assert [one.data for one in read_frame(frame)[0].moves] == [{"eval": "0.5"}, {}]


def test_compressed_parquet_from_a_pipe():
    assert verdict(gzip.compress(table(RESIGNED, "parquet"))).winner == "Coral"


def test_a_changed_name_stands_and_a_changed_rule_is_an_error():
    frame = frame_of(f'[Jumps "short"]{RESIGNED}')
    (renamed,) = read_frame(frame.assign(player=frame.player.str.upper()))
    assert renamed.game.tags["Coral"] == "RIGHT"
    assert [codes(one) for one in read_frame(frame.assign(jumps="long"))] == [["bad-table"]]


def test_a_selection_of_games_can_be_trained_on():
    chosen = read_frame(frame_of(MIXED).query("player == 'Left' or player == 'Right'"))
    assert to_arrays(chosen).outcome.tolist() == [-1, 1, -1, 1]


@pytest.mark.parametrize("dropped", [["move"], ["game"], ["route", "to"]])
def test_a_table_without_the_needed_columns_says_which(dropped):
    (checked,) = read_frame(frame_of(RESIGNED).drop(columns=dropped))
    assert 'needs the columns "game", "move"' in checked.first_error.message


@each_table
def test_a_table_with_no_rows_holds_no_game(format):
    write_games(stream := io.BytesIO(), [], format=format)
    assert codes(verdict(stream.getvalue())) == ["no-game"]


@pytest.mark.parametrize("kept", [slice(-40), slice(5)])
def test_damaged_parquet_is_an_error(kept):
    assert codes(verdict(table(RESIGNED, "parquet")[kept])) == ["bad-table"]


def test_a_record_can_start_like_parquet():
    assert verdict("PAR1 club night\nk3-m5 *").valid


def test_a_stray_row_is_an_error_and_a_blank_one_is_not():
    assert [*map(codes, verdicts(table(RESIGNED) + b"  \n,,\nTotal\n"))] == [[], ["bad-table"]]


@each_table
def test_workers_read_tables_alike(format):
    data = table(f"{RESIGNED}\n{FORFEIT}\n" * 900, format)
    one, two = (run("convert", "-", "--to", "text", "-j", jobs, stdin=data) for jobs in (1, 2))
    assert (two.stdout, two.stdout.count("Absent")) == (one.stdout, 900)
