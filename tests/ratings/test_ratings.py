"""Ratings from one fit, and the tables that show them."""

import json
import math
import random
import subprocess
import sys
from collections import Counter
from itertools import cycle, pairwise, permutations
from pathlib import Path

import pytest

from harness.simulated_matches import coverage, single_games
from starnotation import Position, stats
from starnotation.ratings import bradley_terry
from starnotation.ratings.elo import Z_95, Score, elo_difference
from support import OPENING, run, sample, verdicts, written

MAIN = "from starnotation.cli.main import main; main()"
ELO = 400 / math.log(10)


def archive(*results):
    """Each is the two names, and how often Blue won, drew and lost. No game repeats another."""
    start = Position.start()
    rounds = cycle(
        f"{move} {reply}"
        for move in start.legal_moves()
        for reply in start.after(move).legal_moves()
    )
    endings = (("1-0", "resignation"), ("draw", "agreement"), ("0-1", "resignation"))
    return "".join(
        f'[Blue "{blue}"][Coral "{coral}"][Termination "{how}"] {next(rounds)} {result}\n'
        for blue, coral, *counts in results
        for (result, how), times in zip(endings, counts, strict=True)
        for _ in range(times)
    )


def fit(duels):
    return bradley_terry.Fit(single_games(duels), Z_95)


def figures(*results):
    return stats(verdicts(archive(*results))).to_json(crosstable=True)


def test_the_fit_agrees_with_statsmodels():
    import statsmodels.api as sm

    rng, names = random.Random(4), "ABCDE"
    duels = {
        pair: [rng.randint(5, 60), rng.randint(0, 9), rng.randint(5, 40)]
        for pair in permutations(names, 2)
    }
    # The last strength is minus the sum of the others.
    rows = [
        [(n == one) - (n == other) - (one == "E") + (other == "E") for n in names[:-1]] + [1]
        for one, other in duels
    ]
    scores = [[won + drawn / 2, lost + drawn / 2] for won, drawn, lost in duels.values()]
    theirs = sm.GLM(scores, rows, family=sm.families.Binomial()).fit()
    ours = fit(duels)
    found = [*(ours.players[name] for name in names[:-1]), ours.first_move]
    assert [one.value for one in found] == pytest.approx(ELO * theirs.params, abs=0.1)
    # Theirs takes no account of the variance that draws remove.
    drawn = sum(counts[1] for counts in duels.values()) / sum(map(sum, duels.values()))
    spreads = 1.96 * ELO * theirs.bse * math.sqrt(1 - drawn)
    assert [one.high - one.value for one in found] == pytest.approx(spreads, rel=0.01)


@pytest.mark.parametrize("draws", [0, 0.4])
def test_the_intervals_hold_the_truth(draws):
    assert 93 <= coverage(300, draws) <= 97


def test_a_strong_opponent_counts_for_more():
    table = figures(
        ("Middle", "Top", 6, 0, 4),
        ("Top", "Middle", 5, 0, 5),
        ("Low", "Middle", 2, 0, 8),
        ("Fish", "Low", 1, 0, 19),
        ("Low", "Fish", 19, 0, 1),
    )
    players = table["players"]
    assert [*players] == ["Middle", "Top", "Low", "Fish"]
    assert players["Low"]["elo"] > players["Middle"]["elo"]
    assert sum(one["rating"] for one in players.values()) == pytest.approx(0, abs=0.2)
    assert table["crosstable"]["Top"] == {"Middle": {"wins": 9, "draws": 0, "losses": 11}}


def test_perfect_scores_and_groups_that_never_met():
    results = [("Ace", "B", 5, 0, 0), ("B", "C", 2, 1, 2), ("X", "Y", 0, 3, 0), ("Y", "Y", 1, 0, 0)]
    table = figures(*results)
    assert ([*table["players"]][:1], table["players"]["X"]["group"]) == (["Ace"], 2)
    assert all(
        math.isfinite(one[f"rating{end}"])
        for one in table["players"].values()
        for end in ("", "_low", "_high")
    )
    report = run("stats", "-", "--crosstable", "--by", "rating", stdin=archive(*results)).stdout
    assert all(
        words in report
        for words in ("2 groups that never met", "Ace won every game", "Not rated: 1 game", "5-0-0")
    )
    assert "inf" not in report


