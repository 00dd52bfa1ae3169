"""The review as a user meets it: the record that it writes, its options and its JSON."""

import re
from functools import partial
from itertools import pairwise

import pytest

from harness.players import level_move, played_game
from starnotation import check, new_game, review, strip, to_text
from starnotation.editing.review_notes import summaries_in
from support import json_rows, run, sample, verdict, verdicts, written


def reviewed(text, *options):
    return run("review", "-", "--nodes", 1500, "--jobs", 1, *options, stdin=text).stdout


def without_review(text):
    return run("convert", "-", "--strip", "review", "--to", "text", stdin=text).stdout


def with_a_blunder():
    moves = [played.move for played in verdict(sample("annotated")).moves[:18]]
    game = new_game([*moves, "o9-m7-o5"])
    game.moves[0].mark, game.moves[0].comments = "!", ["Mine. [%eval 9]"]
    return to_text(check(game))


def test_a_review_keeps_the_authors_notes_and_adds_nothing_twice():
    once = reviewed(with_a_blunder())
    first, *_, last = (checked := verdict(once)).moves
    assert checked.problems == []
    assert (first.mark, first.comments[0], first.data["eval"]) == ("!", "Mine. [%eval 9]", "9")
    assert all({"eval", "win"} <= played.data.keys() for played in checked.moves)
    assert (last.mark in ("?", "??"), len(last.variations[0].moves) > 2) == (True, True)
    assert "a retreat" in last.comments[-1]
    assert str(last.variations[0].moves[0].move) in last.comments[-1]
    assert re.fullmatch(r"review: Blue: accuracy \d+%, .*", checked.game.closing_comments[0])
    assert reviewed(once) == once


def test_again_replaces_a_review_and_leaves_the_rest():
    fresh = reviewed(with_a_blunder(), "--again")
    assert reviewed(reviewed(with_a_blunder(), "--nodes", 3), "--again") == fresh
    assert "[%own-eval 9]" in fresh


def test_a_part_of_a_game_and_the_same_as_data():
    moves = verdict(reviewed(with_a_blunder(), "--moves", "17-99")).moves
    assert [number for number, one in enumerate(moves, 1) if "win" in one.data] == [17, 18, 19]
    (report,) = json_rows(reviewed(with_a_blunder(), "--moves", "17-", "--format", "json"))
    assert [(row["win"], row["mark"]) for row in report["moves"]] == [
        (float(one.data["win"]), one.mark) for one in moves[16:]
    ]
    assert (report["moves"][-1]["reason"], [*report["seats"]]) == ("retreat", ["Blue", "Coral"])


@pytest.mark.parametrize("part", ["0-3", "5-2", "x", "-", "40-50", "11.-", "3...-3.", "3.."])
def test_a_part_that_cannot_be_meant(part):
    assert run("review", "-", "--moves", part, stdin=with_a_blunder()).exit_code == 2


def test_with_more_seats_each_has_its_chance():
    text = reviewed(sample("variants/six-seats"), "--moves", "1-2")
    assert len(verdict(text).moves[0].data["win"].split()) == 6


@pytest.mark.parametrize("name", ["pass", "six-seats"])
def test_a_review_under_other_rules_is_a_valid_record(name):
    text = sample(f"variants/{name}")
    assert verdict(run("review", "-", "--nodes", 5, stdin=text).stdout).final == verdict(text).final


def test_an_invalid_game_gets_its_problem_not_a_review():
    result = run("review", "-", stdin="1. k3-l4 *")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "error[occupied]" in result.stderr


def test_a_second_review_fills_in_the_rest_and_changes_no_scored_move():
    part = review(verdict(sample("filled-win")), nodes=300, moves=(20, 40))
    whole = review(part, nodes=50)
    assert [move.comments for move in whole.moves[19:40]] == [
        move.comments for move in part.moves[19:40]
    ]
    assert all("win" in move.data for move in whole.moves)
    assert summaries_in(whole) == {range(1, len(whole.moves) + 1)}


