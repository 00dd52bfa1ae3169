"""Ratings from one fit, and the tables that show them."""

import json
import math
import random
import subprocess
import sys
from itertools import pairwise, permutations
from pathlib import Path

import pytest

from harness.simulated_matches import coverage, single_games
from starnotation import Position, stats
from starnotation.ratings import bradley_terry
from starnotation.ratings import bradley_terry as ratings
from starnotation.rules.position import write_setup
from support import run, verdicts, written

MAIN = "from starnotation.cli.main import main; main()"
ELO = 400 / math.log(10)


def archive(*results):
    """Each is the two names, and how often Blue won, drew and lost."""
    endings = (("1-0", "resignation"), ("draw", "agreement"), ("0-1", "resignation"))
    return "".join(
        f'[Blue "{blue}"][Coral "{coral}"][Termination "{how}"] k3-m5 {result}\n' * times
        for blue, coral, *counts in results
        for (result, how), times in zip(endings, counts, strict=True)
    )


def fit(duels):
    return ratings.fit(single_games(duels))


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
    report = run("stats", "-", "--crosstable", stdin=archive(*results)).stdout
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
    text = archive(("A", "B", 0, 0, 9), ("B", "A", 0, 0, 9)).replace("k3-m5 0-1", "o15-m13 1-0")
    checked = verdicts(text.replace("[Blue", '[Seats "Coral Blue"][Blue'))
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
    assert top.startswith("Solo won every game. A, B and C lost points only to each other. That")
    assert bottom.startswith("Y and Z took points only from each other. That")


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
    path = written("games.txt", archive(("A", "B", 3, 0, 1), ("B", "A", 1, 0, 0)))
    report = run("stats", path, "-j", jobs).stdout
    assert "2 games went just as an earlier one did" in report
    assert "count 2 repeated games as new evidence" in report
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
    setup = write_setup(Position.start().play("l4-k5").play("l14-k13"))
    pair = archive(("A", "B", 1, 0, 0), ("B", "A", 0, 1, 0))
    pair = pair.replace("[Blue", f'[Setup "{setup}"][Blue')
    once, thrice = (stats(verdicts(pair * times)).to_json() for times in (1, 3))
    assert (thrice["pentanomial"], thrice["repeated_pairs"]) == ([0, 0, 0, 1, 0], 2)
    assert thrice["players"]["A"]["rating_high"] == once["players"]["A"]["rating_high"]


def test_the_fit_without_a_matrix_gives_the_same_ratings(monkeypatch):
    rng = random.Random(2)
    results = {
        (f"{group}{one}", f"{group}{other}"): [rng.randint(0, 3), 0, rng.randint(1, 3)]
        for group in "ab"
        for one, other in (rng.sample(range(30), 2) for _ in range(60))
    }
    with_matrix = [one.value for one in fit(results).players.values()]
    monkeypatch.setattr(bradley_terry, "_MAX_PLAYERS_FOR_MATRIX", 0)
    without = [one.value for one in fit(results).players.values()]
    assert without == pytest.approx(with_matrix, abs=0.11)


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