def test_names_that_differ_in_case_or_spacing_are_one_player():
    table = figures(("Door seat", "Hall", 1, 0, 0), ("hall ", "DOOR  Seat", 1, 0, 0))
    assert {name: one["games"] for name, one in table["players"].items()} == {
        "Door seat": 2,
        "Hall": 2,
    }


def test_the_first_move_is_whoever_makes_it():
    game = '[Seats "Coral Blue"][Blue "{}"][Coral "{}"][Termination "adjudication"] 1-0\n'
    checked = verdicts(9 * (game.format("A", "B") + game.format("B", "A")))
    assert stats(checked).to_json()["first_move"]["rating_low"] > 0


def test_very_many_players():
    rng = random.Random(1)
    strengths = [rng.gauss(0, 1) for _ in range(900)]
    duels = {}
    for one, other in (rng.sample(range(900), 2) for _ in range(9000)):
        won = sum(
            rng.random() < 1 / (1 + math.exp(strengths[other] - strengths[one])) for _ in range(3)
        )
        duels[str(one), str(other)] = [won, 0, 3 - won]
    rated = fit(duels).players
    assert (
        sum(rated[str(n)].low < ELO * own < rated[str(n)].high for n, own in enumerate(strengths))
        > 800
    )


def test_a_ladder_of_a_thousand_players_is_fitted_exactly():
    duels = {(f"{n:04}", f"{n + 1:04}"): [3, 0, 1] for n in range(999)}
    duels |= {pair[::-1]: [1, 0, 3] for pair in duels}
    rated = [*fit(duels).players.values()]
    steps = [upper.value - lower.value for upper, lower in pairwise(rated)]
    assert steps == pytest.approx([400 * math.log10(3)] * 999, abs=0.11)
    # The errors of all the rungs add up, so the ends are less certain than the middle.
    assert rated[0].high - rated[0].low > 1.9 * (rated[500].high - rated[500].low)


def test_a_note_on_perfect_scores_is_true_of_everyone_it_names():
    cycle = [("A", "B", 1, 0, 0), ("B", "C", 1, 0, 0), ("C", "A", 1, 0, 0)]
    rest = [("A", "Y", 1, 0, 0), ("Solo", "Z", 2, 0, 0), ("Y", "Z", 0, 1, 0)]
    top, bottom = figures(*cycle, *rest)["rating_notes"]
    assert top.startswith("A, B, C and Solo won every game against the rest. That")
    assert bottom.startswith("Y and Z lost every game against the rest. That")


def test_points_are_shown_and_a_draw_is_shared_among_the_seats():
    text = archive(("A", "B", 2, 1, 0)) + (
        '[Seats "Blue Yellow Purple"][Blue "A"][Termination "agreement"] k3-m5 draw\n'
    )
    assert stats(verdicts(text)).players["A"].points == pytest.approx(2.8333)
    rows = [line.split() for line in run("stats", "-", stdin=text).stdout.splitlines()]
    table = [row for row in rows if row[:1] in (["Player"], ["A"], ["B"])][:3]
    assert [row[5] for row in table] == ["points", "2.83", "0.5"]


def test_invalid_games_are_left_out_with_their_causes():
    text = '[Blue "A"][Coral "B"] 1-0\n' * 2 + '[Blue "A"] k3-m9 *\n'
    report = run("stats", "-", stdin=text).stdout
    assert "Left out for unearned-result (2) and " in report
    assert "--tag Termination=adjudication" in report
    advised = run("stats", "-", "--tag", "Termination=adjudication", "--format", "json", stdin=text)
    table = json.loads(advised.stdout)
    assert (table["players"]["A"]["points"], table["repeated"]) == (2, 0)
    assert sum(table["invalid_codes"].values()) == 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_stats_warns_of_repeated_games(jobs):
    path = written("games.txt", 3 * archive(("A", "B", 1, 0, 0)) + archive(("B", "A", 1, 0, 1)))
    report = run("stats", path, "-j", jobs).stdout
    assert "2 games went just as an earlier one did" in report
    run("stats", path, "-o", "table.html")
    assert "2 games went just" in Path("table.html").read_text(encoding="utf-8")