@pytest.mark.parametrize(
    ("part", "numbers"),
    [
        ("9.-9...", [17, 18]),
        ("9...-", [18, 19]),
        ("-1...", [1, 2]),
        ("10.", [19]),
        ("18-10.", [18, 19]),
    ],
)
def test_a_part_can_be_given_by_round(part, numbers):
    (report,) = json_rows(reviewed(with_a_blunder(), "--moves", part, "--format", "json"))
    assert [row["move"] for row in report["moves"]] == numbers


def test_the_comment_and_the_json_say_how_much_a_move_wastes():
    (report,) = json_rows(reviewed(with_a_blunder(), "--format", "json"))
    wasted = report["moves"][-1]["wasted"]
    assert wasted > 1
    assert (
        f"The mistake wastes {wasted:g} moves."
        in verdict(reviewed(with_a_blunder())).moves[-1].comments[-1]
    )


def test_the_summary_names_the_three_costliest_moves_and_the_commonest_mistake():
    text = to_text(played_game(3, partial(level_move, 1), partial(level_move, 5)))
    (report,) = json_rows(reviewed(text, "--format", "json"))
    marked = [row for row in report["moves"] if row["mark"] and row["seat"] == "Blue"]
    marked.sort(key=lambda row: -row["wasted"] - 5 * row["lost"])
    reasons = [row["reason"] for row in marked]
    assert len(marked) > 3
    assert report["seats"]["Blue"]["costliest"] == [row["move"] for row in marked[:3]]
    assert reasons.count(report["seats"]["Blue"]["commonest"]) == max(map(reasons.count, reasons))
    named = [f"{row['round']}. {'-'.join(row['route'])}" for row in marked[:3]]
    summary = verdict(reviewed(text)).game.closing_comments[1]
    assert re.search(r"Blue's costliest: {} \(.*?\), {} \(.*?\) and {} ".format(*named), summary)


def test_several_games_are_summed_up_for_each_player_on_standard_error():
    moves = with_a_blunder().rpartition("\n\n")[2]
    games = [f'[Blue "{blue}"]\n[Coral "{coral}"]\n\n{moves}\n' for blue, coral in ("AB", "AC")]
    done = run("review", written("games.txt", "".join(games)), "--nodes", 1500, "--jobs", 1)
    headings = [line.partition(":")[0] for line in done.stderr.splitlines() if line[0] != " "]
    assert headings == ["A, in 2 games", "B, in 1 game", "C, in 1 game"]
    assert re.search(r"costliest: game 1, 10\. o9-m7-o5 .*, game 2, 10\. o9-m7-o5", done.stderr)
    assert run("review", "games.txt", "--game", 1, "--nodes", 5).stderr == ""


def match_game():
    run("match", "level:2", "level:3", "--games", 1, "-o", "match.txt")
    return run("convert", "match.txt", "--to", "text").stdout


@pytest.mark.parametrize("options", [[], ["--again"], ["--moves", "10-20"]])
def test_a_match_game_shows_one_set_of_figures_and_keeps_its_own(options):
    own = match_game()
    once = reviewed(own, *options)
    (report,) = json_rows(reviewed(own, *options, "--format", "json"))
    chances = {row["move"]: f"{row['win']:.2f}" for row in report["moves"]}
    for number, (old, new) in enumerate(
        zip(verdict(own).moves, verdict(once).moves, strict=True), 1
    ):
        assert new.data.get("win") == chances.get(number)
        assert new.data.get("own-win") == old.data.get("win")
    assert "[%own-win" in once
    assert without_review(once) == without_review(reviewed(once, "--again")) == own


