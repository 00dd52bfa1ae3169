"""Matches with simulated results, where the players' true ratings are known.

The results go through the same counting as those of a real match.
"""

import hashlib
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count, cycle, islice, permutations
from typing import NamedTuple

from starnotation.ratings.bradley_terry import Fit
from starnotation.ratings.elo import Z_95, Result, Sample
from starnotation.ratings.sprt import Z_AFTER_VERDICT, Series, Sprt
from starnotation.ratings.standings import Lead, Standings
from starnotation.rules.results import Outcome

_ADVANTAGE = 30
_SEATS = ("Blue", "Coral")
_WINNERS = {1: "Blue", 0.5: None, 0: "Coral"}

# An opening, and the first player's points from it when moving first and when moving second.
Pair = tuple[int, float, float]


class Book(NamedTuple):
    """A kind of openings.

    Each opening favours a seat and an engine, by amounts with these standard deviations in Elo.
    With a `size`, there are only so many, and the engines repeat their games exactly.
    """

    seat_bias: float = 50
    engine_bias: float = 0
    size: int = 0
    draws: float = 0.0


def points(lead: float, draws: float, rng: random.Random) -> float:
    """One game's, for a player so many Elo ahead. `draws` is their share between equals."""
    score = _expected(lead)
    drawn = 4 * draws * score * (1 - score)
    return rng.choices((1, 0.5, 0), (score - drawn / 2, drawn, 1 - score - drawn / 2))[0]


def _expected(lead: float) -> float:
    return 1 / (1 + 10 ** (-lead / 400))


def single_games(duels: Mapping[tuple[str, str], Sequence[int]]) -> Counter[Sample]:
    """The samples for the first mover's wins, draws and losses against each opponent."""
    return +Counter(
        {
            (Result(names, _SEATS, result),): games
            for names, counts in duels.items()
            for result, games in zip((1, 0.5, 0), counts, strict=True)
        }
    )


def coverage(trials: int, draws: float, players: int = 5, games: int = 20) -> float:
    """In percent, of round robins with so many independent games for each pair."""
    rng, held = random.Random(0), 0
    for _ in range(trials):
        true = {str(n): rng.gauss(0, 120) for n in range(players)}
        duels = {}
        for one, other in permutations(true, 2):
            lead = true[one] - true[other] + _ADVANTAGE
            results = [points(lead, draws, rng) for _ in range(games // 2)]
            duels[one, other] = [*map(results.count, (1, 0.5, 0))]
        mean = sum(true.values()) / players
        rated = Fit(single_games(duels), Z_95).players
        held += sum(r.low <= true[name] - mean <= r.high for name, r in rated.items())
    return 100 * held / (trials * players)


def _strength_for(lead: float, book: Book) -> float:
    """Biased openings pull the score towards a half. This strength scores a true `lead`."""
    deviation = math.hypot(book.seat_bias, book.engine_bias)
    steps = [step / 10 for step in range(-50, 51)]
    weights = [math.exp(-(step**2) / 2) for step in steps]
    low, high = -5000.0, 5000.0
    for _ in range(40):
        strength = (low + high) / 2
        score = sum(
            weight * _expected(strength + deviation * step + edge)
            for step, weight in zip(steps, weights, strict=True)
            for edge in (_ADVANTAGE, -_ADVANTAGE)
        ) / (2 * sum(weights))
        low, high = (strength, high) if score < _expected(lead) else (low, strength)
    return strength


def _pairs(strength: float, book: Book, rng: random.Random) -> Iterator[Pair]:
    def pair(opening: int) -> Pair:
        edge, lead = rng.gauss(_ADVANTAGE, book.seat_bias), rng.gauss(strength, book.engine_bias)
        return opening, points(lead + edge, book.draws, rng), points(lead - edge, book.draws, rng)

    return cycle(map(pair, range(book.size))) if book.size else map(pair, count())


def _digest(*game: object) -> bytes:
    return hashlib.blake2b(repr(game).encode(), digest_size=8).digest()


def play(
    pairs: Iterable[Pair],
    book_size: int,
    test: Sprt | None = None,
    names: tuple[str, str] = ("A", "B"),
    standings: Standings | None = None,
) -> Lead:
    """Count the pairs as a match does, until the test has a verdict or the games only repeat."""
    standings, series = standings or Standings(), Series(names[0], book_size, test)
    for number, (opening, first, second) in enumerate(pairs, 1):
        for order, blues in ((names, first), (names[::-1], 1 - second)):
            players, winner = dict(zip(_SEATS, order, strict=True)), _WINNERS[blues]
            outcome = Outcome(winner, "adjudication")
            pair = standings.add_result(players, outcome, str(number), _digest(opening, order))
        series.add(number, pair)
        if test and test.accepted:
            standings.quantile = Z_AFTER_VERDICT
            break
        if series.only_repeats:
            break
    return standings.lead(*names)


def _percent_held(leads: Iterable[Lead], truth: float) -> float | None:
    held = [one.lead_low <= truth <= one.lead_high for one in leads if one.lead_low is not None]
    return 100 * sum(held) / len(held) if held else None


def lead_coverage(trials: int, book: Book, pairs: int, truth: float) -> float | None:
    """The percent of the intervals given that hold the true lead, or None if none is given."""
    rng, strength = random.Random(0), _strength_for(truth, book)
    matches = (islice(_pairs(strength, book, rng), pairs) for _ in range(trials))
    return _percent_held((play(match, book.size) for match in matches), truth)


def paired_coverage(trials: int, book: Book, pairs: int, players: int) -> float:
    """The percent of equal players' rating intervals that hold 0, in round robins of pairs."""
    rng, held = random.Random(0), 0
    for _ in range(trials):
        standings = Standings()
        for names in combinations(map(str, range(players)), 2):
            play(islice(_pairs(0, book, rng), pairs), book.size, None, names, standings)
        held += sum(r.rating_low <= 0 <= r.rating_high for r in standings.players.values())
    return 100 * held / (trials * players)


class Verdicts(NamedTuple):
    """In percent: the wrong verdicts, the tests with none, and the intervals that held."""

    wrong: float
    undecided: float
    held: float | None


def sequential_tests(
    trials: int, book: Book, claims: tuple[float, float], truth: float
) -> Verdicts:
    """No verdict is wrong for a truth that lies between the two claims."""
    rng, strength = random.Random(0), _strength_for(truth, book)
    tests = [Sprt(*claims) for _ in range(trials)]
    leads = [play(_pairs(strength, book, rng), book.size, test) for test in tests]
    accepted = Counter(test.accepted for test in tests)
    wrong = accepted["H1"] * (truth <= claims[0]) + accepted["H0"] * (truth >= claims[1])
    return Verdicts(
        100 * wrong / trials, 100 * accepted[None] / trials, _percent_held(leads, truth)
    )
