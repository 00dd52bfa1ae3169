"""Make a new record: from a list of moves, or from the legal part of an invalid game."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from starnotation.checking.check import check, start_of
from starnotation.checking.tags import checked_tag, tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.side_effects import stated_ending
from starnotation.editing.tidy import legal_moves_of, problem_sentence
from starnotation.record.game import Game, Tag
from starnotation.record.moves import WrittenMove
from starnotation.rules import results
from starnotation.rules.legality import names_in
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
    first = start_of(game)
    if first:
        for made, move in enumerate(moves):
            seat = first.seat_after(made)
            if isinstance(move, Move) and move.seat != seat:
                raise ValueError(f"{move} is {move.seat}'s move, but it comes on {seat}'s turn")
    return game


@lru_cache(maxsize=64)
def start_tags(start: Position) -> Mapping[str, str]:
    """Return the tags that make a record start from this position."""
    is_usual = start.rules.pieces != "any" and start == Position.start(start.rules)
    setup = {} if is_usual else {"Setup": start.setup}
    return tags_for(start.rules) | setup


def add_result_reached(game: Game) -> None:
    """Add the win or draw that the moves reach, if the game has no `Result` tag."""
    final = check(game).final
    if final and final.outcome and not game.tag("Result"):
        game.result = results.result_for(final.rules, final.outcome.winner)
        game.set_tag("Result", game.result)


def legal_part(verdict: Verdict) -> Verdict:
    """Return the verdict of the legal part, or the given verdict if no valid game can be made."""
    game, line = verdict.game, verdict.line
    if verdict.valid or not verdict.start or not (line.routes or game.tag_list):
        return verdict
    first: dict[str, Tag] = {}
    for tag in game.tag_list:
        first.setdefault(tag.name, replace(tag))
    part = Game([*first.values()], [*game.comments], legal_moves_of(line), game.result)
    part.source = replace(game.source)
    part.closing_comments += game.closing_comments
    errors = [problem for problem in verdict.problems if problem.severity == "error"]
    is_cut = bool(line.fault) or not game.whole
    for problem in errors:
        is_the_end = is_cut and problem is (line.fault or errors[-1])
        verb = "stops here" if is_the_end else "has an error"
        part.closing_comments.append(f"The record {verb}: {problem_sentence(problem)}")
    if (is_cut and not line.outcome) or not check(part).valid:
        stated = stated_ending(part)
        if stated:
            part.closing_comments.append(f"It states {stated}.")
        part.tag_list = [tag for tag in part.tag_list if tag.name not in ("Result", "Termination")]
        part.result = None
    checked = check(part)
    return checked if checked.valid else verdict
