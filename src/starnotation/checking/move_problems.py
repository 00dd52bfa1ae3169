"""Turn what the replay found about a move into a `Problem` with a message."""

from dataclasses import replace

from starnotation.checking.illegal_moves import illegal_move
from starnotation.checking.replay import Flaw, PlayedLine
from starnotation.checking.typos import likely_move
from starnotation.problems.problem import Problem
from starnotation.problems.wording import counted
from starnotation.rules.faults import MOVE_ERRORS
from starnotation.rules.legality import Fault, judge
from starnotation.rules.move import route_text
from starnotation.rules.position import Position


def problem_of(flaw: Flaw) -> Problem:
    code, line, index = flaw.code, flaw.line, flaw.index
    position = line.position(index)
    written = line.written[index]
    if code in MOVE_ERRORS:
        return _illegal(line, index, position)
    if code == "round-number":
        message = f"this is round {position.round}, not round {written.round}"
        number = f"{position.round}{'...' if position.place else '.'}"
        return Problem(code, message, written.round_span, number, position=position)
    given, route = written.holes, line.routes[index]
    hops = len(route) - 1
    if code == "route-omitted":
        message = f"{route_text(given)} takes {hops} hops; its landings are left out"
    else:
        is_shorter = len(route) < len(given)
        why = (
            f"takes only {counted(hops, 'hop')}" if is_shorter else "lands on lower-numbered holes"
        )
        message = f"{route_text(given)} is legal, but the canonical route {why}"
    return Problem(
        code, message, written.span, route_text(route), position=position, holes=tuple(route)
    )


def _illegal(line: PlayedLine, index: int, position: Position) -> Problem:
    routes = [move.route for move in line.written]
    names = routes[index]
    fault = judge(position, names)
    assert isinstance(fault, Fault)
    problem = illegal_move(position, names, fault, line.written[index].span)
    likely = likely_move(line.position, routes, index)
    return replace(problem, suggestion=str(likely)) if likely else problem
