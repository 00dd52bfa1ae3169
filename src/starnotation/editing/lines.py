"""Walking a line of written moves and its variations."""

from collections.abc import Iterable, Iterator

from starnotation.record.moves import WrittenMove


def all_moves(line: Iterable[WrittenMove]) -> Iterator[WrittenMove]:
    """Yield every move of the line and of its variations, in the order of the text."""
    for move in line:
        yield move
        for variation in move.variations:
            yield from all_moves(variation.moves)


def alternatives(move: WrittenMove) -> Iterator[WrittenMove]:
    """Yield the move, and the first move of each variation from the same position."""
    yield move
    for variation in move.variations:
        if variation.moves:
            yield from alternatives(variation.moves[0])


def depth(line: Iterable[WrittenMove]) -> int:
    """Return how deeply the line's variations are nested."""
    return max((1 + depth(other.moves) for move in line for other in move.variations), default=0)
