"""The opening explorer and its book, and what `find` and `convert` do with a whole archive."""

import json
from collections import Counter

import pytest

from harness.players import won_game
from harness.terminal import RIGHT, Terminal
from starnotation import Position, Rules, check, explore, find, merge, new_game, strip, to_text
from starnotation.archive.explore import Book
from support import ends, run, sample, verdict, verdicts, written

GAMES = """
[Blue "Door"][Coral "Hall"][Termination "time"] k3-m5 o15-m13 j4-i5 k15-i13 p4-q5 1-0
[Blue "hall"][Coral "Door"][Termination "time"] j4-i5 k15-i13 k3-m5 o15-m13 p4-q5 0-1
[Termination "agreement"] o3-m5 k15-m13 p4-q5 o15-q13 m1-o3 draw
k3-m5 o15-m13 j4-i5 k15-i13 *
k3-m5 m1-m2 *
"""
OPENING = "k3-m5 o15-m13 j4-i5 k15-i13"


def rows(*options):
    figures = json.loads(run("explore", "-", "--format", "json", *options, stdin=GAMES).stdout)
    return [(one["move"], one["games"], one["score"]) for one in figures["moves"]], figures["games"]


def test_moves_from_the_start_and_by_any_order():
    assert rows() == ([("k3-m5", 2, 1.0), ("o3-m5", 1, 0.5), ("j4-i5", 1, 0.0)], 4)
    assert rows("--opening", OPENING) == ([("p4-q5", 2, 0.5)], 3)
    assert rows("--position", verdict(OPENING).final.setup) == rows("--opening", OPENING)
    assert rows("--opening", "k3-m5") == ([("o15-m13", 2, 0.0)], 2)


def test_mirror_images_join_as_seen_from_the_position_asked():
    assert rows("--opening", OPENING, "--mirror") == ([("p4-q5", 2, 0.5), ("m1-k3", 1, 0.5)], 4)
    assert rows("--mirror") == ([("k3-m5", 3, 0.75), ("j4-i5", 1, 0.0)], 4)


def test_the_table(snapshot):
    assert run("explore", "-", "--opening", OPENING, "--mirror", stdin=GAMES).stdout == snapshot


@pytest.mark.parametrize(
    "options",
    [
        ["--opening", "m1-m9"],
        ["--position", "Blue: m1; Coral:"],
        ["--opening", "k3-m5", "--position", "x"],
    ],
)
def test_what_cannot_be_explored(options):
    assert run("explore", "-", *options, stdin=GAMES).exit_code == 2


def test_any_table_and_a_position_that_comes_twice():
    three = verdict(sample("variants/three-seats"))
    opening = " ".join(str(played.move) for played in three.moves[:2])
    assert explore([three], opening=opening).to_json()["moves"][0]["seat"] == "Purple"
    assert explore(verdicts("l4-k5 l14-k13 k5-l4 k13-l14 k3-m5")).games == 1


MIXED = """
[MoveLimit "240"] k3-m5 *
[Event "Default"] k3-m5 *
[Jumps "long"] o3-m5 *
[Jumps "long"] o3-m5 *
[Jumps "long"] l4-k5 *
[TargetLock "off"] j4-i5 *
"""


def test_games_under_different_rules_are_not_pooled():
    def found(games, **options):
        result = explore(games, **options)
        return {str(one.move): one.games for one in result.moves}, result.other_rules

    games, book, long_start = verdicts(MIXED), Book(), Position.start(Rules(jumps="long"))
    assert found(games) == ({"k3-m5": 2}, 4)
    assert found(games, position=long_start) == ({"o3-m5": 2, "l4-k5": 1}, 3)
    assert found(games[2:]) == ({"o3-m5": 2, "l4-k5": 1}, 1)
    assert found(games[2:], position=Position.start()) == ({}, 4)
    for game in games:
        book.add(game)
    assert [one["move"] for one in book.moves_from(long_start)] == ["o3-m5", "l4-k5"]


def test_the_report_says_how_to_explore_other_rules():
    assert "Left out: 4 games under other rules" in run("explore", "-", stdin=MIXED).stdout
    chosen = run("find", "-", "--tag-is", "Jumps=long", stdin=MIXED).stdout
    report = run("explore", "-", stdin=chosen).stdout
    assert report.startswith(
        '3 games reached this position; Blue to move\nRules: [Jumps "long"]\n\n'
    )


def test_the_book_agrees_with_explore_and_with_counting():
    games, book = verdicts("\n".join(map(won_game, range(60))) + GAMES), Book()
    for game in games:
        book.add(game)
    for position in [*games[7].positions()[:8], games[7].positions()[70], verdict(OPENING).final]:
        moves = book.moves_from(position)
        assert moves == explore(games, position=position).to_json()["moves"]
        seen = (
            next((str(m.move) for m in g.moves if m.before.key == position.key), None)
            for g in games
            if g.valid
        )
        assert {one["move"]: one["games"] for one in moves} == Counter(filter(None, seen))


