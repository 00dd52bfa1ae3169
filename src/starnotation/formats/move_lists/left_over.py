"""Moves that the chosen reading does not cover: a part of a file must not pass as the whole."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from starnotation.formats.move_lists.fitting import Fitter
from starnotation.formats.move_lists.ranking import LEAST_MOVES, Candidate, looks_like_play
from starnotation.formats.move_lists.rows import Item
from starnotation.formats.move_lists.schemes import Scheme


class LeftOver(NamedTuple):
    """`is_a_game` if they replay from the opening."""

    is_a_game: bool
    size: int
    first: Item


def left_over(
    candidates: Iterable[Candidate],
    schemes: Sequence[Scheme],
    tags: Mapping[str, str],
    covered: list[range],
    known: set[bytes],
) -> LeftOver | None:
    """The longest list outside `covered` that looks like play and is no copy of `known` moves."""
    explained, suspects = covered.copy(), []
    for candidate in candidates:
        head = candidate.head()
        if len(head) < LEAST_MOVES or any(
            head[0].start in part or head[-1].start in part for part in covered
        ):
            continue
        for scheme in (scheme for scheme in schemes if scheme.size in candidate.way.sizes):
            if not any(scheme[item.numbers] for item in head[:2]):
                continue
            routes = [scheme[item.numbers] for item in head]
            is_a_game = Fitter(routes, tags).likeliest(0).read >= LEAST_MOVES
            if is_a_game or looks_like_play(routes):
                longest = max(candidate.tables, key=lambda table: len(table.rows))
                items = [*candidate.log.items(candidate.way, longest)]
                if known.issuperset(route[:1] + route[-1:] for route in routes if route):
                    explained.append(range(items[0].start, items[-1].end))
                else:
                    suspects.append(
                        (LeftOver(is_a_game, len(items), items[0]), items[len(items) // 2])
                    )
    # Other readings of a copy are no further moves.
    apart = (one for one, middle in suspects if not any(middle.start in part for part in explained))
    return max(apart, key=lambda one: one[:2], default=None)
