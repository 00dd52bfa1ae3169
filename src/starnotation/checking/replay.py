"""Replaying a line of play and its variations through the rules."""

from collections.abc import Sequence
from dataclasses import replace

from starnotation.checking.illegal_moves import illegal_move
from starnotation.checking.slips import likely_move
from starnotation.checking.verdict import PlayedLine, PlayedMove
from starnotation.problems.problem import Problem
from starnotation.problems.wording import counted
from starnotation.record import WrittenMove
from starnotation.rules.legality import Fault, judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position


def replay(
    position: Position, comments: list[str], moves: Sequence[WrittenMove], problems: list[Problem]
) -> PlayedLine:
    """Play `moves` up to the first error, adding what is wrong to `problems`."""
    line = PlayedLine(comments)
    misnumbered = False
    for index, written in enumerate(moves):
        if written.round not in (None, position.round) and not misnumbered:
            misnumbered = True
            problems.append(_wrong_number(position, written))
        move = judge(position, written.route)
        # These start from the position before the move, so they stand even if it falls.
        variations = [replay(position, v.comments, v.moves, problems) for v in written.variations]
        if isinstance(move, Fault):
            line.fault = illegal_move(position, written.route, move, written.span)
            later = [other.route for other in moves[index + 1 :]]
            if likely := likely_move(position, written.route, later):
                line.fault = replace(line.fault, suggestion=str(likely))
            problems.append(line.fault)
            break
        if (len(written.route) > 2 or len(move.numbers) > 2) and move.route != written.route:
            problems.append(_other_route(position, written, move))
        after = position.after(move)
        line.moves.append(PlayedMove(move, position, after, written, variations))
        position = after
    return line


def _wrong_number(position: Position, written: WrittenMove) -> Problem:
    message = f"this is round {position.round}, not round {written.round}"
    number = f"{position.round}{'...' if position.place else '.'}"
    return Problem("round-number", message, written.round_span, number, position=position)


def _other_route(position: Position, written: WrittenMove, move: Move) -> Problem:
    hops = len(move.numbers) - 1
    if len(written.route) == 2:
        code, message = "route-omitted", f"{written} takes {hops} hops; its landings are left out"
    else:
        shorter = hops < len(written.route) - 1
        why = f"takes only {counted(hops, 'hop')}" if shorter else "lands on lower-numbered holes"
        code, message = "non-canonical", f"{written} is legal, but the canonical route {why}"
    return Problem(code, message, written.span, str(move), position=position, holes=move.numbers)