def test_the_book_beside_the_board():
    game, book = written("game.txt", "k3-m5 l14-k13"), written("book.txt", GAMES)
    with Terminal("view", game, "--book", book, "--move", 0) as terminal:
        terminal.wait_for("Book", "k3-m5           2  100%")
        terminal.send(RIGHT, "o15-m13         2    0%")
        terminal.send(RIGHT, "Not in the book")


def listed(*options):
    return run("find", "-", "--list", *options, stdin=GAMES).stdout.splitlines()


def test_a_line_for_each_match():
    assert listed("--won-by", "DOOR", "--position", verdict(OPENING).final.setup) == [
        "-, game 1: Door v Hall, 1-0, move 4 (2... k15-i13)",
        "-, game 2: hall v Door, 0-1, move 4 (2... o15-m13)",
    ]
    assert (listed("--lost-by", "Door"), len(listed("--lost-by", "Hall"))) == ([], 2)
    assert listed("--invalid") == ["-, game 5: Blue v Coral, invalid"]


def test_a_part_of_a_position():
    def found(pattern, **more):
        return [game.source.number for game in find(verdicts(GAMES), pattern=pattern, **more)]

    assert listed("--pattern", "Blue: i5 q5")[0].endswith("move 5 (3. p4-q5)")
    assert (found("Coral: i13"), found("Coral: i13", mirror=True)) == ([1, 2, 4], [1, 2, 3, 4])
    assert (found("Coral: i13; empty: m5"), found("Blue: i5 q5; next: Blue")) == ([2], [])
    assert found("Green: a5") == []
    for bad in ("", "Blue: m2", "Blue: m1; Coral: m1", "Red: m1"):
        assert run("find", "-", "--pattern", bad, stdin=GAMES).exit_code == 2


def lines_in(moves, before=()):
    for played in moves:
        for other in played.variations:
            yield from lines_in(other.moves, before)
        yield (before := (*before, str(played.move)))


def test_a_merged_tree_has_every_line_once():
    games = verdicts("\n".join([*map(won_game, range(40)), sample("annotated"), sample("setup")]))
    tree, ending = map(check, merge(games))
    assert (tree.problems, ends(tree), ends(ending)) == ([], ends(games[0]), ends(games[-1]))
    assert Counter(lines_in(tree.moves)) == Counter(
        {line for game in games[:-1] for line in lines_in(game.moves)}
    )
    assert to_text(verdict(to_text(tree))) == to_text(tree)


def test_merging_keeps_words_and_says_whose_each_line_is(snapshot):
    text = (
        '[Event "Cup"][Blue "A"] {First} k3-m5! {Good [%eval 1]} o15-m13 (l14-k13 {Slow}) *\n'
        '[Event "Cup"][Blue "B [%x]"][Termination "time"] k3-m5 {Usual [%eval 2]} '
        "l14-k13 l4-k5 1-0\n"
        "k3-m9 *"
    )
    done = run("convert", "-", "--merge", "--to", "text", stdin=text)
    assert (done.exit_code, done.stdout) == (1, snapshot)


def test_a_tree_past_the_limits_is_refused():
    waiting = "l4-k5 l14-k13 k5-l4 k13-l14 "
    text = "".join(f"1. {waiting * n} k3-m5 *\n" for n in range(70))
    done = run("convert", "-", "--merge", stdin=text)
    assert (done.exit_code, "more than one record can hold" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("kinds", "left"),
    [
        ("comments", "1. k3-m5! {[%eval 1]} (1. l4-k5 {[%clk 2]}) 1... o15-m13\n*\n"),
        ("data,variations", "{Hi}\n1. k3-m5! {Good \\[%x]} 1... o15-m13\n* {Bye}\n"),
        ("comments,variations,data,marks", "1. k3-m5 o15-m13\n*\n"),
    ],
)
def test_stripping(kinds, left):
    text = "{Hi} k3-m5! {Good \\[%x] [%eval 1]} (l4-k5 {Or [%clk 2]}) o15-m13 * {Bye}"
    assert run("convert", "-", "--to", "text", "--strip", kinds, stdin=text).stdout == left
    game = verdict(text)
    assert to_text(strip(game, kinds.split(","))) == left != to_text(game)
    assert run("convert", "-", "--strip", "tags", stdin=text).exit_code == 2


def test_help_groups_the_commands():
    assert "Run engines:\n  match" in run("--help").stdout


@pytest.mark.parametrize("seats", ["White Green", "Green White", "Blue Yellow Purple"])
def test_a_start_is_not_symmetric_if_its_image_has_other_seats(seats):
    start = Position.start(Rules(tuple(seats.split())))
    games = [new_game([move], start=start) for move in start.legal_moves()]
    assert [one.move for one in explore(games, mirror=True).moves] == start.legal_moves()