def test_two_players_get_a_lead_and_three_do_not():
    text = archive(("A", "B", 40, 0, 10), ("B", "A", 15, 0, 35))
    table = stats(verdicts(text)).to_json()
    # 75 of 100 is 400 log10(3); Wilson's interval for it is 0.6570 to 0.8245.
    lead = [table[key] for key in ("lead_players", "lead", "lead_low", "lead_high")]
    assert lead == [["A", "B"], 190.8, 112.9, 268.8]
    sentence = "A scores +191 Elo against B, with a 95% interval of +113 to +269."
    assert sentence in run("stats", "-", stdin=text).stdout
    run("stats", "-", "-o", "table.html", stdin=text)
    assert sentence in Path("table.html").read_text(encoding="utf-8")
    assert figures(("A", "B", 1, 0, 0), ("B", "C", 1, 0, 0))["lead"] is None


def test_games_from_one_setup_with_swapped_seats_are_a_pair():
    pair = f'{SETUP}[Blue "A"][Coral "B"][Termination "time"] j4-i5 1-0\n'
    pair += f'{SETUP}[Blue "B"][Coral "A"][Termination "agreement"] j4-i5 draw\n'
    once, thrice = (stats(verdicts(pair * times)).to_json() for times in (1, 3))
    assert (thrice["pentanomial"], thrice["repeated_pairs"]) == ([0, 0, 0, 1, 0], 2)
    assert thrice["players"]["A"]["rating_high"] == once["players"]["A"]["rating_high"]


def test_too_many_players_get_ratings_with_no_intervals(monkeypatch):
    rng = random.Random(2)
    results = {
        (f"{group}{one}", f"{group}{other}"): [rng.randint(0, 3), 0, rng.randint(1, 3)]
        for group in "ab"
        for one, other in (rng.sample(range(30), 2) for _ in range(60))
    }
    with_intervals = [one.value for one in fit(results).players.values()]
    monkeypatch.setattr(bradley_terry, "MAX_PLAYERS_FOR_INTERVALS", 1)
    assert [*fit(results).players.values()] == [(value, None, None) for value in with_intervals]
    text = archive(("A", "B", 9, 0, 3))
    assert "too many players" in run("stats", "-", stdin=text).stdout
    assert run("stats", "-", "-o", "table.html", stdin=text).exit_code == 0


