"""Matches with simulated results, where the players' true ratings are known."""

import random
from itertools import permutations

from starnotation.archive.ratings import fit
from starnotation.matches.sprt import Sprt

_ADVANTAGE = 30


def points(lead: float, draws: float, rng: random.Random) -> float:
    """One game's, for a player so many Elo ahead. `draws` is their share between equals."""
    score = 1 / (1 + 10 ** (-lead / 400))
    drawn = 4 * draws * score * (1 - score)
    return rng.choices((1, 0.5, 0), (score - drawn / 2, drawn, 1 - score - drawn / 2))[0]


def coverage(trials: int, draws: float, players: int = 5, games: int = 20) -> float:
    """In percent, of round robins with so many games for each pair."""
    rng, held = random.Random(0), 0
    for _ in range(trials):
        true = {str(n): rng.gauss(0, 120) for n in range(players)}
        duels = {}
        for one, other in permutations(true, 2):
            lead = true[one] - true[other] + _ADVANTAGE
            results = [points(lead, draws, rng) for _ in range(games // 2)]
            duels[one, other] = [*map(results.count, (1, 0.5, 0))]
        mean = sum(true.values()) / players
        held += sum(r.low <= true[name] - mean <= r.high for name, r in fit(duels).players.items())
    return 100 * held / (trials * players)


def wrong_verdicts(trials: int, claims: tuple[float, float], truth: float, draws: float) -> float:
    """In percent, when the truth is just one of the two claims. Openings favour a seat."""
    rng, wrong = random.Random(0), 0
    for _ in range(trials):
        test = Sprt(*claims)
        while not test.accepted:
            edge = rng.gauss(_ADVANTAGE, 50)
            test.add(points(truth + edge, draws, rng) + points(truth - edge, draws, rng))
        wrong += test.accepted != ("H0" if truth == claims[0] else "H1")
    return 100 * wrong / trials
