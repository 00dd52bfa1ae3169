"""A match's verdict and intervals, on real games and on simulated results."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import partial
from itertools import islice

import numpy as np
import pytest
from match_support import games, pairings, played

from harness import simulated_matches
from harness.simulated_matches import Book, lead_coverage, paired_coverage, sequential_tests
from starnotation import Position, match, stats
from starnotation.ratings.sprt import Sprt
from support import OPENING, run, run_installed, small_engine, written

BOOKS = {
    "repeated": Book(size=20),
    "favour a seat": Book(seat_bias=400),
    "favour an engine": Book(engine_bias=200),
}
each_book = pytest.mark.parametrize("book", BOOKS.values(), ids=BOOKS)
SHORT = {"MoveLimit": "8"}


def first_move(position):
    return position.legal_moves()[0]


def openings(count):
    start = Position.start()
    replies = (
        after.after(reply)
        for after in map(start.after, start.legal_moves())
        for reply in after.legal_moves()
    )
    return [*islice(replies, count)]


@each_book
def test_in_simulation_the_intervals_hold_the_truth(book):
    assert 93 <= lead_coverage(2000, book, pairs=30, truth=40) <= 97
    assert 93 <= paired_coverage(200, book, pairs=20, players=4) <= 97


@each_book
@pytest.mark.parametrize("truth", [0, 150])
def test_in_simulation_the_sequential_test_errs_at_most_as_stated(book, truth):
    assert sequential_tests(400, book, (0, 150), truth).wrong <= 5


def test_in_simulation_an_interval_holds_after_a_verdict_too():
    assert 93 <= sequential_tests(400, Book(), (0, 80), truth=40).held <= 97


def test_in_simulation_five_openings_give_no_verdict_and_no_interval():
    assert sequential_tests(200, Book(size=5), (0, 20), truth=0) == (0, 100, None)


@pytest.mark.filterwarnings("ignore:.* forfeits each game")
@pytest.mark.parametrize(("claims", "accepted"), [((0, 60), "H1"), ((150, 170), None)])
def test_the_simulation_counts_as_a_real_match_does(claims, accepted):
    """Each game's result is fixed by its opening and seats: the loser forfeits."""
    rng, book = random.Random(3), openings(40)
    results = [[float(rng.random() < 0.72) for _ in range(2)] for _ in book]
    points_of = dict(zip(book, results, strict=True))

    def move(name, position):
        nonlocal loser
        if position.played == 2:  # a game begins
            loser = "B" if points_of[position][name == "B"] else "A"
        return None if name == loser else first_move(position)

    loser = None
    players = {name: partial(move, name) for name in "AB"}
    real = match(players, "games.txt", openings=book, sprt=claims)
    pairs = [(number, *points) for number, points in enumerate(results)] * 3
    lead = simulated_matches.play(pairs, len(book), test := Sprt(*claims))
    assert (real.accepted, real.llr) == (accepted, test.llr)
    assert (real.lead, real.lead_low, real.lead_high) == astuple(lead)[:3]
    assert real.lead_low < real.lead < real.lead_high


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_match_whose_games_only_repeat_stops_undecided(jobs):
    engine = small_engine("steps")
    command = ["match", engine, engine, "--openings", written("opening.txt", OPENING)]
    command += ["--sprt", 0, 20, "--tag", "MoveLimit=8", "--jobs", jobs, "-o", "games.txt"]
    report = run_installed(*command).stdout
    assert "Undecided: stopped after" in report
    assert "after 1 pair," in report
    count = len(games())
    again = json.loads(run(*command, "--format", "json").stdout)
    assert (again["games"], again["repeated"], count % 2) == (count, count - 2, 0)
    assert (again["undecided"], again["only_repeats"], again["lead_low"]) == (True, True, None)
    assert again["pentanomial"] == [0, 0, 1, 0, 0]


def test_repeats_change_no_interval_in_a_match_or_in_stats():
    players, book = {"A": first_move, "B": first_move}, openings(6)
    once = match(players, "once.txt", games=12, openings=book, tags=SHORT)
    again = match(players, "again.txt", games=10**9, openings=book, tags=SHORT)
    assert (once.undecided, again.undecided, again.played) == (False, True, 24)
    ratings = [
        one.players["A"].rating_high
        for one in (once.statistics, again.statistics, stats(["again.txt"]))
    ]
    assert len({*ratings}) == 1


def test_openings_that_transpose_are_one_opening():
    book = written("book.txt", "k3-m5 o15-m13 j4-i5 j14-i13 *\n\nj4-i5 j14-i13 k3-m5 o15-m13 *\n")
    state = match([first_move, first_move], "games.txt", games=4, openings=book, tags=SHORT)
    assert sum(state.pentanomial) == 1


def test_only_the_players_whose_games_repeat_are_stopped():
    rng = random.Random(0)
    players = {"A": first_move, "B": first_move, "C": lambda one: rng.choice(one.legal_moves())}
    state = match(players, "games.txt", games=16, openings=openings(1), tags=SHORT)
    assert (state.played, state.lead) == (12 + 16 + 16, None)
    assert "the games of A and B only repeat" in state.notes


@pytest.mark.filterwarnings("ignore:.* forfeits each game")
def test_a_verdict_leaves_no_pair_half_played():
    with ThreadPoolExecutor(1) as thread:
        players = [first_move, lambda _: None]
        state = match(players, "games.txt", sprt=(0, 200), executor=thread, in_flight=2)
    assert (state.accepted, len(pairings()) % 2) == ("H1", 0)


def test_the_lead_is_the_first_engines():
    engines, options = [small_engine("illegal"), "level:1"], ["--games", 2, "--timeout", 60]
    assert "illegal scores -280 Elo against level:1." in played(*engines, *options).stdout
    report = json.loads(played(*engines[::-1], *options, "--format", "json").stdout)
    assert (report["lead_players"], report["lead"]) == (["level:1", "illegal"], 279.6)


@pytest.mark.parametrize(
    "pairs", [[0, 0, 0, 0, 9], [0, 0, 30, 0, 0], [40, 3, 90, 0, 55], [900, 50, 2000, 70, 990]]
)
def test_the_likelihood_ratio_agrees_with_scipy(pairs):
    brentq = pytest.importorskip("scipy.optimize").brentq

    def log_likelihood(elo):
        counts = np.maximum(pairs, 1e-3)
        gaps = np.linspace(0, 1, 5) - 1 / (1 + 10 ** (-elo / 400))
        low, high = -1 / gaps[-1] + 1e-12, -1 / gaps[0] - 1e-12
        multiplier = brentq(lambda m: counts @ (gaps / (1 + m * gaps)), low, high)
        return -counts @ np.log(1 + multiplier * gaps)

    test = Sprt(-5, 20, Counter({halves / 2: count for halves, count in enumerate(pairs)}))
    last = pairs.index(max(pairs)) / 2
    test.pairs[last] -= 1
    test.add(last)
    assert test.llr == pytest.approx(log_likelihood(20) - log_likelihood(-5), abs=1e-6)


def test_a_verdict_widens_the_intervals_of_the_ratings_too():
    state = match(["level:4", "level:1"], "games.txt", sprt=(0, 200), nodes=100)
    rows = [one.players["level:4"] for one in (state.statistics, stats("games.txt"))]
    after_verdict, plain = (row.rating_high - row.rating for row in rows)
    assert (state.accepted, after_verdict / plain) == ("H1", pytest.approx(1.14, abs=0.01))
