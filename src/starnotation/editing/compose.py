"""Creating a record from a list of moves."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import cycle, islice

from starnotation.checking.check import check, start_of
from starnotation.checking.illegal_moves import names_in
from starnotation.checking.rule_tags import tags_for
from starnotation.checking.setup import write_setup
from starnotation.checking.tag_values import checked_tag
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove
from starnotation.rules import results
from starnotation.rules.move import Move
from starnotation.rules.position import Position


def new_game(
    moves: Iterable[Move | str] = (),
    *,
    tags: Mapping[str, str | int | float] | None = None,
    start: Position | None = None,
) -> Game:
    """Return an unchecked record of these moves. `start` supplies its rule tags and its setup.

    Raises `ValueError` for a tag or a move that cannot be written down.
    """
    if isinstance(moves, str):
        raise ValueError("moves is a list of moves; parse_games reads them from one text")
    if start is not None and not isinstance(start, Position):
        raise ValueError(f"start is a Position, not {type(start).__name__}")
    moves = list(moves)
    game = Game(moves=[WrittenMove(names_in(move)) for move in moves])
    for name, value in (tags or {}).items():
        game.set_tag(*checked_tag(name, value))
    for name, value in (start_tags(start) if start else {}).items():
        if game.tags.get(name, value) != value:
            raise ValueError(f"the {name} tag disagrees with the start position")
        game.set_tag(name, value)
    if first := start_of(game):
        for move, seat in zip(
            moves, islice(cycle(first.rules.seats), first.place, None), strict=False
        ):
            if isinstance(move, Move) and move.seat != seat:
                raise ValueError(f"{move} is {move.seat}'s move, but it comes on {seat}'s turn")
    return game


@lru_cache(maxsize=64)
def start_tags(start: Position) -> Mapping[str, str]:
    """Return the tags that make a record start from this position."""
    setup = {} if start == Position.start(start.rules) else {"Setup": write_setup(start)}
    return tags_for(start.rules) | setup


def add_result_reached(game: Game) -> None:
    """Add the win or draw that the moves reach, if the game has no `Result` tag."""
    final = check(game).final
    if final and final.outcome and not game.tag("Result"):
        game.result = results.result_for(final.rules, final.outcome.winner)
        game.set_tag("Result", game.result)
