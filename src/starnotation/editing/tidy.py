"""Putting a valid game in the written form, with canonical routes, round numbers and result."""

from itertools import count, repeat

from starnotation.checking.check import verdict_of
from starnotation.checking.played import PlayedLine
from starnotation.checking.tag_values import written_value
from starnotation.checking.verdict import Verdict
from starnotation.notation.write import write
from starnotation.record.game import Game, Tag
from starnotation.record.packed import Movetext, PackedLine, RoundNumber
from starnotation.rules import results
from starnotation.rules.position import Position


def tidy(verdict: Verdict) -> Game:
    """Return a copy of the game in the written form. Raises `ValueError` if it is invalid."""
    require_valid(verdict)
    game = verdict.game
    return Game(
        written_tags(verdict),
        list(game.comments),
        Movetext(_numbered(verdict.line)),
        result_reached(verdict),
        list(game.closing_comments),
        game.result_span,
        game.source,
        notes=game.notes,
    )


def to_text(verdict: Game | Verdict) -> str:
    """Return the game's text in the written form. Raises `ValueError` if it is invalid."""
    return write(tidy(verdict_of(verdict)))


def text_of(verdict: Verdict) -> str:
    """Return the written form, or for an invalid game its uncorrected moves, so none is lost."""
    return write(tidy(verdict) if verdict.valid else verdict.game)


def require_valid(verdict: Verdict) -> tuple[Position, Position]:
    """Return the start and final positions. Raises `ValueError` if the game is invalid."""
    if verdict.found and (error := verdict.first_error):
        raise ValueError(f"this game is invalid: {error.message}")
    if verdict.line.has_changed_list:
        raise ValueError("this verdict's list of moves was changed; edit(game) changes a game")
    final = verdict.final
    assert verdict.start and final
    return verdict.start, final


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


def _numbered(played: PlayedLine) -> PackedLine:
    written, start, size = played.written, played.start, len(played.routes)
    seats = len(start.rules.seats)
    rounds: list[RoundNumber | None] = [None] * size
    openers = range(-start.place % seats, size, seats)
    numbers = zip(count(start.round + bool(start.place)), repeat(True, len(openers)))
    rounds[openers.start :: seats] = numbers
    line = PackedLine(played.routes, rounds)
    line.marks = dict(written.marks)
    line.comments = {at: list(comments) for at, comments in written.comments.items() if comments}
    line.variations = {
        at: [*map(_numbered, others)] for at, others in played.variations.items() if others
    }
    # Repeat the round number before a move that follows a comment or a variation.
    for at in (-1, *line.comments, *line.variations):
        if at + 1 < size and not rounds[at + 1]:
            rounds[at + 1] = ((start.played + at + 1) // seats + 1, False)
    return line
