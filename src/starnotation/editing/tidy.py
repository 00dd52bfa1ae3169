"""A valid game in the written form: canonical routes, round numbers, the result reached."""

from dataclasses import replace

from starnotation.checking.tag_values import written_value
from starnotation.checking.verdict import PlayedLine, Verdict
from starnotation.record import Game, Tag, Variation, WrittenMove
from starnotation.rules import results
from starnotation.rules.position import Position


def tidy(verdict: Verdict) -> Game:
    """A new record with everything that the old one says. Raises `ValueError` if it is invalid."""
    require_valid(verdict)
    return replace(
        verdict.game,
        tag_list=written_tags(verdict),
        comments=list(verdict.game.comments),
        moves=_numbered(verdict.line),
        result=result_reached(verdict),
        closing_comments=list(verdict.game.closing_comments),
        problems=[],
    )


def require_valid(verdict: Verdict) -> tuple[Position, Position]:
    """The start and final positions. Raises `ValueError` if the game is invalid."""
    if error := verdict.first_error:
        raise ValueError(f"this game is invalid: {error.message}")
    assert verdict.start and verdict.final
    return verdict.start, verdict.final


def result_reached(verdict: Verdict) -> str:
    if verdict.outcome and verdict.start:
        return results.result_for(verdict.start.rules, verdict.winner)
    return results.UNFINISHED


def written_tags(verdict: Verdict) -> list[Tag]:
    result = result_reached(verdict)
    return [
        Tag(tag.name, result if tag.name == "Result" else written_value(tag.name, tag.value))
        for tag in verdict.game.tag_list
    ]


def _numbered(line: PlayedLine) -> list[WrittenMove]:
    moves: list[WrittenMove] = []
    for played in line.moves:
        opens_round = played.before.place == 0
        is_interrupted = not moves or moves[-1].comments or moves[-1].variations
        moves.append(
            WrittenMove(
                played.move.route,
                played.mark,
                list(played.comments),
                [Variation(list(other.comments), _numbered(other)) for other in played.variations],
                played.written.span,
                played.before.round if opens_round or is_interrupted else None,
                opens_round,
            )
        )
    return moves