def test_the_chances_in_a_comment_are_those_of_the_scores():
    moves = verdict(reviewed(match_game())).moves
    found = 0
    for earlier, move in pairwise(moves):
        if said := re.search(
            r"(\w+)'s chance falls from (\d+)% to (\d+)%", " ".join(move.comments)
        ):
            blue = [round(100 * float(one.data["win"])) for one in (earlier, move)]
            shown = blue if said[1] == "Blue" else [100 - chance for chance in blue]
            assert shown == [int(said[2]), int(said[3])]
            found += 1
    assert found


@pytest.mark.parametrize("name", ["annotated", "filled-win", "variants/six-seats"])
def test_stripping_a_review_gives_back_the_record(name):
    text = to_text(verdict(sample(name)))
    once = reviewed(text, "--nodes", 200)
    assert once != text
    assert without_review(once) == without_review(text) == text


def test_stripping_a_review_keeps_an_equal_mark_and_line_of_the_authors():
    (*_, last) = verdict(reviewed(with_a_blunder())).moves
    better = last.variations[0].moves[0].move
    text = with_a_blunder().replace("o9-m7-o5", f"o9-m7-o5{last.mark} {{review: me}} ({better})")
    game = review(verdict(text), nodes=1500)
    assert to_text(strip(game, "review")) == to_text(verdict(text))
    assert "[%win" in to_text(game)


def test_each_part_has_its_own_summary_until_a_review_covers_them():
    def summaries(text):
        return [
            one.partition(" [")[0] for one in verdict(text).game.closing_comments if "w: m" in one
        ]

    parts = reviewed(reviewed(with_a_blunder(), "--moves", "1-4"), "--moves", "9.-")
    assert summaries(parts) == [
        "review: moves 1 to 4 (1. to 2...).",
        "review: moves 17 to 19 (9. to 10.).",
    ]
    assert reviewed(parts, "--moves", "2-3") == parts
    assert summaries(reviewed(parts, "--moves", "4-5", "--again"))[1].startswith(
        "review: moves 4 to 5"
    )
    assert summaries_in(verdict(reviewed(parts)).game) == {range(1, 20)}


def test_with_more_seats_a_range_by_round_runs_to_the_end_of_the_round():
    text = reviewed(sample("variants/three-seats"), "--moves", "2.-3...", "--format", "json")
    assert [row["move"] for row in json_rows(text)[0]["moves"]] == [4, 5, 6, 7, 8, 9]


def test_merging_reviewed_games_keeps_a_shared_comment_once():
    once = reviewed(with_a_blunder())
    assert "[%cal" in once
    merged = run("convert", "-", "--merge", "--to", "text", stdin=once + "\n" + once).stdout
    assert merged.count("The mistake wastes") == once.count("The mistake wastes") > 0


def test_the_review_can_replace_its_input_and_keeps_an_invalid_game_as_typed():
    broken = '[Event "Slip"]\nOur notes\n1. k3-l4   o15-m13 *'
    path = written("games.txt", f"Club night\n1. k3-m5 *\n\n{broken}\n\n{with_a_blunder()}")
    done = run("review", path, "--nodes", 5, "-o", path)
    assert (done.exit_code, done.stdout) == (1, "")
    assert broken in path.read_text()
    first, _, last = verdicts(path.read_text())
    assert first.game.comments == ["Club night"]
    assert "win" in last.moves[0].data


@pytest.mark.parametrize("options", [["--format", "json"], ["--game", 1]])
def test_the_input_is_not_replaced_by_less_than_its_games(options):
    path = written("games.txt", "1. k3-m5 *\n\n1. l4-m5 *\n")
    assert run("review", path, "--nodes", 5, "-o", path, *options).exit_code == 2
    assert path.read_text() == "1. k3-m5 *\n\n1. l4-m5 *\n"


def test_another_file_gets_what_would_be_printed_unless_there_is_no_review():
    out = written("out.txt", "old")
    assert run("review", "-", "-o", out, stdin="1. k3-l4 *").exit_code == 1
    assert out.read_text() == "old"
    assert reviewed("1. k3-m5 *", "-o", out) == ""
    assert out.read_text() == reviewed("1. k3-m5 *")
