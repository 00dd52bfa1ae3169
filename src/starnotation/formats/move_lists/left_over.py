"""Moves that the chosen reading does not cover: a part of a file must not pass as the whole."""

from collections.abc import Iterable, Sequence
from itertools import islice

from starnotation.formats.move_lists.candidates import Candidate, Item
from starnotation.formats.move_lists.fitting import Names, route_of
from starnotation.formats.move_lists.schemes import SCHEMES
from starnotation.rules import board

# Fewer numbers than this can look like moves by chance.
_LEAST_MOVES = 6
_LOOKED_AT = 24


def left_over(candidates: Iterable[Candidate], covered: range, known: set[Names]) -> list[Item]:
    """The longest list outside `covered` that looks like play and is no copy of `known` moves."""
    explained, suspects = [covered], []
    for candidate in candidates:
        head = list(islice(next(iter(candidate.lists()), ()), _LOOKED_AT))
        if len(head) < _LEAST_MOVES or any(item.start in covered for item in head):
            continue
        for scheme in (scheme for scheme in SCHEMES if scheme.size in candidate.sizes):
            ends = [(route[0], route[-1]) for item in head if (route := route_of(item, scheme))]
            if _looks_like_play(ends, len(head)):
                items = list(next(iter(candidate.lists())))
                if known.issuperset(ends):
                    explained.append(range(items[0].start, items[-1].end))
                else:
                    suspects.append(items)
    # Other readings of a copy are no further moves.
    apart = (s for s in suspects if not any(s[len(s) // 2].start in part for part in explained))
    return max(apart, key=len, default=[])


def _looks_like_play(ends: Sequence[tuple[str, str]], items: int) -> bool:
    """Nearly all could be moves on some board, and some piece moves twice."""
    possible = [pair for pair in ends if _could_be_a_move(*(board.NUMBERS[name] for name in pair))]
    goes_on = any(start == end for n, (start, _) in enumerate(ends) for _, end in ends[:n])
    return len(possible) >= 0.85 * items and len(set(possible)) >= _LEAST_MOVES and goes_on


def _could_be_a_move(start: int, end: int) -> bool:
    (x, row), (end_x, end_row) = board.COORDINATES[start], board.COORDINATES[end]
    hops_reach = (row - end_row) % 2 == 0 and (x - end_x - row + end_row) % 4 == 0
    return end in board.NEIGHBOURS[start] or (hops_reach and start != end)
