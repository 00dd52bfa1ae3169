"""Turn what the replay found about a move into a `Problem` with a message."""

from dataclasses import replace

from starnotation.checking.illegal_moves import illegal_move
from starnotation.checking.played import Flaw, PlayedLine
from starnotation.checking.typos import likely_move
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import counted
from starnotation.rules.legality import Fault, judge
from starnotation.rules.move import route_text
from starnotation.rules.position import Position


def problem_of(flaw: Flaw) -> Problem:
    kind, line, index = flaw
    position = line.position(index)
    span, round_span = line.spans(index)
    if kind == "illegal":
        return _illegal(line, index, position, span)
    if kind == "round-number":
        written = line.given_rounds[index]
        message = f"this is round {position.round}, not round {written and written[0]}"
        number = f"{position.round}{'...' if position.place else '.'}"
        return Problem(kind, message, round_span, number, position=position)
    given, route = line.given_routes[index], line.routes[index]
    hops = len(route) - 1
    if kind == "route-omitted":
        message = f"{route_text(given)} takes {hops} hops; its landings are left out"
    else:
        is_shorter = len(route) < len(given)
        why = (
            f"takes only {counted(hops, 'hop')}" if is_shorter else "lands on lower-numbered holes"
        )
        message = f"{route_text(given)} is legal, but the canonical route {why}"
    return Problem(kind, message, span, route_text(route), None, position, tuple(route))


def _illegal(line: PlayedLine, index: int, position: Position, span: Span) -> Problem:
    routes = [*map(line.written.names, range(len(line.written.routes)))]
    names = routes[index]
    fault = judge(position, names)
    assert isinstance(fault, Fault)
    problem = illegal_move(position, names, fault, span)
    likely = likely_move(line.position, routes, index)
    return replace(problem, suggestion=str(likely)) if likely else problem
