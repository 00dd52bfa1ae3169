"""Reading games: runs hold the same games as the file, and each game is the caller's own."""

import copy
import json
import pickle
import random
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starnotation import check, parse_games, to_json, to_text
from starnotation.formats.reading import single_games
from starnotation.notation import lenient, reader, split
from starnotation.notation.source import Window
from starnotation.spelling import with_lf
from strategies import damaged, records, seeded
from support import OPENING, sample

ROWS = 'Round,Blue,Coral\n1,k3-m5,o15-m13\n"2","m1-k3","m17-o15"\n3;l4-k5!;{a};n14-o13\n4,j4-i5\n'


@settings(max_examples=200)
@given(records, seeded, st.integers(0, 6))
def test_runs_hold_the_same_games_as_the_file(record, rng, damages):
    parts = [record, sample("annotated"), f"{OPENING}*\n", ROWS]
    for _ in range(damages):
        index = rng.randrange(len(parts))
        parts[index] = damaged(parts[index], rng)
    rng.shuffle(parts)
    text = with_lf("\n".join([*parts, f'[Event "a"]\n{OPENING}', *parts]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(split, "RUN_SIZE", rng.randrange(1, 900))
        patch.setattr(split, "_SEARCH_LENGTH", 300)
        segments = [*split.split_games(Window([text]), "", in_runs=True)]
    in_runs = [*single_games(segments)]
    for number, game in enumerate(in_runs, 1):
        game.source.number = number
    assert in_runs == split.games_in(text)


def test_the_shortcuts_for_spreadsheets_change_no_reading(monkeypatch):
    rng = random.Random(0)
    quoted = '"1","k3-m5","o15-m13"\n"2","m1-k3 {a ""b""}","m17-o15"\n"3","l4-k5",""\n"*"\n'
    texts = [with_lf(damaged(rng.choice([ROWS, quoted, quoted + ROWS]), rng)) for _ in range(2000)]
    with_shortcuts = [*map(split.games_in, texts)]
    never = re.compile("(?!)")
    monkeypatch.setattr(reader, "_LATER_ROW", never)
    monkeypatch.setattr(lenient, "_PLAIN_CELL", never)
    for text, games in zip(texts, with_shortcuts, strict=True):
        assert split.games_in(text) == games, text


def test_games_with_no_result_are_cut_into_runs_too():
    window = Window([f'[Event "a"]\n\n{OPENING}\n' * 9000])
    segments = [*split.split_games(window, "", in_runs=True)]
    assert (len(segments), len([*single_games(segments)])) == (4, 9000)


def test_the_word_draw_in_brackets_does_not_end_a_game():
    (game,) = parse_games("1. k3-m5 (draw offered) o15-m13\n2. m1-k3-i5 *")
    assert [problem.code for problem in game.problems] == ["syntax"]


def test_a_game_that_is_strict_until_its_end_is_still_read():
    (game,) = parse_games(sample("draw-600").replace("\n1/2-1/2", " ( ) 1/2 - 1/2 well played"))
    assert len(check(game).moves) == 600


def test_reading_loads_no_library():
    program = (
        "import sys, starnotation as star; "
        "star.to_text(star.check(next(star.parse_games(sys.argv[1])))); "
        "print({'lark', 'rich', 'typer', 'textual', 'numpy'} & {*sys.modules})"
    )
    text = f"Club night\n{sample('annotated')}"
    said = subprocess.check_output([sys.executable, "-c", program, text], text=True)
    assert said == "set()\n"


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_games_and_verdicts_can_be_copied(copied):
    text = sample("annotated")
    for source in (text, json.dumps(to_json(check(next(parse_games(text)))))):
        game = next(parse_games(source))
        twin = copied(game)
        assert check(twin) == check(game) == copied(check(game))


def test_a_change_to_one_game_reaches_no_other():
    one, other = (copy.deepcopy(next(parse_games(OPENING))) for _ in range(2))
    verdict = check(one)
    verdict.moves[0].comments.append("mine")
    assert ("mine" in to_text(verdict), "mine" in to_text(check(other))) == (True, False)
    assert to_json(verdict)["moves"][0]["comments"] == ["mine"]
    assert [move.comments for move in one.moves] == [["mine"], [], [], []]


def test_an_unclosed_comment_does_not_make_the_reader_hold_the_rest_of_the_file():
    blocks = iter(["1. k3-m5 {oops\n\n", *[f'[Round "{n}"]\n{OPENING}*\n\n' for n in range(9000)]])
    first = next(split.split_games(Window(blocks), ""))
    assert [problem.code for problem in first.problems] == ["unclosed-comment"]
    assert len([*blocks]) > 8000


@pytest.mark.parametrize("result", ["*\n", ""])
def test_a_slip_in_one_game_costs_no_other_and_leaves_no_valid_part(result):
    games = [f'[Event "{name}"]\n[Site "x"]\n\n{OPENING}{result}' for name in "abc"]
    rng = random.Random(0)
    broken = 0
    for _ in range(1500):
        at = rng.randrange(len('[Event "'), len(games[1]) - len(result) - 1)
        slip = games[1][:at] + rng.choice([*'{}()["]-z;', ""]) + games[1][at + 1 :]
        if all(check(game).valid for game in parse_games(slip)):
            continue
        read = parse_games("\n".join([games[0], slip, games[2]]))
        assert [game.tags.get("Event") for game in read if check(game).valid] == ["a", "c"], slip
        broken += 1
    assert broken > 1000


@pytest.mark.parametrize(
    "broken",
    [
        f'{{Event "b"]\n[Site "x"]\n\n{OPENING}*\n',
        f'[Event "b"]\n{{[Site "x"]\n[Round "1"]\n\n{OPENING}*\n',
        f'[Event "b"]\n[Resu]t "*"]\n[Site "x"]\n\n{OPENING}*\n',
        f'[1esult "*"]\n[Site "x"]\n\n{OPENING}*\n',
        "{. k3-m5 o15-m13\n2. m1-k3-i5\n*\n",
    ],
)
@pytest.mark.parametrize("following", [f'[Event "c"]\n\n{OPENING}*\n', f"{OPENING}*\n"])
def test_a_slip_before_the_first_move_breaks_just_its_own_game(broken, following):
    verdicts = [check(game) for game in parse_games(f"{broken}\n{following}")]
    assert [verdict.valid for verdict in verdicts] == [False, True]
    assert to_text(verdicts[1]) == to_text(check(next(parse_games(following))))


def test_a_stray_quote_before_a_tag_is_the_next_games_error():
    games = parse_games('1. k3-m5\n(1. l4-m5\n" [Blue "Di"] 1. l4-m5\n')
    assert [[(one.code, one.line) for one in game.problems] for game in games] == [
        [("syntax", 2)],
        [("syntax", 3)],
    ]


@pytest.mark.parametrize("note", ["\nDraw offered\n", " draw?\n", "\nDRAW\n", "\nDraw offered\n\n"])
def test_the_word_draw_does_not_end_a_game_that_goes_on_below_it(note):
    (game,) = parse_games(f"1. k3-m5 o15-m13\n2. m1-k3-i5 m17-o15-q13{note}3. o3-q5 k15-i13\n")
    assert [problem.code for problem in game.problems] == ["syntax"]


def test_the_word_draw_does_not_end_a_game_within_its_first_round():
    (game,) = parse_games("1. k3-m5 Draw offered\n1... o15-m13\n*\n")
    assert [problem.code for problem in game.problems] == ["syntax"]


def test_the_word_draw_ends_a_game_before_a_first_round():
    games = parse_games(f"{OPENING}Draw agreed\n{OPENING}")
    assert [game.result for game in games] == ["draw", None]
