"""Rate players by one Bradley–Terry fit of all their two-seat games. A draw is half a win."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Z_95 = 1.959964
_ELO_PER_LOG_ODDS = 400 / math.log(10)

# For each first mover and second mover: the first mover's wins, draws and losses.
PairResults = Mapping[tuple[str, str], Sequence[int]]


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


def fit(results: PairResults) -> Ratings:
    if not results:
        return Ratings()
    from starnotation.archive.bradley_terry import Model  # NumPy is slow to import

    names = sorted({name for pair in results for name in pair})
    index = {name: number for number, name in enumerate(names)}
    pairings = [
        _Pairing(index[first], index[second], won + drawn + lost, won + drawn / 2)
        for (first, second), (won, drawn, lost) in results.items()
    ]
    # An edge leads from a player to each opponent against whom they scored.
    edges = [(pair.first, pair.second) for pair in pairings if pair.points]
    edges += [(pair.second, pair.first) for pair in pairings if pair.points < pair.games]
    groups = _strong_components(len(names), edges + [(end, start) for start, end in edges])
    components = _strong_components(len(names), edges)
    component_of = {player: n for n, players in enumerate(components) for player in players}

    model = Model(pairings + _virtual_draws(pairings, component_of), groups)
    draws = sum(drawn for _, drawn, _ in results.values())
    *ratings, first_move = (Rating.of(*estimate) for estimate in model.fit(draws))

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
