"""Rate players by one Bradley–Terry fit of all their two-seat games. A draw is half a win."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from starnotation.archive.elo import Z_95
from starnotation.archive.samples import Sample

_ELO_PER_LOG_ODDS = 400 / math.log(10)


class Rating(NamedTuple):
    """A rating in Elo points, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, strength: float, variance: float) -> "Rating":
        margin = Z_95 * math.sqrt(max(0.0, variance))
        values = (strength, strength - margin, strength + margin)
        # Adding 0.0 turns -0.0 into 0.0.
        return cls(*(round(_ELO_PER_LOG_ODDS * value, 1) + 0.0 for value in values))


@dataclass
class Ratings:
    """`groups` lists the sets of players who never met each other, largest first. Each averages 0.

    `unbeaten` lists the sets of players who won every game against players outside the set, and
    `winless` those who lost every such game.
    """

    players: dict[str, Rating] = field(default_factory=dict)
    first_move: Rating | None = None
    groups: list[list[str]] = field(default_factory=list)
    unbeaten: list[list[str]] = field(default_factory=list)
    winless: list[list[str]] = field(default_factory=list)


class _Pairing(NamedTuple):
    """The games between two players, by index. `points` are those of the one who moved first."""

    first: int
    second: int
    games: float
    points: float


def fit(samples: Mapping[Sample, int]) -> Ratings:
    """Rate the players from the number of each sample. Games with an unnamed player are ignored."""
    samples = {sample: count for sample, count in samples.items() if None not in sample[0].names}
    if not samples:
        return Ratings()
    from starnotation.archive.bradley_terry import Model  # NumPy is slow to import

    games: Counter[tuple[str | None, ...]] = Counter()
    points: dict[tuple[str | None, ...], float] = defaultdict(float)
    for sample, count in samples.items():
        for result in sample:
            games[result.names] += count
            points[result.names] += count * result.points
    names = sorted({name for players in games for name in players if name})
    index: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    pairings = [
        _Pairing(index[first], index[second], count, points[first, second])
        for (first, second), count in games.items()
    ]
    # An edge leads from a player to each opponent against whom they scored.
    edges = [(pair.first, pair.second) for pair in pairings if pair.points]
    edges += [(pair.second, pair.first) for pair in pairings if pair.points < pair.games]
    groups = _strong_components(len(names), edges + [(end, start) for start, end in edges])
    components = _strong_components(len(names), edges)
    component_of = {player: n for n, players in enumerate(components) for player in players}

    model = Model(pairings + _virtual_draws(pairings, component_of), groups)
    row = {players: number for number, players in enumerate(games)}
    pairs = [
        (row[sample[0].names], row[sample[1].names], sample[0].points, sample[1].points, count)
        for sample, count in samples.items()
        if len(sample) == 2
    ]
    draws = sum(n for sample, n in samples.items() if len(sample) == 1 and sample[0].points == 0.5)
    *ratings, first_move = (Rating.of(*estimate) for estimate in model.fit(draws, pairs))

    sweeps = {(component_of[start], component_of[end]) for start, end in edges}
    winners = {winner for winner, loser in sweeps if winner != loser}
    losers = {loser for winner, loser in sweeps if winner != loser}

    def named(sets: Iterable[list[int]]) -> list[list[str]]:
        lists = ([names[player] for player in sorted(players)] for players in sets)
        return sorted(lists, key=lambda players: (-len(players), players))

    return Ratings(
        players=dict(zip(names, ratings, strict=True)),
        first_move=first_move,
        groups=named(groups),
        unbeaten=named(components[n] for n in winners - losers),
        winless=named(components[n] for n in losers - winners),
    )


def _strong_components(size: int, edges: list[tuple[int, int]]) -> list[list[int]]:
    """The strongly connected components of a directed graph, by Kosaraju's algorithm."""
    successors, predecessors = defaultdict(list), defaultdict(list)
    for start, end in edges:
        successors[start].append(end)
        predecessors[end].append(start)
    finished: list[int] = []
    seen: set[int] = set()
    stack = [(-1, iter(range(size)))]  # an extra root that leads to every node
    while stack:
        node = next((node for node in stack[-1][1] if node not in seen), None)
        if node is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(node)
            stack.append((node, iter(successors[node])))
    components, unassigned = [], seen
    for root in reversed(finished):
        if root in unassigned:
            unassigned.remove(root)
            component = [root]
            for node in component:
                reached = unassigned.intersection(predecessors[node])
                component += reached
                unassigned -= reached
            components.append(component)
    return components


def _virtual_draws(pairings: list[_Pairing], component_of: dict[int, int]) -> list[_Pairing]:
    """A perfect score has no finite rating, so one extra draw is spread over its games."""
    sweeps = [pair for pair in pairings if component_of[pair.first] != component_of[pair.second]]
    games: dict[int, float] = defaultdict(float)
    for pair in sweeps:
        games[component_of[pair.first]] += pair.games
        games[component_of[pair.second]] += pair.games
    draws = []
    for pair in sweeps:
        share = pair.games / max(games[component_of[pair.first]], games[component_of[pair.second]])
        draws.append(_Pairing(pair.first, pair.second, share, share / 2))
    return draws