@pytest.mark.parametrize(("opponent", "is_loaded"), [("A", False), ("B", True)])
def test_numpy_is_loaded_only_for_games_to_rate(opponent, is_loaded):
    path = written("games.txt", archive(("A", opponent, 1, 0, 1)))
    command = [sys.executable, "-X", "importtime", "-c", MAIN, "stats", path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert ("numpy" in imports) == is_loaded


def test_a_page_keeps_names_as_text_and_no_input_is_overwritten():
    path = written("games.txt", archive(("<script>x</script>", "B & $body", 2, 1, 1)))
    assert run("stats", path, "-o", "table.html").stdout == ""
    page = Path("table.html").read_text()
    assert ("<script" in page, "B &amp; $body" in page, "2-1-1" in page) == (False, True, True)
    run("stats", path, "-o", "table.json")
    assert json.loads(Path("table.json").read_text())["games"] == 4
    assert [run("stats", path, "-o", name).exit_code for name in (path, "table.png")] == [2, 2]


def test_elo_difference():
    def difference(counts):
        return elo_difference(Counter(counts))

    # 75 of 100 is 400 log10(3); Wilson's interval for it is 0.6570 to 0.8245.
    win, draw, loss = Score(1, 1), Score(1, 0.5), Score(1, 0)
    assert difference({win: 75, loss: 25}) == (190.8, 112.9, 268.8)
    assert difference({win: 3})[::2] == (None, None)
    with_draws = difference({win: 25, draw: 50, loss: 25})
    assert 0 < with_draws.high < difference({win: 50, loss: 50}).high
    assert difference({Score(2, 2): 3}) == difference({win: 6})


SETUP = f'[Setup "{Position.start().play("m3-k5").play("m15-k13").setup}"]'


def elo_figures(text):
    table = stats(verdicts(text)).to_json()
    rows = [*table["players"].values(), *table["seats"].values(), table["first_move"], table]
    return [
        {key: row[key] for key in row if key.startswith(("elo", "rat", "lead"))} for row in rows
    ]


@pytest.mark.parametrize("setup", ["", SETUP])
@pytest.mark.parametrize("second", [("A", "B"), ("B", "A")])
def test_copies_of_two_games_are_no_new_evidence(setup, second):
    one, other = (
        f'{setup}[Blue "{blue}"][Coral "{coral}"][Termination "time"] {moves}\n'
        for (blue, coral), moves in ((("A", "B"), "j4-i5 1-0"), (second, "p4-q5 0-1"))
    )
    copied = one * 50 + other * 30
    assert elo_figures(copied) == elo_figures(one + other)
    report = run("stats", "-", stdin=copied).stdout
    assert ("78 games went just as" in report, "95%" in report) == (True, False)


def test_shuffled_copies_of_a_few_games_make_no_new_pairs():
    games = [
        f'{SETUP}[Blue "{blue}"][Coral "{coral}"][Termination "time"] {moves}\n'
        for blue, coral in ("AB", "BA")
        for moves in ("j4-i5 1-0", "p4-q5 0-1", "j4-i5 0-1", "p4-q5 1-0", "n4-o5 1-0")
    ]
    table = stats(verdicts("".join(random.Random(1).choices(games, k=400)))).to_json()
    assert (table["lead_low"], table["players"]["A"]["rated_games"] <= 20) == (None, True)


def order_in(text, names):
    return sorted(names, key=text.index)


def test_a_few_games_each_are_ranked_by_points_with_no_intervals():
    # Zed's one win gives the best rating, and Amy has the most points.
    text = archive(("Zed", "Amy", 1, 0, 0), ("Amy", "Bob", 2, 0, 1), ("Bob", "Cat", 0, 1, 0))
    by_points, by_rating = ["Amy", "Bob", "Zed", "Cat"], ["Zed", "Amy", "Bob", "Cat"]
    for options, expected in (([], by_points), (["--by", "rating"], by_rating)):
        run("stats", "-", *options, "-o", "table.html", stdin=text)
        page = Path("table.html").read_text(encoding="utf-8")
        report = run("stats", "-", "--crosstable", *options, stdin=text).stdout
        for shown, crosstable in ((report, "Won-drawn"), (page, "Who beat")):
            assert order_in(shown, expected) == expected
            assert order_in(shown.partition(crosstable)[2], expected) == expected
            assert ("95% interval" in shown) == bool(options)
    table = json.loads(run("stats", "-", "--by", "points", "--format", "json", stdin=text).stdout)
    assert [*table["players"]] == by_rating
    assert run("stats", "-", "--by", "luck", stdin=text).exit_code == 2


@pytest.mark.parametrize(("games", "has_ratings"), [(9, False), (10, True)])
def test_ratings_are_shown_once_the_median_player_has_ten_rated_games(games, has_ratings):
    text = archive(("A", "B", games - 4, 0, 4), ("A", "Guest", 1, 0, 0), ("B", "", 5, 0, 0))
    assert ("95% interval" in run("stats", "-", stdin=text).stdout) == has_ratings
    assert "95% interval" not in run("stats", "-", "--by", "points", stdin=text).stdout


def test_the_whole_report(snapshot):
    names = ["filled-win", "annotated", "anti-blocking-win", "draw-600", "broken/occupied"]
    path = written("games.txt", "".join(map(sample, names)) + OPENING)
    table = json.loads(run("stats", path, "--format", "json").stdout)
    assert (table["games"], table["invalid"], table["draws"]) == (5, 1, 1)
    assert table["wins"] == {"Blue": 2, "Coral": 1}
    assert table["players"]["Greedy 1"]["score"] == 2.5 / 4
    assert sum(bar["games"] for bar in table["lengths"]) == 5
    assert run("stats", path, "--by", "rating").stdout == snapshot
