from itertools import permutations

from starnotation.ratings.elo import DigestSet, Samples, Trial


def test_equal_pairs_count_once_in_whatever_order_their_games_end():
    games = [(number, names) for number in "123" for names in ("AB", "BA")]
    for order in permutations(games):
        samples, seen = Samples(), DigestSet()
        pairs = []
        for number, names in order:
            digest = names.encode() * 4
            result = tuple(names), ("Blue", "Coral"), 0.5
            pairs.append(samples.add(Trial(result, digest, seen.add(digest)), number))
        assert (sum(map(bool, pairs)), samples.repeated_pairs) == (1, 2), order
