"""Putting a valid game in the written form, with canonical routes, round numbers and result."""

from starnotation.checking.check import check, verdict_of
from starnotation.checking.replay import PlayedLine
from starnotation.checking.tags import written_value
from starnotation.checking.verdict import Verdict
from starnotation.notation.write import write
from starnotation.problems.problem import Problem
from starnotation.record.game import MAX_BYTES, Game, Tag
from starnotation.record.moves import Variation, WrittenMove, plain_move
from starnotation.record.tags import ABANDONED
from starnotation.rules import results
from starnotation.rules.position import Position


def tidy(verdict: Verdict) -> Game:
    """Return a copy of the game in the written form. Raises `ValueError` if it is invalid."""
    require_valid(verdict)
    game = verdict.game
    return Game(
        tag_list=written_tags(verdict),
        comments=game.comments.copy(),
        moves=legal_moves_of(verdict.line),
        result=result_reached(verdict),
        closing_comments=game.closing_comments.copy(),
        result_span=game.result_span,
        source=game.source,
        notes=game.notes.copy(),
    )


def to_text(verdict: Game | Verdict) -> str:
    """Return the game's text in the written form. Raises `ValueError` if it is invalid."""
    return write(tidy(verdict_of(verdict)))


def text_of(verdict: Verdict) -> str:
    """Return the written form, or for an invalid game its uncorrected moves, so none is lost."""
    return write(tidy(verdict) if verdict.valid else verdict.game)


def reserve_bytes(game: Game, size: int) -> None:
    """Count that many more bytes towards the game's size limit, or raise `ValueError`.

    The game is measured only when the room that it is known to have runs out.
    """
    if size > game.room:
        game.room = MAX_BYTES - len(text_of(check(game)).encode())
    if size > game.room:
        raise ValueError("a game holds at most 4 MiB of text")
    game.room -= size


def require_valid(verdict: Verdict) -> tuple[Position, Position]:
    """Return the start and final positions. Raises `ValueError` if the game is invalid."""
    if verdict.first_error:
        raise ValueError(f"this game is invalid: {verdict.first_error.message}")
    final = verdict.final
    assert verdict.start and final
    return verdict.start, final


def result_reached(verdict: Verdict) -> str:
    if verdict.outcome and verdict.start:
        return results.result_for(verdict.start.rules, verdict.winner, verdict.ending)
    return results.UNFINISHED


def written_tags(verdict: Verdict) -> list[Tag]:
    tags = []
    for tag in verdict.game.tag_list:
        value = written_value(tag.name, tag.value)
        if tag.name == "Result":
            value = result_reached(verdict)
        elif tag.name == "Termination" and value == ABANDONED:
            value = verdict.ending or value
        tags.append(Tag(tag.name, value))
    return tags


def legal_moves_of(line: PlayedLine) -> list[WrittenMove]:
    """Copy a line with its canonical routes, and with the round numbers of the written form.

    A variation that has an illegal move ends with a comment that says so.
    """
    seats = len(line.start.rules.seats)
    moves = []
    is_interrupted = True  # by the start of the line, a comment or a variation
    for index, route in enumerate(line.routes):
        move = plain_move(route)
        played = line.start.played + index
        move.opens_round = played % seats == 0
        if move.opens_round or is_interrupted:
            move.round = played // seats + 1
        is_interrupted = False
        written = line.written[index]
        if written.is_annotated:
            move.mark = written.mark
            move.comments = written.comments.copy()
            move.variations = [*map(_legal_variation, line.variations.get(index, ()))]
            is_interrupted = bool(move.comments or move.variations)
        moves.append(move)
    return moves


def _legal_variation(line: PlayedLine) -> Variation:
    variation = Variation(line.comments.copy(), legal_moves_of(line))
    if line.fault:
        last = variation.moves[-1] if variation.moves else variation
        last.comments.append(f"This variation stops here: {problem_sentence(line.fault)}")
    return variation


def problem_sentence(problem: Problem) -> str:
    return f"{problem.code} at line {problem.line}, column {problem.column}: {problem.message}."
